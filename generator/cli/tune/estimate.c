/* Times have outliers and no known distribution, so all here is read off sorted samples. The launches of one process
 * share its clocks and its addresses, and so understate the noise; the processes' medians are checked too. */
#include "cli/tune/estimate.h"

#include <math.h>
#include <stdlib.h>

/* A smaller gain is not worth a change to committed source. */
#define MARGIN 0.02

/* Fewer samples say nothing of the noise, so only a candidate that is twice as fast can win on them. */
#define FEWEST_SAMPLES 3
#define UNKNOWN_NOISE 1.41

typedef LIST(double) Times;
typedef LIST(Sample) Samples;

static int compare_times(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int compare_processes(const void *a, const void *b) {
  return ((const Sample *)a)->process - ((const Sample *)b)->process;
}

/* The number of samples below the true median is binomial. This interval reaches 1.4 standard deviations of it to
 * either side, so that two of them lie apart when their medians differ by two of their difference's. */
static Estimate median_of(double *times, size_t count) {
  qsort(times, count, sizeof *times, compare_times);
  const size_t outside = (size_t)fmax(0, 0.5 * (double)count - 0.7 * sqrt((double)count));
  return (Estimate){(times[(count - 1) / 2] + times[count / 2]) / 2, times[outside], times[count - 1 - outside], 1};
}

/* The first launch in a process finds everything cold, so it counts only if it is the only one. */
static void add_warm_samples(Arena *arena, Samples *samples, const Series *series) {
  const Sample *all = series->samples.items;
  for (size_t i = 0; i < series->samples.count; i++) {
    const bool is_first = i == 0 || all[i - 1].process != all[i].process;
    const bool is_last = i + 1 == series->samples.count || all[i + 1].process != all[i].process;
    if (!is_first || is_last) PUSH(arena, *samples, all[i]);
  }
}

Estimate estimate_of(Arena *arena, SeriesList series) {
  Samples samples = {0};
  FOR_EACH (each, series) add_warm_samples(arena, &samples, *each);
  qsort(samples.items, samples.count, sizeof *samples.items, compare_processes);

  double *times = NEW_ARRAY(arena, double, samples.count);
  Times medians = {0};
  for (size_t first = 0, end = 0; first < samples.count; first = end) {
    for (; end < samples.count && samples.items[end].process == samples.items[first].process; end++)
      times[end] = samples.items[end].microseconds;
    PUSH(arena, medians, median_of(times + first, end - first).median);
  }
  const Estimate within = median_of(times, samples.count), between = median_of(medians.items, medians.count);
  const double doubt = samples.count < FEWEST_SAMPLES ? UNKNOWN_NOISE : 1;
  return (Estimate){within.median, fmin(within.low, between.low) / doubt, fmax(within.high, between.high) * doubt,
                    (int)medians.count};
}

/* The errors of different kernels are taken to be independent, so they add as squares. */
void estimate_add(Estimate *sum, Estimate part, double weight) {
  const double below = hypot(sum->median - sum->low, weight * (part.median - part.low));
  const double above = hypot(sum->high - sum->median, weight * (part.high - part.median));
  sum->median += weight * part.median;
  sum->low = sum->median - below;
  sum->high = sum->median + above;
  if (!sum->processes || part.processes < sum->processes) sum->processes = part.processes;
}

bool is_clearly_faster(Estimate a, Estimate b) { return a.median < (1 - MARGIN) * b.median && a.high < b.low; }

bool may_be_faster(Estimate a, Estimate b) { return a.low < (1 - MARGIN) * b.median; }
