/* What a first launch sets up happens once for each kernel, module and device, and only where it is needed. */
#include "plain.h"
#include "wide.h"

static void launch_in_turn(const wide_element *element, int first, int second, int launches) {
  const ww_view v = device_array(element->type, 2, NULL), torn = device_scalar(WW_I32);
  for (int i = 0; i < launches; i++) assert_ok(element->launch[i % 2 ? second : first](NULL, 2, &v, &torn));
  assert_updated(&v, &torn, launches);
}

static void assert_set_up(int cache_splits, int lock_arrays, int symbol_copies) {
  assert_int_equal(counters().cache_splits_set, cache_splits);
  assert_int_equal(counters().lock_arrays, lock_arrays);
  assert_int_equal(counters().symbol_copies, symbol_copies);
}

TEST(a_module_without_locks_allocates_none) {
  const ww_view count = device_scalar(WW_I32);
  assert_ok(plain_prepare());
  for (int i = 0; i < 1000; i++) assert_ok(tick_launch(NULL, &count));
  assert_int_equal(SCALAR(int, &count), 1000);
  assert_set_up(1, 0, 0);
  assert_int_equal(counters().scratch_buffers, 0);
}

TEST(each_symbol_is_copied_once_and_a_parameter_needs_none) {
  launch_in_turn(&triples, IN_PARAM, IN_PARAM, 10);
  assert_set_up(1, 1, 0);
  launch_in_turn(&triples, IN_DEVICE, IN_CONSTANT, 1000);
  assert_set_up(3, 1, 2);
  launch_in_turn(&pairs, IN_DEVICE, IN_CONSTANT, 10);
  assert_set_up(5, 1, 2);
}

TEST(sixteen_bytes_take_a_lock_only_before_sm_90) {
  ww_device_info device;
  assert_ok(ww_device_describe(&device));
  const bool locks = device.is_gpu && device.capability < 90;
  launch_in_turn(&pairs, IN_PARAM, IN_DEVICE, 10);
  assert_set_up(2, locks, locks);
}

TEST(the_environment_can_force_the_lock) {
  setenv("WW_ATOMIC16", "lock", 1);
  launch_in_turn(&pairs, IN_PARAM, IN_DEVICE, 10);
  assert_set_up(2, 1, 1);
}

TEST(each_device_is_set_up_by_itself) {
  setenv("WW_CPU_DEVICES", "3", 1);
  int count;
  assert_ok(ww_device_count(&count));
  assert_true(ON_GPU_OR_ELSE(count >= 1, count == 3));
  for (int round = 0; round < 2; round++)
    for (int device = 0; device < count; device++) {
      assert_ok(ww_device_select(device));
      assert_set_up(2 * round, round, 2 * round);
      launch_in_turn(&triples, IN_DEVICE, IN_CONSTANT, 10);
      assert_set_up(2, 1, 2);
    }
  assert_refused(ww_device_select(count), "there is no device");
}

TEST(a_released_device_is_set_up_again) {
  launch_in_turn(&triples, IN_DEVICE, IN_CONSTANT, 4);
  assert_ok(ww_device_release());
  assert_ok(ww_device_release());
  launch_in_turn(&triples, IN_DEVICE, IN_CONSTANT, 4);
  assert_set_up(4, 2, 4);
}

static void reverse(int n) {
  int *values = malloc((size_t)n * sizeof *values);
  for (int i = 0; i < n; i++) values[i] = i;
  const ww_view x = device_array(WW_I32, n, values);
  assert_ok(reverse_launch(NULL, &x));
  download(NULL, values, &x);
  for (int i = 0; i < n; i++) assert_int_equal(values[i], n - 1 - i);
  free(values);
}

TEST(much_shared_memory_is_opted_into_once) {
  ww_device_info device;
  assert_ok(ww_device_describe(&device));
  reverse(10);
  reverse(48 * 1024 / 4);
  assert_int_equal(counters().shared_opt_ins, 0);
  reverse(48 * 1024 / 4 + 1);
  reverse((int)device.shared_per_block / 4);
  reverse(10);
  assert_int_equal(counters().shared_opt_ins, 1);
  assert_int_equal(counters().cache_splits_set, 1);
}

TEST(a_malformed_setting_is_named) {
  const ww_view x = device_array(WW_I32, 4, NULL);
  static const char *const settings[][2] = {
      {"WW_BLOCK", "number=48"}, {"WW_CACHE", "number=101"}, {"WW_ATOMIC16", "yes"}, {"WW_VARIANT", "number"}};
  for (int i = 0; i < COUNT(settings); i++) {
    setenv(settings[i][0], settings[i][1], 1);
    assert_fails(number_launch(NULL, &x), WW_ERROR_SETTING, settings[i][0]);
    unsetenv(settings[i][0]);
  }
  setenv("WW_VARIANT", "number=sideways", 1);
  assert_fails(number_launch(NULL, &x), WW_ERROR_VARIANT, "\"sideways\"");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_module_without_locks_allocates_none),
      cmocka_unit_test(each_symbol_is_copied_once_and_a_parameter_needs_none),
      cmocka_unit_test(sixteen_bytes_take_a_lock_only_before_sm_90),
      cmocka_unit_test(the_environment_can_force_the_lock),
      cmocka_unit_test(each_device_is_set_up_by_itself),
      cmocka_unit_test(a_released_device_is_set_up_again),
      cmocka_unit_test(much_shared_memory_is_opted_into_once),
      cmocka_unit_test(a_malformed_setting_is_named),
  };
  return run_each_cold(tests, COUNT(tests));
}
