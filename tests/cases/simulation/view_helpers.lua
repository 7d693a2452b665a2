-- Helpers take views and slices, which keep their layouts and traits, and are scheduled as the body's own loops are.
types [[ typedef struct { float mass; int count; } tally; ]]
helpers [[
  double total(const double v(count)) {
    double sum = 0;
    #pragma parallel
    for (int k = 0; k < count; k++) sum += v(k);
    return sum;
  }
  double total(const double m(rows, _)) {
    double sum = 0;
    for (int k = 0; k < rows; k++) sum += total(m(k, _));
    return sum;
  }
  template <class T> T dot(const T u(n), const T v(n)) {
    T sum = 0;
    for (int k = 0; k < n; k++) sum += u(k) * v(k);
    return sum;
  }
  template <int N> int reversed(const int v(N)) {
    int digits[N], number = 0;
    for (int k = 0; k < N; k++) digits[N - 1 - k] = v(k);
    for (int k = 0; k < N; k++) number = 10 * number + digits[k];
    return number;
  }
  template <class T> void add(T bins(_), int k, T x) { bins(k) += x; }
  int ticket(atomic int counter()) { return atomic_add(counter(), 1); }
  void fill(int v(n), int first) { for (int k = 0; k < n; k++) v(k) = first++; }
  int &last(int v(n)) { return v(n - 1); }
  int own_array(int x) { int grid[2][2] = {{x, 1}, {2, 3}}; return dot(grid[0], grid[1]); }
  template <class T> T corner(const T m(rows, columns)) { return dot(m(rows - 1, _), m(_, columns - 1)); }
  size_t width(const int v(n)) { return sizeof(n); }
]]

-- code: both_ways has sum \+= a\(i, k\);
-- code: both_ways has ww_combine
-- code: both_ways lacks WW_EXPECT
kernel "both_ways" {
  args = { "const double a(n, m)", "double rows(n)" }, range = "i < n", body = "rows(i) = total(a(i, _));",
}
test "rows" { kernel = "both_ways", given = { a = { { 1, 2, 3 }, { 10, 20, 30 } } }, expect = { rows = { 6, 60 } } }

for _, layout in ipairs { "layout_right", "layout_left", "layout_stride" } do
  kernel("cube_" .. layout) {
    args = { layout .. " const double b(n, n, n)", "double out(n, 3)" }, range = "i < n",
    body = "out(i, 0) = total(b(i, _, _)); out(i, 1) = total(b(_, i, _)); out(i, 2) = total(b(n - 1 - i, _, 1));",
  }
  test(layout) {
    kernel = "cube_" .. layout,
    given = { b = { { { 1, 2 }, { 4, 8 } }, { { 16, 32 }, { 64, 128 } } } },
    expect = { out = { { 15, 51, 160 }, { 240, 204, 10 } } },
  }
end

-- code: templates has ww_load_cached\(x\(k\)\)
-- code: templates has ww_load_streaming\(a\(i, k\)\)
-- code: templates lacks WW_EXPECT
kernel "templates" {
  args = { "streaming const float a(n, m)", "random_access const float x(m)", "const int d(n, 3)", "float y(n)" },
  range = "i < n", body = "y(i) = dot(a(i, _), x) + reversed(d(i, _));",
}
test "templates" {
  kernel = "templates", given = { a = { { 1, 2 } }, x = { 1000, 2000 }, d = { { 1, 2, 3 } } },
  expect = { y = { 5321 } },
}

kernel "protocols" {
  args = { "atomic int bins(2, 2)", "accumulate float sums(2)", "accumulate tally tallies(1)", "atomic int next()",
           "int seen(n)" },
  range = "i < n",
  body = [[
    add(bins(_, 1), i % 2, 1);
    add(sums, 1, 0.5f);
    add(tallies, 0, tally{2, 1});
    seen(ticket(next)) = 1;
  ]],
}
test "atomic and accumulate" {
  kernel = "protocols", given = { seen = { 0, 0, 0 } },
  expect = { bins = { { 0, 2 }, { 0, 1 } }, sums = { 0, 1.5 }, tallies = { { 6, 3 } }, next = 3,
             seen = { 1, 1, 1 } },
}

