/* Converting a float, double or half to an integer clamps on a GPU, but in host C++ it is undefined out of range. So
 * that both back ends agree, each such conversion in a checked body becomes a call of the intrinsic that nvcc would use
 * for it: `int k = x` becomes `int k = __float2int_rz(x)`. Where no intrinsic will do, the operand is wrapped in the
 * runtime's ww_clamping. Conversions whose value is known to fit stay as the author wrote them. */
#include "check/access.h"
#include "check/builtins.h"
#include "check/checker.h"
#include "check/make.h"
#include "syntax/build.h"

static const char WRAPPER[] = "ww_clamping";

typedef struct {
  Checker *checker;
  bool is_constexpr; /* the compiler may have to evaluate this code, and it cannot evaluate an intrinsic */
} Pass;

static bool is_wrapped(const Node *node) { return node->kind == NODE_CAST && node->specifiers->name == WRAPPER; }

static bool may_overflow(const Node *value, const Type *to) {
  int64_t known;
  return is_truncation(value->type, to) && !is_wrapped(value) && !truncate_real(value, to, &known);
}

/* To later passes, this is a cast that changes nothing. */
static void wrap(Arena *arena, Node *value) {
  Node *wrapped = build_cast(arena, WRAPPER, tree_moved(arena, value));
  wrapped->text = "";
  wrapped->at = value->at;
  wrapped->type = value->type->canonical;
  tree_replace(value, wrapped);
}

/* A float or double reaches a narrow integer through a word, whereas a half is clamped to the narrow range. */
static bool has_intrinsic(const Type *from, const Type *to) { return !type_is_half(from) || to->size == sizeof(int); }

static void call_intrinsic(Arena *arena, Node *value, const Type *to) {
  const bool is_wide = to->size > sizeof(int);
  const char *result = to->is_signed ? (is_wide ? "long long" : "int") : (is_wide ? "unsigned long long" : "unsigned");
  const char *name = arena_format(arena, "__%s2%s%s_rz", value->type->canonical->name, to->is_signed ? "" : "u",
                                  is_wide ? "ll" : "int");
  Node *call = make_builtin_call(arena, type_builtin(result), name, NODES(arena, tree_moved(arena, value)));
  call->at = value->at;
  tree_replace(value, call);
}

static void rewrite_cast(const Pass *pass, Node *cast) {
  Node *value = cast->operand;
  if (place_root(cast) || !may_overflow(value, cast->type)) return;
  if (pass->is_constexpr || !has_intrinsic(value->type, cast->type)) {
    cast->text = NULL; /* C++ could read int(ww_clamping(x)) as the type of a function */
    wrap(pass->checker->arena, value);
    return;
  }
  call_intrinsic(pass->checker->arena, value, cast->type);
  if (type_equal(value->type, cast->type)) tree_replace(cast, value);
}

static void rewrite_implicit(const Pass *pass, Node *value, const Type *to) {
  if (!value || !to || !may_overflow(value, to)) return;
  insert_cast(pass->checker, value, to);
  rewrite_cast(pass, value);
}

/* `k *= x` becomes `k = __float2int_rz(k * x)`, unless effects forbid naming `k` twice. The runtime's operators clamp
 * the update of an atomic element themselves. */
static void rewrite_update(const Pass *pass, Node *update) {
  if (!is_truncation(update->right->type, update->left->type) || is_atomic_place(update->left)) return;
  if (has_effects(update->left) || has_effects(update->right)) {
    wrap(pass->checker->arena, update->right);
    return;
  }
  expand_update(pass->checker, update);
  rewrite_implicit(pass, update->right, update->type);
}

static void rewrite_arguments(const Pass *pass, Node *call) {
  if (!call->symbol || call->symbol->kind != SYMBOL_FUNCTION) return;
  for (size_t i = 0; i < call->items.count && i < call->symbol->helper->tree->items.count; i++)
    rewrite_implicit(pass, call->items.items[i], helper_parameter(call->symbol->helper, i)->type);
}

/* Between braces, and among a builtin's arguments, each conversion is a cast already. */
static void rewrite(Pass pass, Node *node) {
  if (!node || node->is_constant) return;
  if (node->kind == NODE_DECLARATION && (node->specifiers->flags & (SPECIFIER_CONSTEXPR | SPECIFIER_STATIC)))
    pass.is_constexpr = true;
  for (size_t i = 0; i < COUNT_OF(node->child); i++) rewrite(pass, node->child[i]);
  FOR_EACH (item, node->items) rewrite(pass, *item);

  const Symbol *function = pass.checker->function;
  if (node->kind == NODE_CAST)
    rewrite_cast(&pass, node);
  else if (node->kind == NODE_CALL)
    rewrite_arguments(&pass, node);
  else if (node->kind == NODE_DECLARATOR)
    rewrite_implicit(&pass, node->init, node->type);
  else if (node->kind == NODE_RETURN && function)
    rewrite_implicit(&pass, node->operand, function->type);
  else if (node->kind == NODE_ASSIGN && node->op == OP_NONE)
    rewrite_implicit(&pass, node->right, node->type);
  else if (node->kind == NODE_ASSIGN)
    rewrite_update(&pass, node);
}

void clamp_truncations(Checker *checker, Node *tree, bool is_constexpr) {
  if (!diag_error_count(checker->diagnostics)) rewrite((Pass){checker, is_constexpr}, tree);
}
