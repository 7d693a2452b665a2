/* Whether two trees are the same C. It goes by what the printer would write, comments included, and not by symbols or
 * types, so that it can tell when the output needs only one of two copies of a helper or a kernel. */
#ifndef SYNTAX_COMPARE_H
#define SYNTAX_COMPARE_H

#include "syntax/tree.h"

/* Either may be NULL. */
bool tree_equal(const Node *a, const Node *b);

/* The same for equal trees. */
uint64_t tree_hash(const Node *node);

/* A map whose keys are trees, compared by tree_equal. A zeroed one is empty, and a key must not change afterwards. */
typedef struct {
  Map buckets;
} TreeMap;

void *tree_map_get(const TreeMap *map, const Node *key);
void tree_map_put(Arena *arena, TreeMap *map, const Node *key, const void *value);

#endif
