/* Copies the expression, with the first value of each of the region's unchanged variables in place of its name. */
#include "schedule/hoist.h"

#include "check/builtins.h"
#include "check/make.h"

static bool note_declarator(Node *node, void *context) {
  Hoister *hoister = context;
  if (node->kind == NODE_DECLARATOR && node->symbol)
    map_put_at(hoister->arena, &hoister->declarators, node->symbol, node);
  return true;
}

static void note_change(const Access *access, void *context) {
  Hoister *hoister = context;
  const Node *root = access->root;
  if (root->kind == NODE_NAME && access->kind != ACCESS_READ && access->kind != ACCESS_BORROW &&
      !root->symbol->type->is_const)
    map_put_at(hoister->arena, &hoister->changed, root->symbol, root);
}

Hoister hoister_for(Arena *arena, const AccessTable *table, const Node *region) {
  Hoister hoister = {arena, .table = table};
  tree_walk((Node *)region, note_declarator, &hoister);
  access_walk((Node *)region, note_change, &hoister);
  const Writes writes = writes_of(arena, table->instance->body, region);
  FOR_EACH (written, writes.variables) map_put_at(arena, &hoister.changed, written->symbol, written->symbol);
  FOR_EACH (access, table->accesses)
    if ((*access)->use.root) map_put_at(arena, &hoister.loads, (*access)->use.root, *access);
  return hoister;
}

/* Variables that are defined by each other could make a vast tree. */
typedef struct {
  const Hoister *hoister;
  int nodes_left;
} Attempt;

static Node *copy_value(Attempt *attempt, const Node *node);

static Node *copy_name(Attempt *attempt, const Node *name) {
  const Hoister *hoister = attempt->hoister;
  const Symbol *symbol = name->symbol;
  if (symbol && (symbol->is_reference || map_get_at(&hoister->changed, symbol))) return NULL;
  const Node *declarator = symbol ? map_get_at(&hoister->declarators, symbol) : NULL;
  if (!declarator) return tree_copy(hoister->arena, name);

  const Type *type = symbol->type;
  if (!declarator->init || declarator->init->kind == NODE_BRACES) return NULL;
  if (!type_is_scalar(type) && type->kind != TYPE_POINTER) return NULL;
  Node *value = copy_value(attempt, declarator->init);
  if (!value || type->kind == TYPE_POINTER)
    return value && value->type->element && type_equal(value->type->element, type->element) ? value : NULL;
  return type->is_enum ? NULL : make_converted(hoister->arena, type->canonical, value);
}

static Node *copy_operands(Attempt *attempt, const Node *node) {
  Arena *arena = attempt->hoister->arena;
  Node *copy = arena_copy(arena, node, sizeof *node);
  copy->copied_from = node;
  copy->items = (NodeList){0};
  for (size_t i = 0; i < COUNT_OF(node->child); i++)
    if (node->child[i] && !(copy->child[i] = copy_value(attempt, node->child[i]))) return NULL;
  FOR_EACH (item, node->items) {
    Node *operand = copy_value(attempt, *item);
    if (!operand) return NULL;
    PUSH(arena, copy->items, operand);
  }
  return copy;
}

static bool is_in_memory(const Node *node) { return place_root(node) == node && node->kind != NODE_NAME; }

static bool can_be_repeated(const Hoister *hoister, const Node *node) {
  if (is_in_memory(node)) {
    const ViewAccess *access = map_get_at(&hoister->loads, node);
    return access && view_use(hoister->table, access->view)->is_read_only;
  }
  if (node->symbol && node->symbol->kind == SYMBOL_FUNCTION) return node->symbol->helper->is_pure;
  if (node->builtin) return !builtin_has(node->builtin, BUILTIN_HAS_EFFECTS | BUILTIN_READS_MEMORY);
  return !tree_is_store(node) && node->kind != NODE_SIZEOF && !(node->specifiers && node->specifiers->symbol);
}

static Node *copy_value(Attempt *attempt, const Node *node) {
  if (--attempt->nodes_left < 0) return NULL;
  if (node->kind == NODE_NAME) return copy_name(attempt, node);
  if (node->kind == NODE_UNARY && node->op == OP_ADDRESS && is_in_memory(node->operand)) {
    Node *place = copy_operands(attempt, node->operand);
    return place ? make_unary(attempt->hoister->arena, OP_ADDRESS, place) : NULL;
  }
  return can_be_repeated(attempt->hoister, node) ? copy_operands(attempt, node) : NULL;
}

enum { MOST_NODES = 100 };

Node *hoisted_value(const Hoister *hoister, const Node *expression) {
  return copy_value(&(Attempt){hoister, MOST_NODES}, expression);
}

Node *hoisted_place(const Hoister *hoister, const Node *root) {
  const bool is_plain = root->kind == NODE_ELEMENT || root->kind == NODE_SUBSCRIPT || root->op == OP_DEREFERENCE;
  return is_plain ? copy_operands(&(Attempt){hoister, MOST_NODES}, root) : NULL;
}
