local tabulate = require "lib.tabulate"

kernel "dot" {
  doc = "The dot product of x and y.",
  args = { "const double x(n)", "const double y(n)", "reduce(sum) double total" },
  range = "i < n",
  block = { 1024 },
  body = [[ total += x(i) * y(i); ]],
}

for _, n in ipairs { 1, 33, 5000 } do
  test(n .. " products overwrite the old total") {
    kernel = "dot",
    given = {
      x = tabulate({ n }, function(i) return i + 1 end),
      y = tabulate({ n }, function() return 2 end),
      total = 7,
    },
    expect = { total = n * (n + 1) },
  }
end

test "no products" { kernel = "dot", given = { x = {}, y = {}, total = 7 }, expect = { total = 0 } }
