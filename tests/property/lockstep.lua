-- Runs a random kernel as docs/warps.md defines it, and shares nothing with the generator: all threads of the launch
-- take each step together, and `active` lists those that are at it. There are no masks.
--
-- A node whose result would be undefined (an overflow, an absent source lane, a broken promise) is marked `is_tamed`,
-- which gives it a harmless meaning, and the run starts again.
local types = require "c_types"

local convert = types.convert
local AGAIN, HOPELESS = {}, {}
local MOST_STEPS = 400000
local NEVER = 128 -- as a width, more than the block

local kernel, threads, steps, frame
local expressions, places, statements = {}, {}, {}

local function each(active, f)
  local results = {}
  for _, t in ipairs(active) do results[t] = f(t) end
  return results
end

local function append(list, more) return table.move(more, 1, #more, #list + 1, list) end

local function step(handlers, node, active)
  if #active == 0 then return {} end
  steps = steps + #active
  if steps > MOST_STEPS then error(HOPELESS) end
  return handlers[node.kind](node, active)
end

local function evaluate(node, active) return step(expressions, node, active) end
local function locate(node, active) return step(places, node, active) end
-- Returns the threads that go on to the next statement.
local function run(node, active) return step(statements, node, active) end

local function evaluate_as(node, type, active)
  local values = evaluate(node, active)
  return each(active, function(t) return convert(values[t], type) end)
end

local function part(condition, active)
  local values, yes, no = evaluate(condition, active), {}, {}
  for _, t in ipairs(active) do table.insert(values[t] ~= 0 and yes or no, t) end
  return yes, no
end

local function tame(node)
  node.is_tamed = true
  error(AGAIN)
end

-- Objects

local function new_object(type, value, life)
  local object = { life = life }
  if not type.parts then object.value = value end
  for i, part_type in ipairs(type.parts or {}) do object[i] = new_object(part_type, value[i], life) end
  return object
end

local function load(object)
  if object.life.is_over then error(HOPELESS) end
  if not object[1] then return object.value end
  local value = {}
  for i, inner in ipairs(object) do value[i] = load(inner) end
  return value
end

local function store(object, value)
  if object.life.is_over then error(HOPELESS) end
  if not object[1] then object.value = value end
  for i, inner in ipairs(object) do store(inner, value[i]) end
end

local function objects_for(variable, source, active, life)
  if variable.is_reference then return locate(source, active) end
  local values = evaluate_as(source, variable.type, active)
  return each(active, function(t) return new_object(variable.type, values[t], life) end)
end

function places.variable(node) return node.objects end
function places.target(node, active) return evaluate(node.pointer, active) end

function places.member(node, active)
  local wholes = locate(node.whole, active)
  return each(active, function(t) return wholes[t][node.index] end)
end

function places.element(node, active)
  local wholes, indices = locate(node.whole, active), evaluate(node.index, active)
  return each(active, function(t) return wholes[t][indices[t] + 1] end)
end

local function choose(node, active, find)
  local yes, no = part(node.condition, active)
  local first, second, results = find(node.yes, yes), find(node.no, no), {}
  for _, t in ipairs(yes) do results[t] = first[t] end
  for _, t in ipairs(no) do results[t] = second[t] end
  return results
end

function places.either(node, active) return choose(node, active, locate) end
function places.braced(node, active) return locate(node.place, active) end
places.recast = places.braced

function places.comma(node, active)
  evaluate(node.left, active)
  return locate(node.right, active)
end

function places.temporary(node, active)
  local values, life = evaluate_as(node.value, node.type, active), frame.life
  return each(active, function(t) return new_object(node.type, values[t], life) end)
end

-- Expressions

local function truth(condition) return condition and 1 or 0 end
local function quotient(a, b) return (a - math.fmod(a, b)) // b end

local OPERATORS = {
  ["+"] = function(a, b) return a + b end,
  ["-"] = function(a, b) return a - b end,
  ["*"] = function(a, b) return a * b end,
  ["/"] = quotient,
  ["%"] = math.fmod,
  ["&"] = function(a, b) return a & b end,
  ["|"] = function(a, b) return a | b end,
  ["^"] = function(a, b) return a ~ b end,
  ["<<"] = function(a, b) return a << b end,
  [">>"] = function(a, b) return a // (1 << b) end,
  ["<"] = function(a, b) return truth(a < b) end,
  ["<="] = function(a, b) return truth(a <= b) end,
  [">"] = function(a, b) return truth(a > b) end,
  [">="] = function(a, b) return truth(a >= b) end,
  ["=="] = function(a, b) return truth(a == b) end,
  ["!="] = function(a, b) return truth(a ~= b) end,
  min = math.min,
  max = math.max,
}

local function size_quotient(a, b)
  if b < 0 then return truth(not math.ult(a, b)) end
  local estimate = (a >> 1) // b << 1
  return estimate + truth(not math.ult(a - estimate * b, b))
end

-- Lua's integers are signed, so these differ for size_t.
local SIZE_OPERATORS = {
  ["/"] = size_quotient,
  ["%"] = function(a, b) return a - size_quotient(a, b) * b end,
  [">>"] = function(a, b) return a >> b end,
  ["<"] = function(a, b) return truth(math.ult(a, b)) end,
  ["<="] = function(a, b) return truth(not math.ult(b, a)) end,
  [">"] = function(a, b) return truth(math.ult(b, a)) end,
  [">="] = function(a, b) return truth(not math.ult(a, b)) end,
  min = function(a, b) return math.ult(a, b) and a or b end,
  max = function(a, b) return math.ult(a, b) and b or a end,
}

local CAN_OVERFLOW = { ["+"] = true, ["-"] = true, ["*"] = true, ["/"] = true, ["%"] = true, ["<<"] = true }

-- Whether a signed operation is undefined. One on a very large long counts as that, so that Lua's cannot wrap.
local function overflows(op, type, a, b)
  if math.abs(a * 1.0) > 2 ^ 50 or math.abs(b * 1.0) > 2 ^ 50 then return true end
  if (op == "<<" and a < 0) or (op == "*" and math.abs(a * 1.0 * b) > 2 ^ 50) then return true end
  local result = OPERATORS[op == "%" and "/" or op](a, b)
  return convert(result, type) ~= result
end

-- `type` is that in which it computes.
local function operate(node, type, a, b)
  local op = node.is_tamed and "^" or node.op
  a, b = convert(a, type), convert(b, type)
  if (op == "/" or op == "%") and b == 0 then tame(node) end
  if type.signed and CAN_OVERFLOW[op] and overflows(op, type, a, b) then tame(node) end
  return convert((type == types.size and SIZE_OPERATORS[op] or OPERATORS[op])(a, b), type)
end

function expressions.constant(node, active) return each(active, function() return node.value end) end
function expressions.given(node, active) return each(active, function(t) return node.of(threads[t]) end) end
function expressions.cast(node, active) return evaluate_as(node.operand, node.type, active) end
function expressions.address(node, active) return locate(node.place, active) end

function expressions.read(node, active)
  local objects = locate(node.place, active)
  return each(active, function(t) return load(objects[t]) end)
end

function expressions.lookup(node, active)
  local indices = evaluate(node.index, active)
  return each(active, function(t) return kernel.data[indices[t] + 1] end)
end

function expressions.braces(node, active)
  local results = each(active, function() return {} end)
  for i, item in ipairs(node.items) do
    local values = evaluate_as(item, node.type.parts[i], active)
    for _, t in ipairs(active) do results[t][i] = values[t] end
  end
  return results
end

function expressions.unary(node, active)
  local values = evaluate(node.operand, active)
  return each(active, function(t) return node.op == "!" and truth(values[t] == 0) or convert(~values[t], node.type) end)
end

function expressions.binary(node, active)
  local left, right = evaluate(node.left, active), evaluate(node.right, active)
  return each(active, function(t) return operate(node, node.operand_type, left[t], right[t]) end)
end

function expressions.logical(node, active)
  local yes, no = part(node.left, active)
  local results = evaluate_as(node.right, types.bool, node.op == "&&" and yes or no)
  return each(active, function(t) return results[t] or truth(node.op == "||") end)
end

function expressions.choice(node, active)
  return choose(node, active, function(side, some) return evaluate_as(side, node.type, some) end)
end

function expressions.comma(node, active)
  evaluate(node.left, active)
  return evaluate(node.right, active)
end

-- Returns the values of the expression, and the objects that were written.
local function assign(node, active)
  local values, objects = evaluate(node.value, active), locate(node.place, active)
  local results = each(active, function(t)
    local old, value = load(objects[t]), values[t]
    if node.op then value = operate(node, types.common(node.type, node.value.type), old, value) end
    value = convert(value, node.type)
    store(objects[t], value)
    return node.is_postfix and not node.is_tamed and old or value
  end)
  return results, objects
end

function expressions.assign(node, active) return (assign(node, active)) end
function places.assign(node, active) return select(2, assign(node, active)) end

function expressions.call(node, active)
  local helper, life, arguments = node.helper, {}, {}
  for i, parameter in ipairs(helper.parameters) do
    arguments[i] = objects_for(parameter, node.items[i], active, life)
  end
  for i, parameter in ipairs(helper.parameters) do parameter.objects = arguments[i] end
  local caller, results = frame, {}
  frame = { helper = helper, results = results }
  run(helper.body, active)
  frame, life.is_over = caller, true
  return results
end

places.call = expressions.call

-- Collectives

local function group_key(thread, width)
  return width > 32 and thread.block or thread.warp * 32 + thread.lane // width
end

-- For each thread, the active ones of its aligned group. A width above 32 stands for the block.
local function groups_of(active, width)
  local groups = {}
  return each(active, function(t)
    local key = group_key(threads[t], width)
    groups[key] = groups[key] or {}
    table.insert(groups[key], t)
    return groups[key]
  end)
end

-- Each takes the result so far, the caller's value and number, and those of another thread of the group.
local FOLDS = {
  sum = function(total, _, _, value) return (total or 0) + value end,
  min = function(least, _, _, value) return math.min(least or value, value) end,
  max = function(most, _, _, value) return math.max(most or value, value) end,
  scan = function(total, _, t, value, other) return (total or 0) + (other <= t and value or 0) end,
  any = function(any, _, _, value) return (any or 0) | truth(value ~= 0) end,
  all = function(all, _, _, value) return (all or 1) & truth(value ~= 0) end,
  ballot = function(bits, _, _, value, other) return (bits or 0) | truth(value ~= 0) << threads[other].lane end,
  match = function(bits, own, _, value, other) return (bits or 0) | truth(value == own) << threads[other].lane end,
}

local function count_bits(bits) return bits == 0 and 0 or 1 + count_bits(bits & bits - 1) end

function expressions.collective(node, active)
  local values, groups, fold = evaluate(node.operand, active), groups_of(active, node.width), FOLDS[node.name]
  return each(active, function(t)
    local result
    for _, other in ipairs(groups[t]) do result = fold(result, values[t], t, values[other], other) end
    return node.is_counted and count_bits(result) or result
  end)
end

local SOURCES = {
  shuffle = function(lane, n, width) return lane - lane % width + n end,
  shuffle_up = function(lane, n) return lane - n end,
  shuffle_down = function(lane, n) return lane + n end,
  shuffle_xor = function(lane, n) return lane ~ n end,
}

function expressions.shuffle(node, active)
  local values, width = evaluate(node.operand, active), node.width
  if node.is_tamed then return values end
  local amounts, groups = evaluate(node.source, active), groups_of(active, width)
  return each(active, function(t)
    local lane = threads[t].lane
    local source = SOURCES[node.name](lane, amounts[t], width)
    if source // width ~= lane // width then return values[t] end
    for _, other in ipairs(groups[t]) do
      if threads[other].lane == source then return values[other] end
    end
    tame(node)
  end)
end

local function differs(values, active, width)
  local firsts = {}
  for _, t in ipairs(active) do
    local key = group_key(threads[t], width)
    if values[t] ~= (firsts[key] or values[t]) then return true end
    firsts[key] = values[t]
  end
end

function expressions.promise(node, active)
  local values = evaluate(node.operand, active)
  if not node.is_tamed and differs(values, active, node.width) then tame(node) end
  return values
end

-- Statements

function statements.block(node, active)
  local outer, life = frame.life, {}
  frame.life = life
  for _, item in ipairs(node.items) do active = run(item, active) end
  frame.life, life.is_over = outer, true
  return active
end

function statements.declare(node, active)
  node.variable.objects = objects_for(node.variable, node.value, active, frame.life)
  return active
end

function statements.expression(node, active)
  evaluate(node.operand, active)
  return active
end

function statements.note(node, active)
  local values = evaluate(node.operand, active)
  for _, t in ipairs(active) do threads[t].notes = convert(threads[t].notes * 31 + values[t], types.unsigned) end
  return active
end

function statements.reduce(node, active)
  local values = evaluate_as(node.operand, types.unsigned, active)
  for _, t in ipairs(active) do
    kernel.total = convert(OPERATORS[kernel.reduction](kernel.total, values[t]), types.unsigned)
  end
  return active
end

function statements.accumulate(node, active)
  local indices, values = evaluate(node.index, active), evaluate(node.operand, active)
  for _, t in ipairs(active) do
    local bin = kernel.bins[indices[t] + 1]
    bin[1], bin[2] = bin[1] + 1, bin[2] + values[t]
  end
  return active
end

function statements.branch(node, active)
  local yes, no = part(node.condition, active)
  local after = append({}, run(node.yes, yes))
  return append(after, node.no and run(node.no, no) or no)
end

function statements.loop(node, active)
  local breaks, continues, done = frame.breaks, frame.continues, {}
  local function test()
    if not node.condition then return end
    local leaving
    active, leaving = part(node.condition, active)
    append(done, leaving)
  end
  run(node.counter, active)
  if node.form ~= "do" then test() end
  while #active > 0 do
    local next_trip = {}
    frame.breaks, frame.continues = done, next_trip
    active = append(next_trip, run(node.body, active))
    if node.step then evaluate(node.step, active) end
    test()
  end
  frame.breaks, frame.continues = breaks, continues
  return done
end

function statements.switch(node, active)
  local values, entering, breaks, done = evaluate(node.condition, active), {}, frame.breaks, {}
  for _, item in ipairs(node.items) do
    if item.kind == "label" then entering[item.value or "default"] = {} end
  end
  for _, t in ipairs(active) do table.insert(entering[values[t]] or entering.default or done, t) end
  frame.breaks, active = done, {}
  for _, item in ipairs(node.items) do
    active = item.kind == "label" and append(entering[item.value or "default"], active) or run(item, active)
  end
  frame.breaks = breaks
  return append(done, active)
end

function statements.jump(node, active)
  if node.word ~= "return" then append(node.word == "break" and frame.breaks or frame.continues, active) end
  if node.value then
    local helper = frame.helper
    local values = helper.is_reference and locate(node.value, active) or evaluate_as(node.value, helper.type, active)
    for _, t in ipairs(active) do frame.results[t] = values[t] end
  end
  return {}
end

local function is_parted(active, width)
  if #active == #threads then return false end
  local groups = groups_of(active, width)
  for _, t in ipairs(active) do
    if #groups[t] < #kernel.whole_groups[width][t] then return true end
  end
end

-- Notes the narrowest groups in which the value has ever differed, and that have ever come here in part.
function statements.probe(node, active)
  local values = evaluate(node.operand, active)
  while node.differs > 2 and differs(values, active, node.differs // 2) do node.differs = node.differs // 2 end
  while node.parts > 2 and is_parted(active, node.parts // 2) do node.parts = node.parts // 2 end
  return active
end

local function attempt()
  local all = {}
  for t, thread in ipairs(threads) do all[t], thread.notes = t, 0 end
  steps, frame, kernel.total, kernel.whole_groups = 0, {}, 0, {}
  kernel.bins = { { 0, 0 }, { 0, 0 }, { 0, 0 }, { 0, 0 } }
  for level = 1, 6 do kernel.whole_groups[1 << level] = groups_of(all, 1 << level) end
  for _, probe in ipairs(kernel.probes) do probe.differs, probe.parts = NEVER, NEVER end
  for _, variable in ipairs(kernel.variables) do
    variable.objects = each(all, function(t) return new_object(types.int, variable.of(threads[t]), {}) end)
  end
  run(kernel.body, all)
end

-- Leaves the results in the kernel and its threads. Returns false if it takes too long or uses a dangling pointer.
return function(random_kernel)
  kernel, threads = random_kernel, random_kernel.launch.threads
  while true do
    local is_done, reason = xpcall(attempt, debug.traceback)
    if is_done or reason == HOPELESS then return is_done end
    if reason ~= AGAIN then error(reason, 0) end
  end
end
