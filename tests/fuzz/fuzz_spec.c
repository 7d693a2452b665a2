/* The libFuzzer target. An input is the text of a spec, and goes through every pass of `explain` and `generate`. Any
 * diagnostic is a fine result; a crash, a hang, a leak or a sanitizer's report is a finding. */
#include "base/files.h"
#include "emit/emit.h"
#include "inspect/inspect.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

/* run.sh gives each fuzzer a working folder of its own. */
static const char INPUT[] = "input.lua";

static void write_input(const uint8_t *bytes, size_t length) {
  FILE *file = fopen(INPUT, "wb");
  if (!file || fwrite(bytes, 1, length, file) != length || fclose(file) != 0) abort();
}

static void write_outputs(Arena *arena, const ModulePlan *plan, uint64_t fingerprint, bool line_directives) {
  const char *fault = verify_module(arena, plan, fingerprint);
  if (fault) {
    fprintf(stderr, "%s\n", fault);
    abort();
  }
  const Explanation explanation = {plan, .lowered = lower_module(arena, plan, true)};
  Buffer out = {.arena = arena};
  explain_text(&out, &explanation);
  explain_json(&out, &explanation);
  const ModuleText text = emit_module(arena, plan, line_directives);
  if (!strstr(text.source, "_prepare(") || !strstr(text.header, "#endif")) abort();
}

/* The length chooses the flags, so that an input is an ordinary spec that the tool itself can be given. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  static FILE *nowhere;
  if (!nowhere) nowhere = fopen("/dev/null", "w");
  write_input(bytes, length);
  Arena *arena = arena_new();
  Diagnostics *diagnostics = diag_new(arena, false);
  const ModuleSpec *spec = spec_load(arena, diagnostics, INPUT, &(SpecOptions){0});
  const Module *module = check_module(arena, diagnostics, spec);
  const uint64_t fingerprint = module_fingerprint(module);
  const ModulePlan *plan = plan_module(arena, diagnostics, module, (PlanOptions){.ballot_masks = length % 5 == 0});
  diag_print(diagnostics, nowhere, false);
  if (!diag_error_count(diagnostics)) write_outputs(arena, plan, fingerprint, length % 7 == 0);
  arena_free(arena);
  return 0;
}
