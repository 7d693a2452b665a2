-- Random expressions. Each is asked for at a `level`: it is meant to be the same in groups of 2^level lanes, or at 6 in
-- the block. That only steers the dice, so that proofs and near misses are both common; nothing relies on it.
--
-- A `scope` has the `kernel`, the `variables` in sight, the `helpers` that may be called, and perhaps a `helper`.
-- C leaves the order of operands open, so only `random.effect` has side effects, and only where they are sequenced.
local dice = require "dice"
local types = require "c_types"

local random = {}
local int, bool = types.int, types.bool
local INTEGERS = { int, types.unsigned, types.long, types.size, types.byte, types.short, bool }
local COMPARISONS = { "<", "<=", ">", ">=", "==", "!=" }
local IS_COMPARISON = { ["<"] = true, ["<="] = true, [">"] = true, [">="] = true, ["=="] = true, ["!="] = true }
local EDGES = { 1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 32, 33, 48, 63, 64, 64, 96, 128, 256, -1, -8, -32, -33, -64 }

local function constant(value, type) return { kind = "constant", type = type or int, value = value } end
local function cast(type, operand) return { kind = "cast", type = type, operand = operand } end
local function read(place) return place and { kind = "read", type = place.type, place = place } end

local function binary(left, op, right)
  local type = (op == "<<" or op == ">>") and types.promoted(left.type) or types.common(left.type, right.type)
  if op == "min" or op == "max" then left, right = cast(type, left), cast(type, right) end
  local result = IS_COMPARISON[op] and bool or type
  return { kind = "binary", op = op, left = left, right = right, operand_type = type, type = result }
end

local function below(limit, operand) return binary(operand, "&", constant(limit - 1)) end

random.constant, random.read, random.binary, random.below = constant, read, binary, below

function random.level(scope) return dice.pick(scope.kernel.levels) end

-- Places

local function holds(type, wanted)
  if type == wanted then return true end
  for _, inner in ipairs(type.parts or { type.target }) do
    if holds(inner, wanted) then return true end
  end
end

