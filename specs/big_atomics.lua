-- Scatters of elements too wide for the hardware's atomics: thread i applies x(i) to each element of v that row i of
-- idx names.
local tabulate = require "lib.tabulate"

types [[
  typedef struct __align__(16) { double a, b; } sum2;
  typedef struct { double a, b, c; } sum3;
  typedef struct __align__(16) { double a, b, c, d; } sum4;
  typedef struct __align__(16) { double key, payload[3]; } record;
]]

helpers [[
  record greater(record old, record x) { return x.key > old.key ? x : old; }
]]

---@param element string
---@param trait string
---@return string[]
local function scatter_args(element, trait)
  return {
    "streaming layout_left const int idx(n, m)",
    "const " .. element .. " x(n)",
    trait .. " " .. element .. " v(k)",
  }
end

-- In the tests, even threads hit elements 0 and 2, and odd threads 1 and 2.
local n = 100
local idx = tabulate({ n, 2 }, function(i, j) return j == 0 and i % 2 or 2 end)

for fields = 2, 4 do
  for _, kind in ipairs {
    { name = "add", trait = "atomic", doc = "Adds each element as a whole: no reader sees half of an update." },
    { name = "accumulate", trait = "accumulate", doc = "Adds field by field, which needs no lock." },
  } do
    local name = kind.name .. fields
    kernel(name) {
      doc = kind.doc,
      args = scatter_args("sum" .. fields, kind.trait),
      range = "i < n",
      body = [[
        const auto mine = x(i);
        for (int j = 0; j < m; j++) v(idx(i, j)) += mine;
      ]],
    }

    local sums = { 2450, 2500, 4950 }
    test(name .. " loses no update") {
      kernel = name,
      given = { idx = idx, x = tabulate({ n, fields }, function(i, field) return i * (field + 1) end) },
      expect = { v = tabulate({ 3, fields }, function(k, field) return sums[k + 1] * (field + 1) end) },
    }
  end
end

kernel "keep_greater" {
  doc = "Leaves in each element the record with the greatest key.",
  args = scatter_args("record", "atomic"),
  range = "i < n",
  body = [[
    const record mine = x(i);
    for (int j = 0; j < m; j++) atomic_update(v(idx(i, j)), greater, mine);
  ]],
}

---@param key integer
---@return table
local function record(key) return { key, { key + 1, key + 2, key + 3 } } end

test "a payload stays with its key" {
  kernel = "keep_greater",
  given = { idx = idx, x = tabulate({ n }, function(i) return record(37 * i % n) end) },
  expect = { v = { record(98), record(99), record(99) } },
}
