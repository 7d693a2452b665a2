/* Each schedule on views whose rows are padded, and whose data starts at any address. */
#include "trials.h"

enum { ROOM = 1 << 16 };

static void assert_all_zero(const ww_view *buffer) {
  static const char zeros[ROOM];
  static char bytes[ROOM];
  download(NULL, bytes, buffer);
  assert_memory_equal(bytes, zeros, ROOM);
}

static void try_at(const trial *tried, int n, int m, int padding, int from_offset, int to_offset) {
  ww_view from = device_array(WW_U8, ROOM, NULL), to = device_array(WW_U8, ROOM, NULL);
  const operands views =
      operands_at(tried, (char *)from.data + from_offset, (char *)to.data + to_offset, n, m, padding);
  assert_right(tried, &views);
  assert_ok(ww_view_fill(NULL, &views.output, &(int){0}));
  assert_all_zero(&to);
  assert_ok(ww_view_free(&from) || ww_view_free(&to));
}

TEST(padding_and_alignment_change_nothing) {
  static const int shapes[][2] = {{9, 1}, {12, 1031}, {131, 67}, {144, 128}};
  static const int placements[][3] = {{0, 0, 0}, {0, 1, 1}, {0, 3, 8}, {1, 0, 5}, {16, 16, 0}, {13, 7, 2}};
  for (int t = 0; t < TRIAL_COUNT; t++)
    for (int s = 0; s < COUNT(shapes); s++)
      for (int p = 0; p < COUNT(placements); p++)
        try_at(&trials[t], shapes[s][0], shapes[s][1], t == FLAT ? 0 : placements[p][0], placements[p][1],
               placements[p][2]);
}

TEST(a_forced_schedule_that_gaps_forbid_is_refused) {
  const ww_view from = device_array(WW_U8, ROOM, NULL), to = device_array(WW_U8, ROOM, NULL);
  const operands views = operands_at(&trials[FLAT], from.data, to.data, 10, 10, 1);
  assert_fails(trials[FLAT].launch(NULL, &views.input, &views.output), WW_ERROR_VARIANT, "not legal for these args");
  assert_all_zero(&to);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(padding_and_alignment_change_nothing),
      cmocka_unit_test(a_forced_schedule_that_gaps_forbid_is_refused),
  };
  force_schedules();
  require_device();
  return cmocka_run_group_tests(tests, NULL, NULL);
}
