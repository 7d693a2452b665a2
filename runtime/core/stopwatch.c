/* A sample is a batch of submissions between two events, long enough that the events' own error does not matter. Work
 * that needs a reset has batches of one. Samples that are thrown away come first, until the device's clocks are up. */
#include "stopwatch.h"

#include "host.h"

#include <stdlib.h>

enum {
  MILLISECOND = 1000 * 1000,
  WARM_UP_TIME = 50 * MILLISECOND,
  BATCH_TIME = 2 * MILLISECOND,
  ENOUGH_TIME = 30 * MILLISECOND, /* with ENOUGH_SAMPLES */
  TOO_LONG = 500 * MILLISECOND,   /* with FEWEST_SAMPLES */
};
enum { LARGEST_BATCH = 500, FEWEST_SAMPLES = 3, ENOUGH_SAMPLES = 15, MOST_SAMPLES = 201 };

typedef struct {
  ww_work work;
  int64_t count;
} batch;

static ww_status submit_batch(const void *argument) {
  const batch *each = argument;
  for (int64_t i = 0; i < each->count; i++) WW_TRY(each->work.submit(each->work.argument));
  return WW_OK;
}

static ww_status take_sample(const batch *each, ww_work reset, double *nanoseconds) {
  if (reset.submit) WW_TRY(reset.submit(reset.argument));
  int64_t total;
  WW_TRY(ww_backend_time(NULL, (ww_work){submit_batch, each}, &total));
  *nanoseconds = (double)total / (double)each->count;
  return WW_OK;
}

/* Also settles the size of a batch. */
static ww_status warm_up(batch *each, ww_work reset) {
  const int64_t start = ww_host_nanoseconds();
  do {
    double nanoseconds;
    WW_TRY(take_sample(each, reset, &nanoseconds));
    if (!reset.submit) each->count = ww_smaller(1 + BATCH_TIME / ww_larger((int64_t)nanoseconds, 1), LARGEST_BATCH);
  } while (ww_host_nanoseconds() - start < WARM_UP_TIME);
  return WW_OK;
}

static bool wants_more(int samples, int64_t start) {
  const int64_t elapsed = ww_host_nanoseconds() - start;
  if (samples < FEWEST_SAMPLES) return true;
  return samples < MOST_SAMPLES && elapsed < (samples < ENOUGH_SAMPLES ? TOO_LONG : ENOUGH_TIME);
}

static int compare_times(const void *left, const void *right) {
  const double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

ww_status ww_time_work(ww_work work, ww_work reset, ww_timing *timing) {
  batch each = {work, 1};
  WW_TRY(warm_up(&each, reset));
  double samples[MOST_SAMPLES];
  int count = 0;
  for (const int64_t start = ww_host_nanoseconds(); wants_more(count, start); count++)
    WW_TRY(take_sample(&each, reset, &samples[count]));
  qsort(samples, (size_t)count, sizeof *samples, compare_times);
  *timing = (ww_timing){(samples[(count - 1) / 2] + samples[count / 2]) / 2, samples[count / 4],
                        samples[count - 1 - count / 4]};
  return WW_OK;
}

ww_status ww_repeat_work(ww_work work, ww_work reset) {
  const int64_t start = ww_host_nanoseconds();
  for (int count = 0; wants_more(count, start); count++) {
    if (reset.submit) WW_TRY(reset.submit(reset.argument));
    WW_TRY(work.submit(work.argument));
  }
  return WW_OK;
}

/* The copy */

static ww_status submit_copy(const void *argument) {
  const ww_view *views = argument;
  return ww_backend_copy_bytes(NULL, views[1].data, views[0].data, (size_t)views[0].extent[0]);
}

static ww_status do_nothing(const void *argument) {
  (void)argument;
  return WW_OK;
}

/* A copy that would not fit is cut short, and its time is scaled up. */
ww_status ww_time_copy(int64_t bytes, bool is_single, ww_timing *timing) {
  size_t available, total;
  WW_TRY(ww_backend_memory(&available, &total));
  const int64_t wanted = ww_larger(bytes / 2, 1), size = ww_larger(ww_smaller(wanted, (int64_t)available / 4), 1);
  ww_view views[2] = {ww_view_1d(NULL, WW_U8, size), ww_view_1d(NULL, WW_U8, size)};
  const uint8_t not_zero = 0xa7;
  ww_status status = ww_view_alloc(&views[0]);
  if (status == WW_OK) status = ww_view_alloc(&views[1]);
  if (status == WW_OK) status = ww_view_fill(NULL, &views[0], &not_zero);
  if (status == WW_OK)
    status = ww_time_work((ww_work){submit_copy, views}, (ww_work){is_single ? do_nothing : NULL, NULL}, timing);
  ww_view_free(&views[0]);
  ww_view_free(&views[1]);
  const double scale = (double)wanted / (double)size;
  if (status == WW_OK) *timing = (ww_timing){timing->median * scale, timing->low * scale, timing->high * scale};
  return status;
}
