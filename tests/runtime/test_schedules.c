/* The choice among a kernel's schedules: by the environment, by tuned rules, or by the launcher. */
#include "support.h"

#include <warpwright/launch.h>

#include <stdlib.h>

enum { PLAIN, WARP, BLOCK };

static const char *const names[] = {"plain", "warp", "block"};
static const ww_variant_set untuned = {"rows", names, COUNT(names), NULL, 0};
static const bool without_block[] = {true, true, false};

static int chosen(const ww_variant_set *set, int64_t size, int preferred, const bool *legal) {
  int schedule = -1;
  assert_ok(ww_choose_schedule(set, size, preferred, legal, &schedule));
  return schedule;
}

TEST(without_rules_the_launcher_chooses) {
  setenv("WW_SCHEDULE", "another=block", 1);
  setenv("WW_VARIANT", "rows=block", 1);
  assert_int_equal(chosen(&untuned, 100, WARP, NULL), WARP);
  assert_int_equal(chosen(&untuned, 0, PLAIN, without_block), PLAIN);
}

TEST(a_rule_holds_on_its_device_where_it_is_legal) {
  const ww_variant_rule rules[] = {{0, 10, PLAIN}, {0, 100, WW_OWN_SCHEDULE}, {0, 1000, BLOCK}, {999, -1, PLAIN}};
  const ww_variant_set tuned = {"rows", names, COUNT(names), rules, COUNT(rules)};
  assert_int_equal(chosen(&tuned, 10, WARP, NULL), WARP);
  assert_int_equal(chosen(&tuned, 100, WARP, NULL), PLAIN);
  assert_int_equal(chosen(&tuned, 101, WARP, NULL), WARP);
  assert_int_equal(chosen(&tuned, 1001, WARP, NULL), BLOCK);
  assert_int_equal(chosen(&tuned, 1001, WARP, without_block), WARP);
}

TEST(the_environment_beats_the_rules) {
  setenv("WW_SCHEDULE", "rows=plain, rows = block", 1);
  const ww_variant_rule rule = {0, -1, PLAIN};
  const ww_variant_set tuned = {"rows", names, COUNT(names), &rule, 1};
  assert_int_equal(chosen(&tuned, 5, WARP, NULL), BLOCK);
}

TEST(a_forced_schedule_must_be_legal) {
  setenv("WW_SCHEDULE", "rows=block", 1);
  assert_fails(ww_choose_schedule(&untuned, 5, WARP, without_block, &(int){0}), WW_ERROR_VARIANT,
               "rows: WW_SCHEDULE names the schedule \"block\", which is not legal for these args; its schedules are "
               "plain, warp, block (not legal)");
}

TEST(a_forced_schedule_must_exist) {
  setenv("WW_SCHEDULE", "rows=tiles", 1);
  assert_fails(ww_choose_schedule(&untuned, 5, WARP, NULL, &(int){0}), WW_ERROR_VARIANT,
               "\"tiles\", which the kernel does not have; its schedules are plain, warp, block");
}

TEST(an_optional_name_gives_way_to_the_launcher_and_not_to_the_rules) {
  setenv("WW_SCHEDULE", "rows=block?,others=tiles?,tuned=auto", 1);
  const ww_variant_rule rule = {0, -1, PLAIN};
  ww_variant_set set = {"rows", names, COUNT(names), &rule, 1};
  assert_int_equal(chosen(&set, 5, WARP, NULL), BLOCK);
  assert_int_equal(chosen(&set, 5, WARP, without_block), WARP);
  set.name = "others";
  assert_int_equal(chosen(&set, 5, WARP, NULL), WARP);
  set.name = "tuned";
  assert_int_equal(chosen(&set, 5, WARP, NULL), WARP);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(without_rules_the_launcher_chooses),
      cmocka_unit_test(a_rule_holds_on_its_device_where_it_is_legal),
      cmocka_unit_test(the_environment_beats_the_rules),
      cmocka_unit_test(a_forced_schedule_must_be_legal),
      cmocka_unit_test(a_forced_schedule_must_exist),
      cmocka_unit_test(an_optional_name_gives_way_to_the_launcher_and_not_to_the_rules),
  };
  return run_each_cold(tests, COUNT(tests));
}
