-- A kernel of a shared set need not have the names in `by` and `when`, and a variant that an option rules out is dropped.
local path = variants "path" {
  by = "atoms",
  { name = "plain", STEP = 1 },
  { name = "tiled", STEP = 1, when = "tile > 0", above = 2 },
}

kernel "clear" { variants = path, args = { "int counts(tiles)" }, range = "t < tiles", body = [[ counts(t) = 0; ]] }
kernel "spread" {
  variants = path,
  args = { "int q(atoms)", "int tile" },
  range = "i < atoms",
  body = [[ q(i) += STEP; ]],
}
test "both" {
  kernel = { "clear", "spread" },
  given = { counts = { 7 }, q = { 1, 2, 3 }, tile = 1 },
  expect = { counts = { 0 }, q = { 2, 3, 4 } },
}
test "alone" { kernel = "clear", given = { counts = { 7 } }, expect = { counts = { 0 } } }

kernel "marks" {
  variants = variants "detail" { { name = "brief", FULL = false }, { name = "full", FULL = true, when = "EXTRA" } },
  options = { EXTRA = { false, true } },
  args = { "int x(n)", "int extra(n) if EXTRA" },
  range = "i < n",
  body = [[
    x(i) = 1;
    if (FULL) extra(i) = 1;
  ]],
}
test "without" { kernel = "marks", expect = { x = { 1, 1 } } }
test "with" { kernel = "marks", given = { EXTRA = true }, expect = { x = { 1, 1 } } }
