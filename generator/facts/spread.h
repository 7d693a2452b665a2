/* The uniformity domain says over which threads a value, or the path taken through the code, is the same. A level n up
 * to 5 stands for aligned groups of 2^n lanes, and the level above those for the block. What is computed from several
 * values has the least of their levels. A value's level speaks only of the threads that hold it while converged.
 *
 * In a block of 64 threads, `blockIdx.x` has LEVEL_BLOCK, `threadIdx.x / 32` has LEVEL_WARP, `threadIdx.x / 8` has
 * level 3, and `threadIdx.x` has LEVEL_LANE. So `blockIdx.x + threadIdx.x / 8` has level 3, and under a condition on it
 * a sum over 8 lanes needs no ballot, but one over the warp does. */
#ifndef FACTS_SPREAD_H
#define FACTS_SPREAD_H

#include "syntax/tree.h"

enum { LEVEL_LANE = 0, LEVEL_WARP = 5, LEVEL_BLOCK = 6 };

typedef struct {
  int level;
  const Node *origin; /* This expression keeps the level from being higher. It is NULL for LEVEL_BLOCK. */
  const Node *branch; /* If this is set, the origin took effect through this condition. */
} Bound;

/* Masks rest on `proved`. `likely` supposes that all threads see the same in writable memory and that no index wraps.
 * So it falls only where a thread's index is the cause, which tells an error from a warning. */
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

/* Takes the proof away, and leaves `likely` as it is. */
static inline Spread spread_doubted(Spread spread, const Node *origin) {
  if (spread.likely.level > LEVEL_LANE) spread.proved = (Bound){LEVEL_LANE, origin, NULL};
  return spread;
}

static inline bool spread_equal(Spread a, Spread b) {
  return a.proved.level == b.proved.level && a.likely.level == b.likely.level;
}

/* Returns the level of the smallest aligned group of at least `lanes` lanes. */
static inline int level_of_width(int lanes) {
  int level = 0;
  while (1 << level < lanes) level++;
  return level > LEVEL_WARP ? LEVEL_BLOCK : level;
}

#endif
