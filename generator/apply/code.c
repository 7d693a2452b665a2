/* Makes the copies of the author's code that a schedule needs, each with variables of its own. */
#include "apply/writer.h"
#include "schedule/normalise.h"

Symbol *own_variable(Writer *writer, const Type *type, const char *stem, const char *suffix) {
  Arena *arena = writer->arena;
  const char *wanted = arena_format(arena, "%s%s", stem, suffix), *name = map_get(&writer->names, wanted);
  if (!name) map_put(arena, &writer->names, wanted, name = names_claim(&writer->body->names, "%s", wanted));
  return make_local(arena, type, name);
}

const Type *auto_type(Arena *arena) { return type_const(arena, runtime_type(arena, "auto")); }

Node *bind_variable(Writer *writer, const Symbol *variable, const char *suffix, Node *value) {
  Arena *arena = writer->arena;
  const Type *type = type_const(arena, variable->type);
  Symbol *bound =
      *suffix ? own_variable(writer, type, variable->name, suffix) : make_local(arena, type, variable->name);
  map_put_at(arena, &writer->symbols, variable, bound);
  return make_declaration(arena, bound, value);
}

typedef struct {
  const Symbol *symbol;
  bool is_found;
} Use;

static void find_use(Node *node, void *context) {
  Use *use = context;
  use->is_found |= node->symbol == use->symbol;
}

void prepend_needed(Arena *arena, Node *block, NodeList declarations) {
  for (size_t i = declarations.count; i-- > 0;) {
    Use use = {.symbol = declarations.items[i]->items.items[0]->symbol};
    tree_walk_all(block, find_use, &use);
    if (use.is_found) list_prepend(arena, &block->items, declarations.items[i]);
  }
}

Node *with_row(Arena *arena, Node *call, BuiltinKind kind, unsigned traits) {
  const Builtin row = {call->text, kind, NULL, BUILTIN_IS_FUNCTION | BUILTIN_HAS_EFFECTS | traits,
                       .operands = (int)call->items.count};
  call->builtin = arena_copy(arena, &row, sizeof row);
  return call;
}

Node *meeting(Arena *arena, const char *name, NodeList arguments, unsigned traits) {
  traits |= BUILTIN_IS_OWN | BUILTIN_GETS_MASK | BUILTIN_MAY_WAIT;
  return make_statement(arena,
                        with_row(arena, make_call(arena, type_void(), name, arguments), BUILTIN_WARP_SCAN, traits));
}

/* Rewriting */

/* counts(bin)++ becomes counts_copies(bin).add(1). */
static Node *private_update(Arena *arena, const Symbol *copies, const Node *update) {
  const bool is_call = update->kind == NODE_CALL;
  const Node *element = is_call ? update->items.items[0] : update->left;
  Node *operand = is_call                       ? update->items.items[1]
                  : update->kind == NODE_ASSIGN ? update->right
                                                : make_integer(arena, 1);
  const char *method = "add";
  if (is_call && !builtin_has(update->builtin, BUILTIN_SUMS)) method = "take";
  if (update->op == OP_SUBTRACT || update->op == OP_PRE_DECREMENT || update->op == OP_POST_DECREMENT)
    method = "subtract";
  Node *copy = with_row(arena, make_call(arena, type_opaque(), copies->name, element->items), BUILTIN_EFFECT, 0);
  return with_row(arena, make_method_call(arena, type_void(), method, NODES(arena, copy, operand)), BUILTIN_EFFECT, 0);
}

static Node *with_addition(Arena *arena, Node *node, Node *addition) {
  if (tree_is_expression(node)) return make_binary(arena, addition, OP_COMMA, node);
  Node *block = node->kind == NODE_BLOCK ? node : make_block(arena, NODES(arena, node));
  append_expression(arena, block, addition);
  return block;
}

static Node *as_continue(Arena *arena, const Node *statement) {
  Node *jump = tree_new(arena, NODE_CONTINUE, statement->at);
  return statement->operand ? make_block(arena, NODES(arena, make_statement(arena, statement->operand), jump)) : jump;
}

static bool is_copy_of(const Node *node, const Node *original) {
  while (node && node != original) node = node->copied_from;
  return node != NULL;
}

