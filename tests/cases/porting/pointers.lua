-- A view's bare name does all that a kernel's pointer parameter does.
types [[ typedef struct alignas(double) { uint id; float weight; } item; ]]

helpers [[
  #define AS_FLOAT4(x) (reinterpret_cast<float4 *>(&(x))[0])
  void skip(const float *&p, int count) { p += count; }
  float &last(float *row, int n) { return row[n - 1]; }
  float corner(const float (&m)[2][2]) { return m[1][1]; }
]]

kernel "row_sums" {
  args = { "const float in(rows, 3)", "float out(rows)" },
  grid = { "rows" }, block = { 1 },
  body = [[
    const int in_at = 1;
    in += 3 * blockIdx.x;
    out = out + blockIdx.x;
    *out = *in++;
    skip(in, in_at);
    *out += 10 * in[-1] + 100 * in[0] + 1000 * in(0, 0);
  ]],
}
test "a moved pointer leaves v(i, j) where it was" {
  kernel = "row_sums",
  given = { ["in"] = { { 1, 2, 3 }, { 4, 5, 6 } } },
  expect = { out = { 1321, 1654 } },
}

kernel "moved_for_each_index" {
  args = { "item items(n)", "uint first", "reduce(sum) float total" },
  range = "i < n",
  body = [[
    items += i;
    items->id = first + i;
    total += items->weight;
  ]],
}
test "each index starts from the view's own address" {
  kernel = "moved_for_each_index",
  given = { items = { { 0, 1 }, { 0, 2 }, { 0, 4 } }, first = 7 },
  expect = { items = { { 7, 1 }, { 8, 2 }, { 9, 4 } }, total = 7 },
}

kernel "casts" {
  args = { "aligned(16) float x(8)", "int out(8)" },
  range = "i < 1",
  body = [[
    AS_FLOAT4(x[4]) = AS_FLOAT4(x[0]);
    last(x, 8) = 9;
    float m[2][2] = {1, 2, 3, 4}, (*row)[2] = m, *cell = x;
    float *const *handle = &cell;
    const float *const *readable = handle;
    const void *anything = x;
    out(0) = row[1][0] + corner(m) + 1[m[0] ];
    out(1) = reinterpret_cast<int &>(x[0]) >> 23;
    out(2) = static_cast<const float *>(anything)[2];
    out(3) = (float(*cell) + 1) * (size_t(*(cell + 1)));
    out(4) = (const char *)&x[2] - (const char *)anything;
    out(5) = (uintptr_t)x % 16 == 0 && x != NULL && anything == x && *readable;
    out(6) = offsetof(item, weight) + sizeof("four");
    (int &)x[0] = 0;
    out(7) = *const_cast<float *>(*readable);
  ]],
}
test "casts" {
  kernel = "casts",
  given = { x = { 1, 2, 3, 4, 0, 0, 0, 0 } },
  expect = { x = { 0, 2, 3, 4, 1, 2, 3, 9 }, out = { 9, 127, 3, 4, 8, 1, 9, 0 } },
}
