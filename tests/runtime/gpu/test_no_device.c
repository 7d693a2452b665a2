/* With every GPU hidden, or with no driver, each call that needs one says so. This never skips. */
#include "plain.h"
#include "support.h"

#include <stdlib.h>

#define assert_no_device(call) assert_fails(call, WW_ERROR_NO_DEVICE, "there is no usable GPU")

TEST(every_call_says_that_there_is_no_gpu) {
  static _Alignas(16) float memory[8];
  const ww_view x = ww_view_1d(memory, WW_F32, 4), y = ww_view_1d(memory + 4, WW_F32, 4), on_host = ww_view_on_host(y);
  ww_view wanted = ww_view_1d(NULL, WW_F32, 4);
  ww_device_info info;
  ww_stream stream;
  int count = -1;
  assert_no_device(ww_device_count(&count));
  assert_int_equal(count, 0);
  assert_no_device(ww_device_select(0));
  assert_no_device(ww_device_describe(&info));
  assert_no_device(ww_stream_create(&stream));
  assert_no_device(ww_synchronize(NULL));
  assert_no_device(ww_view_alloc(&wanted));
  assert_no_device(ww_view_copy(NULL, &x, &on_host));
  assert_no_device(ww_view_fill(NULL, &x, &(float){1}));
  assert_no_device(ww_view_scan(NULL, &x, &x, WW_SCAN_INCLUSIVE));
  assert_no_device(plain_prepare());
  assert_no_device(axpy_launch(NULL, 1, &x, &y));
}

TEST(host_views_still_work) {
  ww_view view = ww_view_on_host(ww_view_1d(NULL, WW_I32, 4));
  assert_ok(ww_view_alloc(&view));
  assert_ok(ww_view_fill(NULL, &view, &(int){5}));
  assert_int_equal(((int *)view.data)[3], 5);
  assert_ok(ww_view_free(&view));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_call_says_that_there_is_no_gpu),
      cmocka_unit_test(host_views_still_work),
  };
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  return cmocka_run_group_tests(tests, NULL, NULL);
}
