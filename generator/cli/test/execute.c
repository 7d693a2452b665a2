/* Variants and schedules are forced through the environment, as in tuning, so a test takes the very launcher that
 * ships. A process reads that once, and is slow to start on a GPU, so all runs that agree on their choices share one.
 *
 * The program ends itself when a run is past the time limit, which also works under a wrapper. The tool follows its
 * results as they are written, and kills it if they stop coming all the same. */
#include "cli/test/execute.h"

#include "base/process.h"
#include "cli/terminal.h"
#include "cli/test/job.h"
#include "cli/workspace.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum {
  GRACE_SECONDS = 2,      /* for the program to end itself */
  START_STOP_SECONDS = 60 /* The driver of a GPU may need many seconds to start or to stop. */
};

typedef struct {
  RunList runs;
  Map choices;          /* from the name of a set to its Choice */
  const Run *scheduled; /* the first whose launchers choose among schedules, or NULL */
} Group;

static bool is_same_schedule(const Run *a, const Run *b) {
  return a->schedule && b->schedule ? strcmp(a->schedule, b->schedule) == 0 : a->schedule == b->schedule;
}

static bool agrees(const Group *group, const Run *run) {
  FOR_EACH (choice, run->choices) {
    const Choice *made = map_get(&group->choices, choice->set->name);
    if (made && made->variant != choice->variant) return false;
  }
  if (group->runs.count && group->runs.items[0]->architecture != run->architecture) return false;
  return !group->scheduled || !run_has_schedules(run) || is_same_schedule(group->scheduled, run);
}

static Group next_group(Arena *arena, RunList runs) {
  Group group = {0};
  FOR_EACH (run, runs) {
    if ((*run)->outcome != OUTCOME_PENDING || !agrees(&group, *run)) continue;
    PUSH(arena, group.runs, *run);
    FOR_EACH (choice, (*run)->choices) map_put(arena, &group.choices, choice->set->name, choice);
    if (!group.scheduled && run_has_schedules(*run)) group.scheduled = *run;
  }
  return group;
}

static void add_entry(Buffer *list, Map *listed, const char *name, const char *value, const char *mark) {
  if (!map_get(listed, name)) buffer_format(list, "%s=%s%s,", name, value, mark);
  map_put(list->arena, listed, name, name);
}

/* A test ignores what the user's own environment forces, and a benchmark follows it. */
static StringList settings_of(Arena *arena, const Group *group, Purpose purpose) {
  Buffer variants = {.arena = arena}, schedules = variants;
  Map sets = {0}, kernels = {0};
  FOR_EACH (each, group->runs) {
    const Run *run = *each;
    FOR_EACH (choice, run->choices)
      if (choice->variant) add_entry(&variants, &sets, choice->set->name, choice->variant->name, "");
    FOR_EACH (plan, run->instances)
      if (run->schedule) add_entry(&schedules, &kernels, (*plan)->instance->spec->name, run->schedule, "?");
  }
  StringList settings = {0};
  const char *inherited = purpose == PURPOSE_TEST ? NULL : getenv("WW_VARIANT");
  PUSH(arena, settings, arena_format(arena, "WW_VARIANT=%s,%s", inherited ? inherited : "", buffer_text(&variants)));
  PUSH(arena, settings,
       purpose == PURPOSE_TEST ? arena_format(arena, "WW_SCHEDULE=%s", buffer_text(&schedules)) : "WW_TUNE_LOG");
  const int architecture = group->runs.items[0]->architecture;
  if (architecture) PUSH(arena, settings, arena_format(arena, "WW_CPU_ARCH=%d", architecture));
  return settings;
}

/* One process of the test program. */
typedef struct {
  const Program *program;
  const Map *runs_of_test; /* from a TestSpec to its RunList */
  Judge judge;
  RunList runs;
  const char *results_path;
  FILE *results_file; /* NULL until the program has made it */
  Buffer results;
  JobProgress progress;
  double last_progress; /* by process_clock */
  bool was_killed;
} Execution;

static void judge_if_over(Execution *execution, const TestSpec *test) {
  const RunList *runs = map_get_at(execution->runs_of_test, test);
  FOR_EACH (run, *runs)
    if ((*run)->outcome == OUTCOME_PENDING) return;
  execution->judge.judge(execution->results.arena, *runs, execution->judge.context);
}

/* Returns whether there were new bytes. */
static bool read_more(Execution *execution) {
  if (!execution->results_file) execution->results_file = fopen(execution->results_path, "rbe");
  if (!execution->results_file) return false;
  const size_t before = execution->results.length;
  char piece[1 << 16];
  clearerr(execution->results_file);
  for (size_t count; (count = fread(piece, 1, sizeof piece, execution->results_file)) != 0;)
    buffer_add_bytes(&execution->results, piece, count);
  return execution->results.length > before;
}

