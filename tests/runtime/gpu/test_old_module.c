/* A module compiled for sm_75 has only the lock for 16-byte elements, so it must not run beside modules that swap. */
#include "in_param.h"
#include "support.h"

#include <stdlib.h>

static ww_status update_pairs(void) {
  const ww_view v = device_array(WW_STRUCT(pair), 1, NULL), torn = device_scalar(WW_I32);
  const ww_status status = pairs_param_launch(NULL, 1000, &v, &torn);
  pair result;
  download(NULL, &result, &v);
  assert_int_equal(result.twice, status == WW_OK ? 2000 : 0);
  return status;
}

TEST(it_is_refused_where_the_device_swaps) {
  ww_device_info device;
  assert_ok(ww_device_describe(&device));
  if (device.capability < 90) skip();
  assert_fails(update_pairs(), WW_ERROR_UNSUPPORTED, "WW_ATOMIC16=lock");
  const ww_view v = device_array(WW_STRUCT(triple), 1, NULL), torn = device_scalar(WW_I32);
  assert_ok(triples_param_launch(NULL, 1, &v, &torn));
  assert_ok(ww_synchronize(NULL));
}

TEST(it_runs_when_all_modules_take_the_lock) {
  setenv("WW_ATOMIC16", "lock", 1);
  assert_ok(update_pairs());
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(it_is_refused_where_the_device_swaps),
      cmocka_unit_test(it_runs_when_all_modules_take_the_lock),
  };
  return run_each_cold(tests, COUNT(tests));
}
