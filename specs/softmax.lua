local tabulate = require "lib.tabulate"

kernel "softmax" {
  doc = "The softmax of each row of x. A row's first THREADS * HELD values are read once and held in registers.",
  args = { "const float x(rows, columns)", "float y(rows, columns)" },
  defines = { THREADS = 256, HELD = 16 },
  grid = { "rows" },
  block = { "THREADS" },
  body = [[
    const int row = blockIdx.x, first = threadIdx.x, rest = first + THREADS * HELD;

    float held[HELD];
    float most = -INFINITY;
    #pragma unroll
    for (int k = 0; k < HELD; k++) {
      held[k] = first + k * THREADS < columns ? x(row, first + k * THREADS) : -INFINITY;
      most = fmaxf(most, held[k]);
    }
    for (int c = rest; c < columns; c += THREADS) most = fmaxf(most, x(row, c));
    most = block_max(most);

    float sum = 0;
    #pragma unroll
    for (int k = 0; k < HELD; k++) {
      held[k] = expf(held[k] - most);
      sum += held[k];
    }
    for (int c = rest; c < columns; c += THREADS) sum += expf(x(row, c) - most);
    const float scale = 1 / block_sum(sum);

    #pragma unroll
    for (int k = 0; k < HELD; k++)
      if (first + k * THREADS < columns) y(row, first + k * THREADS) = held[k] * scale;
    for (int c = rest; c < columns; c += THREADS) y(row, c) = expf(x(row, c) - most) * scale;
  ]],
}

test "values whose exponentials would overflow, and a masked one" {
  kernel = "softmax",
  given = { x = { { 1000, 1000, -math.huge }, { -1000, -1000, -1000 } } },
  expect = { y = { { 0.5, 0.5, 0 }, { 1 / 3, 1 / 3, 1 / 3 } } },
}

-- The softmax of log w is w over the sum of w.
for _, columns in ipairs { 300, 4500 } do
  local total = columns * (columns + 1) / 2
  test("rows of " .. columns) {
    kernel = "softmax",
    given = { x = tabulate({ 2, columns }, function(row, c) return row + math.log(c + 1) end) },
    expect = { y = tabulate({ 2, columns }, function(_, c) return (c + 1) / total end) },
  }
end
