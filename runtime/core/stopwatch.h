/* Times work on the default stream, for `warpwright bench` and `warpwright tune`. */
#ifndef WARPWRIGHT_CORE_STOPWATCH_H
#define WARPWRIGHT_CORE_STOPWATCH_H

#include "backend.h"

#pragma GCC visibility push(hidden)

/* For one submission of the work, in nanoseconds: the median of the samples, and their quartiles. */
typedef struct ww_timing {
  double median, low, high;
} ww_timing;

/* If `reset.submit` is set, that is done before each submission, and is not timed. */
ww_status ww_time_work(ww_work work, ww_work reset, ww_timing *timing);

/* A copy within the device that reads and writes `bytes` in all. `is_single` times each copy by itself, as work that
 * has a reset is. */
ww_status ww_time_copy(int64_t bytes, bool is_single, ww_timing *timing);

/* Submits the work often enough for the tuning log to give a median. */
ww_status ww_repeat_work(ww_work work, ww_work reset);

#pragma GCC visibility pop

#endif