kernel "in_shared" {
  args = { "int out(2)" }, shared = { "int tile(2, 3)" }, grid = { 1 }, block = { 2 },
  body = [[
    fill(tile(threadIdx.x, _), 10 * threadIdx.x);
    last(tile(threadIdx.x, _)) += 100;
    block_sync();
    out(threadIdx.x) = dot(tile(_, threadIdx.x + 1), tile(_, 0));
  ]],
}
test "shared" { kernel = "in_shared", expect = { out = { 110, 1120 } } }

kernel "arrays" {
  args = { "int out(n)", "reduce(sum) int sums(2)" }, grid = { "n" }, block = { 1 },
  body = [[
    const int i = blockIdx.x;
    __shared__ int tile[2][2];
    for (int row = 0; row < 2;) fill(tile[row++], 1);
    out(i) = own_array(i) + 100 * corner(tile);
    add(sums, i % 2, 5);
  ]],
}
test "arrays and results" { kernel = "arrays", expect = { out = { 603, 605, 607 }, sums = { 10, 5 } } }

kernel "wide" {
  args = { "const int a(n)", "int bytes(1)" }, index = "int64", range = "i < 1", body = "bytes(i) = width(a);",
}
test "a wide extent" { kernel = "wide", given = { a = { 1 } }, expect = { bytes = { 8 } } }

helpers [[ void add_powers(float sums(count), float x) { for (int k = 0; k < count; k++) sums(k) += powf(x, k); } ]]
kernel "sliced_results" {
  args = { "const float x(n)", "reduce(sum) float rows(2, 3)", "layout_left reduce(sum) float columns(3, 2)" },
  range = "i < n", body = "add_powers(rows(i % 2, _), x(i)); add_powers(columns(_, i % 2), x(i));",
}
test "slices of results" { kernel = "sliced_results", given = { x = { 1, 2, 3 } },
                           expect = { rows = { { 2, 4, 10 }, { 1, 2, 4 } }, columns = { { 2, 1 }, { 4, 2 }, { 10, 4 } } } }

-- A variable that only copies a result takes its place, whatever names it hides.
helpers [[
  int twice_last(const int v(n)) { int half_of = v(n - 1); return 2 * half_of + n; }
  int hiding(const int v(n)) { { const int n = twice_last(v); return n; } }
]]
-- code: kept_once has const int a = 2 \* half_of_2 \+ n;
kernel "kept_once" {
  args = { "const int x(n)", "int out(6)" }, range = "i < 1",
  body = [[
    const int a = twice_last(x), b = a;
    long wider = twice_last(x);
    auto half_of = twice_last(x);
    half_of++;
    { const int n = twice_last(x); out(4) = n; }
    out(0) = a; out(1) = b; out(2) = wider; out(3) = half_of; out(5) = hiding(x);
  ]],
}
test "results are kept once" {
  kernel = "kept_once", given = { x = { 1, 5 } }, expect = { out = { 12, 12, 12, 13, 12, 12 } },
}

-- An extent that needs an address becomes a variable, which no later one may hide from the view's next helper.
helpers [[
  int twice(const int &a) { return 2 * a; }
  int hidden_by_result(const int v(n)) { int r = twice(n); { const int n = twice_last(v); r += n; } return r; }
  int hidden_before(const int v(n)) { int r = twice(n); { const int n = 7; r += twice_last(v) + n; } return r; }
  int hidden_value(int n, const int v(n)) { int r = twice(n); { const int n = 7; r += twice_last(v) + n; } return r; }
]]
kernel "hidden_extents" {
  args = { "const int x(m)", "int out(3)" }, range = "i < 1",
  body = "out(0) = hidden_by_result(x); out(1) = hidden_before(x); out(2) = hidden_value(m, x);",
}
test "hidden extents" { kernel = "hidden_extents", given = { x = { 1, 5 } }, expect = { out = { 16, 23, 23 } } }
