/* Variants are forced through WW_VARIANT, as in tuning, so a test takes the very launcher that ships. A process reads
 * that once, and is slow to start on a GPU, so all runs that agree on their variants share one. */
#include "cli/test/execute.h"

#include "base/process.h"
#include "cli/terminal.h"
#include "cli/test/job.h"
#include "cli/workspace.h"

#include <signal.h>
#include <string.h>

typedef struct {
  RunList runs;
  Map choices; /* from the name of a set to its Choice */
  Buffer setting;
} Batch;

static bool agrees(const Batch *batch, const Run *run) {
  FOR_EACH (choice, run->choices) {
    const Choice *made = map_get(&batch->choices, choice->set->name);
    if (made && made->variant != choice->variant) return false;
  }
  return true;
}

static Batch next_batch(Arena *arena, RunList runs) {
  Batch batch = {.setting = {.arena = arena}};
  buffer_add(&batch.setting, "WW_VARIANT=");
  FOR_EACH (run, runs) {
    if ((*run)->outcome != OUTCOME_PENDING || !agrees(&batch, *run)) continue;
    PUSH(arena, batch.runs, *run);
    FOR_EACH (choice, (*run)->choices) {
      if (choice->variant && !map_get(&batch.choices, choice->set->name))
        buffer_format(&batch.setting, "%s=%s,", choice->set->name, choice->variant->name);
      map_put(arena, &batch.choices, choice->set->name, choice);
    }
  }
  return batch;
}

static void blame(Arena *arena, const Program *program, Run *run, const ProcessResult *result) {
  run->outcome = OUTCOME_CRASH;
  if (result->signal == SIGALRM)
    run->message = arena_format(arena, "it was stopped after %d s; --timeout allows more", program->seconds);
  else
    run->message = arena_format(arena, "the test program %s", result->succeeded ? "ended early" : result->failure);
}

static bool execute_batch(Arena *arena, const Program *program, const Batch *batch) {
  const Buffer bytes = job_encode(arena, program->interface, batch->runs, program->seconds);
  const File job = {workspace_file(arena, "job"), bytes.chars, bytes.length};
  if (!write_or_report(arena, &job, 1)) return false;
  File results = {.path = workspace_file(arena, "results")};
  Command command = {0};
  FOR_EACH (word, program->words) PUSH(arena, command.arguments, *word);
  PUSH(arena, command.arguments, job.path);
  PUSH(arena, command.arguments, results.path);
  PUSH(arena, command.environment, buffer_text(&batch->setting));
  const ProcessResult result = process_run(arena, &command);

  file_read(arena, results.path, SIZE_MAX, &results);
  const JobProgress progress = job_decode(arena, &results, batch->runs);
  if (progress.no_device) {
    print_error("cannot run the tests: %s", progress.no_device);
    return false;
  }
  if (!progress.has_started || (progress.finished == batch->runs.count && !result.succeeded)) {
    print_error("%s %s", program->words.items[0], result.succeeded ? "ran no test" : result.failure);
    return false;
  }
  /* A kernel that faults on a GPU has an outcome, but ends its process; the other runs then wait for the next. */
  const bool has_faulted = progress.finished && batch->runs.items[progress.finished - 1]->outcome == OUTCOME_ERROR;
  if (progress.finished < batch->runs.count && (result.signal || !has_faulted))
    blame(arena, program, batch->runs.items[progress.finished], &result);
  return true;
}

bool execute_runs(Arena *arena, const Program *program, RunList runs) {
  for (;;) {
    const Batch batch = next_batch(arena, runs);
    if (!batch.runs.count) return true;
    if (!execute_batch(arena, program, &batch)) return false;
  }
}