static void take_results(Execution *execution) {
  if (!read_more(execution)) return;
  execution->last_progress = process_clock();
  const size_t first = execution->progress.finished;
  job_decode(&execution->results, execution->runs, execution->program->purpose, &execution->progress);
  /* A process has one choice of variants, schedule and architecture, and so at most one run of each test. */
  for (size_t i = first; i < execution->progress.finished; i++)
    judge_if_over(execution, execution->runs.items[i]->test);
}

static double idle_seconds(const Execution *execution) { return process_clock() - execution->last_progress; }

static bool may_go_on(void *context) {
  Execution *execution = context;
  take_results(execution);
  const bool is_in_a_run = execution->progress.has_started && execution->progress.finished < execution->runs.count;
  const double margin = is_in_a_run ? GRACE_SECONDS : START_STOP_SECONDS;
  execution->was_killed = idle_seconds(execution) > execution->program->seconds + margin;
  return !execution->was_killed;
}

/* A wrapper hides the signal that ended the program. Its clock starts a moment before the tool's. */
static bool is_out_of_time(const Execution *execution, const ProcessResult *result) {
  return result->signal == SIGALRM || idle_seconds(execution) > execution->program->seconds - 0.1;
}

/* A test that hangs costs its time limit once, and not again in each of its runs. */
static void blame(Execution *execution, Run *run, const ProcessResult *result) {
  Arena *arena = execution->results.arena;
  run->outcome = OUTCOME_CRASH;
  if (is_out_of_time(execution, result)) {
    run->message = arena_format(arena, "it was stopped after %d s; --timeout allows more", execution->program->seconds);
    const RunList *others = map_get_at(execution->runs_of_test, run->test);
    FOR_EACH (other, *others)
      if ((*other)->outcome == OUTCOME_PENDING) (*other)->outcome = OUTCOME_SKIPPED;
  } else {
    run->message = arena_format(arena, "the test program %s", result->succeeded ? "ended early" : result->failure);
  }
  judge_if_over(execution, run->test);
}

static bool conclude(Execution *execution, const ProcessResult *result) {
  const JobProgress *progress = &execution->progress;
  const RunList runs = execution->runs;
  if (progress->no_device) {
    print_error("cannot run the %s: %s", execution->program->purpose == PURPOSE_TEST ? "tests" : "bench blocks",
                progress->no_device);
    return false;
  }
  if (!progress->has_started || (progress->finished == runs.count && !result->succeeded)) {
    const char *failure = result->succeeded ? "ran no test" : result->failure;
    if (execution->was_killed) failure = "hung outside any test, and was killed";
    print_error("%s %s", execution->program->words.items[0], failure);
    return false;
  }
  /* A kernel that faults on a GPU has an outcome, but ends its process; the other runs then wait for the next. */
  const bool has_faulted = progress->finished && runs.items[progress->finished - 1]->has_failed;
  if (progress->finished < runs.count && (result->signal || !has_faulted || is_out_of_time(execution, result)))
    blame(execution, runs.items[progress->finished], result);
  return true;
}

StringList execute_words(Arena *arena, const Program *program, RunList runs) {
  StringList words = {0};
  const Buffer bytes = job_encode(arena, program->contract, runs, program->purpose, program->seconds);
  const File job = {workspace_file(arena, "job"), bytes.chars, bytes.length};
  if (!write_or_report(arena, &job, 1)) return words;
  FOR_EACH (word, program->words) PUSH(arena, words, *word);
  PUSH(arena, words, job.path);
  PUSH(arena, words, workspace_file(arena, "results"));
  return words;
}

static bool execute_group(Arena *arena, Execution *execution, const Group *group) {
  const Program *program = execution->program;
  const Command command = {execute_words(arena, program, group->runs), settings_of(arena, group, program->purpose),
                           .watch = may_go_on, .context = execution};
  if (!command.arguments.count) return false;
  execution->results_path = command.arguments.items[command.arguments.count - 1];
  execution->last_progress = process_clock();
  const ProcessResult result = process_run(arena, &command);
  take_results(execution);
  if (execution->results_file) fclose(execution->results_file);
  return conclude(execution, &result);
}

static Map group_by_test(Arena *arena, RunList runs) {
  Map groups = {0};
  FOR_EACH (run, runs) {
    RunList *group = map_get_at(&groups, (*run)->test);
    if (!group) map_put_at(arena, &groups, (*run)->test, group = NEW(arena, RunList));
    PUSH(arena, *group, *run);
  }
  return groups;
}

bool execute_runs(Arena *arena, const Program *program, RunList runs, Judge judge) {
  const Map runs_of_test = group_by_test(arena, runs);
  for (;;) {
    const Group group = next_group(arena, runs);
    if (!group.runs.count) return true;
    Execution execution = {program, &runs_of_test, judge, group.runs, .results.arena = arena};
    if (!execute_group(arena, &execution, &group)) return false;
  }
}
