-- Random C that has one meaning: no overflow of signed numbers, no division by zero, and side effects only where they
-- are sequenced. Operators stand without parentheses wherever they may, so that precedence is put to the test, and
-- many operands are constants, so that folding is.
local dice = require "dice"

local random_c = {}

random_c.helpers = [[
#define TWICE(x) (x) + (x)
#define GLUE(a, b) a##b
#define FIRST(x, ...) (x)
#define LIMIT 5
enum colour { RED = -2, GREEN, BLUE = 1 << 4 };
typedef unsigned short word;
typedef struct { signed char tag; unsigned cells[4]; double weight; } parcel;
const unsigned TABLE[4] = {3, 0x80000000, 077, 'x'};
constexpr long BIG = 1l << 40;
unsigned mixed(unsigned a, uint64_t b = 7) { return a * 31 + (unsigned)(b ^ b >> 32); }
unsigned kind_of(int) { return 1; }
unsigned kind_of(unsigned) { return 2; }
unsigned kind_of(long) { return 3; }
unsigned kind_of(unsigned long) { return 4; }
unsigned kind_of(long long) { return 5; }
unsigned kind_of(unsigned long long) { return 6; }
unsigned kind_of(float) { return 7; }
unsigned kind_of(double) { return 8; }
void exchange(unsigned &a, unsigned *b) { const unsigned old = a; a = *b; *b = old + 1; }
parcel parcel_of(unsigned x) { parcel p = {(signed char)x, {x, x >> 3}, x % 64 / 4.0}; return p; }
]]

local INTEGERS = {
  "bool",
  "char",
  "signed char",
  "unsigned char",
  "short",
  "word",
  "int",
  "int",
  "unsigned",
  "unsigned",
  "long",
  "unsigned long",
  "long long",
  "unsigned long long",
  "int8_t",
  "uint16_t",
  "int32_t",
  "uint64_t",
  "size_t",
}
local CONSTANTS = {
  "0",
  "1",
  "2",
  "3",
  "7",
  "31",
  "100",
  "255",
  "256u",
  "65535",
  "0x7fffffff",
  "0x80000000",
  "2147483648",
  "4294967295u",
  "0xffffffffffffffff",
  "1ull",
  "5L",
  "017",
  "0b101",
  "'a'",
  "'\\n'",
  "'\\x7f'",
  "true",
  "false",
  "RED",
  "GREEN",
  "BLUE",
  "LIMIT",
  "BIG",
  "GLUE(1, 2)",
  "INT_MAX",
  "INT_MIN",
  "UINT_MAX",
  "INT64_MAX",
  "sizeof(parcel)",
  "alignof(parcel)",
  "sizeof(long)",
}
local FLOATS = { "0.5f", "1.25", "3.f", "1e-3", ".75f", "0x1.8p1", "2e2f", "0.1f", "0.1" }

local scope, names, integer, real

local function pick(kind) return dice.pick(scope[kind]) end

local function cast(type, operand)
  local is_plain = not type:find(" ") and not operand:find("^%(") -- or C++ may read it as the type of a function
  local form = dice.pick { "(%s)(%s)", "(%s)(%s)", "static_cast<%s>(%s)", is_plain and "%s(%s)" or "(%s)(%s)" }
  return "(" .. form:format(type, operand) .. ")"
end

local function place(depth)
  local function index() return depth > 0 and ("(%s) & 3"):format(integer(depth - 1)) or dice.between(0, 3) end
  return dice.one_of {
    { 6, function() return pick("unsigned") end },
    { 1, function() return ("cells[%s]"):format(index()) end },
    { 1, function() return ("%scells[%s]"):format(dice.pick { "box.", "(&box)->", "(*&box)." }, index()) end },
    { 1, function() return ("*(cells + (%s))"):format(index()) end },
  }
end

-- It binds as tightly as a unary expression.
local function operand(depth)
  local deeper = depth > 0 and 1 or 0
  local function inner() return integer(depth - 1) end
  return dice.one_of {
    { 6, function() return dice.pick(CONSTANTS) end },
    { 6, function() return dice.chance(60) and pick("integer") or place(depth) end },
    { 5 * deeper, function() return "(" .. inner() .. ")" end },
    { 3 * deeper, function() return cast(dice.pick(INTEGERS), inner()) end },
    { 2, function() return dice.pick { "!", "~", "+ ", "!!", "(unsigned char)", "(long)" } .. operand(depth - 1) end },
    { deeper, function() return ("(%s%s)"):format(dice.pick { "-", "- -", "-~", "+-" }, cast("short", inner())) end },
    {
      deeper,
      function() return dice.pick({ "sizeof(%s)", "kind_of(+(%s))", "mixed(%s)", "FIRST(%s, 1)" }):format(inner()) end,
    },
    {
      deeper,
      function()
        return dice.pick({ "TABLE[(%s) & 3]", "parcel_of(%s).tag", "(TWICE((short)(%s)) * 3)" }):format(inner())
      end,
    },
    {
      deeper,
      function() return ("(%s %s %s)"):format(real(depth - 1), dice.pick { "<", ">=", "!=" }, real(depth - 1)) end,
    },
    { deeper, function() return cast("int", ("fmod(%s, 1e4)"):format(real(depth - 1))) end },
  }
