/* Each schedule on a view of more elements than an int can count. It needs 6 GB. */
#include "schedules/trials.h"

enum { SIDE = 50021 };

static const int64_t BYTES = (int64_t)SIDE * SIDE;

static ww_view allocate_or_skip(void) {
  ww_view view = ww_view_1d(NULL, WW_U8, BYTES);
  const ww_status status = ww_view_alloc(&view);
  if (status == WW_ERROR_MEMORY) skip();
  assert_ok(status);
  return view;
}

static void try_shape(const trial *tried, int64_t n, int64_t m) {
  ww_view from = allocate_or_skip(), to = allocate_or_skip();
  const operands views = operands_at(tried, from.data, to.data, n, m, 0);
  assert_true(ww_view_count(&views.input) > INT32_MAX);
  assert_right(tried, &views);
  assert_ok(ww_view_free(&from) || ww_view_free(&to));
}

TEST(each_schedule_reaches_every_element_of_a_square) {
  for (int t = 0; t < TRIAL_COUNT; t++) try_shape(&trials[t], SIDE, SIDE);
}

TEST(many_short_rows_are_all_reached) {
  enum { WIDTH = 19 };
  for (int t = 0; t < TRIAL_COUNT; t++)
    if (t != COLUMNS) try_shape(&trials[t], BYTES / WIDTH, WIDTH);
}

TEST(a_wide_index_takes_one_vast_row_in_batches) {
  ww_view from = allocate_or_skip(), to = allocate_or_skip();
  const ww_view square = ww_view_2d(from.data, WW_U8, SIDE, SIDE);
  const operands views = operands_at(&trials[WIDE_64], from.data, to.data, 1, BYTES, 0);
  assert_ok(scramble_launch(NULL, 0, &square));
  assert_int_equal(count_wrong(&trials[WIDE_64], &views), BYTES);
  assert_ok(trials[WIDE_64].launch(NULL, &views.input, &views.output));
  assert_int_equal(count_wrong(&trials[WIDE_64], &views), 0);
  assert_ok(ww_view_free(&from) || ww_view_free(&to));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_schedule_reaches_every_element_of_a_square),
      cmocka_unit_test(many_short_rows_are_all_reached),
      cmocka_unit_test(a_wide_index_takes_one_vast_row_in_batches),
  };
  force_schedules();
  require_device();
  return cmocka_run_group_tests(tests, NULL, NULL);
}
