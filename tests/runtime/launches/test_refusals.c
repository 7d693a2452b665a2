/* A launch that is refused names its argument, runs nothing, and leaves the kernel usable. */
#include "plain.h"
#include "wide.h"

#include <stdio.h>

static const float ones[8] = {1, 1, 1, 1, 1, 1, 1, 1};

TEST(each_fault_of_a_view_names_its_argument) {
  const ww_view x = device_array(WW_F32, 8, ones), y = device_array(WW_F32, 8, NULL);
  ww_view wrong = ww_view_1d(y.data, WW_I32, 8);
  assert_refused(axpy_launch(NULL, 2, &x, &wrong),
                 "axpy: y has the wrong element type: int, where the kernel takes float");
  wrong = ww_view_2d(y.data, WW_F32, 2, 4);
  assert_refused(axpy_launch(NULL, 2, &x, &wrong), "axpy: y has rank 2");
  wrong = ww_view_1d(y.data, WW_F32, 7);
  assert_refused(axpy_launch(NULL, 2, &x, &wrong),
                 "y has extent 7 in dimension 0, where the kernel takes n = 8 (n is from x)");
  wrong = (ww_view){.data = y.data, .type = WW_F32, .rank = 1, .extent = {4}, .stride = {2}};
  assert_refused(axpy_launch(NULL, 2, &x, &wrong), "axpy: y has the wrong layout");
  wrong = ww_view_1d((float *)x.data + 1, WW_F32, 4);
  assert_refused(axpy_launch(NULL, 2, &wrong, &y), "axpy: x is not aligned to 16 bytes");
  wrong = ww_view_on_host(ww_view_1d(ones, WW_F32, 8));
  assert_refused(axpy_launch(NULL, 2, &wrong, &y), "axpy: x is in the host's memory space");
  wrong = ww_view_1d(NULL, WW_F32, 8);
  assert_refused(axpy_launch(NULL, 2, &wrong, &y), "axpy: x has no data");
  wrong = ww_view_1d(x.data, WW_F32, -1);
  assert_refused(axpy_launch(NULL, 2, &wrong, &y), "axpy: x has a negative extent");
  wrong = ww_view_1d(x.data, WW_F32, 1LL << 31);
  assert_refused(axpy_launch(NULL, 2, &wrong, &y), "axpy: x has an extent of 2147483648");
  assert_refused(axpy_launch(NULL, 2, &x, NULL), "axpy: y is NULL");
  assert_refused(axpy_launch(NULL, 2, &y, &y), "axpy: y is written and overlaps x");

  float result[8];
  assert_ok(axpy_launch(NULL, 1, &x, &y));
  download(NULL, result, &y);
  assert_memory_equal(result, ones, sizeof result);
}

TEST(a_label_stays_text) {
  const ww_view y = device_array(WW_F32, 8, NULL);
  ww_view x = ww_view_1d(y.data, WW_I32, 8);
  x.label = "100%s %n";
  assert_refused(axpy_launch(NULL, 2, &x, &y), "x (labelled \"100%s %n\") has the wrong element type");
  static char endless[5000];
  for (int i = 0; i + 1 < COUNT(endless); i++) endless[i] = 'a';
  x.label = endless;
  assert_refused(axpy_launch(NULL, 2, &x, &y), "has the wrong element type");
  assert_refused(ww_view_copy(NULL, &x, &y), "is int, but that of the source is float");
}

TEST(a_requirement_is_quoted) {
  const ww_view cells = device_array(WW_I32, 8, (int[]){1, 2, 3, 4, 5, 6, 7, 8}), sums = device_array(WW_I32, 2, NULL);
  ww_view table = ww_view_2d(cells.data, WW_I32, 2, 3);
  assert_refused(row_sums_launch(NULL, &table, &sums), "row_sums: table has the wrong layout");
  table.layout = WW_LAYOUT_LEFT;
  assert_refused(row_sums_launch(NULL, &table, &sums), "m % 2 == 0");
  table.extent[1] = 4;
  assert_ok(row_sums_launch(NULL, &table, &sums));
  int result[2];
  download(NULL, result, &sums);
  assert_memory_equal(result, ((int[]){16, 20}), sizeof result);
}

TEST(data_must_be_aligned_for_its_protocol) {
  const ww_view bytes = device_array(WW_U8, 256, NULL), torn = device_scalar(WW_I32);
  const ww_view off_by_8 = ww_view_1d((char *)bytes.data + 8, pairs.type, 4);
  const ww_view off_by_4 = ww_view_1d((char *)bytes.data + 4, triples.type, 4);
  const ww_view odd_count = ww_view_0d((char *)bytes.data + 2, WW_I32), fine = device_array(pairs.type, 4, NULL);
  assert_refused(pairs_param_launch(NULL, 4, &off_by_8, &torn), "v is not aligned to 16 bytes");
  assert_refused(triples_param_launch(NULL, 4, &off_by_4, &torn), "v is not aligned to 8 bytes");
  assert_refused(pairs_param_launch(NULL, 4, &fine, &odd_count), "torn is not aligned to 4 bytes");
}

TEST(a_grid_must_fit_the_device) {
  const ww_view blocks = device_scalar(WW_I32);
  assert_refused(count_blocks_launch(NULL, -1, 1, &blocks), "count_blocks: the grid has -1 blocks along x");
  assert_refused(count_blocks_launch(NULL, 1LL << 31, 1, &blocks), "2147483648 blocks along x");
  assert_refused(count_blocks_launch(NULL, 1, 65536, &blocks), "65536 blocks along y");
  assert_refused(count_blocks_launch(NULL, INT32_MAX, 3, &blocks), "a reduction can count 4294967295");
}

TEST(too_much_shared_memory_is_refused_with_both_numbers) {
  ww_device_info device;
  assert_ok(ww_device_describe(&device));
  const ww_view x = device_array(WW_I32, (int64_t)device.shared_per_block / 4 + 1, NULL);
  char message[128];
  snprintf(message, sizeof message, "reverse: a block needs %zu bytes of shared memory, but the device allows %zu",
           device.shared_per_block + 4, device.shared_per_block);
  assert_refused(reverse_launch(NULL, &x), message);
}

TEST(no_memory_is_an_error_to_read) {
  ww_view view = {.label = "everything", .type = WW_F64, .rank = 1, .extent = {1LL << 56}};
  for (view.space = WW_SPACE_DEVICE; view.space <= WW_SPACE_HOST; view.space++) {
    assert_fails(ww_view_alloc(&view), WW_ERROR_MEMORY, "cannot allocate everything");
    assert_null(view.data);
  }
  const ww_view count = device_scalar(WW_I32);
  assert_ok(tick_launch(NULL, &count));
  assert_int_equal(SCALAR(int, &count), 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_fault_of_a_view_names_its_argument),
      cmocka_unit_test(a_label_stays_text),
      cmocka_unit_test(a_requirement_is_quoted),
      cmocka_unit_test(data_must_be_aligned_for_its_protocol),
      cmocka_unit_test(a_grid_must_fit_the_device),
      cmocka_unit_test(too_much_shared_memory_is_refused_with_both_numbers),
      cmocka_unit_test(no_memory_is_an_error_to_read),
  };
  require_device();
  return cmocka_run_group_tests(tests, NULL, NULL);
}