end

local function chain(operators, item)
  local text = item()
  for _ = 1, dice.between(1, 3) do
    text = ("%s %s %s"):format(text, dice.pick(operators), item())
  end
  return text
end

local function arithmetic(depth)
  local function narrow() return dice.pick { "(signed char)", "(unsigned char)" } .. operand(depth - 1) end
  local function any() return operand(depth - 1) end
  return dice.one_of {
    { 2, function() return chain({ "+", "-", "+", "-", "*" }, narrow) .. " " end },
    { 2, function() return ("%s %s %s"):format(cast("uint64_t", any()), dice.pick { "+", "-", "*" }, any()) end },
    {
      2,
      function()
        return chain({ "+", "-", "*" }, function() return "(unsigned)" .. any() end)
      end,
    },
    { 2, function() return ("%s %s ((%s & 15) + 2)"):format(any(), dice.pick { "/", "%" }, any()) end },
    { 1, function() return ("%s %s -3"):format(any(), dice.pick { "/", "%" }) end },
    { 1, function() return ("%s >> (%s & 15)"):format(any(), any()) end },
    { 1, function() return ("(unsigned)%s << %d + (%s & 7)"):format(any(), dice.between(0, 24), any()) end },
  }
end

function integer(depth)
  if depth <= 0 then return operand(0) end
  local function term() return dice.chance(40) and arithmetic(depth) or operand(depth - 1) end
  return dice.one_of {
    { 3, term },
    { 4, function() return chain({ "&", "|", "^", "^", "<", "<=", ">", ">=", "==", "!=", "&&", "||" }, term) end },
    { 2, function() return ("%s ? %s : %s"):format(term(), integer(depth - 1), integer(depth - 1)) end },
  }
end

function real(depth)
  local function inner() return real(depth - 1) end
  local deeper = depth > 0 and 1 or 0
  return dice.one_of {
    { 2, function() return dice.pick(FLOATS) end },
    { 2, function() return pick("real") end },
    { deeper, function() return cast(dice.pick { "float", "double" }, "(short)" .. operand(depth - 1)) end },
    {
      3 * deeper,
      function()
        return "(" .. chain({ "+", "-", "+", "-", "*" }, function() return real(0) end) .. ")"
      end,
    },
    { deeper, function() return ("(%s / (fabs(%s) + 1) - (short)%s)"):format(inner(), inner(), operand(0)) end },
    { deeper, function() return ("(%s ? %s : - %s)"):format(operand(depth - 1), inner(), inner()) end },
    { deeper, function() return ("%s(%s)"):format(dice.pick { "floor", "floorf", "fabsf", "rint" }, inner()) end },
  }
end

local function fresh()
  names = names + 1
  return "v" .. names
end

-- Now and then it hides a variable of an outer block.
local function declaration()
  local value, name = integer(3), fresh()
  local outer = pick("integer")
  if dice.chance(10) and not scope.own[outer] and outer:find("^v") and not value:find(outer, 1, true) then
    name = outer
  end
  scope.own[name] = true
  if name == outer then return ("const %s %s = %s;"):format(dice.pick(INTEGERS), name, value) end
  return dice.one_of {
    {
      4,
      function()
        table.insert(scope.integer, name)
        return ("%s%s %s = %s;"):format(
          dice.pick { "", "const " },
          dice.chance(20) and "auto" or dice.pick(INTEGERS),
          name,
          value
        )
      end,
    },
    {
      2,
      function()
        local text = (
          dice.chance(25) and "unsigned &%s = " .. place(1):gsub("%%", "%%%%") .. ";" or "unsigned %s = %s;"
        ):format(name, value)
        table.insert(scope.unsigned, name)
        return text
      end,
    },
    {
      1,
      function()
        local text = ("%s %s = fmod(%s, 64);"):format(dice.pick { "float", "double", "auto" }, name, real(2))
        table.insert(scope.real, name)
        return text
      end,
    },
  }
