/* Over which threads a value, or the path taken through the code, is the same. A level n up to 5 stands for aligned
 * groups of 2^n lanes. For a value it speaks only of threads that hold it together, in the sense of docs/warps.md. */
#ifndef FACTS_SPREAD_H
#define FACTS_SPREAD_H

#include "syntax/tree.h"

enum { LEVEL_LANE = 0, LEVEL_WARP = 5, LEVEL_BLOCK = 6 };

typedef struct {
  int level;
  const Node *origin; /* the expression that keeps it from being higher; NULL for LEVEL_BLOCK */
  const Node *branch; /* the condition through which that took effect, if any */
} Bound;

/* Masks rest on `proved`. `likely` supposes that all threads see the same in writable memory, and so falls only where
 * a thread's index is the cause: it tells an error from a warning. */
typedef struct {
  Bound proved, likely;
} Spread;

static inline Spread spread_at(int level, const Node *origin) {
  const Bound bound = {level, level < LEVEL_BLOCK ? origin : NULL, NULL};
  return (Spread){bound, bound};
}

static inline Spread spread_uniform(void) { return spread_at(LEVEL_BLOCK, NULL); }

static inline Spread spread_min(Spread a, Spread b) {
  return (Spread){b.proved.level < a.proved.level ? b.proved : a.proved,
                  b.likely.level < a.likely.level ? b.likely : a.likely};
}

/* As likely as before, but with no proof. */
static inline Spread spread_doubted(Spread spread, const Node *origin) {
  if (spread.likely.level > LEVEL_LANE) spread.proved = (Bound){LEVEL_LANE, origin, NULL};
  return spread;
}

static inline bool spread_equal(Spread a, Spread b) {
  return a.proved.level == b.proved.level && a.likely.level == b.likely.level;
}

/* The level of the smallest aligned group of at least `lanes` lanes. */
static inline int level_of_width(int lanes) {
  int level = 0;
  while (1 << level < lanes) level++;
  return level > LEVEL_WARP ? LEVEL_BLOCK : level;
}

#endif
