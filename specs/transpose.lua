local tabulate = require "lib.tabulate"

kernel "transpose" {
  doc = "b = the transpose of a.",
  args = { "const float a(rows, columns)", "float b(columns, rows)" },
  range = { "r < rows", "c < columns" },
  body = "b(c, r) = a(r, c);",
}

for _, shape in ipairs { { 1, 1 }, { 64, 64 }, { 70, 131 } } do
  local rows, columns = shape[1], shape[2]
  test(rows .. " by " .. columns) {
    kernel = "transpose",
    given = { a = tabulate({ rows, columns }, function(r, c) return 200 * r + c + 1 end) },
    expect = { b = tabulate({ columns, rows }, function(c, r) return 200 * r + c + 1 end) },
  }
end
