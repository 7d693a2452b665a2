-- What `fails` can expect: refused shapes and options, and a subscript past the end of a view's bare name.
-- cpu only
kernel "copies" {
  options = { STEP = { 1, 2 }, WAY = { "up", "down" } },
  args = { "const int x(n)", "int y(n)" }, range = "i < n", body = "y(i) = x(i);",
}
local x = { 1, 2 }
test "expect gives a shape" { kernel = "copies", given = { x = x }, expect = { y = { 1, 2, 3 } }, fails = "y has" }
test "a number that is no value" { kernel = "copies", given = { x = x, STEP = 3 }, fails = "STEP is 1 or 2" }
test "a word that is none" { kernel = "copies", given = { x = x, WAY = "round" }, fails = "WAY" }

kernel "subscripts" {
  args = { "int k", "int f(n, m)" }, shared = { "int s(m)" }, grid = { 1 }, block = { 1 },
  body = "const int *end = &f[n * m]; f[k] = end - f; s[k / 2 + (k == 1) * 2] = 0;",
}
local f = { { 0, 0 }, { 0, 0 } }
test "the last element" { kernel = "subscripts", given = { k = 3, f = f }, expect = { f = { { 0, 0 }, { 0, 4 } } } }
test "past it" { kernel = "subscripts", given = { k = 4, f = f }, fails = "of f is out of bounds" }
test "in shared memory" { kernel = "subscripts", given = { k = 1, f = f }, fails = "of s is out of bounds" }
