/* Events order two streams, and copies with pinned memory go in a stream's order. */
#include "support.h"

enum { N = ON_GPU_OR_ELSE(1 << 25, 100) };

TEST(a_second_stream_sees_what_came_before_the_event) {
  ww_stream first, second;
  ww_event start, filled, copied;
  ww_view numbers = device_array(WW_I32, N, NULL), last, pinned;
  assert_ok(ww_stream_create(&first) || ww_stream_create(&second));
  assert_ok(ww_event_create(&start) || ww_event_create(&filled) || ww_event_create(&copied));
  assert_ok(ww_view_pick(&last, &numbers, 0, N - 1) || ww_view_mirror_pinned(&pinned, &last));
  assert_int_equal(pinned.space, WW_SPACE_PINNED);
  assert_int_equal(*(int *)pinned.data, 0);

  assert_ok(ww_event_record(first, start));
  for (int round = 1; round <= 20; round++) assert_ok(ww_view_fill(first, &numbers, &round));
  assert_ok(ww_event_record(first, filled));
  assert_ok(ww_stream_wait(second, filled));
  assert_ok(ww_view_copy(second, &pinned, &last));
  assert_ok(ww_event_record(second, copied));
  bool has_passed;
  assert_ok(ww_event_query(copied, &has_passed));
  assert_ok(ww_event_synchronize(copied));
  assert_int_equal(*(int *)pinned.data, 20);
  assert_ok(ww_event_query(filled, &has_passed));
  assert_true(has_passed);

  double seconds;
  assert_ok(ww_event_seconds(start, copied, &seconds));
  assert_true(seconds > 0);
  assert_ok(ww_event_destroy(start) || ww_event_destroy(filled) || ww_event_destroy(copied));
  assert_ok(ww_view_free(&pinned) || ww_view_free(&numbers) || ww_stream_destroy(first) || ww_stream_destroy(second));
}

TEST(the_host_fills_and_copies_pinned_memory_after_the_copies_in_the_stream) {
  ww_view numbers = device_array(WW_I32, N, NULL), last, pinned;
  int seen = 0;
  const ww_view on_host = ww_view_on_host(ww_view_0d(&seen, WW_I32));
  assert_ok(ww_view_pick(&last, &numbers, 0, N - 1) || ww_view_mirror_pinned(&pinned, &last));

  for (int round = 1; round <= 20; round++) assert_ok(ww_view_fill(NULL, &numbers, &round));
  assert_ok(ww_view_copy(NULL, &pinned, &last) || ww_view_copy(NULL, &on_host, &pinned));
  assert_int_equal(seen, 20);

  for (int round = 1; round <= 30; round++) assert_ok(ww_view_fill(NULL, &numbers, &round));
  assert_ok(ww_view_copy(NULL, &last, &pinned) || ww_view_fill(NULL, &pinned, &(int){-1}));
  assert_ok(ww_view_copy(NULL, &on_host, &last));
  assert_int_equal(seen, 20);
  assert_int_equal(*(int *)pinned.data, -1);
  assert_ok(ww_view_free(&pinned) || ww_view_free(&numbers));
}

TEST(an_event_that_was_never_recorded_holds_nothing_up_and_has_no_time) {
  ww_event event;
  double seconds;
  assert_ok(ww_event_create(&event));
  assert_ok(ww_stream_wait(NULL, event));
  assert_ok(ww_event_synchronize(event));
  assert_refused(ww_event_seconds(event, event, &seconds), "has not been recorded");
  assert_refused(ww_event_record(NULL, NULL), "NULL");
  assert_ok(ww_event_destroy(event) || ww_event_destroy(NULL));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_second_stream_sees_what_came_before_the_event),
      cmocka_unit_test(the_host_fills_and_copies_pinned_memory_after_the_copies_in_the_stream),
      cmocka_unit_test(an_event_that_was_never_recorded_holds_nothing_up_and_has_no_time),
  };
  require_device();
  return cmocka_run_group_tests(tests, NULL, NULL);
}
