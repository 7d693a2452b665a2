/* `warpwright bench`: for each spec, builds one program from its bench blocks, runs it, and reports the times. */
#include "cli/bench/report.h"
#include "cli/commands.h"
#include "cli/pipeline.h"
#include "cli/terminal.h"
#include "cli/test/suite.h"

static bool bench_spec(Arena *arena, const Options *options, const char *path, BenchReport *report) {
  const ModulePlan *plan = pipeline_plan(arena, options, path);
  if (!plan) return false;
  const Suite suite = suite_collect(arena, options, plan, PURPOSE_BENCH);
  bench_report_begin(report, path, suite.runs);
  return (!suite.runs.count || suite_execute(arena, &suite, (Judge){bench_report_add, report})) && !suite.faulty;
}

int command_bench(Arena *arena, const Options *options) {
  BenchReport report = {.is_json = options->json, .json.arena = arena};
  bool succeeded = true;
  FOR_EACH (path, options->specs) {
    Arena *of_spec = arena_new();
    succeeded &= bench_spec(of_spec, options, *path, &report);
    arena_free(of_spec);
  }
  bench_report_end(&report);
  if (succeeded && !report.timed && !report.failed) {
    if (options->filter)
      print_error("no bench block has \"%s\" in its name", options->filter);
    else
      print_error("there is no bench block to time");
    return STATUS_FAULT;
  }
  return succeeded && !report.failed ? STATUS_OK : STATUS_FAULT;
}
