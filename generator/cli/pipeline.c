/* From a path to a plan. Each stage runs on whatever the one before found sound, so that one run reports all faults. */
#include "cli/pipeline.h"

#include "cli/terminal.h"
#include "inspect/inspect.h"

#include <stdlib.h>

/* The tests set this variable, so that every spec which they run also tests the stages. */
static bool wants_verifying(void) { return getenv("WARPWRIGHT_VERIFY") != NULL; }

const ModulePlan *pipeline_plan(Arena *arena, const Options *options, const char *path) {
  Diagnostics *diagnostics = diag_new(arena, options->warnings_are_errors);
  const ModuleSpec *spec = spec_load(arena, diagnostics, path, &options->spec);
  const Module *module = check_module(arena, diagnostics, spec);
  const uint64_t fingerprint = wants_verifying() ? module_fingerprint(module) : 0;
  const ModulePlan *plan = plan_module(arena, diagnostics, module, options->plan);
  fflush(stdout);
  diag_print(diagnostics, stderr, wants_colour(stderr));
  if (diag_error_count(diagnostics)) return NULL;

  const char *fault = wants_verifying() ? verify_module(arena, plan, fingerprint) : NULL;
  if (fault) {
    print_error("a fault in warpwright itself: %s", fault);
    abort();
  }
  return plan;
}
