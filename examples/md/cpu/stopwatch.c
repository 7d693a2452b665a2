/* Launches on the CPU back end finish before they return, so the clock around a part is its time. */
#include "timing.h"

#include <time.h>

static bool enabled;
static uint64_t start;

static uint64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void stopwatch_enable(bool on) { enabled = on; }

void stopwatch_before_part(void) { start = nanoseconds(); }

void stopwatch_after_part(void) {
  if (enabled) timing_record(start, nanoseconds());
}

void stopwatch_flush(void) {}
