-- A number that is written as a float, or computed from one, is a float. Other whole numbers are integers.
local spacing, eight = 0.25, 2 ^ 3
local function constants(scale) return { PASSED = scale, PLAIN = eight } end

-- Each constant is tested by what C makes of 1 / NAME or the like.
local function check(name, defines, expressions, wanted)
  local body = {}
  for i, expression in ipairs(expressions) do body[i] = ("out(%d) = %s;"):format(i - 1, expression) end
  kernel(name) { defines = defines, args = { "double out(n)" }, range = "i < 1", body = table.concat(body, "\n") }
  test(name) { kernel = name, expect = { out = wanted } }
end

check("written", { H = 2.0, E = 1e10, VAST = 1e18, MINUS = -4., HEX = 0x1p3, ZERO = 0.0 },
  { "1 / H", "E * E", "VAST * VAST", "1 / MINUS", "1 / HEX", "(1 + ZERO) / 2" }, { 0.5, 1e20, 1e36, -0.25, 0.125, 0.5 })
check("computed", { INVERSE = 1 / spacing, RATIO = 4.0 / 2.0 }, { "1 / INVERSE", "1 / RATIO" }, { 0.25, 0.5 })
check("passed", constants(8.0), { "1 / PASSED", "1 / PLAIN" }, { 0.125, 0 })
check("integers", { TILE = 64 / 2, KILO = 2 ^ 10, TWO = 2, FLOORED = math.floor(1e3), HEX = 0xe0 },
  { "33 % TILE", "1025 % KILO", "1 / TWO", "1001 % FLOORED", "225 % HEX" }, { 1, 1, 0, 1, 1 })

local declared = variants "declared" { { name = "a", H = 2.0, W = 4 / 2 }, { name = "b", H = 2e0, W = 2, above = 1e6 } }
for name, set in pairs { first = declared, second = { { name = "a", H = 2.0, W = 4 / 2 } } } do
  kernel(name) {
    variants = set, options = { N = { 4 / 2, 2 ^ 2 } }, args = { "double out(n)" }, range = "i < n",
    body = "out(i) = 1 / H + 1 / W + 1 / N;",
  }
  test(name) { kernel = name, given = { N = 4 }, expect = { out = { 0.5, 0.5 } } }
end
