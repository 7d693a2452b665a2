/* Views of more elements than 32 bits can count, through kernels, copies, fills and scans. It needs 9 GB. */
#include "support.h"
#include "vast.h"

enum { SIDE = 65537 };

static ww_view allocate_or_skip(ww_view view) {
  const ww_status status = ww_view_alloc(&view);
  if (status == WW_ERROR_MEMORY) skip();
  assert_ok(status);
  return view;
}

static void assert_marked(const ww_view *view) {
  const ww_view line = ww_view_1d(view->data, WW_U8, ww_view_count(view));
  const ww_view wrong = device_scalar(WW_I64), seen = device_scalar(WW_I64);
  assert_ok(count_wrong_launch(NULL, &line, &wrong, &seen));
  assert_int_equal(SCALAR(int64_t, &wrong), 0);
  assert_int_equal(SCALAR(int64_t, &seen), line.extent[0]);
  const ww_view last = ww_view_0d((char *)line.data + line.extent[0] - 1, WW_U8);
  assert_int_equal(SCALAR(uint8_t, &last), (line.extent[0] - 1) % 251);
}

TEST(a_wide_index_reaches_every_element) {
  ww_view line = allocate_or_skip(ww_view_1d(NULL, WW_U8, (1LL << 32) + 77));
  assert_ok(mark_line_launch(NULL, &line));
  assert_marked(&line);
  assert_ok(ww_view_free(&line));
}

TEST(an_int_index_reaches_its_last_value) {
  ww_view line = allocate_or_skip(ww_view_1d(NULL, WW_U8, INT32_MAX));
  assert_ok(mark_in_odd_blocks_launch(NULL, &line));
  assert_marked(&line);
  assert_ok(ww_view_free(&line));
}

TEST(int_indices_reach_every_element_of_a_table) {
  ww_view table = allocate_or_skip(ww_view_2d(NULL, WW_U8, SIDE, SIDE)), left, right;
  assert_ok(mark_table_launch(NULL, &table));
  assert_marked(&table);

  ww_view copy = allocate_or_skip(ww_view_2d(NULL, WW_U8, SIDE, SIDE));
  assert_ok(ww_view_fill(NULL, &copy, &(uint8_t){255}));
  static const int columns[] = {0, 1, SIDE};
  for (int part = 0; part < 2; part++) {
    assert_ok(ww_view_slice(&left, &copy, 1, columns[part], columns[part + 1]));
    assert_ok(ww_view_slice(&right, &table, 1, columns[part], columns[part + 1]));
    assert_ok(ww_view_copy(NULL, &left, &right));
  }
  assert_marked(&copy);
  assert_ok(ww_view_free(&table) || ww_view_free(&copy));
}

TEST(a_fill_and_a_scan_reach_every_element) {
  ww_view line = allocate_or_skip(ww_view_1d(NULL, WW_U32, (1LL << 31) + 77)), last;
  assert_ok(ww_view_fill(NULL, &line, &(uint32_t){1}));
  assert_ok(ww_view_scan(NULL, &line, &line, WW_SCAN_INCLUSIVE));
  assert_ok(ww_view_pick(&last, &line, 0, line.extent[0] - 1));
  assert_int_equal(SCALAR(uint32_t, &last), line.extent[0]);
  assert_ok(ww_view_fill(NULL, &line, &(uint32_t){1}));
  assert_ok(ww_view_scan(NULL, &line, &line, WW_SCAN_EXCLUSIVE));
  assert_int_equal(SCALAR(uint32_t, &last), line.extent[0] - 1);
  assert_ok(ww_view_free(&line));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_wide_index_reaches_every_element),
      cmocka_unit_test(an_int_index_reaches_its_last_value),
      cmocka_unit_test(int_indices_reach_every_element_of_a_table),
      cmocka_unit_test(a_fill_and_a_scan_reach_every_element),
  };
  require_device();
  return cmocka_run_group_tests(tests, NULL, NULL);
}
