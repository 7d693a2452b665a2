/* A range of several axes is covered exactly once, even where an axis needs more blocks than a grid holds. */
#include "plain.h"
#include "support.h"

#include <stdlib.h>

static void assert_visited_once(int64_t a, int64_t b, int64_t c) {
  ww_view visits = ww_view_3d(NULL, WW_I32, a, b, c), mirror;
  assert_ok(ww_view_alloc(&visits));
  assert_ok(visit_launch(NULL, &visits));
  assert_ok(ww_view_mirror(&mirror, &visits));
  assert_ok(ww_view_copy(NULL, &mirror, &visits));
  for (int64_t i = 0; i < a * b * c; i++) assert_int_equal(((int *)mirror.data)[i], 1);
  assert_ok(ww_view_free(&visits) || ww_view_free(&mirror));
}

TEST(small_and_empty_ranges) {
  assert_visited_once(3, 5, 70);
  assert_visited_once(1, 1, 1);
  assert_visited_once(3, 0, 5);
}

TEST(more_blocks_than_a_grid_holds_along_y) { assert_visited_once(2, 2 * 65535 + 3, 17); }

TEST(more_blocks_than_a_grid_holds_along_z) { assert_visited_once(8 * 65535 + 3, 1, 2); }

TEST(one_element_is_broadcast_over_a_range) {
  const ww_view cells = device_array(WW_I32, 3, (int[]){7, 8, 9}), copy = device_array(WW_I32, 3, NULL);
  const ww_view sevens = {.data = cells.data, .type = WW_I32, .layout = WW_LAYOUT_STRIDE, .rank = 1, .extent = {3}};
  int values[3];
  assert_ok(copy_strided_launch(NULL, &sevens, &copy));
  download(NULL, values, &copy);
  assert_memory_equal(values, ((int[]){7, 7, 7}), sizeof values);
  assert_refused(number_launch(NULL, &sevens), "its stride is 0");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(small_and_empty_ranges),
      cmocka_unit_test(more_blocks_than_a_grid_holds_along_y),
      cmocka_unit_test(more_blocks_than_a_grid_holds_along_z),
      cmocka_unit_test(one_element_is_broadcast_over_a_range),
  };
  require_device();
  return cmocka_run_group_tests(tests, NULL, NULL);
}
