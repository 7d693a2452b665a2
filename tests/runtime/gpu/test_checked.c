/* Kernels compiled with WW_CHECKED. A failed check ends CUDA for its process, so each test has its own. */
#include "checked.h"
#include "support.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef ww_status launcher(ww_stream stream, const ww_view *in, const ww_view *out);

/* The driver prints the failed check when the stream is awaited. */
static void assert_caught(launcher *launch, const ww_view *in, const ww_view *out, const char *text) {
  FILE *printed = tmpfile();
  const int terminal = dup(STDERR_FILENO);
  dup2(fileno(printed), STDERR_FILENO);
  ww_status status = launch(NULL, in, out);
  if (status == WW_OK) status = ww_synchronize(NULL);
  fflush(stderr);
  dup2(terminal, STDERR_FILENO);
  assert_fails(status, WW_ERROR_KERNEL, "a check in an earlier kernel has failed");

  char report[4096] = "";
  rewind(printed);
  assert_true(fread(report, 1, sizeof report - 1, printed) > 0);
  if (!strstr(report, text)) fail_msg("\"%s\" is not in: %s", text, report);
  assert_fails(launch(NULL, in, out), WW_ERROR_KERNEL, "CUDA refuses all further work");
}

/* Every input is `right`, and then those from `wrong_from` on are `wrong`. */
static void check(launcher *launch, int right, int wrong, int wrong_from, const char *text) {
  int values[64];
  for (int i = 0; i < 64; i++) values[i] = right;
  const ww_view sound = device_array(WW_I32, 64, values), out = device_array(WW_I32, 64, NULL);
  assert_ok(launch(NULL, &sound, &out));
  assert_ok(ww_synchronize(NULL));
  for (int i = wrong_from; i < 64; i++) values[i] = wrong;
  const ww_view unsound = device_array(WW_I32, 64, values);
  assert_caught(launch, &unsound, &out, text);
}

static ww_status gather_from_ten(ww_stream stream, const ww_view *place, const ww_view *out) {
  static ww_view table;
  if (!table.data) table = device_array(WW_I32, 10, NULL);
  return gather_launch(stream, place, &table, out);
}

TEST(an_index_past_the_end) { check(gather_from_ten, 9, 10, 63, "of table is out of bounds"); }

TEST(a_negative_index) { check(gather_from_ten, 0, -1, 63, "of table is out of bounds"); }

TEST(a_broken_promise_to_a_warp) { check(promise_warp_launch, 1, 0, 63, "warp_uniform"); }

TEST(a_broken_promise_to_a_block) { check(promise_block_launch, 1, 0, 32, "block_uniform"); }

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_index_past_the_end),
      cmocka_unit_test(a_negative_index),
      cmocka_unit_test(a_broken_promise_to_a_warp),
      cmocka_unit_test(a_broken_promise_to_a_block),
  };
  return run_each_cold(tests, COUNT(tests));
}
