/* `warpwright test`: for each spec, turns its tests into runs, builds one program, runs it, and judges the results. */
#include "cli/commands.h"
#include "cli/ownership.h"
#include "cli/pipeline.h"
#include "cli/terminal.h"
#include "cli/test/driver.h"
#include "cli/test/execute.h"
#include "cli/test/names.h"
#include "cli/test/program.h"
#include "cli/workspace.h"

#include "base/files.h"

#include <string.h>

/* Long enough for a large test under the checker, and short enough that an endless loop does not hold up a build. */
enum { DEFAULT_SECONDS = 60 };

/* A test that does not suit its kernels is reported and fails, and the others still run. */
static RunList collect_runs(Arena *arena, const Options *options, const ModulePlan *plan,
                            const ModuleContract *contract, Tally *tally) {
  Diagnostics *diagnostics = diag_new(arena, options->warnings_are_errors);
  const TestNames names = test_names_of(arena, diagnostics, plan->module);
  RunList runs = {0};
  FOR_EACH (test, plan->module->spec->tests) {
    if (options->filter && !strstr((*test)->name, options->filter)) continue;
    const size_t before = runs.count;
    if (test_names_check(&names, *test)) runs_add(arena, diagnostics, plan, contract, *test, &runs);
    tally->failed += runs.count == before;
  }
  diag_print(diagnostics, stderr, wants_colour(stderr));
  return runs;
}

/* The files that carry no mark of the tool. */
static bool is_working_file(const char *name) {
  static const char link[] = "include-";
  if (strncmp(name, link, strlen(link)) == 0)
    return name[strlen(link) + strspn(name + strlen(link), "0123456789")] == 0;
  return strcmp(name, "program") == 0 || strcmp(name, "job") == 0 || strcmp(name, "results") == 0;
}

/* The folder of --keep may hold the user's own files. One without a mark counts as the tool's only beside the source
 * of an earlier test program. */
static bool may_keep_in(Arena *arena, const char *folder, const char *stem) {
  const char *cpp = path_join(arena, folder, "program.cpp"), *cu = path_join(arena, folder, "program.cu");
  const char *const marked[] = {cpp, cu, path_join(arena, folder, arena_format(arena, "%s.h", stem))};
  for (size_t i = 0; i < COUNT_OF(marked); i++)
    if (!may_write_output(arena, marked[i], stem)) return false;
  if (is_output_of(arena, cpp, stem) || is_output_of(arena, cu, stem)) return true;
  const StringList names = folder_list(arena, folder);
  FOR_EACH (name, names)
    if (is_working_file(*name)) return refuse_to_replace(path_join(arena, folder, *name));
  return true;
}

static bool build_and_execute(Arena *arena, const Options *options, const ModulePlan *plan,
                              const ModuleContract *contract, RunList runs, Tally *tally) {
  const char *stem = plan->module->spec->stem, *keep = options->keep ? path_join(arena, options->keep, stem) : NULL;
  if ((keep && !may_keep_in(arena, keep, stem)) || !workspace_open(arena, keep)) return false;
  const Program program = {contract, program_build(arena, options, plan, driver_text(arena, contract, runs)),
                           options->timeout ? options->timeout : DEFAULT_SECONDS};
  const bool is_done = program.words.count && execute_runs(arena, &program, runs, tally);
  workspace_close(arena);
  return is_done;
}

static bool test_spec(Arena *arena, const Options *options, const char *path, size_t *test_count) {
  const ModulePlan *plan = pipeline_plan(arena, options, path);
  if (!plan) return false;
  const ModuleContract *contract = plan->contract;
  Tally tally = {0};
  const RunList runs = collect_runs(arena, options, plan, contract, &tally);
  if (runs.count && !build_and_execute(arena, options, plan, contract, runs, &tally)) return false;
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
