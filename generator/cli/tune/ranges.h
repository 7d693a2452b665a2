/* Turns the winners at the sizes that were measured into a winner for every size. */
#ifndef CLI_TUNE_RANGES_H
#define CLI_TUNE_RANGES_H

#include "cli/tune/contests.h"
#include "spec/tuning.h"

/* For sizes greater than `above`, up to the next range's. */
typedef struct {
  int64_t above; /* -1 in the first */
  const Candidate *winner;
  const Contest *contest; /* NULL beyond the sizes that were measured, where the spec's rule goes on */
} SizeRange;
typedef LIST(SizeRange) SizeRanges;

/* `contests` are of one capability. Empty if they compared nothing. */
SizeRanges ranges_of(Arena *arena, const Subject *subject, ContestList contests);

TuningEntry range_entry(Arena *arena, int capability, const SizeRange *range);

#endif
