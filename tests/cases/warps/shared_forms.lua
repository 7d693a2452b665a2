-- Shared memory in each of its forms, and the split of the cache that goes with it.
-- plan: two_dynamic cache fit
-- plan: in_a_helper cache fit
-- plan: large_and_fixed cache shared
-- plan: told cache 25%
local lib = require "lib"

kernel "two_dynamic" {
  args = { "int rows", "int columns", "double out(64)" },
  shared = { "char marks(rows)", "layout_left double2 cells(rows, columns)", "short fixed(5)" },
  grid = { "1" }, block = { 64 },
  body = [[
    const int t = threadIdx.x;
    for (int r = t; r < rows; r += 64) marks(r) = 1;
    for (int k = t; k < rows * columns; k += 64) cells[k] = make_double2(0, k);
    if (t < 5) fixed(t) = t;
    block_sync();
    out(t) = marks(rows - 1) + cells(rows - 1, columns - 1).y + cells(0, 1).y + fixed(4);
  ]],
}
for _, rows in ipairs { 3, 7001 } do
  test(rows .. " rows") {
    kernel = "two_dynamic", given = { rows = rows, columns = 2 },
    expect = { out = lib.list(64, function() return 3 * rows + 4 end) },
  }
end
test "too many" { kernel = "two_dynamic", given = { rows = 10000, columns = 2 }, fails = "shared" }

helpers [[
  int from_the_other_end(int x) {
    __shared__ int stage[64];
    block_sync();
    stage[threadIdx.x] = x;
    block_sync();
    return stage[63 - threadIdx.x];
  }
]]
kernel "in_a_helper" {
  args = { "int out(64)" },
  grid = { "2" }, block = { 64 }, min_blocks = 4,
  body = [[
    const int back = from_the_other_end(from_the_other_end(threadIdx.x) + 1);
    if (blockIdx.x) out(threadIdx.x) = back;
  ]],
}
test "in a helper" { kernel = "in_a_helper", expect = { out = lib.list(64, function(t) return t + 1 end) } }

kernel "large_and_fixed" {
  args = { "float out()" },
  shared = { "float first(12288)" },
  grid = { "1" }, block = { 256 }, cache = "shared",
  body = [[
    __shared__ float second[100][128];
    for (int k = threadIdx.x; k < 12288; k += 256) first(k) = second[k / 128][k % 128] = k;
    const float total = block_sum(1.0f);
    block_sync();
    if (threadIdx.x == 0) out() = first(12287) + second[95][127] + total;
  ]],
}
test "fixed sizes above 48 KB" { kernel = "large_and_fixed", expect = { out = 2 * 12287 + 256 } }

kernel "just_48_kb" {
  args = { "float out()", "reduce(sum) double total" },
  shared = { "float all(12288)" },
  grid = { "2" }, block = { 256 },
  body = [[
    all(12287 - threadIdx.x) = 1;
    block_sync();
    total = block_sum((double)all(12287));
    if (threadIdx.x + blockIdx.x == 0) out() = 1;
  ]],
}
test "the generator's scratch finds room beside it" { kernel = "just_48_kb", expect = { out = 1, total = 2 * 256 * 256 } }

kernel "told" {
  args = { "int out(n)" }, range = "i < n", cache = 25,
  body = [[ out(i) = i; ]],
}
