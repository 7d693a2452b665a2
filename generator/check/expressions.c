/* Types the expressions that are no operators or calls, and finds which are integer constants. */
#include "check/access.h"
#include "check/builtins.h"
#include "check/checker.h"
#include "check/fold.h"
#include "syntax/build.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool is_lvalue(const Node *node) {
  if (node->kind == NODE_CONDITIONAL)
    return is_lvalue(node->then) && is_lvalue(node->otherwise) && type_equal(node->then->type, node->otherwise->type);
  return place_root(node) && !(node->kind == NODE_NAME && node->symbol->kind == SYMBOL_VIEW);
}

void make_literal(Checker *checker, Node *node, const Type *type, int64_t value) {
  Node *literal = build_integer(checker->arena, value);
  if (type->kind == TYPE_BOOL) literal->text = value ? "true" : "false";
  literal->type = type;
  literal->at = node->at;
  literal->from_macro = true;
  tree_replace(node, literal);
}

static const Type *check_integer(Node *node) {
  static const char *const candidates[] = {"int",           "unsigned",  "long",
                                           "unsigned long", "long long", "unsigned long long"};
  IntegerLiteral literal;
  if (!integer_literal(node->text, &literal)) return type_opaque();
  node->is_constant = true;
  node->constant = (int64_t)literal.value;
  if (literal.is_boolean || literal.is_character) return type_builtin(literal.is_boolean ? "bool" : "char");
  for (size_t i = 2 * (size_t)literal.longs; i < COUNT_OF(candidates); i++) {
    const Type *type = type_builtin(candidates[i]);
    if (type->is_signed ? literal.is_unsigned : literal.is_decimal && !literal.is_unsigned) continue;
    if (literal.value <= UINT64_MAX >> (64 - 8 * type->size + type->is_signed)) return type;
  }
  return type_builtin("unsigned long long");
}

static const Type *check_name(Checker *checker, Node *node) {
  Symbol *symbol = look_up(checker, node->text);
  const Builtin *builtin = builtin_find(node->text);
  if (!symbol && builtin && !builtin_is_function(builtin)) return node->builtin = builtin, check_builtin_name(node);
  if (!symbol && !builtin && !(symbol = resolve_unknown(checker, node->text, node->at))) return type_opaque();
  if (!symbol || symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_TYPE) {
    REPORT(checker, node->at, "'%s' is a %s, not a value", node->text,
           symbol && symbol->kind == SYMBOL_TYPE ? "type" : "function");
    return type_opaque();
  }
  if (symbol->arg && !symbol->arg->exists) {
    REPORT(checker, node->at,
           "'%s' does not exist under these options (\"%s\"); put this code under the same condition", node->text,
           symbol->arg->declaration);
    return type_opaque();
  }
  node->symbol = symbol;
  node->is_constant = symbol->is_constant;
  node->constant = symbol->constant;
  return symbol->type;
}

static const Type *check_member(Checker *checker, Node *node) {
  const Type *type = check_expression(checker, node->operand);
  if (is_opaque(type)) return type;
  if ((node->op == OP_ARROW) != (value_type(checker, node->operand)->kind == TYPE_POINTER)) {
    REPORT(checker, node->at,
           node->op == OP_ARROW ? "'->' needs a pointer, not %s" : "'.' needs a struct or vector, not %s",
           spelt(checker, type));
    return type_opaque();
  }
  if (node->op == OP_ARROW) type = type->element;
  const Field *field = type_field(type, node->text);
  if (field) return type_qualified(checker->arena, field->type, type->is_const, type->is_volatile);
  Speller speller = {.wrong = node->text};
  FOR_EACH (other, type->fields) speller_offer(&speller, other->name);
  if (!is_opaque(type))
    REPORT(checker, node->at, "%s has no field '%s'%s", spelt(checker, type), node->text,
           speller_hint(checker->arena, &speller));
  return type_opaque();
}

static const Type *check_subscript(Checker *checker, Node *node) {
  const Type *type = check_expression(checker, node->left), *index = check_expression(checker, node->right);
  if (!type_is_integer(index) && !is_opaque(index))
    REPORT(checker, node->right->at, "an index must be an integer, not %s", spelt(checker, index));
  if (is_opaque(type)) return type;
  const bool has_elements = type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY;
  const Type *element = has_elements ? type->element : type_is_scalar(type) ? NULL : type_sole_scalar(type);
  if (!element || element->kind == TYPE_VOID) {
    REPORT(checker, node->at, "%s cannot be indexed with []", spelt(checker, type));
    return type_opaque();
  }
  if (has_elements) return element;
  const size_t count = type_field_count(type);
  if (node->right->is_constant && (uint64_t)node->right->constant >= count)
    REPORT(checker, node->right->at, "%s has only %zu fields", spelt(checker, type), count);
  return type_qualified(checker->arena, element, type->is_const, type->is_volatile);
}

