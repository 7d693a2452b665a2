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
