-- Writes a random kernel that has run in lockstep as a spec. `probe` gives the lines that stand for each probe.
local types = require "c_types"

local kernel, probe, lines
local expressions, statements = {}, {}

local function text(node) return expressions[node.kind](node) end

local function list(items, f)
  local texts = {}
  for i, item in ipairs(items) do
    texts[i] = f(item)
  end
  return table.concat(texts, ", ")
end

-- Expressions

function expressions.variable(node) return node.text end
function expressions.given(node) return node.text end
function expressions.read(node) return text(node.place) end
function expressions.lookup(node) return ("data(%s)"):format(text(node.index)) end
function expressions.cast(node) return ("(%s)%s"):format(node.type.name, text(node.operand)) end
function expressions.unary(node) return node.op .. text(node.operand) end
function expressions.comma(node) return ("(%s, %s)"):format(text(node.left), text(node.right)) end
function expressions.logical(node) return ("(%s %s %s)"):format(text(node.left), node.op, text(node.right)) end
function expressions.choice(node)
  return ("(%s ? %s : %s)"):format(text(node.condition), text(node.yes), text(node.no))
end
expressions.either = expressions.choice
function expressions.braced(node) return ("{%s}"):format(text(node.place)) end
function expressions.recast(node) return ("static_cast<const %s &>(%s)"):format(node.type.name, text(node.place)) end
function expressions.temporary(node) return text(node.value) end

function expressions.constant(node)
  return (node.value < 0 and "(%d)" or node.type == types.unsigned and "%du" or "%d"):format(node.value)
end

function expressions.address(node)
  return (node.type == types.to_row and "(%s + 0)" or "(&%s)"):format(text(node.place))
end

function expressions.target(node) return (node.type == types.row and "%s" or "(*%s)"):format(text(node.pointer)) end

function expressions.element(node)
  return (node.is_by_sum and "(*(%s + %s))" or "%s[%s]"):format(text(node.whole), text(node.index))
end

function expressions.member(node)
  local whole = node.whole
  return (whole.kind == "target" and text(whole.pointer) .. "->" or text(whole) .. ".") .. whole.type.fields[node.index]
end

local function initialiser(node)
  return node.kind == "braces" and ("{%s}"):format(list(node.items, initialiser)) or text(node)
end

function expressions.braces(node) return ("(%s%s)"):format(node.type.name, initialiser(node)) end

function expressions.binary(node)
  local left, op, right = text(node.left), node.is_tamed and "^" or node.op, text(node.right)
  return op:find("%a") and ("%s(%s, %s)"):format(op, left, right) or ("(%s %s %s)"):format(left, op, right)
end

function expressions.assign(node)
  if node.is_postfix and not node.is_tamed then return ("(%s%s)"):format(text(node.place), node.op:rep(2)) end
  if node.is_prefix and not node.is_tamed then return ("(%s%s)"):format(node.op:rep(2), text(node.place)) end
  return ("(%s %s= %s)"):format(text(node.place), node.is_tamed and "^" or node.op or "", text(node.value))
end

function expressions.call(node)
  return ("%s(%s%s)"):format(node.helper.name, node.helper.has_effects and "notes, " or "", list(node.items, text))
end

local function collective(node, name, operands)
  return ("%s_%s(%s%s)"):format(
    node.width > 32 and "block" or "warp",
    name,
    operands,
    node.names_width and ", " .. node.width or ""
  )
end

function expressions.collective(node)
  local operand, carrier = text(node.operand), node.carrier
  if carrier == "int2" then return collective(node, node.name, ("make_int2(1, %s)"):format(operand)) .. ".y" end
  local call = collective(node, node.name, carrier and ("(%s)%s"):format(carrier, operand) or operand)
  return node.is_counted and ("__popc(%s)"):format(call) or carrier and ("(%s)%s"):format(node.type.name, call) or call
end

function expressions.shuffle(node)
  return node.is_tamed and text(node.operand) or collective(node, node.name, list({ node.operand, node.source }, text))
end

function expressions.promise(node)
  return node.is_tamed and text(node.operand) or collective(node, "uniform", text(node.operand))
end

-- Statements

local function add(indent, format, ...) table.insert(lines, ("  "):rep(indent) .. format:format(...)) end

local function write(node, indent) statements[node.kind](node, indent) end

local function write_all(items, indent)
  for _, item in ipairs(items) do
    write(item, indent)
  end
end

local function write_under(node, indent) write(node, node.kind == "block" and indent or indent + 1) end

local function declarator(variable)
  local qualifier = variable.is_const and "const " or ""
  return ("%s%s %s%s"):format(qualifier, variable.type.name, variable.is_reference and "&" or "", variable.text)
end

