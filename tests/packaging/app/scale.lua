kernel "scale" {
  args = { "float x(n)", "float factor" },
  range = "i < n",
  body = "x(i) *= factor;",
}

test "doubles" { kernel = "scale", given = { x = { 1, 2 }, factor = 2 }, expect = { x = { 2, 4 } } }
