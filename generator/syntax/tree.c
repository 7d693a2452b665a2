/* What holds for a node of any kind: making, copying and walking. The parser bounds a tree's depth, so these and all
 * later passes may recurse. */
#include "syntax/tree.h"

Node *tree_new(Arena *arena, NodeKind kind, Location at) {
  Node *node = NEW(arena, Node);
  node->kind = kind;
  node->at = at;
  return node;
}

Node *tree_copy(Arena *arena, const Node *node) {
  if (!node) return NULL;
  Node *copy = arena_copy(arena, node, sizeof *node);
  for (size_t i = 0; i < COUNT_OF(node->child); i++) copy->child[i] = tree_copy(arena, node->child[i]);
  copy->items.capacity = node->items.count;
  copy->items.items = node->items.count ? NEW_ARRAY(arena, Node *, node->items.count) : NULL;
  for (size_t i = 0; i < node->items.count; i++) copy->items.items[i] = tree_copy(arena, node->items.items[i]);
  return copy;
}

void tree_walk(Node *node, bool (*visit)(Node *node, void *context), void *context) {
  if (!node || !visit(node, context)) return;
  for (size_t i = 0; i < COUNT_OF(node->child); i++) tree_walk(node->child[i], visit, context);
  for (size_t i = 0; i < node->items.count; i++) tree_walk(node->items.items[i], visit, context);
}

bool tree_is_loop(const Node *node) {
  return node->kind == NODE_FOR || node->kind == NODE_WHILE || node->kind == NODE_DO;
}

void tree_walk_all(Node *node, void (*visit)(Node *node, void *context), void *context) {
  if (!node) return;
  visit(node, context);
  for (size_t i = 0; i < COUNT_OF(node->child); i++) tree_walk_all(node->child[i], visit, context);
  FOR_EACH (item, node->items) tree_walk_all(*item, visit, context);
  for (const Derived *step = node->derived; step; step = step->next) tree_walk_all(step->length, visit, context);
  if (node->trivia) tree_walk_all(node->trivia->pragma_count, visit, context);
  if (!node->specifiers) return;
  tree_walk_all(node->specifiers->alignment, visit, context);
  FOR_EACH (member, node->specifiers->members) tree_walk_all(*member, visit, context);
}

bool tree_contains(const Node *node, bool (*test)(const Node *node)) {
  if (!node || test(node)) return node != NULL;
  for (size_t i = 0; i < COUNT_OF(node->child); i++)
    if (tree_contains(node->child[i], test)) return true;
  FOR_EACH (item, node->items)
    if (tree_contains(*item, test)) return true;
  return false;
}

void tree_replace(Node *node, const Node *replacement) {
  Trivia *trivia = node->trivia;
  *node = *replacement;
  if (trivia) node->trivia = trivia;
}

bool tree_is_store(const Node *node) {
  return node->kind == NODE_ASSIGN ||
         (node->kind == NODE_UNARY && node->op >= OP_PRE_INCREMENT && node->op <= OP_POST_DECREMENT);
}

bool tree_is_jump(const Node *node) {
  return node->kind == NODE_BREAK || node->kind == NODE_CONTINUE || node->kind == NODE_RETURN;
}

const char *tag_spelling(TagKind tag) { return (const char *[]){"", "struct", "union", "enum"}[tag]; }
