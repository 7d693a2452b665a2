/* How long something takes, and how sure that is. */
#ifndef CLI_TUNE_ESTIMATE_H
#define CLI_TUNE_ESTIMATE_H

#include "cli/tune/log.h"

typedef LIST(const Series *) SeriesList;

/* In microseconds. The true median is taken to lie from `low` to `high`. */
typedef struct {
  double median, low, high;
  int processes; /* that it was measured in */
} Estimate;

/* Of all samples of at least one series. */
Estimate estimate_of(Arena *arena, SeriesList series);

/* Adds `weight` times `part` to `sum`, which starts zeroed. */
void estimate_add(Estimate *sum, Estimate part, double weight);

/* By more than the margin that is worth a change, and by more than the noise. */
bool is_clearly_faster(Estimate a, Estimate b);

/* Whether more samples might yet show `a` to be clearly faster. */
bool may_be_faster(Estimate a, Estimate b);

#endif
