/* Integer operations on values. Exact operands are computed in every thread. For the others, each rule says which low
 * bits of the result depend on low bits alone, and what the bits above them depend on. All hold when a sum wraps. */
#include "check/fold.h"
#include "facts/value.h"

static int least(int a, int b) { return a < b ? a : b; }
static int greatest(int a, int b) { return a > b ? a : b; }

static Value unknown_of(const Value *a, const Value *b) {
  return value_unknown(spread_min(value_spread(a), value_spread(b)));
}

static int count_of(const Threads *threads, const Value *a, const Value *b) {
  return a->table || b->table ? threads->count : 1;
}

/* Applies `op` to the known bits. `mask` is applied to both operands first. */
static Value combine(Threads *threads, Operator op, const Type *type, const Value *a, const Value *b, Spread high,
                     int bits, int64_t mask) {
  int64_t entries[MOST_THREADS];
  const int count = count_of(threads, a, b);
  for (int t = 0; t < count; t++)
    if (!fold_binary(op, type, value_low(a, t) & mask, value_low(b, t) & mask, &entries[t])) return unknown_of(a, b);
  return value_of_entries(threads, high, bits, entries, count, a->table ? a->origin : b->origin);
}

static const Type *wide(void) { return type_builtin("unsigned long"); }

static Value bitwise(Threads *threads, Operator op, const Value *a, const Value *b) {
  if (op == OP_BIT_AND && a->bits == BITS_EXACT) return bitwise(threads, op, b, a);
  const int bits = least(a->bits, b->bits);
  const uint64_t used = b->table ? b->table->any_bits : (uint64_t)b->constant;
  if (op == OP_BIT_AND && b->bits == BITS_EXACT && used >> bits == 0)
    return combine(threads, op, wide(), a, b, spread_uniform(), BITS_EXACT, -1);
  const Spread high = spread_min(value_spread_above(a, bits), value_spread_above(b, bits));
  const int zeros = op == OP_BIT_AND ? least(greatest(value_trailing(a, 0), value_trailing(b, 0)), MOST_LOW_BITS) : 0;
  Value result = combine(threads, op, wide(), a, b, high, greatest(bits, zeros), (1 << bits) - 1);
  result.is_natural = op == OP_BIT_AND ? a->is_natural || b->is_natural : a->is_natural && b->is_natural;
  return result;
}

/* An unsigned product of an index and a size is taken not to pass 2^31, as a signed one may not. One with a large
 * constant is more likely a hash. */
static bool is_size(const Value *value, const Type *type) {
  return value->is_natural && (type->is_signed || !value_is_constant(value) || value->constant <= 1 << 16);
}

static Value multiply(Threads *threads, const Type *type, const Value *a, const Value *b) {
  if (value_is_constant(a)) return multiply(threads, type, b, a);
  Value product = unknown_of(a, b);
  if (value_is_constant(b))
    product =
        combine(threads, OP_MULTIPLY, wide(), a, b, a->high, least(a->bits + value_trailing(b, 0), MOST_LOW_BITS), -1);
  else
    product.bits = least(value_trailing(a, 0) + value_trailing(b, 0), MOST_LOW_BITS);
  product.is_natural = is_size(a, type) && is_size(b, type);
  return product;
}

static Value shift_right(Threads *threads, const Value *a, int shift) {
  const Value by = value_constant(shift);
  Value shifted = combine(threads, OP_SHIFT_RIGHT, wide(), a, &by, a->high, greatest(a->bits - shift, 0), -1);
  shifted.is_natural = a->is_natural;
  return shifted;
}

/* A signed quotient rounds towards zero, so only one that is not negative is a shift. */
static Value divide(Threads *threads, Operator op, const Type *type, const Value *a, const Value *b) {
  Value result = unknown_of(a, b);
  if (value_is_constant(b) && b->constant > 0 && (a->is_natural || !type->is_signed)) {
    const int shift = value_trailing(b, 0);
    const bool is_power = b->constant >> shift == 1;
    const Value mask = value_constant(b->constant - 1);
    if (op == OP_REMAINDER && is_power) return bitwise(threads, OP_BIT_AND, a, &mask);
    if (op == OP_DIVIDE)
      result = is_power ? shift_right(threads, a, shift) : value_unknown(value_spread_above(a, shift));
  }
  result.is_natural = a->is_natural && (op == OP_REMAINDER || b->is_natural);
  return result;
}

