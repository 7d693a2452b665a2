/* `warpwright explain`. With --arch it compiles the module, and reads what ptxas says of each kernel. */
#include "base/files.h"
#include "base/process.h"
#include "cli/pipeline.h"
#include "cli/terminal.h"
#include "cli/test/names.h"
#include "cli/toolchain.h"
#include "cli/workspace.h"
#include "emit/emit.h"
#include "inspect/inspect.h"

#include <stdlib.h>
#include <string.h>

/* One multiprocessor, from the tables of the CUDA programming guide. */
typedef struct {
  int capability, warps, blocks, shared_kilobytes;
} Multiprocessor;

static Multiprocessor multiprocessor_of(int capability) {
  static const Multiprocessor known[] = {{75, 32, 16, 64},  {80, 64, 32, 164},  {86, 48, 16, 100},
                                         {87, 48, 16, 164}, {88, 48, 16, 100},  {89, 48, 24, 100},
                                         {90, 64, 32, 228}, {110, 48, 24, 228}, {120, 48, 24, 100}};
  size_t i = COUNT_OF(known) - 1;
  while (i && known[i].capability > capability) i--;
  return known[i];
}

static int least(int a, int b) { return a < b ? a : b; }
static int rounded_up(int value, int unit) { return (value + unit - 1) / unit * unit; }

/* Dynamic shared memory is not known before a launch, and is left out. */
static int occupancy_percent(int capability, const KernelResources *used, int threads) {
  enum { WARP = 32, REGISTER_FILES = 4, REGISTERS_PER_FILE = 16384, REGISTER_UNIT = 256, SHARED_UNIT = 128 };
  const Multiprocessor has = multiprocessor_of(capability);
  const int block_warps = rounded_up(threads, WARP) / WARP, reserved = capability >= 80 ? 1024 : 0;
  const int warps =
      REGISTERS_PER_FILE / rounded_up((used->registers ? used->registers : 1) * WARP, REGISTER_UNIT) * REGISTER_FILES;
  int blocks = least(least(warps, has.warps) / block_warps, has.blocks);
  if (used->shared_bytes)
    blocks = least(blocks, has.shared_kilobytes * 1024 / rounded_up(used->shared_bytes + reserved, SHARED_UNIT));
  return 100 * blocks * block_warps / has.warps;
}

/* The 12 of "12 bytes smem", or 0. */
static int number_before(const char *report, const char *unit) {
  const char *digits = strstr(report, unit);
  if (!digits) return 0;
  while (digits > report && digits[-1] >= '0' && digits[-1] <= '9') digits--;
  return (int)strtol(digits, NULL, 10);
}

static void read_report(Arena *arena, const char *output, const BodyPlan *plan, int capability,
                        Explanation *explanation) {
  const LoweredKernel *kernel = map_get_at(&explanation->lowered->kernel_of_plan, plan);
  const char *name = kernel->function->text;
  const char *start = strstr(output, arena_format(arena, "entry function '_Z%zu%s", strlen(name), name));
  if (!start) return;
  const char *end = strstr(start + 1, "entry function '"),
             *report = end ? arena_string(arena, start, (size_t)(end - start)) : start;
  KernelResources used = {number_before(report, " registers"), number_before(report, " bytes spill stores"),
                          number_before(report, " bytes stack frame"), number_before(report, " bytes smem"), 0};
  used.occupancy_percent = occupancy_percent(capability, &used, plan_threads(plan));
  map_put_at(arena, &explanation->resources, plan, arena_copy(arena, &used, sizeof used));
}

/* What ptxas printed, or NULL. */
static const char *compile(Arena *arena, const Options *options, const char *nvcc, const ModulePlan *plan) {
  const ModuleSpec *spec = plan->module->spec;
  const ModuleText text = emit_module(arena, plan, true);
  const File files[] = {
      {workspace_file(arena, "module.cu"), text.source, strlen(text.source)},
      {workspace_file(arena, arena_format(arena, "%s.h", spec->stem)), text.header, strlen(text.header)}};
  if (!toolchain_nvcc_takes(files[0].path) || !write_or_report(arena, files, COUNT_OF(files))) return NULL;
  Command command = {.capture = true};
  const char *const words[] = {nvcc,          "-std=c++17", "-cubin",
                               "-Xptxas=-v",  "-arch",      options->architecture,
                               files[0].path, "-o",         workspace_file(arena, "module.cubin")};
  for (size_t i = 0; i < COUNT_OF(words); i++) PUSH(arena, command.arguments, words[i]);
  toolchain_add_includes(arena, &command.arguments, spec->path, options->spec.include_folders);
  const ProcessResult result = process_run(arena, &command);
  if (result.succeeded) return result.output;
  fputs(result.output, stderr);
  print_error("nvcc %s", result.failure);
  return NULL;
}

/* The code for other architectures is empty there, so it has nothing to report. */
static bool is_compiled_for(const Instance *instance, int capability) {
  return 10 * capability >= instance->arch_from && (!instance->arch_to || 10 * capability < instance->arch_to);
}

static bool measure(Arena *arena, const Options *options, Explanation *explanation) {
  const char *nvcc = toolchain_nvcc(arena);
  if (!nvcc || !workspace_open(arena, NULL)) return false;
  const char *output = compile(arena, options, nvcc, explanation->plan);
  workspace_close(arena);
  if (!output) return false;

  const int capability = (int)strtol(options->architecture + strlen("sm_"), NULL, 10);
  FOR_EACH (body, explanation->plan->bodies)
    if (is_compiled_for((*body)->instance, capability)) read_report(arena, output, *body, capability, explanation);
  return true;
}

static bool check_tests(Arena *arena, const Options *options, const Module *module) {
  Diagnostics *diagnostics = diag_new(arena, options->warnings_are_errors);
  check_names_in_tests(arena, diagnostics, module);
  diag_print(diagnostics, stderr, wants_colour(stderr));
  return !diag_error_count(diagnostics);
}

int command_explain(Arena *arena, const Options *options) {
  const ModulePlan *plan = pipeline_plan(arena, options, options->specs.items[0]);
  if (!plan || !check_tests(arena, options, plan->module)) return STATUS_FAULT;
  Explanation explanation = {plan, .lowered = lower_module(arena, plan, false)};
  if (options->architecture && !measure(arena, options, &explanation)) return STATUS_FAULT;

  Buffer out = {.arena = arena};
  if (options->dump)
    dump_stage(&out, plan, options->dump);
  else if (options->json)
    explain_json(&out, &explanation);
  else
    explain_text(&out, &explanation);
  fputs(buffer_text(&out), stdout);
  return STATUS_OK;
}
