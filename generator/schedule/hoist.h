/* Rewrites an expression inside a region of the body, so that it can be evaluated before the region. In
 *
 *     for (int c = 0; c < m; c++) { const int next = c + 1; sum += a(r, next); }
 *
 * the element becomes a(r, c + 1), which needs only the loop's counter. */
#ifndef SCHEDULE_HOIST_H
#define SCHEDULE_HOIST_H

#include "accesses/carries.h"
#include "accesses/table.h"

typedef struct {
  Arena *arena;
  const AccessTable *table;
  Map declarators; /* from each variable that the region declares */
  Map changed;     /* the variables that it may write after their declarations */
  Map loads;       /* from the root of each access of the body to its ViewAccess */
} Hoister;

Hoister hoister_for(Arena *arena, const AccessTable *table, const Node *region);

/* Each gives a new tree, or NULL if the value may depend on what the region does. */
Node *hoisted_value(const Hoister *hoister, const Node *expression);

/* The element that the root of an access names, which is not itself read. */
Node *hoisted_place(const Hoister *hoister, const Node *root);

#endif
