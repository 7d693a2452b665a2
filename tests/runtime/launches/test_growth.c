/* A million launches, among them reductions and updates under a lock, leave the process as large as they found it. */
#include "plain.h"
#include "wide.h"

#include <stdio.h>
#include <unistd.h>

enum { BATCH = 1000, WARM_UP = 100, MEASURED = 1000 };

static long resident_bytes(void) {
  long pages = 0;
  FILE *file = fopen("/proc/self/statm", "r");
  assert_non_null(file);
  assert_int_equal(fscanf(file, "%*d %ld", &pages), 1);
  fclose(file);
  return pages * sysconf(_SC_PAGESIZE);
}

TEST(a_million_launches_grow_no_memory) {
  setenv("WW_BLOCK", "triples_device=32", 1);
  const ww_view count = device_scalar(WW_I32), blocks = device_scalar(WW_I32), torn = device_scalar(WW_I32);
  const ww_view v = device_array(triples.type, 1, NULL);
  ww_stream stream;
  assert_ok(ww_stream_create(&stream));
  long before = 0;
  ww_device_counters set_up = {0};
  for (int batch = 0; batch < WARM_UP + MEASURED; batch++) {
    if (batch == WARM_UP) {
      before = resident_bytes();
      set_up = counters();
    }
    for (int i = 0; i < BATCH / 10; i++) {
      for (int j = 0; j < 8; j++) assert_ok(tick_launch(stream, &count));
      assert_ok(count_blocks_launch(stream, 2, 1, &blocks));
      assert_ok(triples_device_launch(stream, 1, &v, &torn));
    }
    assert_ok(ww_synchronize(stream));
  }
  const long growth = resident_bytes() - before;
  print_message("the process grew by %ld bytes\n", growth);
  assert_true(growth < MEASURED * BATCH);
  const ww_device_counters after = counters();
  assert_memory_equal(&after, &set_up, sizeof after);
  assert_int_equal(SCALAR(int, &count), (WARM_UP + MEASURED) * BATCH / 10 * 8);
  assert_updated(&v, &torn, (WARM_UP + MEASURED) * BATCH / 10);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_million_launches_grow_no_memory)};
  return run_each_cold(tests, COUNT(tests));
}
