-- Shorthand for the checker's cases. Each kernel has t, its thread's index in the block, and b, the block's.
local cases = {}

local function declare(name, body, more)
  local fields = { args = { "int x(256)", "int out(256)", "int zero" }, grid = { 1 }, block = { 64 } }
  for key, value in pairs(more or {}) do fields[key] = value end
  fields.body = "const int t = threadIdx.x, b = blockIdx.x; " .. body
  kernel(name)(fields)
end

-- The launch fails with each of the texts.
function cases.fails(name, texts, body, more)
  declare(name, body, more)
  for i, text in ipairs(type(texts) == "table" and texts or { texts }) do
    test(name .. " " .. i) { kernel = name, given = { zero = 0 }, fails = text }
  end
end

-- It draws no report, and leaves `first` in out(0).
function cases.passes(name, first, body, more)
  declare(name, body, more)
  kernel(name .. "_result") { args = { "const int out(256)", "int first()" }, range = "i < 1", body = "first() = out(0);" }
  test(name) { kernel = { name, name .. "_result" }, given = { zero = 0 }, expect = { first = first } }
end

return cases
