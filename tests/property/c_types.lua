-- The C types of the random kernels, and C's rules for their integers.
local types = {}

types.bool = { name = "bool", bits = 1 }
types.byte = { name = "unsigned char", bits = 8 }
types.short = { name = "short", bits = 16, signed = true }
types.int = { name = "int", bits = 32, signed = true }
types.unsigned = { name = "unsigned", bits = 32 }
types.long = { name = "long", bits = 64, signed = true }
types.size = { name = "size_t", bits = 64 } -- Lua holds one of 2^63 or more as a negative number

local int = types.int
types.row = { name = "row", parts = { int, int, int, int } }
types.int2 = { name = "int2", parts = { int, int }, fields = { "x", "y" } }
types.record = { name = "record", parts = { int, types.int2, types.row }, fields = { "first", "both", "rest" } }

types.to_int = { name = "int *", target = int }
types.to_row = { name = "int *", target = types.row } -- to its first element
types.to_record = { name = "record *", target = types.record }
types.to_pointer = { name = "int **", target = types.to_int }
types.cursor = { name = "cursor", parts = { types.to_int, int }, fields = { "at", "count" } }

types.declarations = [[
  typedef int row[4];
  typedef struct { int first; int2 both; row rest; } record;
  typedef struct { int *at; int count; } cursor;
]]

function types.promoted(type) return type.bits < 32 and int or type end

function types.common(a, b)
  if a == types.size or b == types.size then return types.size end
  if a == types.long or b == types.long then return types.long end
  return (a == types.unsigned or b == types.unsigned) and types.unsigned or int
end

function types.convert(value, type)
  local bits = type.bits
  if not bits or bits == 64 then return value end
  if bits == 1 then return value ~= 0 and 1 or 0 end
  value = value & (1 << bits) - 1
  return type.signed and value >> bits - 1 == 1 and value - (1 << bits) or value
end

return types