end

local function effect()
  return dice.one_of {
    { 5, function() return ("sum = mixed(sum, %s)"):format(integer(3)) end },
    { 1, function() return ("sum = mixed(sum, (long)(fmod(%s, 1e4) * 4096))"):format(real(2)) end },
    { 3, function() return ("%s %s= %s"):format(place(1), dice.pick { "", "^", "|", "&" }, integer(2)) end },
    { 2, function() return ("%s %s= (unsigned)(%s)"):format(place(1), dice.pick { "+", "-", "*" }, integer(2)) end },
    { 1, function() return ("%s %s= %d"):format(place(1), dice.pick { "/", "%", "<<", ">>" }, dice.between(1, 9)) end },
    { 1, function() return dice.pick({ "(%s)++", "--%s", "sum ^= tiny++ + %s" }):format(pick("unsigned")) end },
    { 1, function() return ("exchange(%s, &%s)"):format(place(0), place(0)) end },
    { 1, function() return ("box = parcel_of(%s)"):format(integer(1)) end },
  }
end

local block

local function statement(depth, jumps)
  local deeper = depth > 0 and 1 or 0
  local function inner(more)
    return dice.chance(50) and statement(depth - 1, more or jumps) or block(depth - 1, more or jumps)
  end
  local in_loop = { "break;", "continue;" }
  local function preprocessed()
    local function item()
      return dice.pick { "1", "0", "-1", "2u", "LIMIT", "defined(LIMIT)", "defined UNSET", "UNSET", "(3 / 2)", "!0" }
    end
    return chain({ "+", "-", "*", "<", ">", "==", "&&", "||", "&", "^" }, item)
  end
  return dice.one_of {
    { 6, function() return effect() .. (dice.chance(15) and ", " .. effect() or "") .. ";" end },
    { 1, function() return ("(%s) %s (%s, true);"):format(integer(2), dice.pick { "&&", "||" }, effect()) end },
    { jumps[1] and 2 or 0, function() return ("if (%s) %s"):format(integer(1), dice.pick(jumps)) end },
    { 3 * deeper, function() return ("if (%s) %s"):format(integer(dice.between(0, 2)), inner()) end },
    { 2 * deeper, function() return ("if (%s) %s\nelse %s"):format(integer(dice.between(0, 2)), inner(), inner()) end },
    { deeper, function() return ("for (int k = 0; k < (%s & 3); k++) %s"):format(operand(1), inner(in_loop)) end },
    { deeper, function() return ("while (fuel-- > 0 && (%s)) %s"):format(integer(1), inner(in_loop)) end },
    { deeper, function() return ("do %s while (%s && fuel-- > 0);"):format(inner(in_loop), operand(1)) end },
    {
      deeper,
      function()
        return ("{\n#if %s\n%s\n#elif %s\n%s\n#endif\n}"):format(preprocessed(), inner(), preprocessed(), inner())
      end,
    },
    {
      2 * deeper,
      function()
        local labels, items, in_switch =
          { "case 0:", "case GREEN + 2:", "case 2u:", "case '\\3':", "default:" }, {}, { "break;", jumps[2] }
        for i = 1, dice.between(1, 4) do
          items[i] = table.remove(labels, dice.between(1, #labels))
            .. " "
            .. inner(in_switch)
            .. dice.pick { "", " break;" }
        end
        return ("switch (%s & 3) {\n%s\n}"):format(operand(1), table.concat(items, "\n"))
      end,
    },
  }
end

function block(depth, jumps, count)
  local outer, lines = scope, {}
  scope = { own = {} }
  for _, kind in ipairs { "integer", "unsigned", "real" } do
    scope[kind] = { table.unpack(outer[kind]) }
  end
  for i = 1, count or dice.between(1, 3) do
    lines[i] = dice.chance(30) and declaration() or statement(depth, jumps)
  end
  scope = outer
  return "{\n" .. table.concat(lines, "\n") .. "\n}"
end

-- Statements that work out an unsigned `sum` from the int `i`.
function random_c.body()
  scope, names =
    { integer = { "i", "scrambled", "box.tag", "tiny" }, unsigned = { "a", "b" }, real = { "box.weight" } }, 0
  return [[
unsigned sum = 0, a = i, b = i * 2654435761u, cells[4] = {1, b};
const int scrambled = b ^ b >> 7;
unsigned char tiny = 250;
int fuel = 20;
parcel box = parcel_of(b);
]] .. block(3, {}, 12) .. "\nsum = mixed(mixed(sum, a ^ cells[i & 3]), b ^ box.cells[i & 3]);"
end

return random_c
