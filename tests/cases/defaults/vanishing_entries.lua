-- An entry of a table that Lua would drop without a word is refused.
local limits = { smallest = "n > 1", even = "n % 2 == 0" }
local answers, nothing = { ramp = { 0, 1 } }, nil
answers.doubled = { 0, 2 }

local function declare(name, fields)
  fields.args, fields.range, fields.body = fields.args or { "int x(n)", "int y(n)" }, "i < n", "x(i) = i;"
  kernel(name)(fields)
end
declare("whole", { requires = limits.smalest }) -- expect: error "did you mean 'smallest'?"
declare("last", { requires = { limits.even, limits.smallets } }) -- expect: error "nothing sets a field 'smallets'"
kernel "hole" { range = "i < 1", body = "", requires = { nothing, "1 > 0" } } -- expect: error "an entry of 'requires' must be a string, not nil"
declare("twice", { requires = "n > 1", requires = "n < 9" }) -- luacheck: ignore -- expect: error "has 'requires' already"
declare("floats", { options = { S = { 1.0, 2.0 } } }) -- expect: error "written as a float"

test "one of two" { kernel = "whole", expect = { x = answers.ramp, y = answers.doubeld } } -- expect: error "did you mean 'doubled'?"
test "all" { kernel = "whole", expect = answers.rmap } -- expect: error "did you mean 'ramp'?"
test "empty" { kernel = "whole", expect = { x = answers.unrelated } } -- expect: error "'expect' is empty"
test "hole" { kernel = "whole", given = { x = { 1, nothing, 3 } } } -- expect: error "'x' holds nil"

-- These are sound.
local computed, optional = {}, { even = 1 }
for name in ("evens odds"):gmatch "%a+" do computed[name] = "n > 0" end
declare("sound", {
  requires = { computed.evens }, doc = optional.doc, min_blocks = optional.min_block, cache = optional.evan or nil,
  defines = { A = 1, B = (function() local A = 1; A = A + 1; return ({ A = A }).A end)(), C = not optional.eve },
})
