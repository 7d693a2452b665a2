/* The uniformity domain says over which threads a value, or the path taken through the code, is the same. A level n up
 * to 5 stands for aligned groups of 2^n lanes, and the level above those for the block. What is computed from several
 * values has the least of their levels. A value's level speaks only of the threads that hold it while converged.
 *
 * In a block of 64 threads, `blockIdx.x` has LEVEL_BLOCK, `threadIdx.x / 32` has LEVEL_WARP, `threadIdx.x / 8` has
 * level 3, and `threadIdx.x` has LEVEL_LANE. So `blockIdx.x + threadIdx.x / 8` has level 3, and under a condition on it
 * a sum over 8 lanes needs no ballot, but one over the warp does. */
#ifndef FACTS_UNIFORMITY_H
#define FACTS_UNIFORMITY_H

#include "syntax/tree.h"

enum { LEVEL_LANE = 0, LEVEL_WARP = 5, LEVEL_BLOCK = 6 };

typedef struct {
  int level;
  const Node *origin; /* This expression keeps the level from being higher. It is NULL for LEVEL_BLOCK. */
  const Node *branch; /* If this is set, the origin took effect through this condition. */
} UniformityLevel;

/* Masks rest on `proved`. `likely` supposes that all threads see the same in writable memory and that no index wraps.
 * So it falls only where a thread's index is the cause, which tells an error from a warning. */
typedef struct {
  UniformityLevel proved, likely;
} Uniformity;

static inline Uniformity uniformity_at(int level, const Node *origin) {
  const UniformityLevel uniformity = {level, level < LEVEL_BLOCK ? origin : NULL, NULL};
  return (Uniformity){uniformity, uniformity};
}

static inline Uniformity fully_uniform(void) { return uniformity_at(LEVEL_BLOCK, NULL); }

static inline Uniformity uniformity_min(Uniformity a, Uniformity b) {
  return (Uniformity){b.proved.level < a.proved.level ? b.proved : a.proved,
                      b.likely.level < a.likely.level ? b.likely : a.likely};
}

/* Takes the proof away, and leaves `likely` as it is. */
static inline Uniformity uniformity_doubted(Uniformity uniformity, const Node *origin) {
  if (uniformity.likely.level > LEVEL_LANE) uniformity.proved = (UniformityLevel){LEVEL_LANE, origin, NULL};
  return uniformity;
}

static inline bool uniformity_equal(Uniformity a, Uniformity b) {
  return a.proved.level == b.proved.level && a.likely.level == b.likely.level;
}

/* Returns the level of the smallest aligned group of at least `lanes` lanes. */
static inline int level_of_width(int lanes) {
  int level = 0;
  while (1 << level < lanes) level++;
  return level > LEVEL_WARP ? LEVEL_BLOCK : level;
}

#endif
