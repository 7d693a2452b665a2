/* Modules with different storages update the same wide elements from a stream each. On a GPU that is over 10^8 updates
 * a test, in launches too small to fill the device, so that those of different streams overlap. */
#include "wide.h"

enum { ELEMENTS = ON_GPU_OR_ELSE(5000, 5), UPDATES = 20 * ELEMENTS, ROUNDS = ON_GPU_OR_ELSE(400, 3) };

static void contend(const wide_element *element, int elements, int updates, int rounds) {
  const ww_view v = device_array(element->type, elements, NULL), torn = device_scalar(WW_I32);
  ww_stream streams[STORAGES];
  for (int storage = 0; storage < STORAGES; storage++) assert_ok(ww_stream_create(&streams[storage]));
  for (int round = 0; round < rounds; round++)
    for (int storage = 0; storage < STORAGES; storage++)
      assert_ok(element->launch[storage](streams[storage], updates, &v, &torn));
  for (int storage = 0; storage < STORAGES; storage++) assert_ok(ww_synchronize(streams[storage]));
  assert_updated(&v, &torn, (int64_t)STORAGES * rounds * (updates / elements));
}

static void contend_widely_and_on_one_element(const wide_element *element) {
  contend(element, ELEMENTS, UPDATES, ROUNDS);
  contend(element, 1, ON_GPU_OR_ELSE(2000, 300), 2);
}

TEST(under_the_lock) { contend_widely_and_on_one_element(&triples); }

TEST(sixteen_bytes_beside_a_lock_array) {
  contend(&triples, 1, 1, 1);
  contend_widely_and_on_one_element(&pairs);
}

TEST(sixteen_bytes_under_the_lock) {
  setenv("WW_ATOMIC16", "lock", 1);
  contend_widely_and_on_one_element(&pairs);
  assert_int_equal(counters().lock_arrays, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(under_the_lock),
      cmocka_unit_test(sixteen_bytes_beside_a_lock_array),
      cmocka_unit_test(sixteen_bytes_under_the_lock),
  };
  return run_each_cold(tests, COUNT(tests));
}
