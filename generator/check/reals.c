/* The values of constant expressions in floating point. They are never written out, since the author's text is the
 * clearer; they only let `(int)(RADIUS * 2)` size an array and `if (ALPHA > 0)` switch code off. */
#include "check/checker.h"
#include "check/fold.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_EXACT = 1 << 24 }; /* of the integers in a float */

static bool is_plain_real(const Type *type) { return type->kind == TYPE_FLOAT && !type_is_half(type); }

/* NaN stands for an unknown value throughout. */
static double rounded_to(const Type *type, double value) {
  if (!is_plain_real(type) || !(fabs(value) <= (type->size == sizeof(float) ? FLT_MAX : DBL_MAX))) return NAN;
  return type->size == sizeof(float) ? (double)(float)value : value;
}

static double value_of_binary(const Node *node) {
  const double right = real_value(node->right, node->type);
  const double left = isnan(right) ? NAN : real_value(node->left, node->type);
  switch (node->op) {
  case OP_ADD: return left + right;
  case OP_SUBTRACT: return left - right;
  case OP_MULTIPLY: return left * right;
  case OP_DIVIDE: return right != 0 ? left / right : NAN;
  default: return NAN;
  }
}

static double value_of(const Node *node) {
  const int64_t least = node->type->is_signed ? -MOST_EXACT : 0;
  if (node->is_constant) return node->constant >= least && node->constant <= MOST_EXACT ? (double)node->constant : NAN;
  if (!is_plain_real(node->type)) return NAN;
  switch (node->kind) {
  case NODE_FLOAT: return node->type->size == sizeof(float) ? strtof(node->text, NULL) : strtod(node->text, NULL);
  case NODE_NAME: return node->symbol && node->symbol->has_real ? node->symbol->real : NAN;
  case NODE_CAST: return real_value(node->operand, node->type);
  case NODE_UNARY: return node->op == OP_NEGATE ? -real_value(node->operand, node->type) : NAN;
  case NODE_BINARY: return rounded_to(node->type, value_of_binary(node));
  default: return NAN;
  }
}

double real_value(const Node *node, const Type *type) {
  return is_plain_real(type) ? rounded_to(type, value_of(node)) : NAN;
}

bool truncate_real(const Node *node, const Type *to, int64_t *result) {
  const double value = real_value(node, node->type);
  if (!type_is_integer(to) || !(fabs(value) < 0x1p62)) return false;
  *result = to->kind == TYPE_BOOL ? value != 0 : (int64_t)value;
  return fold_convert(to, *result) == *result && (*result >= 0 || to->is_signed);
}

bool compare_reals(const Node *node, int64_t *result) {
  if (!type_is_scalar(node->left->type) || !type_is_scalar(node->right->type)) return false;
  const Type *type = type_common(node->left->type, node->right->type);
  const double left = real_value(node->left, type), right = real_value(node->right, type);
  return !isnan(left) && !isnan(right) &&
         fold_binary(node->op, type_builtin("int"), (left > right) - (left < right), 0, result);
}
