-- Names and operators of the author's do not change what the generator's own code means.
types [[ typedef struct { float2 wave; int count; } cell; ]]

helpers [[
  float2 operator*(float2 a, float2 b) { return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
  float2 operator-(float2 a) { return make_float2(a.x, 0 - a.y); }
  int best(int a, int b) { return max(a, b); }
  cell counted(cell old, cell x) { return {x.wave, old.count + x.count}; }
  int remembers(bool stores, int value) {
    __shared__ int kept[32];
    if (stores) kept[threadIdx.x] = value;
    return kept[threadIdx.x] + warp_sum(0);
  }
]]

kernel "squares" { args = { "float2 w(n)" }, range = "i < n", body = "w(i) = -(w(i) * w(i)) * 2.0f;" }
test "a scalar scales each field" { kernel = "squares", given = { w = { { 2, 1 } } }, expect = { w = { { 6, -8 } } } }

kernel "sums" {
  args = { "atomic float2 v()", "accumulate float2 less()" },
  range = "i < 2",
  body = [[
    const float2 x = {2, 3};
    v() -= x;
    less() -= x;
  ]],
}
test "a subtraction does not use the author's negation" {
  kernel = "sums", given = { v = { 1, 1 } }, expect = { v = { -3, -5 }, less = { -4, -6 } },
}

kernel "hides" {
  args = { "reduce(best) int best = 0", "atomic cell c()", "accumulate int whole()" },
  range = "i < 3",
  body = "best = i; atomic_update(c(), counted, {{1, 2}, 3}); whole() += -0.5f;",
}
test "a result with its helper's name, bare braces, and a float added to an integer" {
  kernel = "hides", given = { whole = 5 }, expect = { best = 2, c = { { 1, 2 }, 9 }, whole = 2 },
}

kernel "hides_an_extent" {
  args = { "int m", "int y()" }, shared = { "int t(2, m)" }, grid = { 1 }, block = { 1 },
  body = [[
    for (int j = 0; j < m; j++) t(0, j) = 0, t(1, j) = 10 + j;
    { enum { m = 1 }; y() = t(1, 0) + m; }
  ]],
}
test "an enumerator does not change a stride" { kernel = "hides_an_extent", given = { m = 3 }, expect = { y = 11 } }

kernel "copies_a_helper" {
  args = { "int y()" }, grid = { 1 }, block = { 32 },
  body = "remembers(true, 5); if (threadIdx.x == 0) y() = remembers(false, 0);",
}
test "the copies of a helper share its __shared__ array" { kernel = "copies_a_helper", expect = { y = 5 } }
