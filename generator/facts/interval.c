/* This file computes with intervals, which interval.h defines. */
#include "facts/interval.h"

static int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t greater(int64_t a, int64_t b) { return a > b ? a : b; }

Interval interval_of_type(const Type *type) {
  if (type->kind == TYPE_BOOL) return (Interval){0, 1};
  if (type->size >= sizeof(int64_t)) return INTERVAL_ALL;
  const int64_t count = INT64_C(1) << 8 * type->size;
  return type->is_signed ? (Interval){-count / 2, count / 2 - 1} : (Interval){0, count - 1};
}

bool interval_within(Interval inner, Interval outer) {
  return inner.least >= outer.least && inner.greatest <= outer.greatest;
}

Interval interval_hull(Interval a, Interval b) {
  return (Interval){lesser(a.least, b.least), greater(a.greatest, b.greatest)};
}

static int64_t clamp(int64_t bound, Interval limits) { return lesser(greater(bound, limits.least), limits.greatest); }

Interval interval_clamp(Interval interval, Interval limits) {
  return (Interval){clamp(interval.least, limits), clamp(interval.greatest, limits)};
}

Interval interval_widen(Interval before, Interval after) {
  if (after.least < before.least) after.least = after.least >= 0 ? 0 : INT64_MIN;
  if (after.greatest > before.greatest) after.greatest = INT64_MAX;
  return after;
}

/* The result stops at the ends of int64_t. A divisor is positive. */
static int64_t saturating(Operator op, int64_t a, int64_t b) {
  int64_t result = 0;
  if (op == OP_DIVIDE) return a / b;
  if (op == OP_ADD && __builtin_add_overflow(a, b, &result)) return a < 0 ? INT64_MIN : INT64_MAX;
  if (op == OP_SUBTRACT && __builtin_sub_overflow(a, b, &result)) return a < 0 ? INT64_MIN : INT64_MAX;
  if (op == OP_MULTIPLY && __builtin_mul_overflow(a, b, &result)) return (a < 0) != (b < 0) ? INT64_MIN : INT64_MAX;
  return result;
}

/* Sums, differences, products and quotients are monotonic in each operand, so the four corners bound them. */
static Interval corners(Operator op, Interval a, Interval b) {
  Interval result = {INT64_MAX, INT64_MIN};
  for (int corner = 0; corner < 4; corner++) {
    const int64_t value = saturating(op, corner & 1 ? a.least : a.greatest, corner & 2 ? b.least : b.greatest);
    result = interval_hull(result, (Interval){value, value});
  }
  return result;
}

/* Returns false unless `type` holds the true result. A bound that has saturated stands for any greater one. */
static bool fits(const Type *type, Operator op, Interval a, Interval b, Interval *result) {
  const Interval whole = interval_of_type(type), unwrapped = corners(op, a, b);
  const Interval naturals = {0, lesser(whole.greatest, INT64_MAX - 1)};
  if (a.least < 0 || b.least < 0 || !interval_within(unwrapped, naturals)) return false;
  *result = unwrapped;
  return true;
}

static Interval of_division(Operator op, const Type *type, Interval a, Interval b) {
  if (b.least < 0 || b.greatest == 0)
    return op == OP_REMAINDER && a.least >= 0 ? (Interval){0, a.greatest} : INTERVAL_ALL;
  if (op == OP_REMAINDER && a.least >= 0) return (Interval){0, lesser(a.greatest, b.greatest - 1)};
  if (op == OP_REMAINDER) return (Interval){type->is_signed ? 1 - b.greatest : 0, b.greatest - 1};
  if (a.least < 0 && !type->is_signed) return INTERVAL_ALL;
  return corners(OP_DIVIDE, a, (Interval){greater(b.least, 1), b.greatest});
}

static Interval of_bitwise(Operator op, Interval a, Interval b) {
  if (op == OP_BIT_AND && a.least >= 0)
    return (Interval){0, b.least >= 0 ? lesser(a.greatest, b.greatest) : a.greatest};
  if (op == OP_BIT_AND && b.least >= 0) return (Interval){0, b.greatest};
  if (a.least < 0 || b.least < 0) return INTERVAL_ALL;
  return (Interval){0, (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)(a.greatest | b.greatest | 1)))};
}

static bool is_known_shift(Interval count) {
  return count.least == count.greatest && interval_within(count, (Interval){0, 62});
}

static Interval of_right_shift(Interval a, Interval count) {
  if (a.least < 0) return INTERVAL_ALL;
  if (!is_known_shift(count)) return (Interval){0, a.greatest};
  return (Interval){a.least >> count.least, a.greatest >> count.least};
}

bool interval_binary(Operator op, const Type *type, Interval a, Interval b, Interval *result) {
  const Interval whole = *result = interval_of_type(type);
  switch (op) {
  case OP_ADD:
  case OP_SUBTRACT:
  case OP_MULTIPLY:
    if (!type->is_signed) return fits(type, op, a, b, result);
    *result = corners(op, a, b);
    break;
  case OP_SHIFT_LEFT: /* C++ lets even a signed value be shifted into its sign bit. */
    if (!is_known_shift(b)) return false;
    return fits(type, OP_MULTIPLY, a, (Interval){INT64_C(1) << b.least, INT64_C(1) << b.least}, result);
  case OP_SHIFT_RIGHT: *result = of_right_shift(a, b); break;
  case OP_DIVIDE:
  case OP_REMAINDER: *result = of_division(op, type, a, b); break;
  case OP_BIT_AND:
  case OP_BIT_OR:
  case OP_BIT_XOR: *result = of_bitwise(op, a, b); break;
  default: break;
  }
  *result = interval_clamp(*result, whole);
  return true;
}
