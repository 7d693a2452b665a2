local tabulate = require "lib.tabulate"

kernel "softmax" {
  doc = "The softmax of each row of x.",
  args = { "const float x(rows, columns)", "float y(rows, columns)" },
  range = "r < rows",
  body = [[
    float most = -INFINITY, sum = 0;
    for (int c = 0; c < columns; c++) most = fmaxf(most, x(r, c));
    #pragma parallel
    for (int c = 0; c < columns; c++) sum += expf(x(r, c) - most);
    const float scale = 1 / sum;
    for (int c = 0; c < columns; c++) y(r, c) = expf(x(r, c) - most) * scale;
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
