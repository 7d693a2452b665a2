/* Tells the checker what the compiler's hooks cannot see. The marks vanish on a GPU, and they are written only along
 * with line directives, so that a file for review has none.
 *
 *     float sum;                    ->  float sum; WW_UNSET(sum);
 *     for (each index) { BODY }     ->  for (each index) { WW_NEXT_INDEX; BODY } */
#include "lower/lowering.h"

/* A class from an included file may have a constructor, which gives it a value. */
static bool may_construct_itself(const Type *type) {
  while (type->kind == TYPE_ARRAY) type = type->element;
  FOR_EACH (field, type->fields)
    if (may_construct_itself(field->type)) return true;
  return type->kind == TYPE_OPAQUE;
}

typedef struct {
  const Symbol *symbol;
  bool is_found;
} Search;

static bool find_name(Node *node, void *context) {
  Search *search = context;
  search->is_found |= node->kind == NODE_NAME && node->symbol == search->symbol;
  return !search->is_found;
}

/* A later declarator may write it before the mark is reached, as in `float whole, part = modff(x, &whole);`. */
static bool is_left_unset(Node *declaration, const Node *declarator) {
  const Symbol *symbol = declarator->symbol;
  if (declarator->init || !symbol || symbol->kind != SYMBOL_LOCAL || may_construct_itself(symbol->type)) return false;
  Search search = {symbol, false};
  tree_walk(declaration, find_name, &search);
  return !search.is_found;
}

static bool declares_authors_locals(const Node *node) {
  const unsigned others = SPECIFIER_STATIC | SPECIFIER_EXTERN | SPECIFIER_TYPEDEF | SPECIFIER_SHARED;
  return node->kind == NODE_DECLARATION && node->at.source && !(node->specifiers->flags & others);
}

static Node *make_unset(Arena *arena, const Node *declarator) {
  Node *name = make_foreign_name(arena, type_opaque(), declarator->text);
  Node *mark = make_statement(arena, MAKE_CALL(arena, type_void(), "WW_UNSET", name));
  mark->at = declarator->at;
  return mark;
}

static bool mark_block(Node *node, void *arena) {
  if (node->kind != NODE_BLOCK) return !tree_is_expression(node);
  const NodeList items = node->items;
  node->items = (NodeList){0};
  FOR_EACH (item, items) {
    append(arena, node, *item);
    if (!declares_authors_locals(*item)) continue;
    FOR_EACH (declarator, (*item)->items)
      if (is_left_unset(*item, *declarator)) append(arena, node, make_unset(arena, *declarator));
  }
  return true;
}

void mark_unset_locals(Function *function, Node *tree) {
  if (function->lowering->module->has_marks) tree_walk(tree, mark_block, function->arena);
}

/* Teams need no mark, since `test` runs the plain schedule too. */
void mark_next_index(Function *function, Node *block) {
  const BodyPlan *plan = function->plan;
  const bool takes_several = plan->instance->ranges.count && (plan->reduce_bytes || plan->body->schedule->planes > 1);
  if (function->lowering->module->has_marks && takes_several && !plan->body->teams)
    append_expression(function->arena, block, make_foreign_name(function->arena, type_void(), "WW_NEXT_INDEX"));
}
