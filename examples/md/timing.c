/* A first step runs part by part, to learn how many intervals each part has. The steps that count then run without
 * waiting, and their intervals are dealt out to the parts in order. */
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { STEPS = 100, WARM_UP_STEPS = 20, MOST_PARTS = 32, MOST_SECONDS = 20 };
static const double ENOUGH_WALL_SECONDS = 0.1;

typedef struct {
  uint64_t start, end;
} Interval;

typedef struct {
  const char *label;
  int end; /* the number of intervals in a step, up to the end of this part */
} Part;

static Interval *intervals;
static int interval_count;
static Part parts[MOST_PARTS];
static int part_count;
static bool learning;

/* It sorts the values. */
static double median(double *values, int count) {
  qsort(values, count, sizeof *values, compare_doubles);
  return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double wall_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double median_wall_seconds(void (*step)(void *context), void *context) {
  double times[STEPS];
  int steps = 0;
  for (double spent = 0; steps < STEPS && spent < ENOUGH_WALL_SECONDS; spent += times[steps++]) {
    const double start = wall_seconds();
    step(context);
    times[steps] = wall_seconds() - start;
  }
  return median(times, steps);
}

void timing_record(uint64_t start_ns, uint64_t end_ns) {
  intervals = reallocate(intervals, interval_count + 1, sizeof *intervals);
  intervals[interval_count++] = (Interval){start_ns, end_ns};
}

void timing_end_part(const char *label) {
  stopwatch_after_part();
  if (!learning) return;
  if (part_count == MOST_PARTS) die("a step has more than %d parts", MOST_PARTS);
  stopwatch_flush();
  parts[part_count++] = (Part){label, interval_count};
}

static int by_start(const void *a, const void *b) {
  const Interval *x = a, *y = b;
  return (x->start > y->start) - (x->start < y->start);
}

static double median_microseconds(int part, int steps) {
  const int per_step = parts[part_count - 1].end;
  double times[STEPS] = {0};
  for (int step = 0; step < steps; step++) {
    const Interval *own = intervals + step * per_step;
    for (int i = part ? parts[part - 1].end : 0; i < parts[part].end; i++) times[step] += own[i].end - own[i].start;
  }
  return 1e-3 * median(times, steps);
}

void time_parts(const char *what, void (*step)(void *context), void *context) {
  ww_device_info device;
  check(ww_device_describe(&device));
  for (int i = 0; device.is_gpu && i < WARM_UP_STEPS; i++) step(context);
  check(ww_synchronize(main_stream));

  stopwatch_enable(true);
  learning = true;
  step(context);
  learning = false;

  /* A step can take the CPU back end seconds, so there the steps may be fewer. */
  interval_count = 0;
  int steps = 0;
  const double start = wall_seconds();
  do step(context);
  while (++steps < STEPS && (device.is_gpu || wall_seconds() - start < MOST_SECONDS));
  stopwatch_flush();
  stopwatch_enable(false);

  if (part_count == 0 || interval_count != steps * parts[part_count - 1].end) die("the stopwatch lost some times");
  qsort(intervals, interval_count, sizeof *intervals, by_start);
  printf("median microseconds over %d %s on %s\n", steps, what, device.name);
  for (int part = 0; part < part_count; part++)
    printf("%-24s %10.2f\n", parts[part].label, median_microseconds(part, steps));
  free(intervals);
  intervals = NULL;
  interval_count = part_count = 0;
}
