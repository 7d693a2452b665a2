/* Sums and products are computed without a sign and then cut to their type, so that overflow wraps as it does on the
 * device and is never undefined here. */
#include "check/fold.h"

int64_t fold_convert(const Type *type, int64_t value) {
  if (type->kind == TYPE_BOOL) return value != 0;
  if (type->size >= sizeof value) return value;
  const uint64_t modulus = UINT64_C(1) << (8 * type->size), bits = (uint64_t)value & (modulus - 1);
  return (int64_t)(type->is_signed && bits >= modulus / 2 ? bits - modulus : bits);
}

const Type *fold_type(Operator op, const Type *left, const Type *right) {
  return op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT ? type_promote(left) : type_common(left, right);
}

static bool is_less(const Type *type, int64_t left, int64_t right) {
  return type->is_signed ? left < right : (uint64_t)left < (uint64_t)right;
}

static uint64_t divide(Operator op, const Type *type, int64_t left, int64_t right) {
  const uint64_t a = (uint64_t)left, b = (uint64_t)right;
  if (!type->is_signed) return op == OP_DIVIDE ? a / b : a % b;
  if (right == -1) return op == OP_DIVIDE ? 0 - a : 0; /* the host traps on INT64_MIN / -1 */
  return (uint64_t)(op == OP_DIVIDE ? left / right : left % right);
}

bool fold_binary(Operator op, const Type *type, int64_t left, int64_t right, int64_t *result) {
  const uint64_t a = (uint64_t)left, b = (uint64_t)right;
  if ((op == OP_DIVIDE || op == OP_REMAINDER) && right == 0) return false;
  if ((op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT) && b >= 8 * type->size) return false;
  uint64_t bits;
  switch (op) {
  case OP_ADD: bits = a + b; break;
  case OP_SUBTRACT: bits = a - b; break;
  case OP_MULTIPLY: bits = a * b; break;
  case OP_DIVIDE:
  case OP_REMAINDER: bits = divide(op, type, left, right); break;
  case OP_SHIFT_LEFT: bits = a << b; break;
  case OP_SHIFT_RIGHT: bits = type->is_signed && left < 0 ? ~(~a >> b) : a >> b; break;
  case OP_BIT_AND: bits = a & b; break;
  case OP_BIT_OR: bits = a | b; break;
  case OP_BIT_XOR: bits = a ^ b; break;
  case OP_LESS: bits = is_less(type, left, right); break;
  case OP_LESS_EQUAL: bits = !is_less(type, right, left); break;
  case OP_GREATER: bits = is_less(type, right, left); break;
  case OP_GREATER_EQUAL: bits = !is_less(type, left, right); break;
  case OP_EQUAL: bits = a == b; break;
  case OP_NOT_EQUAL: bits = a != b; break;
  default: return false;
  }
  *result = fold_convert(type, (int64_t)bits);
  return true;
}
