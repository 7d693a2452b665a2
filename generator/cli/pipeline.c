/* From a path to a plan. Each pass runs on whatever the one before found sound, so that one run reports all faults. */
#include "cli/pipeline.h"

#include "cli/terminal.h"

ModulePlan *pipeline_plan(Arena *arena, const Options *options, const char *path) {
  Diagnostics *diagnostics = diag_new(arena, options->warnings_are_errors);
  const ModuleSpec *spec = spec_load(arena, diagnostics, path, &options->spec);
  const Module *module = check_module(arena, diagnostics, spec);
  ModulePlan *plan = plan_module(arena, diagnostics, module, options->plan);
  fflush(stdout);
  diag_print(diagnostics, stderr, wants_colour(stderr));
  return diag_error_count(diagnostics) ? NULL : plan;
}
