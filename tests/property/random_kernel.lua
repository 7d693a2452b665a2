-- Random statements, helpers and kernels. A `note` folds a value into the thread's output, so that every collective
-- on the way counts. A `probe` marks a place at which to ask what the generator claims.
local dice = require "dice"
local types = require "c_types"
local random = require "random_expressions"
local random_launch = require "launches"

local int, constant, binary, read = types.int, random.constant, random.binary, random.read
local statement, block

local function inside(outer, changes)
  changes.variables = { table.unpack(outer.variables) }
  return setmetatable(changes, { __index = outer })
end

local function new_variable(scope, type, level)
  scope.kernel.names = scope.kernel.names + 1
  return { kind = "variable", text = "v" .. scope.kernel.names, type = type, level = level }
end

local function declare(scope, variable, value)
  table.insert(scope.variables, variable)
  return { kind = "declare", variable = variable, value = value }
end

local DECLARED = {
  int,
  int,
  int,
  int,
  int,
  int,
  types.unsigned,
  types.long,
  types.size,
  types.byte,
  types.short,
  types.bool,
  types.row,
  types.int2,
  types.record,
  types.to_int,
  types.to_int,
  types.to_row,
  types.to_record,
  types.to_pointer,
  types.cursor,
}

local function make_const_reference(variable)
  variable.is_reference, variable.is_const, variable.is_fixed = true, true, true
  return variable
end

local function declaration(scope)
  local variable = new_variable(scope, dice.pick(DECLARED), random.level(scope))
  variable.is_reference = (variable.type == int or variable.type == types.record) and dice.chance(30)
  if variable.is_reference and dice.chance(50) then make_const_reference(variable) end
  local source = variable.is_const and random.referent or variable.is_reference and random.place or random.value
  local value = source(scope, variable.type, variable.level, 2, true)
  return value and declare(scope, variable, value)
end

local function expression(operand) return operand and { kind = "expression", operand = operand } end

local function note(scope)
  local operand = dice.chance(70) and random.collective(scope, 0, 1) or random.number(scope, 0, 2)
  if scope.has_effects then return { kind = "note", operand = operand } end
  return expression { kind = "assign", type = int, place = scope.variables[1], op = "^", value = operand }
end

local function jump(scope)
  local word = dice.pick { "break", "break", "continue", "continue", "return" }
  if word ~= "return" then return scope["may_" .. word] and { kind = "jump", word = word } end
  local helper = scope.helper
  if not helper and not (scope.kernel.may_return and dice.chance(60)) then return nil end
  scope.kernel.has_returned = scope.kernel.has_returned or not helper
  local value = helper
    and (helper.is_reference and dice.pick(helper.parameters) or random.value(scope, helper.type, helper.level, 2))
  return { kind = "jump", word = word, value = value }
end

-- Lanes that do this together trade fields, under a mask of their own.
local function accumulate(scope)
  local index = random.below(4, random.number(scope, 0, 1))
  return { kind = "accumulate", index = index, operand = random.below(64, random.number(scope, 0, 1)) }
end

local function simple(scope)
  return dice.one_of({
    { 5, note },
    { 6, function() return expression(random.assignment(scope, 2)) end },
    { scope.has_effects and 2 or 0, function() return expression(random.effect(scope, random.level(scope), 2)) end },
    {
      scope.kernel.reduction and not scope.helper and 2 or 0,
      function() return { kind = "reduce", operand = random.number(scope, 0, 1) } end,
    },
    { scope.helper and 0 or 1, accumulate },
  }, scope)
end

local function arm(scope, depth, may_be_compound)
  if dice.chance(70) then return block(scope, depth - 1, 30) end
  return dice.chance(50) and jump(scope) or may_be_compound and statement(scope, depth - 1, true) or simple(scope)
end

local function branch(scope, depth)
  local condition, has_else = random.test(scope), dice.chance(40)
  local yes = arm(scope, depth, not has_else)
  return { kind = "branch", condition = condition, yes = yes, no = has_else and arm(scope, depth, true) or nil }
end

-- The counter bounds the trips, and the body cannot change it.
local function loop(outer, depth)
  local scope, level = inside(outer, { may_break = true, may_continue = true }), random.level(outer)
  local form = dice.pick { "for", "for", "for", "while", "do", "endless" }
  local counter = new_variable(scope, int, 6)
  counter.is_fixed = true
  local start = dice.chance(75) and constant(0) or random.below(2, random.number(scope, level, 1))
  local node = { kind = "loop", form = form, counter = declare(scope, counter, start) }
  local count = { kind = "assign", type = int, place = counter, op = "+", value = constant(1), is_postfix = true }
  local limit = dice.chance(40) and constant(dice.between(2, 3)) or random.below(4, random.number(scope, level, 1))
  local condition = form == "for" and binary(read(counter), "<", limit)
    or binary(count, "<", constant(dice.between(1, 3)))
  if dice.chance(form == "for" and 20 or 70) then
    condition = { kind = "logical", type = types.bool, op = "&&", left = condition, right = random.test(scope) }
  end
  node.body = form ~= "endless" and dice.chance(10) and form ~= "do" and statement(scope, depth - 1, true)
    or block(scope, depth - 1, 8)
  if form == "endless" then
    local is_done = { kind = "unary", type = types.bool, op = "!", operand = condition }
    table.insert(node.body.items, 1, { kind = "branch", condition = is_done, yes = { kind = "jump", word = "break" } })
  else
    node.condition = condition
  end
  if form == "for" then
    node.step = dice.chance(85) and count
      or { kind = "comma", type = int, left = random.number(scope, 0, 2), right = count }
  end
  return node