local function declaration(node) return ("%s = %s;"):format(declarator(node.variable), initialiser(node.value)) end

function statements.declare(node, indent) add(indent, "%s", declaration(node)) end
function statements.expression(node, indent) add(indent, "%s;", text(node.operand)) end
function statements.note(node, indent) add(indent, "note(notes, %s);", text(node.operand)) end
function statements.label(node, indent) add(indent - 1, node.value and "case %d:" or "default:", node.value) end
function statements.jump(node, indent) add(indent, "%s%s;", node.word, node.value and " " .. text(node.value) or "") end

function statements.reduce(node, indent)
  add(indent, kernel.reduction == "+" and "total += %s;" or "total = max((unsigned)%s, total);", text(node.operand))
end

function statements.accumulate(node, indent)
  add(indent, "bins(%s) += make_int2(1, %s);", text(node.index), text(node.operand))
end

function statements.probe(node, indent)
  for _, line in ipairs(probe(node, text(node.operand), kernel.launch)) do
    add(indent, "%s", line)
  end
end

function statements.block(node, indent)
  add(indent, "{")
  write_all(node.items, indent + 1)
  add(indent, "}")
end

function statements.branch(node, indent)
  add(indent, "if (%s)", text(node.condition))
  write_under(node.yes, indent)
  if not node.no then return end
  add(indent, "else")
  write_under(node.no, indent)
end

function statements.loop(node, indent)
  local counter, condition = declaration(node.counter), node.condition and text(node.condition) or ""
  if node.form == "for" or node.form == "endless" then
    add(indent, "for (%s %s; %s)", counter, condition, node.step and text(node.step) or "")
    return write_under(node.body, indent)
  end
  add(indent, "{")
  add(indent + 1, "%s", counter)
  add(indent + 1, node.form == "do" and "do" or "while (%s)", condition)
  write_under(node.body, indent + 1)
  if node.form == "do" then add(indent + 1, "while (%s);", condition) end
  add(indent, "}")
end

function statements.switch(node, indent)
  add(indent, "switch (%s) {", text(node.condition))
  write_all(node.items, indent + 1)
  add(indent, "}")
end

-- Specs

local function write_helper(helper)
  add(0, "helpers [==[")
  add(
    1,
    "%s %s%s(%s%s)",
    helper.type.name,
    helper.is_reference and "&" or "",
    helper.name,
    helper.has_effects and "unsigned *notes, " or "",
    list(helper.parameters, declarator)
  )
  write(helper.body, 1)
  add(0, "]==]")
end

local function write_kernel()
  local launch = kernel.launch
  local total = kernel.reduction and ('"reduce(%s) unsigned total"'):format(kernel.reduction == "+" and "sum" or "max")
  add(0, 'kernel "%s" {', kernel.name)
  local bound = (launch.bound_type or types.int).name
  add(1, 'args = { "const int data(64)", "int scalar", "%s first", "%s last",', bound, bound)
  add(2, '"unsigned out(n)", "int own(n)", "accumulate int2 bins(4)", %s },', total or "")
  add(1, "%s,", launch.fields)
  add(1, "body = [==[")
  add(2, "const int id = %s;", launch.id)
  add(2, "unsigned *const notes = &out(id);")
  write_all(kernel.body.items, 2)
  add(1, "]==],")
  add(0, "}")
end

local function write_test()
  local launch, own = kernel.launch, kernel.variables[2]
  add(0, 'test "%s" {', kernel.name)
  add(1, 'kernel = "%s",', kernel.name)
  add(
    1,
    "given = { scalar = %d, first = %d, last = %d, data = { %s } },",
    kernel.scalar,
    launch.scalars.first or 0,
    launch.scalars.last or 0,
    list(kernel.data, tostring)
  )
  add(1, "expect = {")
  add(2, "out = { %s },", list(launch.threads, function(thread) return thread.notes end))
  add(2, "own = { %s },", list(own.objects, function(object) return object.value end))
  add(2, "bins = { %s },", list(kernel.bins, function(bin) return ("{ %d, %d }"):format(bin[1], bin[2]) end))
  if kernel.reduction then add(2, "total = %d,", kernel.total) end
  add(1, "},")
  add(0, "}")
end

-- Returns the spec's lines.
return function(kernels, probe_lines)
  lines, probe = {}, probe_lines
  for line in ("helpers [[\n" .. types.declarations):gmatch("[^\n]+") do
    add(0, "%s", line)
  end
  add(1, "void note(unsigned *notes, unsigned value) { *notes = *notes * 31 + value; }")
  add(0, "]]")
  for _, each in ipairs(kernels) do
    kernel = each
    for _, helper in ipairs(kernel.helpers) do
      write_helper(helper)
    end
    write_kernel()
    write_test()
  end
  return lines
end
