local tabulate = require "lib.tabulate"

kernel "transpose" {
  doc = "b = the transpose of a. Tiles pass through shared memory, so that reads and writes both run along rows.",
  args = { "const float a(rows, columns)", "float b(columns, rows)" },
  defines = { TILE = 64, WARPS = 8 },
  shared = { "float tile(TILE, TILE + 1)" }, -- the padding spreads a column over all banks
  grid = { "((rows + TILE - 1) / TILE) * ((columns + TILE - 1) / TILE)" },
  block = { 32, "WARPS" },
  body = [[
    // Consecutive blocks go down a, and so along the rows of b.
    const unsigned tiles_down = (rows - 1) / TILE + 1;
    const int top = blockIdx.x % tiles_down * TILE, left = blockIdx.x / tiles_down * TILE;
    const int height = rows - top, width = columns - left;

    #pragma unroll
    for (int k = 0; k < TILE * TILE / (32 * WARPS); k++) {
      const int y = threadIdx.y + k / (TILE / 32) * WARPS, x = threadIdx.x + k % (TILE / 32) * 32;
      if (y < height && x < width) tile(y, x) = a(top + y, left + x);
    }
    block_sync();
    #pragma unroll
    for (int k = 0; k < TILE * TILE / (32 * WARPS); k++) {
      const int x = threadIdx.y + k / (TILE / 32) * WARPS, y = threadIdx.x + k % (TILE / 32) * 32;
      if (y < height && x < width) b(left + x, top + y) = tile(y, x);
    }
  ]],
}

for _, shape in ipairs { { 1, 1 }, { 64, 64 }, { 70, 131 } } do
  local rows, columns = shape[1], shape[2]
  test(rows .. " by " .. columns) {
    kernel = "transpose",
    given = { a = tabulate({ rows, columns }, function(r, c) return 200 * r + c + 1 end) },
    expect = { b = tabulate({ columns, rows }, function(c, r) return 200 * r + c + 1 end) },
  }
end
