-- Every index of a range runs once, whatever its rank, bounds, block and lanes, and `return` ends only that index.
local lib = require "lib"

local shapes = {
  { range = { "-3 <= a < 40" }, count = 43 },
  { range = { "-3 <= a < 40" }, block = { 48 }, count = 43 },
  { range = { "2 < a <= 9" }, lanes = 8, block = { 24 }, count = 7 * 8 },
  { range = { "b < 5", "first <= a < 70" }, count = 5 * 103 },
  { range = { "1 <= b < 4", "a < 3" }, lanes = 4, count = 9 * 4 },
  { range = { "c < 7", "b < 2", "1 <= a < 35" }, block = { 16, 2 }, count = 14 * 34 },
  { range = { "1 <= e < 3", "d < 3", "-1 <= c < 1", "b < 2", "a < 5" }, count = 120 },
  { range = { "b < 0", "a < 5" }, count = 0 },
}

for number, shape in ipairs(shapes) do
  for _, index in ipairs { "int", "int64" } do
    for _, total in ipairs { "atomic int total()", "reduce(sum) int total" } do
      local reduces = total:find("reduce")
      local name = ("shape%d_%s_%s"):format(number, index, reduces and "reduced" or "atomic")
      kernel(name) {
        args = { "int first", total },
        range = shape.range, block = shape.block, index = index, lanes = shape.lanes and "lane < " .. shape.lanes,
        body = (reduces and "total" or "total()") .. [[ += first == -33;
          first = 0; // this index's own copy
          for (int k = 0; k < 3; k++)
            if (k == (a & 1)) return;
          __trap();
        ]],
      }
      test(name) { kernel = name, given = { first = -33 }, expect = { total = shape.count } }
    end
  end
end

kernel "planes" {
  args = { "const int u(nz, ny, nx)", "int v(nz, ny, nx)" },
  range = { "1 <= z < nz", "y < ny", "x < nx" },
  body = [[
    if (z % 3 == 0) return;
    v(z, y, x) = u(z, y, x) - u(z - 1, y, x);
  ]],
}
for nz = 4, 10 do
  test(nz .. " planes") {
    kernel = "planes",
    given = { u = lib.list(nz, function(z) return lib.matrix(2, 3, function(y, x) return z * z + y + x end) end) },
    expect = {
      v = lib.list(nz, function(z) return lib.matrix(2, 3, function() return z % 3 == 0 and 0 or 2 * z - 1 end) end),
    },
  }
end

kernel "fresh_for_each_index" {
  args = { "int n", "reduce(max) int most", "reduce(sum) int count", "reduce(product) double sign" },
  range = "i < n",
  body = [[
    most = i % 1000;
    count = count + 1;
    if (i % 2) return;
    sign = -1;
  ]],
}
test "a thread that takes many indices starts each from the identity" {
  kernel = "fresh_for_each_index", given = { n = 600002 }, expect = { most = 999, count = 600002, sign = -1 },
}
