/* One walk notes the initial values, and another the stores. Following them is bounded, since a local may be made from
 * itself, and a chain of locals that each name the last twice would double the work at each link. */
#include "plan/definitions.h"

enum { MOST_STEPS = 256 };

/* `value` is NULL for a change that is no plain assignment. */
static void define(Definitions *definitions, const Symbol *symbol, const Node *value) {
  if (!symbol || symbol->kind != SYMBOL_LOCAL || symbol->is_reference) return;
  const bool is_only = value && !map_get_at(&definitions->values, symbol);
  map_put_at(definitions->arena, &definitions->values, symbol, is_only ? (const void *)value : &definitions->values);
}

static bool note_declarator(Node *node, void *definitions) {
  if (node->kind == NODE_DECLARATOR && node->init) define(definitions, node->symbol, node->init);
  return true;
}

static void note_store(const Access *access, void *definitions) {
  if (access->root->kind != NODE_NAME || access->kind == ACCESS_READ || access->root->type->is_const) return;
  const bool assigns = access->kind == ACCESS_WRITE && access->place == access->root;
  define(definitions, access->root->symbol, assigns ? access->user->right : NULL);
}

static void note_function(Definitions *definitions, Node *tree) {
  tree_walk(tree, note_declarator, definitions);
  access_walk(tree, note_store, definitions);
}

const Definitions *definitions_of(Arena *arena, const AccessTable *table) {
  Definitions *definitions = NEW(arena, Definitions);
  definitions->arena = arena;
  note_function(definitions, table->instance->body);
  FOR_EACH (helper, table->helpers) {
    if ((*helper)->tree->kind != NODE_FUNCTION) continue;
    for (size_t i = 0; i < (*helper)->tree->items.count; i++)
      define(definitions, helper_parameter(*helper, i)->symbol, NULL);
    note_function(definitions, (*helper)->tree);
  }
  return definitions;
}

static const Node *value_of(const Definitions *definitions, const Node *node) {
  const void *value = node->kind == NODE_NAME && node->symbol ? map_get_at(&definitions->values, node->symbol) : NULL;
  return value == &definitions->values ? NULL : value;
}

const Node *definition_of(const Definitions *definitions, const Node *expression) {
  for (int step = 0; step < MOST_STEPS; step++) {
    const Node *inner = expression->kind == NODE_CAST ? expression->operand : value_of(definitions, expression);
    if (!inner) break;
    expression = inner;
  }
  return expression;
}

typedef struct {
  const Definitions *definitions;
  bool (*test)(const Node *node, const void *context);
  const void *context;
  int steps;
  bool is_found;
} Search;

static bool search_node(Node *node, void *context) {
  Search *search = context;
  search->is_found |= search->test(node, search->context);
  const Node *value = value_of(search->definitions, node);
  if (value && search->steps++ < MOST_STEPS) tree_walk((Node *)value, search_node, search);
  return !search->is_found && node->kind != NODE_SIZEOF;
}

bool is_made_from(const Definitions *definitions, const Node *expression,
                  bool (*test)(const Node *node, const void *context), const void *context) {
  Search search = {definitions, test, context, .is_found = false};
  tree_walk((Node *)expression, search_node, &search);
  return search.is_found;
}