/* Low bits cannot make a less than b where b's are all zeros, or a's all ones. */
static Value less(const Value *a, const Value *b) {
  const int shift = greatest(value_trailing(b, 0), value_trailing(a, 1));
  return value_unknown(spread_min(value_spread_above(a, shift), value_spread_above(b, shift)));
}

static Value sum(Threads *threads, Operator op, const Value *a, const Value *b) {
  Value result = combine(threads, op, wide(), a, b, spread_min(a->high, b->high), least(a->bits, b->bits), -1);
  result.is_natural = op == OP_ADD && a->is_natural && b->is_natural;
  if (!a->is_natural || !value_is_constant(b) || b->constant > INT32_MAX || b->constant < 0) return result;
  const int64_t added = op == OP_ADD ? a->added + b->constant : a->added - b->constant;
  result.is_natural = added >= 0;
  result.added = added >= 0 && added <= INT32_MAX ? (int)added : 0;
  return result;
}

static Value binary_by_bits(Threads *threads, Operator op, const Type *type, const Value *a, const Value *b) {
  if (a->bits == BITS_EXACT && b->bits == BITS_EXACT)
    return combine(threads, op, type, a, b, spread_uniform(), BITS_EXACT, -1);
  const bool is_small_shift = value_is_constant(b) && b->constant >= 0 && b->constant < 31;
  switch (op) {
  case OP_ADD:
  case OP_SUBTRACT: return sum(threads, op, a, b);
  case OP_MULTIPLY: return multiply(threads, type, a, b);
  case OP_DIVIDE:
  case OP_REMAINDER: return divide(threads, op, type, a, b);
  case OP_SHIFT_LEFT: {
    const Value factor = value_constant(is_small_shift ? 1 << b->constant : 0);
    return is_small_shift ? multiply(threads, wide(), a, &factor) : unknown_of(a, b);
  }
  case OP_SHIFT_RIGHT: return is_small_shift ? shift_right(threads, a, (int)b->constant) : unknown_of(a, b);
  case OP_BIT_AND:
  case OP_BIT_OR:
  case OP_BIT_XOR: return bitwise(threads, op, a, b);
  case OP_LESS:
  case OP_GREATER_EQUAL: return less(a, b);
  case OP_GREATER:
  case OP_LESS_EQUAL: return less(b, a);
  default: return unknown_of(a, b);
  }
}

Value value_binary(Threads *threads, Operator op, const Type *type, const Value *a, const Value *b) {
  Value result = binary_by_bits(threads, op, type, a, b);
  offsets_refine(threads, op, type, a, b, &result);
  return result;
}

static Value convert_exact(Threads *threads, const Value *value, const Type *to) {
  if (value->is_natural && to->size >= sizeof(int)) return *value;
  int64_t entries[MOST_THREADS];
  const int count = count_of(threads, value, value);
  for (int t = 0; t < count; t++) entries[t] = fold_convert(to, value_low(value, t));
  return value_of_entries(threads, spread_uniform(), BITS_EXACT, entries, count, value->origin);
}

static Value convert_pointer(const Value *value, const Type *from, const Type *to) {
  Value pointer = value_unknown(value_spread(value));
  const bool was_pointer = from->kind == TYPE_POINTER || from->kind == TYPE_ARRAY;
  if (was_pointer || (value_is_constant(value) && !value->constant)) pointer.target = value->target;
  if (pointer.target.space == SPACE_LOCAL && !(was_pointer && type_equal(from->element, to->element)))
    pointer.target = (Target){SPACE_LOCAL, pointer.target.variable, .is_vague = true};
  return pointer;
}

Value value_convert(Threads *threads, const Value *value, const Type *from, const Type *to) {
  if (!from || type_equal(from, to)) return *value;
  if (to->kind == TYPE_POINTER) return convert_pointer(value, from, to);
  if (type_is_integer(from) && type_is_integer(to)) {
    if (value->bits == BITS_EXACT) return convert_exact(threads, value, to);
    Value converted = *value;
    converted.offsets = offsets_convert(threads->arena, value, from, to);
    if (to->size >= sizeof(int)) return converted;
  }
  return value_unknown(value_spread(value));
}
