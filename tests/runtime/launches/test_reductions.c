/* Reductions give the same bits on every run, on any stream, and beside others. */
#include "plain.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>

/* More streams than keep scratch of their own. */
enum { STREAMS = 80, N = ON_GPU_OR_ELSE(3000017, 5003) };

typedef struct {
  ww_stream stream;
  ww_view x, total, greatest;
  float alone; /* the total, when nothing else ran */
} job;

static float values[N];

static double sum_of_first(int64_t count) {
  double sum = 0;
  for (int64_t i = 0; i < count; i++) sum += values[i];
  return sum;
}

static job run_alone(const ww_view *all, int64_t count) {
  job made = {.total = device_scalar(WW_F32), .greatest = device_scalar(WW_F32)};
  assert_ok(ww_stream_create(&made.stream));
  assert_ok(ww_view_slice(&made.x, all, 0, 0, count));
  assert_ok(summarise_launch(NULL, &made.x, &made.total, &made.greatest));
  made.alone = SCALAR(float, &made.total);
  assert_true(fabs(made.alone - sum_of_first(count)) < 1e-5 * made.alone);
  return made;
}

TEST(overlapping_reductions_keep_their_bits) {
  unsigned seed = 1;
  for (int i = 0; i < N; i++) values[i] = (float)(rand_r(&seed) % 10000) / 7;
  values[3] = 2000;
  const ww_view all = device_array(WW_F32, N, values);
  job jobs[STREAMS];
  for (int i = 0; i < STREAMS; i++) jobs[i] = run_alone(&all, N / (i + 1));

  for (int round = 0; round < ON_GPU_OR_ELSE(50, 2); round++) {
    for (job *each = jobs; each < jobs + STREAMS; each++) {
      assert_ok(ww_view_fill(each->stream, &each->total, &(float){-1}));
      assert_ok(summarise_launch(each->stream, &each->x, &each->total, &each->greatest));
    }
    for (job *each = jobs; each < jobs + STREAMS; each++) {
      assert_ok(ww_synchronize(each->stream));
      assert_true(SCALAR(float, &each->total) == each->alone);
      assert_true(SCALAR(float, &each->greatest) == 2000);
    }
  }
  assert_in_range(counters().scratch_buffers, 1, 64);
}

TEST(nothing_reduces_to_the_identity) {
  const ww_view none = ww_view_1d(NULL, WW_F32, 0), total = device_scalar(WW_F32), greatest = device_scalar(WW_F32);
  assert_ok(ww_view_fill(NULL, &total, &(float){7}));
  assert_ok(summarise_launch(NULL, &none, &total, &greatest));
  assert_true(SCALAR(float, &total) == 0);
  assert_true(SCALAR(float, &greatest) == -INFINITY);
}

TEST(a_grid_of_any_size_is_counted) {
  const ww_view blocks = device_scalar(WW_I32);
  /* The largest has more partial results than the scratch that a stream keeps. */
  static const int grids[][2] = {{1, 1}, {7, 3}, {0, 5}, {300, 200}, {2, 1}};
  for (int i = 0; i < COUNT(grids); i++) {
    assert_ok(count_blocks_launch(NULL, grids[i][0], grids[i][1], &blocks));
    assert_int_equal(SCALAR(int, &blocks), grids[i][0] * grids[i][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(overlapping_reductions_keep_their_bits),
      cmocka_unit_test(nothing_reduces_to_the_identity),
      cmocka_unit_test(a_grid_of_any_size_is_counted),
  };
  require_device();
  return cmocka_run_group_tests(tests, NULL, NULL);
}
