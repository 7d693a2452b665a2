/* Rebuilds a launch expression bottom-up as a new tree, with the least and greatest value of each part. */
#include "launcher/arithmetic.h"

#include "check/builtins.h"
#include "check/make.h"

#include <inttypes.h>

/* The type of a part on the host. Unsigned values are converted as soon as they are read. */
typedef enum { HOST_BOOL, HOST_INT, HOST_INT64, HOST_REAL } HostType;

typedef struct {
  int64_t least, greatest;
} Bounds;

typedef struct {
  Node *tree;
  HostType type;
  Bounds bounds; /* of an integer */
} Part;

typedef struct {
  const HostScope *scope;
  bool can_fault;
} Translation;

static const Bounds any_int = {INT32_MIN, INT32_MAX};
static const Bounds any_int64 = {INT64_MIN, INT64_MAX};

static bool within(Bounds inner, Bounds outer) {
  return inner.least >= outer.least && inner.greatest <= outer.greatest;
}
static bool holds(Bounds bounds, int64_t value) { return within((Bounds){value, value}, bounds); }
static int64_t least_of(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t greatest_of(int64_t a, int64_t b) { return a > b ? a : b; }
static Bounds hull(Bounds a, Bounds b) {
  return (Bounds){least_of(a.least, b.least), greatest_of(a.greatest, b.greatest)};
}

static HostType wider(HostType a, HostType b) {
  const HostType type = a > b ? a : b;
  return type == HOST_BOOL ? HOST_INT : type;
}

static Bounds bounds_of_type(const Type *type) {
  if (type->kind == TYPE_BOOL) return (Bounds){0, 1};
  if (type->size == sizeof(int64_t)) return any_int64;
  const int64_t count = INT64_C(1) << (type->size * 8);
  return type->is_signed ? (Bounds){-count / 2, count / 2 - 1} : (Bounds){0, count - 1};
}

static bool is_uint64(const Type *type) {
  return type && type->kind == TYPE_INTEGER && !type->is_signed && type->size == sizeof(uint64_t);
}

/* Trees */

static Arena *arena_of(const Translation *translation) { return translation->scope->arena; }

static Node *operation(Translation *translation, Operator op, Node *left, Node *right) {
  return right ? make_binary(arena_of(translation), left, op, right) : make_unary(arena_of(translation), op, left);
}

static Node *cast(Translation *translation, const char *type, Node *operand) {
  return make_cast(arena_of(translation), type_builtin(type), operand);
}

static Part checked_call(Translation *translation, const char *function, Node *first, Node *second) {
  const HostScope *scope = translation->scope;
  translation->can_fault = true;
  Node *call = MAKE_CALL(scope->arena, type_int64(), function, first, second, scope->fault(scope->context));
  return (Part){call, HOST_INT64, any_int64};
}

static Part number(Translation *translation, int64_t value) {
  Node *tree = make_integer(arena_of(translation), value);
  return (Part){tree, value == (int32_t)value ? HOST_INT : HOST_INT64, {value, value}};
}

static Part truth(Node *tree) { return (Part){tree, HOST_BOOL, {0, 1}}; }

static Part as_int64(Translation *translation, Part part) {
  if (part.type == HOST_REAL) return checked_call(translation, "ww_from_real", part.tree, NULL);
  if (part.type != HOST_INT64) part.tree = cast(translation, "int64_t", part.tree);
  part.type = HOST_INT64;
  return part;
}

/* Variables */

static Part translate(Translation *translation, const Node *node);

static bool is_variable(const Node *node) {
  if (node->kind == NODE_MEMBER) return is_variable(node->operand);
  if (node->kind == NODE_SUBSCRIPT) return is_variable(node->left);
  return node->kind == NODE_NAME && node->symbol &&
         (node->symbol->kind == SYMBOL_SCALAR || node->symbol->kind == SYMBOL_EXTENT);
}

/* A scalar or extent, or a field or element of a scalar. An index that is out of bounds is a fault. */
static Node *variable(Translation *translation, const Node *node) {
  const HostScope *scope = translation->scope;
  if (node->kind == NODE_NAME) return scope->variable(scope->context, node->symbol);
  Node *whole = variable(translation, node->operand);
  if (node->kind == NODE_MEMBER) return make_member(scope->arena, whole, node->text, node->type);

  Part index = translate(translation, node->right);
  const int64_t length = (int64_t)node->left->type->length;
  if (!within(index.bounds, (Bounds){0, length - 1}))
    index = checked_call(translation, "ww_subscript", index.tree, number(translation, length).tree);
  return make_subscript(scope->arena, whole, index.tree);
}

static bool is_made_wide(const Translation *translation, const Node *node) {
  if (node->kind != NODE_NAME || !type_is_integer(node->type)) return false;
  const VariableTrust trust = translation->scope->trust;
  return trust == VARIABLES_WIDE || (trust == VARIABLES_UNCHECKED && node->symbol->kind == SYMBOL_EXTENT);
}

/* Takes up a value that has `type` in C. */
static Part adopt(Translation *translation, Node *tree, const Type *type) {
  if (!type_is_integer(type))
    return (Part){type->size == 2 ? cast(translation, "float", tree) : tree, HOST_REAL, any_int64};
  if (type->kind == TYPE_BOOL) return truth(tree);
  if (is_uint64(type)) return checked_call(translation, "ww_from_unsigned", tree, NULL);
  const Part part = {tree, type->size == sizeof(int64_t) ? HOST_INT64 : HOST_INT, bounds_of_type(type)};
  return type->size == sizeof(int) && !type->is_signed ? as_int64(translation, part) : part;
}

static Part translate_variable(Translation *translation, const Node *node) {
  Node *tree = variable(translation, node);
  if (is_made_wide(translation, node)) return (Part){tree, HOST_INT64, any_int64};
  Part part = adopt(translation, tree, node->type);
  if (node->kind == NODE_NAME && node->symbol->kind == SYMBOL_EXTENT) part.bounds.least = 0;
  return part;
}

/* Operators */

/* False if `a op b` is undefined in int64_t. */
static bool compute(Operator op, int64_t a, int64_t b, int64_t *result) {
  switch (op) {
  case OP_ADD: return !__builtin_add_overflow(a, b, result);
  case OP_SUBTRACT: return !__builtin_sub_overflow(a, b, result);
  case OP_MULTIPLY: return !__builtin_mul_overflow(a, b, result);
  case OP_SHIFT_LEFT: return a >= 0 && b >= 0 && b < 63 && !__builtin_mul_overflow(a, INT64_C(1) << b, result);
  case OP_SHIFT_RIGHT: *result = b >= 0 && b < 64 ? a >> b : 0; return b >= 0 && b < 64;
  default:
    if (b == 0 || (a == INT64_MIN && b == -1)) return false;
    *result = a / b;
    return true;
  }
}

/* False if the operation can fail. All but the remainder are monotonic in each operand, so the corners decide. */
static bool result_bounds(Operator op, Bounds a, Bounds b, Bounds *result) {
  if ((op == OP_DIVIDE || op == OP_REMAINDER) && holds(b, 0)) return false;
  for (int corner = 0; corner < 4; corner++) {
    int64_t value = 0;
    if (!compute(op, corner & 1 ? a.least : a.greatest, corner & 2 ? b.least : b.greatest, &value)) return false;
    *result = corner ? hull(*result, (Bounds){value, value}) : (Bounds){value, value};
  }
  return true;
}

static const char *checked_function(Operator op) {
  switch (op) {
  case OP_ADD: return "ww_add";
  case OP_SUBTRACT: return "ww_subtract";
  case OP_MULTIPLY: return "ww_multiply";
  case OP_DIVIDE: return "ww_divide";
  case OP_REMAINDER: return "ww_remainder";
  case OP_SHIFT_LEFT: return "ww_shift_left";
  default: return "ww_shift_right";
  }
}

static Part arithmetic(Translation *translation, Operator op, Part left, Part right) {
  Bounds bounds = {0};
  if (!result_bounds(op, left.bounds, right.bounds, &bounds))
    return checked_call(translation, checked_function(op), left.tree, right.tree);
  const bool shifts = op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT;
  HostType type = wider(left.type, shifts ? HOST_INT : right.type);
  if (type == HOST_INT && (!within(bounds, any_int) || (shifts && right.bounds.greatest > 31))) {
    left = as_int64(translation, left);
    type = HOST_INT64;
  }
  if (op == OP_REMAINDER) {
    const int64_t most = right.bounds.least > 0 ? right.bounds.greatest - 1 : -(right.bounds.least + 1);
    bounds = (Bounds){left.bounds.least < 0 ? -most : 0, most};
  }
  return (Part){operation(translation, op, left.tree, right.tree), type, bounds};
}

static Part bitwise(Translation *translation, Operator op, Part left, Part right) {
  const HostType type = wider(left.type, right.type);
  Bounds bounds = type == HOST_INT ? any_int : any_int64;
  if (op == OP_BIT_AND && left.bounds.least >= 0) bounds = (Bounds){0, left.bounds.greatest};
  if (op == OP_BIT_AND && right.bounds.least >= 0) bounds = (Bounds){0, right.bounds.greatest};
  return (Part){operation(translation, op, left.tree, right.tree), type, bounds};
}

/* A uint64_t, such as a seed, may be past what int64_t holds where it is only compared with a constant or cut down. */
static bool is_safe_for_uint64(const Translation *translation, const Node *node) {
  if (!is_variable(node->left) || !is_uint64(node->left->type) || is_made_wide(translation, node->left)) return false;
  if (!node->right->is_constant || node->right->constant < 0) return false;
  if (node->right->constant > 0)
    return operator_compares(node->op) || node->op == OP_REMAINDER || node->op == OP_BIT_AND;
  return node->op == OP_EQUAL || node->op == OP_NOT_EQUAL || node->op == OP_GREATER;
}

/* Compilers warn of a comparison that the operands' types decide, so one that the bounds decide is written out. */
static Part comparison(Translation *translation, Operator op, Part left, Part right) {
  const Bounds a = left.bounds, b = right.bounds;
  const bool can_be[] = {a.least < b.greatest, a.least <= b.greatest && b.least <= a.greatest, a.greatest > b.least};
  const bool passes[] = {op == OP_LESS || op == OP_LESS_EQUAL || op == OP_NOT_EQUAL,
                         op == OP_LESS_EQUAL || op == OP_EQUAL || op == OP_GREATER_EQUAL,
                         op == OP_GREATER || op == OP_GREATER_EQUAL || op == OP_NOT_EQUAL};
  bool outcomes[2] = {false, false};
  for (size_t i = 0; i < COUNT_OF(can_be); i++) outcomes[passes[i]] |= can_be[i];
  if (wider(left.type, right.type) == HOST_REAL || translation->can_fault || outcomes[0] == outcomes[1])
    return truth(operation(translation, op, left.tree, right.tree));
  return (Part){make_bool(arena_of(translation), outcomes[1]), HOST_BOOL, {outcomes[1], outcomes[1]}};
}

static Node *as_test(Translation *translation, Part part) {
  if (part.type == HOST_BOOL) return part.tree;
  return operation(translation, OP_NOT_EQUAL, part.tree, number(translation, 0).tree);
}

static Part translate_binary(Translation *translation, const Node *node) {
  const Operator op = node->op;
  if (is_safe_for_uint64(translation, node)) {
    const Part right = number(translation, node->right->constant);
    Node *tree = operation(translation, op, variable(translation, node->left), right.tree);
    if (operator_compares(op)) return truth(tree);
    return (Part){cast(translation, "int64_t", tree), HOST_INT64, {0, right.bounds.greatest}};
  }
  const Part left = translate(translation, node->left);
  const Part right = translate(translation, node->right);
  if (op == OP_COMMA) return right;
  if (op == OP_AND || op == OP_OR)
    return truth(operation(translation, op, as_test(translation, left), as_test(translation, right)));
  if (operator_compares(op)) return comparison(translation, op, left, right);
  if (wider(left.type, right.type) == HOST_REAL)
    return (Part){operation(translation, op, left.tree, right.tree), HOST_REAL, any_int64};
  if (op == OP_BIT_AND || op == OP_BIT_OR || op == OP_BIT_XOR) return bitwise(translation, op, left, right);
  return arithmetic(translation, op, left, right);
}

static Part translate_unary(Translation *translation, const Node *node) {
  Part part = translate(translation, node->operand);
  if (node->op == OP_PLUS) return part;
  if (node->op == OP_NOT && part.type == HOST_BOOL) return truth(operation(translation, OP_NOT, part.tree, NULL));
  if (node->op == OP_NOT) return truth(operation(translation, OP_EQUAL, part.tree, number(translation, 0).tree));
  if (part.type == HOST_REAL) return (Part){operation(translation, node->op, part.tree, NULL), HOST_REAL, any_int64};
  if (node->op == OP_COMPLEMENT) {
    if (part.type == HOST_BOOL) part = as_int64(translation, part);
    return (Part){
        operation(translation, node->op, part.tree, NULL), part.type, {~part.bounds.greatest, ~part.bounds.least}};
  }
  const Part difference = arithmetic(translation, OP_SUBTRACT, number(translation, 0), part);
  if (difference.tree->kind == NODE_CALL) return difference;
  if (difference.type == HOST_INT64) part = as_int64(translation, part);
  return (Part){operation(translation, OP_NEGATE, part.tree, NULL), difference.type, difference.bounds};
}

/* A cast to a narrower integer wraps as in C. One to 64 bits changes nothing, since all is computed in those. */
static Part translate_cast(Translation *translation, const Node *node) {
  const Type *type = node->type;
  Part part = translate(translation, node->operand);
  if (type->kind == TYPE_BOOL) return truth(as_test(translation, part));
  if (!type_is_integer(type))
    return (Part){cast(translation, type->size == sizeof(double) ? "double" : "float", part.tree), HOST_REAL,
                  any_int64};
  if (part.type == HOST_REAL) part = as_int64(translation, part);
  if (within(part.bounds, bounds_of_type(type))) return part;
  const char *name = arena_format(translation->scope->arena, "%sint%zu_t", type->is_signed ? "" : "u", type->size * 8);
  return adopt(translation, cast(translation, name, part.tree), type);
}

static Part translate_conditional(Translation *translation, const Node *node) {
  Node *test = as_test(translation, translate(translation, node->condition));
  const Part then = translate(translation, node->then);
  const Part otherwise = translate(translation, node->otherwise);
  Node *tree = make_conditional(arena_of(translation), test, then.tree, otherwise.tree);
  return (Part){tree, wider(then.type, otherwise.type), hull(then.bounds, otherwise.bounds)};
}

/* The only calls are of min and max. */
static Part translate_call(Translation *translation, const Node *node) {
  const Part a = translate(translation, node->items.items[0]);
  const Part b = translate(translation, node->items.items[1]);
  Arena *arena = arena_of(translation);
  ReduceOp extremum;
  const bool is_min = builtin_combines(node->builtin, &extremum) && extremum == REDUCE_MIN;
  if (wider(a.type, b.type) == HOST_REAL)
    return (Part){
        MAKE_CALL(arena, type_builtin("double"), is_min ? "ww_least_real" : "ww_greatest_real", a.tree, b.tree),
        HOST_REAL, any_int64};
  int64_t (*const pick)(int64_t, int64_t) = is_min ? least_of : greatest_of;
  return (Part){MAKE_CALL(arena, type_int64(), is_min ? "ww_least" : "ww_greatest", a.tree, b.tree),
                HOST_INT64,
                {pick(a.bounds.least, b.bounds.least), pick(a.bounds.greatest, b.bounds.greatest)}};
}

static Part translate_constant(Translation *translation, const Node *node) {
  const HostScope *scope = translation->scope;
  Part part = number(translation, node->constant);
  if (is_uint64(node->type) && node->constant < 0)
    return adopt(translation, cast(translation, "uint64_t", part.tree), node->type);
  if (node->type->kind == TYPE_BOOL) return (Part){make_bool(scope->arena, node->constant), HOST_BOOL, part.bounds};

  /* A name of another type could make the arithmetic unsigned. */
  const char *name = type_equal(node->type, type_int()) ? scope->constant(scope->context, node) : NULL;
  if (name) part.tree = make_foreign_name(scope->arena, type_int(), name);
  return part;
}

static Part translate(Translation *translation, const Node *node) {
  if (node->is_constant) return translate_constant(translation, node);
  if (is_variable(node)) return translate_variable(translation, node);
  switch (node->kind) {
  case NODE_UNARY: return translate_unary(translation, node);
  case NODE_BINARY: return translate_binary(translation, node);
  case NODE_CAST: return translate_cast(translation, node);
  case NODE_CONDITIONAL: return translate_conditional(translation, node);
  case NODE_CALL: return translate_call(translation, node);
  default: return adopt(translation, tree_copy(translation->scope->arena, node), node->type);
  }
}

static HostValue finish(const Translation *translation, Node *tree) {
  return (HostValue){tree, translation->can_fault};
}

static Part translate_integer(Translation *translation, const Node *expression) {
  const Part part = translate(translation, expression);
  return part.type == HOST_REAL ? as_int64(translation, part) : part;
}

HostValue host_integer(const HostScope *scope, const Node *expression) {
  Translation translation = {.scope = scope};
  const Part part = translate_integer(&translation, expression);
  return finish(&translation, part.tree);
}

HostValue host_int(const HostScope *scope, const Node *expression) {
  Translation translation = {.scope = scope};
  Part part = translate_integer(&translation, expression);
  if (!within(part.bounds, any_int))
    part = checked_call(&translation, "ww_to_int", part.tree, NULL);
  else if (part.type == HOST_INT64)
    part.tree = cast(&translation, "int", part.tree);
  return finish(&translation, part.tree);
}

/* A comparison of floats is not turned round, since neither a < b nor a >= b holds for a NaN. */
static Node *negated(Translation *translation, const Node *original, Node *test) {
  static const Operator opposites[] = {
      [OP_LESS] = OP_GREATER_EQUAL, [OP_LESS_EQUAL] = OP_GREATER, [OP_GREATER] = OP_LESS_EQUAL,
      [OP_GREATER_EQUAL] = OP_LESS, [OP_EQUAL] = OP_NOT_EQUAL,    [OP_NOT_EQUAL] = OP_EQUAL};
  if (test->is_constant) return make_bool(arena_of(translation), !test->constant);
  if (test->kind == NODE_UNARY && test->op == OP_NOT) return test->operand;
  if (test->kind == NODE_BINARY && operator_compares(test->op)) {
    const bool of_integers = original->kind == NODE_BINARY && operator_compares(original->op) &&
                             type_is_integer(original->left->type) && type_is_integer(original->right->type);
    if (of_integers || test->op == OP_EQUAL || test->op == OP_NOT_EQUAL)
      return operation(translation, opposites[test->op], test->left, test->right);
  }
  return operation(translation, OP_NOT, test, NULL);
}

HostValue host_test(const HostScope *scope, const Node *condition, bool wanted) {
  Translation translation = {.scope = scope};
  Node *test = as_test(&translation, translate(&translation, condition));
  if (!wanted) test = negated(&translation, condition, test);
  return finish(&translation, test);
}
