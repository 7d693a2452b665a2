-- Runs before every spec. It takes away what could reach the system, and replaces what would differ from run to run
-- or between Lua 5.4 and LuaJIT. Its arguments come from sandbox.c.

---@type fun(name: string): function, fun(line: string)
local load_module, write_line = ...

local raw_next, raw_tostring, raw_format, raw_setmetatable = next, tostring, string.format, setmetatable
local type, error, rawget, select, getmetatable = type, error, rawget, select, getmetatable
local floor, concat = math.floor, table.concat
local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

---@param list table
---@param less fun(a: any, b: any): boolean
---@param first integer
---@param last integer
---@param spare table
local function merge_sort(list, less, first, last, spare)
  if first >= last then return end
  local middle = floor((first + last) / 2)
  merge_sort(list, less, first, middle, spare)
  merge_sort(list, less, middle + 1, last, spare)
  for i = first, middle do spare[i] = list[i] end
  local left, right = first, middle + 1
  for i = first, last do
    if left > middle then return end
    if right <= last and less(list[right], spare[left]) then
      list[i], right = list[right], right + 1
    else
      list[i], left = spare[left], left + 1
    end
  end
end

---Lua's own sort is not stable, and picks its pivots by the clock.
---@param list table
---@param less? fun(a: any, b: any): boolean
local function sort(list, less)
  merge_sort(list, less or function(a, b) return a < b end, 1, #list, {})
end

local key_rank = { number = 1, string = 2, boolean = 3 }

---@param a any
---@param b any
---@return boolean
local function key_precedes(a, b)
  local rank_a, rank_b = key_rank[type(a)] or 4, key_rank[type(b)] or 4
  if rank_a ~= rank_b then return rank_a < rank_b end
  if rank_a == 4 then error("keys that are tables or functions have no order; keep them in a list", 0) end
  if rank_a == 3 then return b and not a end
  return a < b
end

-- For each table that is being walked, the key after each key.
local successors, LAST = raw_setmetatable({}, { __mode = "k" }), {}

---@param t table
---@param current any the walk's key, which may have left the table
---@return table
local function link_keys(t, current)
  local keys, after = {}, {}
  for each in raw_next, t do keys[#keys + 1] = each end
  if rawget(t, current) == nil then keys[#keys + 1] = current end
  sort(keys, key_precedes)
  keys[#keys + 1] = LAST
  for i = 1, #keys - 1 do after[keys[i]] = keys[i + 1] end
  successors[t] = after
  return after
end

---Finding the first key sorts nothing, so `while next(t) do` stays quick.
---@param t table
---@param key any
---@return any key
---@return any value
local function ordered_next(t, key)
  if type(t) ~= "table" then error("bad argument #1 to 'next' (table expected, got " .. type(t) .. ")", 2) end
  if key == nil then
    for each in raw_next, t do
      if key == nil or key_precedes(each, key) then key = each end
    end
    successors[t] = nil
  else
    local after = successors[t]
    if not after or after[key] == nil then after = link_keys(t, key) end
    repeat key = after[key] until key == LAST or rawget(t, key) ~= nil
  end
  if key == nil or key == LAST then return nil end
  return key, rawget(t, key)
end

local serials, serial_count = {}, 0

---Numbers tables and functions, whose addresses differ from run to run.
---@param value any
---@return string
local function stable_tostring(value)
  local meta = getmetatable(value)
  if value == nil or key_rank[type(value)] or (type(meta) == "table" and meta.__tostring) then
    return raw_tostring(value)
  end
  if not serials[value] then
    serial_count = serial_count + 1
    serials[value] = serial_count
  end
  return type(value) .. ": #" .. serials[value]
end

---@param template string
---@param ... any
---@return string
local function stable_format(template, ...)
  local values, count = { ... }, select("#", ...)
  for i = 1, count do
    if values[i] ~= nil and not key_rank[type(values[i])] then values[i] = stable_tostring(values[i]) end
  end
  if template:gsub("%%%%", ""):find("%%[-%d]*p") then error("%p would differ from run to run", 2) end
  return raw_format(template, unpack(values, 1, count))
end

-- Park and Miller's generator; its products are exact in a double.
local MODULUS, state = 2147483647, 1

---@param low? integer
---@param high? integer
---@return number
local function random(low, high)
  state = state * 48271 % MODULUS
  if not low then return (state - 1) / MODULUS end
  if not high then low, high = 1, low end
  if low > high then error("bad argument to 'random' (interval is empty)", 2) end
  return low + floor((state - 1) / MODULUS * (high - low + 1))
end

---What `random` gives is a table with one key, by which spec/test_spec.c knows it. That file checks the rest.
---@param ... any
---@return table
local function random_data(...)
  local first, count = ..., select("#", ...)
  for i = 1, count do
    if select(i, ...) == nil then error("bad argument #" .. i .. " to 'random' (an extent expected, got nil)", 2) end
  end
  return { ["random()"] = count == 1 and type(first) == "table" and first or { ... } }
end

local modules, LOADING = {}, {}

local replacements = {
  [_G] = {
    next = ordered_next,
    random = random_data,
    tostring = stable_tostring,
    unpack = unpack,
    pairs = function(t)
      if type(t) ~= "table" then error("bad argument #1 to 'pairs' (table expected, got " .. type(t) .. ")", 2) end
      return ordered_next, t, nil
    end,
    print = function(...)
      local words = {}
      for i = 1, select("#", ...) do words[i] = stable_tostring((select(i, ...))) end
      write_line(concat(words, "\t"))
    end,
    setmetatable = function(t, meta)
      if meta and (rawget(meta, "__gc") ~= nil or rawget(meta, "__mode") ~= nil) then
        error("__gc and __mode would make a spec depend on the garbage collector", 2)
      end
      return raw_setmetatable(t, meta)
    end,
    require = function(name)
      if modules[name] == LOADING then error("'" .. name .. "' requires itself", 2) end
      if modules[name] == nil then
        local chunk = load_module(name)
        modules[name] = LOADING
        local result = chunk(name)
        modules[name] = result == nil or result
      end
      return modules[name]
    end,
  },
  [table] = { sort = sort, unpack = unpack },
  [string] = { format = stable_format },
  [math] = {
    random = random,
    randomseed = function(seed) state = floor(seed or 0) % (MODULUS - 1) + 1 end,
  },
}

for library, functions in raw_next, replacements do
  for name, replacement in raw_next, functions do library[name] = replacement end
end
for _, name in ipairs {
  "collectgarbage", "dofile", "gcinfo", "getfenv", "load", "loadfile", "loadstring", "newproxy", "setfenv", "warn",
} do
  rawset(_G, name, nil)
end
rawset(string, "dump", nil)
rawset(table, "foreach", nil)
