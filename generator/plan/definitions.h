/* The expressions that locals stand for. A local has one if it is given a value in just one place, so that after
 *
 *     const int old = total();
 *
 * `old + 1` can be read as `total() + 1`. This serves diagnostics, which look at how a value was made. */
#ifndef PLAN_DEFINITIONS_H
#define PLAN_DEFINITIONS_H

#include "accesses/table.h"

typedef struct {
  Arena *arena;
  Map values; /* from a symbol to its expression, or to this map if it has none */
} Definitions;

/* Of the body and all its helpers. */
const Definitions *definitions_of(Arena *arena, const AccessTable *table);

/* The expression with its outer casts taken off, and with a local replaced by what it stands for. */
const Node *definition_of(const Definitions *definitions, const Node *expression);

/* Whether `test` holds for a node of the expression, or of what its locals stand for. */
bool is_made_from(const Definitions *definitions, const Node *expression,
                  bool (*test)(const Node *node, const void *context), const void *context);

#endif
