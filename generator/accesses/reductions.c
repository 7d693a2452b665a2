/* A fold must compute in the variable's own type, or in a wider one of the same kind. An integer that is given floats
 * is rounded at each step, and a maximum that is cut down to a narrower type is no maximum. */
#include "accesses/reductions.h"

#include "check/access.h"
#include "check/builtins.h"
#include "syntax/compare.h"

bool mentions(const Node *tree, const Symbol *symbol) {
  if (!tree) return false;
  if (tree->symbol == symbol) return true;
  for (size_t i = 0; i < COUNT_OF(tree->child); i++)
    if (mentions(tree->child[i], symbol)) return true;
  FOR_EACH (item, tree->items)
    if (mentions(*item, symbol)) return true;
  return false;
}

static bool is_variable(const Node *node, const Symbol *variable) {
  return node->kind == NODE_NAME && node->symbol == variable;
}

static bool fold_of_operator(Operator op, FoldKind *kind) {
  switch (op) {
  case OP_ADD:
  case OP_SUBTRACT: *kind = FOLD_SUM; return true;
  case OP_MULTIPLY: *kind = FOLD_PRODUCT; return true;
  case OP_BIT_AND: *kind = FOLD_AND; return true;
  case OP_BIT_OR: *kind = FOLD_OR; return true;
  case OP_BIT_XOR: *kind = FOLD_XOR; return true;
  default: return false;
  }
}

static FoldKind fold_of_reduction(ReduceOp operation) {
  static const FoldKind kinds[] = {[REDUCE_SUM] = FOLD_SUM,
                                   [REDUCE_PRODUCT] = FOLD_PRODUCT,
                                   [REDUCE_MIN] = FOLD_MIN,
                                   [REDUCE_MAX] = FOLD_MAX,
                                   [REDUCE_HELPER] = FOLD_HELPER};
  return kinds[operation];
}

/* A bool keeps only whether the result was zero, which suits no operation but those on other bools. */
static bool suits(const Symbol *variable, FoldKind kind, const Type *operand) {
  const Type *type = variable->type;
  if (!operand || type->kind == TYPE_OPAQUE || operand->kind == TYPE_OPAQUE) return false;
  if (type->kind == TYPE_BOOL) return operand->kind == TYPE_BOOL && kind != FOLD_SUM && kind != FOLD_PRODUCT;
  return !type_is_integer(type) || type_is_integer(operand);
}

/* The one operand that names the variable, or NULL. */
static const Node *carrier_among(Node *const *operands, size_t count, const Symbol *variable) {
  const Node *carrier = NULL;
  for (size_t i = 0; i < count; i++) {
    if (!mentions(operands[i], variable)) continue;
    if (carrier) return NULL;
    carrier = operands[i];
  }
  return carrier;
}

/* The operand of `value` through which the variable reaches it, if the operation is one that folds. */
static const Node *step_towards(const Node *value, const Symbol *variable, Fold *fold) {
  if (value->kind == NODE_BINARY && fold_of_operator(value->op, &fold->kind)) {
    const Node *carrier = carrier_among(value->child, 2, variable);
    const bool is_subtracted = value->op == OP_SUBTRACT && carrier == value->right;
    const Node *other = carrier == value->left ? value->right : value->left;
    return !is_subtracted && suits(variable, fold->kind, other->type) ? carrier : NULL;
  }
  if (value->kind != NODE_CALL || !type_equal(value->type, variable->type)) return NULL;
  const Node *carrier = carrier_among(value->items.items, value->items.count, variable);
  if (value->symbol && value->symbol->kind == SYMBOL_FUNCTION && value->items.count == 2) {
    *fold = (Fold){FOLD_HELPER, value->symbol};
    const Node *other = value->items.items[carrier == value->items.items[0]];
    return other->type && type_equal(other->type, variable->type) ? carrier : NULL;
  }
  ReduceOp operation;
  if (!value->builtin || builtin_has(value->builtin, BUILTIN_HAS_EFFECTS) ||
      !builtin_combines(value->builtin, &operation))
    return NULL;
  fold->kind = fold_of_reduction(operation);

  /* A fused multiply-add adds to its last argument alone. */
  return operation != REDUCE_SUM || carrier == value->items.items[value->items.count - 1] ? carrier : NULL;
}

static bool folds_equal(Fold a, Fold b) { return a.kind == b.kind && a.helper == b.helper; }