static void rewrite(Writer *writer, Node *node, const Rewriting *rewriting) {
  Arena *arena = writer->arena;
  for (size_t i = 0; i < COUNT_OF(node->child); i++)
    if (node->child[i]) rewrite(writer, node->child[i], rewriting);
  FOR_EACH (item, node->items) rewrite(writer, *item, rewriting);

  const Node *replacement = tree_note(&rewriting->replacements, node),
             *addition = tree_note(&rewriting->additions, node);
  const Symbol *copies = tree_note(&writer->updates, node);
  const Type *cast = tree_note(&rewriting->casts, node);
  const bool is_kept_for_pack = node->kind == NODE_ASSIGN && node->left->kind == NODE_SUBSCRIPT;
  if (replacement) {
    tree_replace(node, tree_copy_all(arena, replacement));
  } else if (copies && !rewriting->shuns_copies && !is_kept_for_pack) {
    tree_replace(node, private_update(arena, copies, node));
  } else if (rewriting->asks && is_copy_of(node, rewriting->asks)) {
    Node *asking = tree_copy_all(arena, rewriting->asking);
    PUSH(arena, asking->items, node->kind == NODE_CALL ? node->items.items[1] : make_integer(arena, 1));
    tree_replace(node, with_row(arena, asking, BUILTIN_EFFECT, 0));
  } else if (node->kind == NODE_RETURN && rewriting->continues) {
    tree_replace(node, as_continue(arena, node));
  }
  if (cast) tree_replace(node, make_cast(arena, cast, tree_moved(arena, node)));
  if (addition) tree_replace(node, with_addition(arena, tree_moved(arena, node), tree_copy_all(arena, addition)));
}

typedef struct {
  Arena *arena;
  const Symbol *variable;
  Map *casts;
} Wrapping;

static bool is_only_counted(const Node *operand) {
  return operand->type->kind == TYPE_BOOL || (operand->is_constant && operand->constant == 1);
}

static bool wrap_store(Node *store, void *context) {
  const Wrapping *wrapping = context;
  if (store->kind != NODE_ASSIGN || !mentions(store->left, wrapping->variable)) return true;
  const Type *type = store->left->type;
  const Node *operand = store->right;
  while (store->op == OP_NONE && operand->kind == NODE_BINARY)
    operand = mentions(operand->left, wrapping->variable) ? operand->left : operand->right;
  if (type->kind == TYPE_INTEGER && type->is_signed && type->size >= sizeof(int) && !is_only_counted(operand))
    map_put_at(wrapping->arena, wrapping->casts, operand,
               type->size == sizeof(int) ? type_unsigned() : type_builtin("uint64_t"));
  return false;
}

void let_fold_wrap(Arena *arena, const Node *code, const Carry *carry, Rewriting *rewriting) {
  const bool accumulates = carry->fold.kind == FOLD_SUM || carry->fold.kind == FOLD_PRODUCT;
  if (carry->kind == CARRY_FOLD && accumulates && carry->symbol->kind != SYMBOL_REDUCTION)
    tree_walk((Node *)code, wrap_store, &(Wrapping){arena, carry->symbol, &rewriting->casts});
}

Node *rewritten(Writer *writer, const Node *code, const Rewriting *rewriting) {
  Node *copy = clone_code(writer->arena, code, &writer->symbols, NULL);
  rewrite(writer, copy, rewriting);
  return copy;
}

typedef struct {
  Arena *arena;
  const Map *values;
} Substitution;

static bool substitute_name(Node *node, void *context) {
  const Substitution *substitution = context;
  const Node *value = node->kind == NODE_NAME && node->symbol ? map_get_at(substitution->values, node->symbol) : NULL;
  if (value) tree_replace(node, tree_copy_all(substitution->arena, value));
  return !value;
}

void substitute(Arena *arena, Node *tree, const Map *values) {
  tree_walk(tree, substitute_name, &(Substitution){arena, values});
}

Node *place_at(Writer *writer, const Node *place, const Map *values) {
  Node *copy = tree_copy_all(writer->arena, place);
  if (values) substitute(writer->arena, copy, values);
  return clone_code(writer->arena, copy, &writer->symbols, NULL);
}

void append_code(Arena *arena, Node *block, NodeList declarations, Node *code) {
  Names own = {.arena = arena};
  FOR_EACH (item, code->items)
    if ((*item)->kind == NODE_DECLARATION) names_take_declared(&own, *item);
  bool stands_apart = code->kind != NODE_BLOCK;
  FOR_EACH (declaration, declarations) stands_apart |= names_has(&own, (*declaration)->items.items[0]->text);
  if (stands_apart)
    append(arena, block, code);
  else
    append_all(arena, block, code->items);
}
