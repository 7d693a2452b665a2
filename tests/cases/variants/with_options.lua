-- Options and variants together, helpers that depend on both, and a kernel that belongs to one variant only.
helpers [[
  constexpr int STEP = WIDTH * SCALE;
  typedef struct { int values[WIDTH]; } row;
  int scaled(int x) { return (MODE == MODE_negated ? -x : x) * STEP / WIDTH; }
]]

local options = { SCALE = { 2, 5 }, MODE = { "plain", "negated" } }
local exclude = { { SCALE = 5, MODE = "negated" } }
local function widths()
  return { by = "n", { name = "narrow", WIDTH = 1 }, { name = "wide", WIDTH = 4, when = "n % 4 == 0", above = 100 } }
end
local body = [[
  row own;
  for (int k = 0; k < WIDTH; k++) own.values[k] = scaled(x(i * WIDTH + k));
  for (int k = 0; k < WIDTH; k++) y(i * WIDTH + k) += own.values[k];
]]
local args = { "const int x(n)", "int y(n)" }

local own = variants "own"(widths())
kernel "alone" {
  variants = own, options = options, exclude = exclude,
  args = args, range = "i < n / WIDTH", body = body,
}

local path = variants "path"(widths())
kernel "first" { variants = path, options = options, args = args, range = "i < n / WIDTH", body = body }
kernel "only_wide" {
  variants = path, only = { "wide" }, args = { "int y(n)" }, range = "i < n", body = "y(i) += 1000;",
}
kernel "undo" { variants = path, args = { "int y(n)" }, range = "i < n", body = "if (WIDTH == 4) y(i) -= 1000;" }

local x = { 1, 2, 3, 4 }
test "zeroed options mean the first values" { kernel = "alone", given = { x = x }, expect = { y = { 2, 4, 6, 8 } } }
test "a word" { kernel = "alone", given = { x = { 1, 2, 3 }, MODE = "negated" }, expect = { y = { -2, -4, -6 } } }
test "an excluded combination" { kernel = "alone", given = { x = x, SCALE = 5, MODE = "negated" }, fails = "exclude" }
test "a kernel outside the chosen variant does nothing" {
  kernel = { "first", "only_wide", "undo" }, given = { x = x, SCALE = 5 }, expect = { y = { 5, 10, 15, 20 } },
}