static bool fold_of_value(const Node *value, const Symbol *variable, Fold *fold) {
  const Node *carrier = step_towards(value, variable, fold);
  if (!carrier) return false;
  Fold inner = {0};
  return is_variable(carrier, variable) || (fold_of_value(carrier, variable, &inner) && folds_equal(inner, *fold));
}

/* `test` is true where the integer `candidate` is to replace the variable. Equal integers cannot be told apart, so it
 * makes no difference which of them wins. */
static bool fold_of_comparison(const Node *test, const Node *candidate, const Symbol *variable, Fold *fold) {
  if (test->kind != NODE_BINARY || !operator_compares(test->op) || test->op == OP_EQUAL || test->op == OP_NOT_EQUAL)
    return false;
  if (variable->type->kind != TYPE_INTEGER || !candidate->type || !type_equal(candidate->type, variable->type) ||
      has_effects(candidate) || mentions(candidate, variable))
    return false;
  const bool is_on_right = is_variable(test->right, variable) && tree_equal(test->left, candidate);
  if (!is_on_right && !(is_variable(test->left, variable) && tree_equal(test->right, candidate))) return false;
  const bool is_greater = test->op == OP_GREATER || test->op == OP_GREATER_EQUAL;
  fold->kind = is_greater == is_on_right ? FOLD_MAX : FOLD_MIN;
  return true;
}

static bool fold_of_choice(const Node *choice, const Symbol *variable, Fold *fold) {
  if (is_variable(choice->otherwise, variable))
    return fold_of_comparison(choice->condition, choice->then, variable, fold);
  if (!is_variable(choice->then, variable) || !fold_of_comparison(choice->condition, choice->otherwise, variable, fold))
    return false;
  fold->kind = fold->kind == FOLD_MAX ? FOLD_MIN : FOLD_MAX;
  return true;
}

static bool fold_of_store(const Node *store, const Symbol *variable, Fold *fold) {
  if (!tree_is_store(store) || !is_variable(store->left, variable)) return false;
  if (store->kind == NODE_UNARY) {
    fold->kind = FOLD_SUM;
    return variable->type->kind != TYPE_POINTER;
  }
  if (store->op != OP_NONE)
    return fold_of_operator(store->op, &fold->kind) && suits(variable, fold->kind, store->right->type) &&
           !mentions(store->right, variable);
  if (store->right->kind == NODE_CONDITIONAL) return fold_of_choice(store->right, variable, fold);
  return fold_of_value(store->right, variable, fold);
}

/* if (k > most) most = k; */
static bool fold_of_guarded_store(const Node *statement, const Symbol *variable, Fold *fold) {
  const Node *then = statement->then;
  if (then->kind == NODE_BLOCK && then->items.count == 1) then = then->items.items[0];
  const Node *store = then->kind == NODE_EXPRESSION && !statement->otherwise ? then->operand : NULL;
  return store && store->kind == NODE_ASSIGN && store->op == OP_NONE && is_variable(store->left, variable) &&
         fold_of_comparison(statement->condition, store->right, variable, fold);
}

typedef struct {
  const Symbol *variable;
  Fold fold;
  size_t folds;
  bool has_other_use;
} Search;

static bool search_node(Node *node, void *context) {
  Search *search = context;
  Fold fold = {0};
  const bool folds = (node->kind == NODE_EXPRESSION && fold_of_store(node->operand, search->variable, &fold)) ||
                     (node->kind == NODE_IF && fold_of_guarded_store(node, search->variable, &fold));
  if (!folds) {
    search->has_other_use |= node->symbol == search->variable;
    return true;
  }
  search->has_other_use |= search->folds++ && !folds_equal(fold, search->fold);
  search->fold = fold;
  return false;
}

static Search search_for_folds(const Node *tree, const Symbol *variable) {
  Search search = {.variable = variable};
  tree_walk((Node *)tree, search_node, &search);
  return search;
}

bool find_fold(const Node *tree, const Symbol *variable, Fold *fold) {
  const Search search = search_for_folds(tree, variable);
  *fold = search.fold;
  return search.folds && !search.has_other_use && variable->type->kind != TYPE_POINTER;
}

bool only_contributes(const Node *body, const Arg *reduction) {
  const Search search = search_for_folds(body, reduction->symbol);
  const Fold own = {fold_of_reduction(reduction->reduce),
                    reduction->reduce == REDUCE_HELPER ? reduction->combiner : NULL};
  return !search.has_other_use && (!search.folds || folds_equal(search.fold, own));
}
