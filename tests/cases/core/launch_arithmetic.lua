-- A launcher computes in 64 bits, and refuses what would overflow or trap.
kernel "divides" {
  args = { "int parts", "int64_t total", "int out(total / parts)" },
  range = "i < total / parts",
  body = "out(i) = i;",
}
test "a quotient" { kernel = "divides", given = { parts = 3, total = 10 }, expect = { out = { 0, 1, 2 } } }
test "by zero" { kernel = "divides", given = { parts = 0, total = 10, out = { 0 } }, fails = "divides by zero" }

kernel "squares" { args = { "int n", "int out()" }, range = "i < n * n", body = "out() = 1;" }
test "a bound past an int" { kernel = "squares", given = { n = 65536 }, fails = "int64" }

kernel "cubes" { args = { "int n", "int out()" }, grid = { "n * n * n" }, block = { 1 }, body = "out() = 1;" }
test "a grid past 64 bits" { kernel = "cubes", given = { n = 2 ^ 30 }, fails = "overflows" }

kernel "hides" {
  args = { "int stream", "const int views(range)", "int params(range)", "int fault" },
  requires = { "stream / fault > 0" },
  range = "position < range",
  body = "const int range = 7; params(position) = views(position) + stream + range;",
}
test "generated names give way" {
  kernel = "hides", given = { stream = 2, fault = 1, views = { 1, 2 } }, expect = { params = { 10, 11 } },
}
test "a requirement that would trap" {
  kernel = "hides", given = { stream = 2, fault = 0, views = { 1 } }, fails = "stream / fault > 0",
}