static const Type *check_cast(Checker *checker, Node *node) {
  const Type *to = check_type_name(checker, node);
  Node *operand = node->operand;
  check_expression(checker, operand);
  const Type *from = value_type(checker, operand);
  if (is_opaque(from) || is_opaque(to) || to->kind == TYPE_VOID) return to;
  if (node->derived && node->derived->kind == DERIVED_REFERENCE) {
    if (!is_lvalue(operand)) REPORT(checker, node->at, "only a variable or an element can be cast to a reference");
    return to;
  }
  if (node->text && !*node->text && (type_is_record(to) || to->kind == TYPE_VECTOR) && !type_equal(from, to)) {
    REPORT(checker, node->at, "classes are not supported; write %s{...} with the values of its fields",
           spelt(checker, to));
    return to;
  }
  const bool has_pointer = from->kind == TYPE_POINTER || to->kind == TYPE_POINTER;
  const bool from_fits = from->kind == TYPE_POINTER || type_is_integer(from),
             to_fits = to->kind == TYPE_POINTER || type_is_integer(to);
  if (has_pointer ? !(from_fits && to_fits) : !converts(checker, operand, to))
    REPORT(checker, node->at, "cannot cast %s to %s", spelt(checker, from), spelt(checker, to));
  const double real = operand->kind == NODE_FLOAT ? strtod(operand->text, NULL) : NAN;
  node->is_constant = type_is_integer(to) && (operand->is_constant || (real < 128 && real == floor(real)));
  if (node->is_constant) node->constant = fold_convert(to, operand->is_constant ? operand->constant : (int64_t)real);
  return type_unqualified(checker->arena, to);
}

static const Type *check_sizeof(Checker *checker, Node *node) {
  const Type *type = node->operand ? check_expression(checker, node->operand) : check_type_name(checker, node);
  if (type->kind == TYPE_VOID || type->is_incomplete) REPORT(checker, node->at, "%s has no size", spelt(checker, type));
  node->is_constant = type->size > 0 && !is_opaque(type);
  node->constant = (int64_t)(*node->text == 's' ? type->size : type->alignment);
  /* The operand is not evaluated, and later passes need not know that. */
  if (node->operand && node->is_constant &&
      (node->operand->kind != NODE_NAME || node->operand->type->kind != TYPE_ARRAY)) {
    const int64_t value = node->constant;
    make_literal(checker, node, type_builtin("size_t"), value);
    node->text = arena_format(checker->arena, "%sul", node->text);
  }
  return type_builtin("size_t");
}

static const Type *check_compound_literal(Checker *checker, Node *node) {
  if (!node->specifiers) {
    REPORT(checker, node->at, "braces need a type here, as in float2{1, 2}");
    return type_opaque();
  }
  const Type *type = check_type_name(checker, node);
  Specifiers *specifiers = node->specifiers;
  node->specifiers = NULL;
  if (type->kind == TYPE_ARRAY)
    REPORT(checker, node->at, "an array cannot be a temporary in CUDA; declare it as a variable");
  type = check_initializer(checker, node, type);
  if (is_bare_braces(node)) node->specifiers = specifiers;
  return type;
}

static const Type *type_of(Checker *checker, Node *node) {
  switch (node->kind) {
  case NODE_INTEGER: return check_integer(node);
  case NODE_FLOAT: return type_builtin(strchr("fF", node->text[strlen(node->text) - 1]) ? "float" : "double");
  case NODE_STRING:
    return type_pointer(checker->arena, type_qualified(checker->arena, type_builtin("char"), true, false));
  case NODE_NAME: return check_name(checker, node);
  case NODE_UNARY: return check_unary(checker, node);
  case NODE_BINARY: return check_binary(checker, node);
  case NODE_ASSIGN: return check_assignment(checker, node);
  case NODE_CONDITIONAL: return check_conditional(checker, node);
  case NODE_CALL: return check_call(checker, node);
  case NODE_SUBSCRIPT: return check_subscript(checker, node);
  case NODE_MEMBER: return check_member(checker, node);
  case NODE_CAST: return check_cast(checker, node);
  case NODE_SIZEOF: return check_sizeof(checker, node);
  case NODE_BRACES: return check_compound_literal(checker, node);
  default: return type_opaque();
  }
}

const Type *check_expression(Checker *checker, Node *node) {
  if (node->type) return node->type;
  if (++checker->depth > checker->deepest) checker->deepest = checker->depth;
  const Type *type = type_of(checker, node);
  checker->depth--;
  return node->type = type;
}

void check_condition(Checker *checker, Node *node) {
  check_expression(checker, node);
  if (!converts(checker, node, type_builtin("bool")))
    REPORT(checker, node->at, "a condition cannot be %s", spelt(checker, node->type));
}

static bool is_builtin_use(const Node *node) { return node->builtin != NULL; }

static bool is_unknowable(const Node *node) {
  return node->type && is_opaque(node->type) && !(node->symbol && node->symbol->at.source);
}

bool check_constant(Checker *checker, Node *node, const char *what) {
  check_expression(checker, node);
  if (!node->is_constant && !tree_contains(node, is_unknowable))
    REPORT(checker, node->at, "%s must be an integer constant", what);
  /* To nvcc, warpSize and min(1, 2) are no constants. */
  if (node->is_constant && tree_contains(node, is_builtin_use)) make_literal(checker, node, node->type, node->constant);
  return node->is_constant;
}
