/* The CUDA back end in several contexts of one device, and in those that follow a reset. The stand-in stops a test that
 * uses a kernel, a stream or memory of the wrong context. */
#include "cuda_runtime_api.h"
#include "faults.h"
#include "plain.h"
#include "wide.h"

#include <pthread.h>

/* Needs the lock array, both symbols, an opt-in to shared memory and kept scratch. */
static void use_everything(void) {
  ww_view v = device_array(triples.type, 1, NULL), torn = device_scalar(WW_I32), x = device_array(WW_I32, 13000, NULL);
  for (int storage = 0; storage < STORAGES; storage++) assert_ok(triples.launch[storage](NULL, 5, &v, &torn));
  assert_updated(&v, &torn, 5 * STORAGES);
  assert_ok(reverse_launch(NULL, &x));
  assert_ok(count_blocks_launch(NULL, 3, 2, &torn));
  assert_int_equal(SCALAR(int, &torn), 6);
  assert_ok(ww_view_free(&v) || ww_view_free(&torn) || ww_view_free(&x));
}

static void assert_set_up_once(int lock_arrays) {
  const ww_device_counters once = {5, 1, lock_arrays, 2, 1}, counted = counters();
  assert_memory_equal(&counted, &once, sizeof once);
}

TEST(each_context_is_set_up_by_itself) {
  use_everything();
  struct mock_context *other = mock_create_context();
  for (int turn = 0; turn < 4; turn++) {
    other = mock_make_current(other);
    use_everything();
    assert_set_up_once(1);
  }
}

TEST(a_driver_before_12_5_tells_contexts_apart_too) {
  mock_cuda.driver_version = 12020;
  each_context_is_set_up_by_itself(NULL);
  assert_int_equal(cudaGetLastError(), cudaSuccess);
}

TEST(releasing_one_context_leaves_the_other_alone) {
  use_everything();
  struct mock_context *primary = mock_make_current(mock_create_context());
  use_everything();
  assert_ok(ww_device_release());
  mock_make_current(primary);
  use_everything();
  assert_set_up_once(1);
}

/* The stand-in does not count out what dies with a context: its stream, its lock array and its scratch. */
enum { OWNED_OBJECTS = 3 };

TEST(a_reset_needs_no_release_and_leaves_nothing_behind) {
  use_everything();
  const int live = faults.live;
  for (int resets = 1; resets <= 3; resets++) {
    mock_destroy_context();
    use_everything();
    assert_set_up_once(1);
    assert_int_equal(faults.live, live + resets * OWNED_OBJECTS);
  }
}

TEST(a_release_after_a_reset_frees_nothing_of_the_old_context) {
  use_everything();
  mock_destroy_context();
  assert_ok(ww_device_release());
  use_everything();
  assert_ok(ww_device_release());
}

TEST(a_reset_recovers_from_a_kernels_fault) {
  use_everything();
  mock_cuda.sticky = cudaErrorIllegalAddress;
  assert_fails(plain_prepare(), WW_ERROR_KERNEL, "an earlier kernel has faulted");
  mock_destroy_context();
  use_everything();
}

TEST(a_new_context_may_have_the_handle_of_a_destroyed_one) {
  struct mock_context *first = mock_create_context();
  mock_make_current(first);
  use_everything();
  mock_destroy_context();
  assert_fails(plain_prepare(), WW_ERROR_DEVICE, "cudaErrorContextIsDestroyed");
  assert_ptr_equal(mock_create_context(), first);
  use_everything();
  assert_set_up_once(1);
}

TEST(a_green_context_shares_the_lock_array_until_both_are_released) {
  use_everything();
  struct mock_context *primary = mock_make_current(mock_create_green_context());
  use_everything();
  assert_set_up_once(0);
  struct mock_context *green = mock_make_current(primary);
  const int live = faults.live;
  assert_ok(ww_device_release());
  const int freed_first = live - faults.live;
  mock_make_current(green);
  use_everything();
  assert_ok(ww_device_release());
  assert_int_equal(live - faults.live, 2 * freed_first + 1);
}

static void *tick(void *count) { return tick_launch(NULL, count) == WW_OK ? count : NULL; }

TEST(a_new_thread_gets_the_primary_context) {
  ww_view count = device_scalar(WW_I32);
  assert_non_null(tick(&count));
  pthread_t thread;
  void *result;
  assert_int_equal(pthread_create(&thread, NULL, tick, &count), 0);
  assert_int_equal(pthread_join(thread, &result), 0);
  assert_non_null(result);
  assert_int_equal(SCALAR(int, &count), 2);
  assert_int_equal(counters().cache_splits_set, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_context_is_set_up_by_itself),
      cmocka_unit_test(a_driver_before_12_5_tells_contexts_apart_too),
      cmocka_unit_test(releasing_one_context_leaves_the_other_alone),
      cmocka_unit_test(a_reset_needs_no_release_and_leaves_nothing_behind),
      cmocka_unit_test(a_release_after_a_reset_frees_nothing_of_the_old_context),
      cmocka_unit_test(a_reset_recovers_from_a_kernels_fault),
      cmocka_unit_test(a_new_context_may_have_the_handle_of_a_destroyed_one),
      cmocka_unit_test(a_green_context_shares_the_lock_array_until_both_are_released),
      cmocka_unit_test(a_new_thread_gets_the_primary_context),
  };
  return run_each_cold(tests, COUNT(tests));
}
