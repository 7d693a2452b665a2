/* A row of the table is printed as soon as it is known. The JSON comes at the end, in one piece, so that it is whole
 * even after a failure. docs/tuning.md describes both. */
#include "cli/bench/report.h"

#include "cli/test/verdict.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static double quotient(double dividend, double divisor) { return divisor > 0 ? dividend / divisor : 0; }

static const char *schedule_of(const Run *run, const KernelSpec *kernel) {
  const char *schedule = run_taken(run, true, kernel->name);
  return schedule ? schedule : "plain";
}

/* Or NULL. */
static const char *variant_of(const Run *run, const KernelSpec *kernel) {
  return kernel->variants ? run_taken(run, false, kernel->variants->name) : NULL;
}

/* "warp", or "bin: plain (variant tiled), spread: warp (variant tiled)" */
static const char *describe_launches(Arena *arena, const Run *run) {
  Buffer text = {.arena = arena};
  FOR_EACH (call, run->calls) {
    if (!call->kernel) continue;
    const KernelSpec *kernel = call->kernel->kernel->spec;
    if (text.length) buffer_add(&text, ", ");
    if (run->test->kernels.count > 1) buffer_format(&text, "%s: ", kernel->name);
    buffer_add(&text, schedule_of(run, kernel));
    if (variant_of(run, kernel)) buffer_format(&text, " (variant %s)", variant_of(run, kernel));
  }
  return buffer_text(&text);
}

/* The name stays on one line. */
static const char *name_of(Arena *arena, const Run *run) {
  Buffer name = {.arena = arena};
  buffer_add_json_string(&name, run->test->name);
  return buffer_text(&name);
}

static int characters_in(const char *text) {
  int count = 0;
  for (; *text; text++) count += ((unsigned char)*text & 0xc0) != 0x80;
  return count;
}

static void print_row(Arena *arena, BenchReport *report, const Run *run) {
  if (!report->has_heading)
    printf("%s on %s\n%-*s %12s %7s %14s %8s %7s  schedule\n", report->path, run->device, report->name_width, "bench",
           "time (us)", "spread", "bytes moved", "GB/s", "x copy");
  report->has_heading = true;
  const char *name = name_of(arena, run);
  const Timing time = run->time;
  printf("%s%*s %12.2f %6.1f%% %14" PRId64 " %8.1f %7.2f  %s\n", name, report->name_width - characters_in(name), "",
         1e-3 * time.median, 100 * quotient(time.high - time.low, time.median), run->moved,
         quotient((double)run->moved, time.median), quotient(time.median, run->copy_time.median),
         describe_launches(arena, run));
  fflush(stdout);
}

static void add_text(Buffer *out, const char *key, const char *text) {
  buffer_format(out, "\"%s\": ", key);
  if (text)
    buffer_add_json_string(out, text);
  else
    buffer_add(out, "null");
}

static void add_launches(Buffer *out, const Run *run) {
  const char *separator = "";
  buffer_add(out, "\"kernels\": [");
  FOR_EACH (call, run->calls) {
    if (!call->kernel) continue;
    const KernelSpec *kernel = call->kernel->kernel->spec;
    buffer_format(out, "%s{", separator);
    add_text(out, "name", kernel->name);
    buffer_add(out, ", ");
    add_text(out, "schedule", schedule_of(run, kernel));
    buffer_add(out, ", ");
    add_text(out, "variant", variant_of(run, kernel));
    buffer_add(out, "}");
    separator = ", ";
  }
  buffer_add(out, "]");
}

static void add_item(BenchReport *report, const Run *run) {
  Buffer *out = &report->json;
  const Timing time = run->time;
  buffer_add(out, out->length ? ",\n    {" : "\n    {");
  add_text(out, "spec", report->path);
  buffer_add(out, ", ");
  add_text(out, "name", run->test->name);
  buffer_add(out, ", ");
  add_text(out, "device", run->device);
  buffer_format(out, ",\n     \"microseconds\": %.3f, \"spread\": %.4f, \"bytes\": %" PRId64, 1e-3 * time.median,
                quotient(time.high - time.low, time.median), run->moved);
  buffer_format(out, ", \"copy_microseconds\": %.3f, \"ratio\": %.4f,\n     ", 1e-3 * run->copy_time.median,
                quotient(time.median, run->copy_time.median));
  add_launches(out, run);
  buffer_add(out, "}");
}

void bench_report_begin(BenchReport *report, const char *path, RunList runs) {
  report->path = path;
  report->has_heading = false;
  report->name_width = (int)strlen("bench");
  Arena *scratch = arena_new();
  FOR_EACH (run, runs) {
    const int width = characters_in(name_of(scratch, *run));
    if (width > report->name_width) report->name_width = width;
  }
  arena_free(scratch);
}

void bench_report_add(Arena *arena, RunList runs, void *context) {
  BenchReport *report = context;
  bool any_is_legal = false;
  FOR_EACH (run, runs) any_is_legal |= (*run)->outcome != OUTCOME_ILLEGAL;
  FOR_EACH (each, runs) {
    const Run *run = *each;
    if (run->outcome == OUTCOME_SKIPPED || (run->outcome == OUTCOME_ILLEGAL && any_is_legal)) continue;
    if (run->outcome != OUTCOME_DONE) {
      Buffer heading = {.arena = arena};
      verdict_add_heading(&heading, run);
      fprintf(stderr, "%s  %s\n", buffer_text(&heading), run->message);
      report->failed++;
      continue;
    }
    report->timed++;
    if (report->is_json)
      add_item(report, run);
    else
      print_row(arena, report, run);
  }
}

void bench_report_end(const BenchReport *report) {
  if (report->is_json) printf("{\n  \"benches\": [%s\n  ]\n}\n", buffer_text(&report->json));
}
