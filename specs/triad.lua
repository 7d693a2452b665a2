local tabulate = require "lib.tabulate"

kernel "triad" {
  doc = "The triad of the STREAM benchmark.",
  args = { "double a(n)", "const double b(n)", "const double c(n)", "double scale" },
  range = "i < n",
  body = [[ a(i) = b(i) + scale * c(i); ]],
}

local n = 1100

test "several blocks, the last one partly filled" {
  kernel = "triad",
  given = {
    b = tabulate({ n }, function(i) return i end),
    c = tabulate({ n }, function(i) return 1 - i end),
    scale = 3,
  },
  expect = { a = tabulate({ n }, function(i) return 3 - 2 * i end) },
}
