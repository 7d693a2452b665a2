/* A test passes if it is right in every run whose variants and schedule are legal, and there is such a run. A failure
 * starts like a compiler's error, so that an editor can jump to the test. */
#include "cli/test/verdict.h"

#include "base/lines.h"
#include "cli/terminal.h"

#include <string.h>

/* "path=small width=four" */
static void add_choices(Buffer *out, const Run *run, bool with_sets) {
  FOR_EACH (choice, run->choices) {
    if (choice != run->choices.items) buffer_add(out, " ");
    if (with_sets || run->choices.count > 1) buffer_format(out, "%s=", choice->set->name);
    buffer_add(out, choice->variant->name);
  }
}

/* What a test expects is what its own architecture gives. The code for another may rightly give something else. */
static void add_wrong_values(Buffer *faults, const Run *run) {
  if (run->architecture) return;
  FOR_EACH (each, run->views) {
    const TestView *view = *each;
    if (!view->expected) continue;
    if (run->test->fails && !view->given) continue; /* `expect` then only gives the view its shape */
    const char *bytes = map_get(&run->results, view->name);
    if (bytes)
      value_compare(faults, run->test, view->expected, &view->shape, bytes);
    else
      buffer_format(faults, "  %s could not be read back\n", view->name);
  }
}

static bool fails_as_expected(const Run *run) {
  const bool has_message = run->outcome != OUTCOME_DONE && run->outcome != OUTCOME_CRASH;
  return run->test->fails && has_message && strstr(run->message, run->test->fails);
}

/* Adds an indented line for each thing that is wrong. */
static void add_faults(Buffer *faults, const Run *run) {
  const char *wanted = run->test->fails;
  const bool is_done = run->outcome == OUTCOME_DONE;
  if (wanted ? fails_as_expected(run) : is_done) {
    add_wrong_values(faults, run);
    return;
  }
  buffer_format(faults, "  %s\n", is_done ? "every launch succeeded" : run->message);
  if (!wanted) return;
  buffer_add(faults, "  expected an error with the text ");
  buffer_add_json_string(faults, wanted);
  buffer_add(faults, "\n");
}

void verdict_add_heading(Buffer *out, const Run *run) {
  const Location at = run->test->at;
  const bool is_test = strcmp(run->test->word, "test") == 0;
  if (at.source) buffer_format(out, "%s:%d:%d: ", at.source->path, location_line(at), location_column(at));
  buffer_format(out, "error: the %s ", run->test->word);
  buffer_add_json_string(out, run->test->name);
  buffer_add(out, " failed");
  if (run_is_forced(run)) {
    buffer_format(out, " under the variant%s ", run->choices.count > 1 ? "s" : "");
    add_choices(out, run, true);
  } else if (is_test && run->choices.count) {
    buffer_add(out, " under the launcher's own choice of variant");
  } else if (is_test && !run->schedule && run_has_schedules(run)) {
    buffer_add(out, " under the launcher's own choice of schedule");
  }
  if (run->schedule) buffer_format(out, " %s the schedule %s", run->choices.count ? "and" : "under", run->schedule);
  if (run->architecture) buffer_format(out, " with __CUDA_ARCH__ = %d", run->architecture);
  buffer_add(out, "\n");
}

/* Which threads meet depends on the schedule, so a fault such as a race need not show under each of them. */
static bool is_excused(RunList runs, const Run *run) {
  if (!run_has_schedules(run) || run->outcome == OUTCOME_CRASH || fails_as_expected(run)) return false;
  FOR_EACH (other, runs)
    if (fails_as_expected(*other) && (!run_is_forced(run) || (*other)->choices.items == run->choices.items))
      return true;
  return false;
}

static void add_failure(Buffer *out, RunList runs, const Run *run) {
  Buffer faults = {.arena = out->arena};
  add_faults(&faults, run);
  if (!faults.length || is_excused(runs, run)) return;
  verdict_add_heading(out, run);
  buffer_add(out, buffer_text(&faults));
}

/* "own choice", or "tiled/rows/sm_75" */
static void add_label(Buffer *out, const Run *run) {
  Buffer variants = {.arena = out->arena};
  StringList words = {0};
  if (run_is_forced(run)) add_choices(&variants, run, false);
  if (variants.length) PUSH(out->arena, words, buffer_text(&variants));
  if (run->schedule) PUSH(out->arena, words, run->schedule);
  if (run->architecture) PUSH(out->arena, words, arena_format(out->arena, "sm_%d", run->architecture / 10));
  buffer_add(out, words.count ? joined(out->arena, words, "/") : "own choice");
}

/* " (own choice, one; not legal: four)" */
static void add_coverage(Buffer *out, RunList runs) {
  Buffer legal = {.arena = out->arena}, illegal = legal;
  FOR_EACH (run, runs) {
    Buffer *list = (*run)->outcome == OUTCOME_ILLEGAL ? &illegal : &legal;
    if (list->length) buffer_add(list, ", ");
    add_label(list, *run);
  }
  buffer_format(out, " (%s%s%s%s)", buffer_text(&legal), legal.length && illegal.length ? "; " : "",
                illegal.length ? "not legal: " : "", buffer_text(&illegal));
}

void verdict_print(Arena *arena, RunList all, void *tally) {
  Tally *counts = tally;
  RunList runs = {0};
  FOR_EACH (run, all)
    if ((*run)->outcome != OUTCOME_SKIPPED) PUSH(arena, runs, *run);
  bool any_is_legal = false;
  FOR_EACH (run, runs) any_is_legal |= (*run)->outcome != OUTCOME_ILLEGAL;
  Buffer failures = {.arena = arena}, title = failures;
  FOR_EACH (run, runs)
    if ((*run)->outcome != OUTCOME_ILLEGAL || !any_is_legal) add_failure(&failures, runs, *run);

  buffer_add_json_string(&title, all.items[0]->test->name);
  if (all.count > 1 || all.items[0]->choices.count) add_coverage(&title, runs);
  const bool passed = !failures.length, colour = wants_colour(stdout);
  const char *tint = passed ? "\033[32m" : "\033[1;31m";
  printf("%s%s%s %s\n%s", colour ? tint : "", passed ? "ok  " : "FAIL", colour ? "\033[0m" : "", buffer_text(&title),
         buffer_text(&failures));
  fflush(stdout);
  counts->passed += passed;
  counts->failed += !passed;
}