local function descend(scope, place, wanted, level, depth)
  local type = place.type
  if type == wanted then return place end
  local inner
  if type.target then
    inner = { kind = "target", type = type.target, pointer = read(place) }
  elseif type == types.row then
    local index = dice.chance(60) and constant(dice.between(0, 3)) or below(4, random.number(scope, level, depth - 1))
    inner = { kind = "element", type = int, whole = place, index = index, is_by_sum = dice.chance(20) }
  else
    local index
    repeat index = dice.between(1, #type.parts) until holds(type.parts[index], wanted)
    inner = { kind = "member", type = type.parts[index], whole = place, index = index }
  end
  return descend(scope, inner, wanted, level, depth)
end

local function pick_variable(scope, type, level, is_written)
  local fitting = {}
  for _, variable in ipairs(scope.variables) do
    local suits = variable.level == level or (dice.chance(30) and (variable.level < level) == (is_written == true))
    if holds(variable.type, type) and not (is_written and variable.is_fixed) and (suits or dice.chance(8)) then
      table.insert(fitting, variable)
    end
  end
  local variable = fitting[1] and dice.pick(fitting)
  if variable and is_written then table.insert(scope.kernel.written, variable) end
  return variable
end

local function call(scope, level, depth, accepts)
  local helper = scope.helpers[1] and dice.pick(scope.helpers)
  if not helper or not accepts(helper) then return nil end
  local items = {}
  for i, parameter in ipairs(helper.parameters) do
    local wanted = dice.chance(70) and math.max(level, parameter.level) or random.level(scope)
    local argument = parameter.is_const and random.referent or parameter.is_reference and random.place or random.value
    items[i] = argument(scope, parameter.type, wanted, depth - 1, not parameter.is_const)
    if not items[i] then return nil end
  end
  return { kind = "call", type = helper.type, helper = helper, items = items }
end

-- May be nil. A place that `is_written` is to get a value of `level`; any other is to give one.
function random.place(scope, type, level, depth, is_written)
  local variable = pick_variable(scope, type, level, is_written)
  local place = variable and descend(scope, variable, type, level, depth)
  if not place or depth <= 0 or type == types.row or dice.chance(90) then return place end
  local chosen = call(scope, level, depth, function(helper) return helper.is_reference and type == int end)
  local other = not chosen and random.place(scope, type, level, depth - 1, is_written)
  local condition = other and random.condition(scope, level, depth - 1)
  return chosen or other and { kind = "either", type = type, condition = condition, yes = place, no = other } or place
end

-- Some int that is a part of `place`, or that it points at.
function random.int_in(scope, place) return descend(scope, place, int, 6, 0) end

-- Some number in `variable`, or in what it points at.
function random.part_of(scope, variable)
  return read(variable.type.bits and variable or random.int_in(scope, variable))
end

-- Numbers

local function uniform(scope)
  local launch = scope.kernel.launch
  if dice.chance(40) or (scope.helper and not launch.is_grid) then return constant(dice.between(-2, 9)) end
  return dice.pick(launch.uniforms)
end

local function index(scope)
  local launch = scope.kernel.launch
  if scope.helper and not launch.is_grid then return read(random.place(scope, int, 0, 0)) or constant(1) end
  return dice.pick(launch.indices)
end

-- An index, moved and scaled, and cut where the low bits may or may not matter.
local function from_index(scope, level, depth)
  local value, unit = dice.chance(20) and read(random.place(scope, int, 0, 0)) or index(scope), 1 << math.min(level, 5)
  if dice.chance(15) then unit = scope.kernel.launch.block_size or unit end
  local function step() return constant(dice.chance(75) and unit * dice.between(1, 3) or dice.pick(EDGES)) end
  local function multiple()
    return dice.chance(50) and step() or binary(random.number(scope, 6, depth - 2), "*", step())
  end
  while dice.chance(35) do value = binary(value, dice.pick { "+", "+", "-", "^", "|" }, multiple()) end
  if dice.chance(10) then value = binary(value, dice.pick { "*", "%", "&" }, constant(dice.pick(EDGES))) end
  if dice.chance(8) then value = cast(dice.pick { int, types.unsigned, types.long, types.byte, types.short }, value) end
  if level == 0 and dice.chance(70) then return value end
  return dice.one_of {
    { 3, function() return binary(value, "/", step()) end },
    { 2, function() return binary(value, ">>", constant(math.abs(level + dice.pick { 0, 0, 0, 1, -1 }))) end },
    { 1, function() return binary(value, "&", constant(-unit)) end },
    { 1, function() return binary(value, "-", binary(value, "%", constant(unit))) end },
    { 2, function() return binary(value, "-", index(scope)) end },
    { 1, function() return binary(value, "%", step()) end },
    { 1, function() return binary(value, "|", constant(unit - 1)) end },
    { 2, function() return binary(value, dice.pick(COMPARISONS), multiple()) end },
    { 1, function() return binary(multiple(), dice.pick(COMPARISONS), value) end },
  }
end

-- A multiple of `unit` that is made from an index, and passes 2^31 or 2^32 among the threads, in unsigned arithmetic.
local function wrapped_multiple(scope)
  local launch, unsigned = scope.kernel.launch, types.unsigned
  if launch.multiplier then
    return binary(launch.indices[1], "*", constant(launch.multiplier, unsigned)), launch.multiplier
  end
  local unit = dice.pick { 1, 1, 3, 3, 12 }
  local near_half = constant(((1 << 31) - 1) // (96 * unit) * 96 * unit - dice.pick { 0, 0, 96 } * unit, unsigned)
  local value = binary(binary(index(scope), "*", constant(unit)), "+", near_half)
  return dice.chance(50) and binary(value, "+", near_half) or value, unit
end

-- Gives a value that wraps, and a function that cuts it in ways that would be uniform if it did not.
function random.wrapped_index(scope)
  local value, unit = wrapped_multiple(scope)
  for _ = 1, dice.pick { 0, 1, 1, 2 } do
    value = cast(dice.pick { int, int, int, types.unsigned, types.long, types.size }, value)
  end
  return value, function(wrapped)
    local group = constant(unit * dice.pick { 32, 32, 96 })
    return {
      binary(wrapped, "%", constant(unit)),
      binary(wrapped, "/", group),
      binary(wrapped, dice.pick { "<", ">=" }, binary(uniform(scope), "*", group)),
    }
  end
end

-- One step of arithmetic on an index, of the kinds that the analysis has rules for.
function random.index_step(scope, value)
  local unit = dice.pick { 32, 32, 8, scope.kernel.launch.block_size or 64 }
  local amount = dice.one_of {
    { 3, function() return constant(unit * dice.pick { 1, 1, 2, 3, -1 }) end },
    { 2, function() return constant(dice.pick(EDGES)) end },
    { 3, function() return binary(random.number(scope, 6, 0), "*", constant(unit)) end },
    { 1, function() return random.number(scope, 6, 0) end },
    { 1, function() return index(scope) end },
    { 1, function() return constant((dice.pick { 1 << 31, 1 << 32 } - 1) // unit * unit, types.unsigned) end },
  }
  if not value then return index(scope) end
  if dice.chance(15) then return cast(dice.pick { int, int, types.unsigned, types.long, types.size }, value) end
  local moved = binary(value, dice.pick { "+", "+", "+", "-", "-", "*" }, amount)
  local cut = binary(value, dice.pick { "/", "/", "%", "&", "<", "<=", ">", ">=" }, amount)
  if dice.chance(15) then
    local condition = random.condition(scope, random.level(scope), 0)
    return { kind = "choice", type = moved.type, condition = condition, yes = moved, no = value }, cut
  end
  return dice.chance(85) and moved or cut, cut
end

local function leaf(scope, level, depth)
  local coarse = scope.kernel.launch.coarse
  local type = dice.chance(75) and int or dice.pick(INTEGERS)
  return dice.one_of {
    { 8, function() return read(random.place(scope, type, level, depth)) end },
    { 2, function() return uniform(scope) end },
    { level < 6 and 7 or 1, function() return from_index(scope, level, depth) end },
    { level < 6 and coarse[1] and not scope.helper and 1 or 0, function() return dice.pick(coarse) end },
  }
end

local function arithmetic(scope, level, depth)
  local left = random.number(scope, level, depth - 1)
  return dice.one_of {
    { 8, function()
      local op = dice.pick { "+", "+", "-", "*", "&", "|", "^", "min", "max" }
      return binary(left, op, random.number(scope, dice.chance(50) and 6 or level, depth - 1))
    end },
    { 4, function() return binary(left, dice.pick { "+", "-", "*", "/", "%", "&" }, constant(dice.pick(EDGES))) end },
    { 1, function() return binary(left, dice.pick { "<<", ">>" }, constant(dice.between(0, 6))) end },
    { 1, function() return { kind = "unary", op = "~", operand = left, type = types.promoted(left.type) } end },
    { 1, function() return cast(dice.pick(INTEGERS), left) end },
  }
end

local function with_width(scope, node, level)
  local launch = scope.kernel.launch
  node.width = launch.width
  if dice.chance(35) then
    node.width, node.names_width = math.min(launch.widest, 1 << dice.between(math.min(level, 5), 5)), true
  end
  return node
end

-- Operands are small, so that sums are exact as floats too.
function random.collective(scope, level, depth)
  local name = level == 0 and dice.chance(20) and dice.pick { "scan", "match" }
    or dice.pick { "sum", "sum", "min", "max", "any", "all", "ballot" }
  local node = { kind = "collective", name = name, type = int }
  if name == "any" or name == "all" or name == "ballot" then
    node.operand, node.type = random.condition(scope, 0, depth - 1), bool
  else
    node.operand = binary(cast(int, random.number(scope, 0, depth - 1)), "%", constant(1000))
    node.carrier = dice.chance(30)
      and dice.pick { "long", "float", "double", name ~= "match" and "int2" or "long" }
  end
  if name == "ballot" or name == "match" then
    node.is_counted = not scope.kernel.launch.knows_lanes or dice.chance(30)
    node.type = node.is_counted and int or types.unsigned
  end
  return with_width(scope, node, level)
end

local function shuffle(scope, type, level, depth)
  local operand = random.value(scope, type, 0, depth - 1)
  local name = dice.chance(level > 0 and 90 or 25) and "shuffle"
    or dice.pick { "shuffle_up", "shuffle_down", "shuffle_xor" }
  local node = with_width(scope, { kind = "shuffle", name = name, operand = operand, type = operand.type }, level)
  node.source = dice.chance(50) and constant(dice.between(0, node.width - 1))
    or below(node.width, random.number(scope, level, depth - 2))
  return node
end

local function choice(condition, yes, no)
  if not (yes and no) then return nil end
  local type = yes.type == no.type and yes.type or types.common(yes.type, no.type)
  return { kind = "choice", type = type, condition = condition, yes = yes, no = no }
end

local function pure_call(scope, type, level, depth)
  return call(scope, level, depth, function(helper)
    local fits = helper.type == type or helper.type.bits and type.bits
    return fits and not helper.has_effects and not helper.is_reference
  end)
end

function random.number(scope, level, depth)
  if dice.chance(3) then level = random.level(scope) end
  if depth <= 0 then return leaf(scope, level, depth) end
  local function inner() return random.number(scope, level, depth - 1) end
  return dice.one_of({
    { 8, leaf },
    { 6, arithmetic },
    { level < 6 and 3 or 0, random.collective },
    { level < 6 and 1 or 0, function() return shuffle(scope, int, level, depth) end },
    { scope.helper and 0 or 3, function() return { kind = "lookup", type = int, index = below(64, inner()) } end },
    { 2, function() return choice(random.condition(scope, level, depth - 1), inner(), inner()) end },
    { 2, function() return pure_call(scope, int, level, depth) end },
    { 1, function() return random.condition(scope, level, depth - 1) end },
  }, scope, level, depth)
end

local function logical(left, right)
  return { kind = "logical", type = bool, op = dice.pick { "&&", "||" }, left = left, right = right }
end

local function tested(value)
  return dice.one_of {
    { 3, function() return below(dice.pick { 2, 2, 4 }, value) end },
    { 2, function() return binary(binary(value, "%", constant(3)), dice.pick { "==", "!=" }, constant(0)) end },
    { 2, function() return binary(value, dice.pick(COMPARISONS), constant(dice.between(0, 5))) end },
    { value.type == bool and 20 or 1, function() return value end },
  }
end

function random.condition(scope, level, depth)
  local function inner() return random.condition(scope, dice.chance(80) and level or random.level(scope), depth - 1) end
  local function number() return random.number(scope, level, depth) end
  local deeper = depth > 0 and 1 or 0
  return dice.one_of {
    { 12, function() return tested(number()) end },
    { 2, function() return binary(number(), dice.pick(COMPARISONS), number()) end },
    { 4 * deeper, function() return logical(inner(), inner()) end },
    { deeper, function() return { kind = "unary", op = "!", type = bool, operand = inner() } end },
    { deeper, function()
      return with_width(scope, { kind = "promise", type = bool, operand = cast(bool, inner()) }, 1)
    end },
  }
end

-- Values of any type

local function braces(scope, type, level, depth)
  local items = {}
  for i, part in ipairs(type.parts) do
    local part_level = dice.chance(75) and level or random.level(scope)
    items[i] = (part.parts and braces or random.value)(scope, part, part_level, depth - 1)
    if not items[i] then return nil end
    if part.bits and items[i].type ~= part then items[i] = cast(part, items[i]) end
  end
  return { kind = "braces", type = type, items = items }
end

local function address(scope, type, level, depth)
  local place = random.place(scope, type.target, level, depth, true)
  return place and { kind = "address", type = type, place = place }
end

-- May be nil for a type that holds a pointer.
function random.value(scope, type, level, depth)
  if type.bits then return random.number(scope, level, depth) end
  if type == types.row then return braces(scope, type, level, depth) end
  local function inner() return random.value(scope, type, level, depth - 1) end
  if depth > 0 and dice.chance(25) then
    return choice(random.condition(scope, random.level(scope), depth - 1), inner(), inner())
  end
  if depth > 0 and (type == types.record or type == types.int2) and dice.chance(15) then
    return pure_call(scope, type, level, depth) or shuffle(scope, type, level, depth)
  end
  return dice.chance(40) and read(random.place(scope, type, level, depth))
    or (type.target and address or braces)(scope, type, level, depth)
end

-- Side effects

local ASSIGNED = { int, int, int, int, int, int, types.unsigned, types.long, types.byte, types.short, bool, types.int2,
  types.record, types.to_int, types.to_int, types.to_row, types.to_record, types.to_pointer, types.cursor }

function random.assignment(scope, depth, only_type)
  local type, level = only_type or dice.pick(ASSIGNED), random.level(scope)
  local place = random.place(scope, type, level, depth - 1, true)
  if not place then return nil end
  local value = type.bits and dice.chance(25) and constant(dice.pick(EDGES)) or random.value(scope, type, level, depth)
  if not value then return nil end
  local node = { kind = "assign", type = type, place = place, value = value }
  if type.bits and type ~= bool and dice.chance(45) then
    node.op = dice.pick { "+", "+", "-", "^", "|", "&" }
    if dice.chance(25) then node.op, node.value, node.is_postfix = dice.pick { "+", "-" }, constant(1), true end
  end
  return node
end

local function stored_into(scope, place, level)
  local node = { kind = "assign", type = place.type, place = place, value = random.value(scope, place.type, level, 0) }
  if place.type == int and dice.chance(60) then
    node.op = dice.pick { "+", "-" }
    if dice.chance(60) then node.value, node.is_prefix = constant(1), true end
  end
  return node
end

-- Another expression that C++ takes for the same object as `place`, or for one of `place` and `other`.
function random.alias(scope, place, other, level, may_store)
  local type = place.type
  local function inner(of) return dice.chance(30) and random.alias(scope, of, nil, level, may_store) or of end
  return dice.one_of {
    { may_store and 5 or 0, function() return stored_into(scope, place, level) end },
    { 2, function()
      return { kind = "comma", type = type, left = random.number(scope, 0, 0), right = inner(place) }
    end },
    { 1, function() return { kind = "recast", type = type, place = place } end },
    { other and 2 or 0, function()
      local condition = random.condition(scope, level, 0)
      return { kind = "either", type = type, condition = condition, yes = inner(place), no = inner(other) }
    end },
  }
end

-- What a const reference to `type` is bound to: an object, or a temporary. May be nil.
function random.referent(scope, type, level, depth, may_store)
  if type == int and dice.chance(20) then
    return { kind = "temporary", type = int, value = cast(int, random.number(scope, level, depth)) }
  end
  local whole = type == int and dice.chance(25) and types.record or type
  local place = random.place(scope, whole, level, depth, may_store)
  if not place then return nil end
  if dice.chance(70) then
    place = random.alias(scope, place, random.place(scope, whole, level, 0, may_store), level, may_store)
  end
  return descend(scope, place, type, level, 0)
end

-- A number, on the way to which variables may change.
function random.effect(scope, level, depth)
  local function inner()
    return dice.chance(50) and random.effect(scope, level, depth - 1) or random.condition(scope, level, 1)
  end
  local deeper = depth > 0 and 1 or 0
  return dice.one_of {
    { 2, function() return random.assignment(scope, 1, int) end },
    { 6, function()
      return call(scope, level, 2, function(helper) return helper.type.bits and not helper.is_reference end)
    end },
    { 1, function() return random.number(scope, level, 1) end },
    { 2 * deeper, function() return logical(inner(), inner()) end },
    { deeper, function() return choice(inner(), inner(), inner()) end },
    { deeper, function()
      local left, right = inner(), inner()
      return { kind = "comma", type = right.type, left = left, right = right }
    end },
  }
end

function random.test(scope)
  local level = random.level(scope)
  if scope.has_effects and dice.chance(12) then return tested(random.effect(scope, level, 2)) end
  return random.condition(scope, level, dice.between(0, 2))
end

return random
