/* `warpwright test`: for each spec, turns its tests into runs, builds one program, runs it, and judges the results. */
#include "cli/commands.h"
#include "cli/pipeline.h"
#include "cli/terminal.h"
#include "cli/test/suite.h"
#include "cli/test/verdict.h"

/* A test that does not suit its kernels is reported and fails, and the others still run. */
static bool test_spec(Arena *arena, const Options *options, const char *path, size_t *test_count) {
  const ModulePlan *plan = pipeline_plan(arena, options, path);
  if (!plan) return false;
  const Suite suite = suite_collect(arena, options, plan, PURPOSE_TEST);
  Tally tally = {.failed = suite.faulty};
  if (suite.runs.count && !suite_execute(arena, &suite, (Judge){verdict_print, &tally})) return false;
  *test_count += tally.passed + tally.failed;
  if (tally.passed + tally.failed)
    printf("%s: %zu passed, %zu failed on the %s\n", path, tally.passed, tally.failed, options->gpu ? "GPU" : "CPU");
  else
    printf("%s: no tests\n", path);
  return !tally.failed;
}

int command_test(Arena *arena, const Options *options) {
  (void)arena;
  bool passed = true;
  size_t test_count = 0;
  FOR_EACH (path, options->specs) {
    Arena *of_spec = arena_new();
    passed &= test_spec(of_spec, options, *path, &test_count);
    arena_free(of_spec);
    fflush(stdout);
  }
  if (passed && options->filter && !test_count) {
    print_error("no test has \"%s\" in its name", options->filter);
    return STATUS_FAULT;
  }
  return passed ? STATUS_OK : STATUS_FAULT;
}
