/* The interval domain holds the least and the greatest value that an integer can have. The other domains ask it two
 * things, whether a value can be negative and whether an operation can wrap.
 *
 * In 4 blocks of 96 threads, `blockIdx.x * 96 + threadIdx.x` lies in [0, 3] * 96 + [0, 95] = [0, 383]. Nothing wraps,
 * and an int holds the result. But `i * 40503u`, with i in [0, 106047], can pass 2^32, so it may wrap, and its interval
 * is the whole of `unsigned`.
 *
 * Signed overflow is undefined, so a signed result is cut off at the ends of its type and never counts as wrapping.
 * Bounds are held as in check/fold.h, where an `unsigned long` of 2^63 or more is a negative int64_t. */
#ifndef FACTS_INTERVAL_H
#define FACTS_INTERVAL_H

#include "check/types.h"
#include "syntax/tree.h"

typedef struct {
  int64_t least, greatest;
} Interval;

#define INTERVAL_ALL ((Interval){INT64_MIN, INT64_MAX})

Interval interval_of_type(const Type *type);

bool interval_within(Interval inner, Interval outer);
Interval interval_hull(Interval a, Interval b);

/* Moves each bound of `interval` that lies outside `limits` to the nearer end of those. */
Interval interval_clamp(Interval interval, Interval limits);

/* Moves each bound of `after` that has passed the same bound of `before` as far as it could ever go, except that a
 * lower bound first stops at zero. That lets a loop settle in a few trips. */
Interval interval_widen(Interval before, Interval after);

/* Bounds `a op b`, as computed in `type`. Returns false if the result may wrap. */
bool interval_binary(Operator op, const Type *type, Interval a, Interval b, Interval *result);

#endif
