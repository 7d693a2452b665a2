/* `warpwright test`: for each spec, turns its tests into runs, builds one program, runs it, and judges the results. */
#include "cli/commands.h"
#include "cli/pipeline.h"
#include "cli/terminal.h"
#include "cli/test/driver.h"
#include "cli/test/execute.h"
#include "cli/test/program.h"
#include "cli/test/verdict.h"
#include "cli/workspace.h"

#include "base/files.h"

#include <string.h>

/* Long enough for a large test under the checker, and short enough that an endless loop does not hold up a build. */
enum { DEFAULT_SECONDS = 60 };

typedef struct {
  size_t passed, failed;
} Tally;

/* A test that does not suit its kernels is reported and fails, and the others still run. */
static RunList collect_runs(Arena *arena, const Options *options, const ModulePlan *plan,
                            const ModuleInterface *interface, Tally *tally) {
  Diagnostics *diagnostics = diag_new(arena, options->warnings_are_errors);
  RunList runs = {0};
  FOR_EACH (test, plan->module->spec->tests) {
    if (options->filter && !strstr((*test)->name, options->filter)) continue;
    const size_t before = runs.count;
    runs_add(arena, diagnostics, plan, interface, *test, &runs);
    tally->failed += runs.count == before;
  }
  diag_print(diagnostics, stderr, wants_colour(stderr));
  return runs;
}

static bool build_and_execute(Arena *arena, const Options *options, ModulePlan *plan, const ModuleInterface *interface,
                              RunList runs) {
  if (!workspace_open(arena, options->keep ? path_join(arena, options->keep, plan->module->spec->stem) : NULL))
    return false;
  const Program program = {interface, program_build(arena, options, plan, driver_text(arena, interface, runs)),
                           options->timeout ? options->timeout : DEFAULT_SECONDS};
  const bool is_done = program.words.count && execute_runs(arena, &program, runs);
  workspace_close(arena);
  return is_done;
}

static void judge(Arena *arena, RunList runs, Tally *tally) {
  for (size_t first = 0, end = 0; first < runs.count; first = end) {
    while (end < runs.count && runs.items[end]->test == runs.items[first]->test) end++;
    ++*(verdict_print(arena, (RunList){runs.items + first, end - first, 0}) ? &tally->passed : &tally->failed);
  }
}

static bool test_spec(Arena *arena, const Options *options, const char *path, size_t *test_count) {
  ModulePlan *plan = pipeline_plan(arena, options, path);
  if (!plan) return false;
  const ModuleInterface *interface = interface_of(arena, plan->module);
  Tally tally = {0};
  const RunList runs = collect_runs(arena, options, plan, interface, &tally);
  if (runs.count && !build_and_execute(arena, options, plan, interface, runs)) return false;
  judge(arena, runs, &tally);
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