end

local function switch(outer, depth)
  local scope = inside(outer, { may_break = true })
  local condition = random.below(dice.pick { 4, 4, 8 }, random.number(scope, random.level(scope), 2))
  local labels, items = { 0, 1, 2, 3, 4, false }, {}
  for labels_to_come = dice.between(0, 4), 0, -1 do
    table.insert(items, { kind = "label", value = table.remove(labels, dice.between(1, #labels)) })
    for _ = 1, dice.pick { 0, 1, 1, 1, 2 } do
      table.insert(items, statement(scope, depth - 1, labels_to_come > 0))
    end
    if dice.chance(50) then
      table.insert(items, dice.chance(25) and jump(scope) or { kind = "jump", word = "break" })
    end
  end
  if items[#items].kind == "label" then table.insert(items, note(scope)) end
  return { kind = "switch", condition = condition, items = items }
end

function statement(scope, depth, must_not_declare)
  local deeper = depth > 0 and 1 or 0
  return dice.one_of({
    { depth > 1 and 3 or 8, simple },
    { must_not_declare and 0 or 2, declaration },
    { 6 * deeper, branch },
    { 3 * deeper, loop },
    { 2 * deeper, switch },
    { must_not_declare and deeper or 0, function() return block(scope, depth, 20) end },
    {
      (scope.may_break or scope.helper) and 2 or 0,
      function()
        local yes = jump(scope)
        return yes and { kind = "branch", condition = random.test(scope), yes = yes }
      end,
    },
  }, scope, depth)
end

local function add_probe(scope, items, operand)
  local probe = { kind = "probe", operand = operand }
  table.insert(scope.kernel.probes, probe)
  table.insert(items, probe)
end

-- A probe's value may not be written out, so it must not lead to other probes.
local function add_probes(outer, items, written)
  local scope = inside(outer, { helpers = {} })
  add_probe(scope, items, random.number(scope, dice.pick { 3, 5, 6 }, dice.pick { 0, 0, 1 }))
  for _, variable in ipairs(scope.variables) do
    if written[variable] or dice.chance(5) then add_probe(scope, items, random.part_of(scope, variable)) end
  end
end

local function add_statements(scope, items, count, depth)
  local log = scope.kernel.written
  for _ = 1, count do
    local first, written = #log + 1, {}
    table.insert(items, statement(scope, depth))
    for i = first, #log do
      written[log[i]] = true
    end
    add_probes(scope, items, written)
    if dice.chance(30) then table.insert(items, note(scope)) end
  end
end

function block(outer, depth, jump_chance)
  local scope, items = inside(outer, {}), {}
  add_statements(scope, items, dice.between(1, 3), depth)
  if dice.chance(jump_chance) then items[#items + 1] = jump(scope) or nil end
  return { kind = "block", items = items }
end

-- One without effects gathers its notes in its first parameter. One that returns a reference picks among its own.
local function helper(kernel)
  local node = { name = ("%s_helper%d"):format(kernel.name, #kernel.helpers + 1), parameters = {}, type = int }
  node.is_reference = dice.chance(10)
  node.has_effects = not node.is_reference and dice.chance(55)
  local scope =
    { kernel = kernel, helper = node, helpers = kernel.helpers, variables = {}, has_effects = node.has_effects }
  node.level = random.level(scope)
  if not node.is_reference and not node.has_effects then
    node.type = dice.pick { int, int, int, types.bool, types.record }
  end
  for i = 1, dice.between(2, 3) do
    local kinds = node.has_effects and { int, types.to_int, types.to_row, types.to_record, types.cursor, types.record }
    local type = (i == 1 or node.is_reference) and int or dice.pick(kinds or { int, int, types.long, types.int2 })
    local parameter = new_variable(scope, type, random.level(scope))
    parameter.is_reference = node.is_reference or (node.has_effects and type ~= types.to_row and dice.chance(35))
    parameter.is_fixed = node.is_reference
    if i > 1 and not node.is_reference and (type == int or type == types.record) and dice.chance(25) then
      make_const_reference(parameter)
    end
    node.parameters[i], scope.variables[i] = parameter, parameter
  end
  local items = {}
  if node.is_reference then
    local own = new_variable(scope, int, 0)
    table.insert(scope.variables, 1, own)
    items[1] = { kind = "declare", variable = own, value = constant(0) }
  end
  add_statements(scope, items, dice.between(1, 3), 2)
  local last
  repeat
    last = jump(scope)
  until last
  table.insert(items, last)
  node.body = { kind = "block", items = items }
  return node
end

local function block_collective(scope)
  local operand = binary({ kind = "cast", type = int, operand = random.number(scope, 0, 1) }, "%", constant(1000))
  local name = dice.pick { "sum", "min", "max", "scan" }
  local value = { kind = "collective", name = name, type = int, width = 64, operand = operand }
  return declare(scope, new_variable(scope, int, name == "scan" and 0 or 6), value)
end

local function add_index_chain(outer, items)
  local scope, variable = inside(outer, { helpers = {} }), nil
  for _ = 1, 5 do
    local value, cut = random.index_step(scope, read(variable))
    add_probe(scope, items, cut or value)
    variable = new_variable(scope, value.type, 0)
    table.insert(items, declare(scope, variable, value))
    add_probe(scope, items, read(variable))
  end
end

local function add_wrapped_index(outer, items)
  local scope = inside(outer, { helpers = {} })
  local value, cuts_of = random.wrapped_index(scope)
  local variable = new_variable(scope, value.type, 0)
  table.insert(items, declare(scope, variable, value))
  local cuts = cuts_of(read(variable))
  for _, cut in ipairs(cuts) do
    add_probe(scope, items, cut)
  end
  table.insert(items, { kind = "branch", condition = random.below(2, dice.pick(cuts)), yes = note(scope) })
end

-- Binds a const reference to a uniform variable in some roundabout way, and then makes the variable differ.
local function add_alias(outer, items)
  local scope, type = inside(outer, { helpers = {} }), dice.pick { int, int, types.record }
  local function new_uniform()
    local variable = new_variable(scope, type, 6)
    table.insert(items, declare(scope, variable, random.value(scope, type, 6, 0)))
    return variable
  end
  local target, other = new_uniform(), new_uniform()
  local referent = random.alias(scope, target, other, 6, true)
  if dice.chance(50) then referent = random.int_in(scope, referent) end
  if referent.type == int and dice.chance(15) then referent = { kind = "braced", type = int, place = referent } end
  local reference = make_const_reference(new_variable(scope, referent.type, 0))
  table.insert(items, declare(scope, reference, referent))
  local differing = random.value(scope, type, 0, 0)
  table.insert(items, expression { kind = "assign", type = type, place = target, value = differing })
  add_probe(scope, items, random.part_of(scope, reference))
  table.insert(items, { kind = "note", operand = random.part_of(scope, reference) })
end

local function body(kernel)
  local scope =
    { kernel = kernel, helpers = kernel.helpers, variables = { table.unpack(kernel.variables) }, has_effects = true }
  local items = {}
  for _, level in ipairs { 6, 6, 5, 0 } do
    local value = random.number(scope, level, 1)
    table.insert(items, declare(scope, new_variable(scope, int, level), value))
  end
  for _ = 1, dice.between(3, 6) do
    items[#items + 1] = declaration(scope) or nil
  end
  for _ = 1, 4 do
    add_index_chain(scope, items)
  end
  add_wrapped_index(scope, items)
  add_wrapped_index(scope, items)
  add_alias(scope, items)
  for _ = 1, dice.between(2, 4) do
    if kernel.launch.is_grid and not kernel.has_returned and dice.chance(10) then
      table.insert(items, block_collective(scope))
    end
    add_statements(scope, items, 1, dice.between(2, 4))
  end
  for _ = 1, 3 do
    table.insert(items, { kind = "branch", condition = random.test(scope), yes = note(scope) })
  end
  return { kind = "block", items = items }
end

local TEMPERS = {
  { 6, 6, 6, 5, 5, 5, 5, 0 },
  { 6, 5, 5, 0 },
  { 6, 5, 4, 3, 2, 1, 0 },
  { 6, 5, 0, 0, 0 },
  { 6, 6, 6, 6, 5 },
  { 6, 3, 3, 3, 0 },
}

return function(name)
  local kernel = {
    name = name,
    names = 0,
    launch = random_launch(),
    levels = dice.pick(TEMPERS),
    helpers = {},
    probes = {},
    data = {},
    written = {},
  }
  kernel.may_return = dice.chance(50)
  for i = 1, 64 do
    kernel.data[i] = dice.between(-3, 12)
  end
  kernel.reduction = dice.chance(25) and dice.pick { "+", "+", "max" } or nil
  kernel.scalar = dice.between(-3, 9)
  kernel.variables = {
    { kind = "variable", text = "scalar", type = int, level = 6, of = function() return kernel.scalar end },
    { kind = "variable", text = "own(id)", type = int, level = 0, of = function() return 0 end },
  }
  for _ = 1, dice.between(0, 3) do
    table.insert(kernel.helpers, helper(kernel))
  end
  kernel.body = body(kernel)
  return kernel
end
