/* The kernels of specs/scheduled.lua, each with the schedule that the tests force on it. */
#ifndef WARPWRIGHT_TESTS_RUNTIME_TRIALS_H
#define WARPWRIGHT_TESTS_RUNTIME_TRIALS_H

#include "scheduled.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Of a result, for an input of n by m. */
typedef enum { SHAPE_SAME, SHAPE_TURNED, SHAPE_ROWS, SHAPE_COLUMNS, SHAPE_PLANES } shape;

typedef struct {
  const char *kernel, *schedule;
  shape shape;
  ww_status (*launch)(ww_stream, const ww_view *, const ww_view *);
  ww_status (*check)(ww_stream, const ww_view *, const ww_view *, const ww_view *);
} trial;

enum { WIDE, WIDE_64, FLAT, TILES, ROWS, COLUMNS, RAGGED, SERIAL, PLANES, TRIAL_COUNT };

#define TRIAL(kernel, schedule, shape)                                                                                 \
  { #kernel, schedule, shape, kernel##_launch, kernel##_check_launch }

static const trial trials[TRIAL_COUNT] = {
    [WIDE] = TRIAL(increase, "wide", SHAPE_SAME),      [WIDE_64] = TRIAL(increase_line, "wide", SHAPE_SAME),
    [FLAT] = TRIAL(increase_half, "flat", SHAPE_SAME), [TILES] = TRIAL(turn, "tiles", SHAPE_TURNED),
    [ROWS] = TRIAL(centre, "rows", SHAPE_SAME),        [COLUMNS] = TRIAL(sum_columns, "columns", SHAPE_COLUMNS),
    [RAGGED] = TRIAL(sum_some, "ragged", SHAPE_ROWS),  [SERIAL] = TRIAL(hash_rows, "serial", SHAPE_ROWS),
    [PLANES] = TRIAL(smooth, "planes", SHAPE_PLANES),
};

/* A launch then runs its trial's schedule, or fails. */
static inline void force_schedules(void) {
  char setting[512] = "";
  for (int t = 0; t < TRIAL_COUNT; t++) {
    const size_t used = strlen(setting);
    snprintf(setting + used, sizeof setting - used, "%s%s=%s", t ? "," : "", trials[t].kernel, trials[t].schedule);
  }
  setenv("WW_SCHEDULE", setting, 1);
}

/* The views of one launch. `table` is the memory of `input` with rank 2. */
typedef struct {
  ww_view table, input, output;
} operands;

static inline ww_view padded_table(void *data, int64_t n, int64_t m, int64_t padding) {
  ww_view table = ww_view_2d(data, WW_U8, n, m);
  table.stride[0] = m + padding;
  table.stride[1] = 1;
  return table;
}

static inline ww_view in_planes(ww_view table) {
  enum { ROWS_OF_PLANE = 3 };
  ww_view planes = ww_view_3d(table.data, WW_U8, table.extent[0] / ROWS_OF_PLANE, ROWS_OF_PLANE, table.extent[1]);
  planes.stride[0] = ROWS_OF_PLANE * table.stride[0];
  planes.stride[1] = table.stride[0];
  planes.stride[2] = 1;
  return planes;
}

/* A result of rank 1 starts at the next word. */
static inline operands operands_at(const trial *tried, char *from, char *to, int64_t n, int64_t m, int64_t padding) {
  const ww_view table = padded_table(from, n, m, padding), same = padded_table(to, n, m, padding);
  char *const word = to + -(uintptr_t)to % sizeof(unsigned);
  switch (tried->shape) {
  case SHAPE_TURNED: return (operands){table, table, padded_table(to, m, n, padding)};
  case SHAPE_ROWS: return (operands){table, table, ww_view_1d(word, WW_U32, n)};
  case SHAPE_COLUMNS: return (operands){table, table, ww_view_1d(word, WW_U32, m)};
  case SHAPE_PLANES: return (operands){table, in_planes(table), in_planes(same)};
  default: return (operands){table, table, same};
  }
}

static inline int64_t count_wrong(const trial *tried, const operands *views) {
  ww_view wrong = device_scalar(WW_I64);
  assert_ok(tried->check(NULL, &views->input, &views->output, &wrong));
  const int64_t count = SCALAR(int64_t, &wrong);
  assert_ok(ww_view_free(&wrong));
  return count;
}

/* The output must hold zeros, which the check is first seen to object to. */
static inline void assert_right(const trial *tried, const operands *views) {
  assert_ok(scramble_launch(NULL, 0, &views->table));
  assert_true(count_wrong(tried, views) > 0);
  assert_ok(tried->launch(NULL, &views->input, &views->output));
  const int64_t wrong = count_wrong(tried, views);
  if (wrong)
    fail_msg("%s has %lld wrong results for %lld by %lld", tried->kernel, (long long)wrong,
             (long long)views->table.extent[0], (long long)views->table.extent[1]);
}

#endif
