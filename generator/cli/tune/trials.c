/* A run forces several candidates at once. When it fails, they are run again in halves until the blame is on one. */
#include "cli/tune/trials.h"

#include "base/files.h"
#include "base/lines.h"
#include "base/process.h"
#include "cli/terminal.h"
#include "cli/tune/search.h"
#include "cli/workspace.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_REPEATS = 4, TIMED_OUT = 124 /* the exit status of timeout(1) */, SHOWN_LINES = 5 };

/* Without --timeout, a candidate that hangs is stopped long after the first run would have ended. */
enum { SPARE_SECONDS = 300, TIMES_THE_FIRST_RUN = 20 };

typedef struct {
  Arena *arena;
  Measurements *measurements;
  const Options *options;
  Workload workload;
  const char *kept; /* the absolute path of --keep, or NULL */
  int runs, last_log;
  int seconds;    /* for each run, or 0 while there is no limit */
  bool is_broken; /* said why, and the search ends */
} Trials;

/* Entries of the user's own come first, so that they hold for whatever the search leaves alone. */
static void add_setting(Arena *arena, Command *command, Buffer *shown, const char *variable, StringList entries) {
  const char *inherited = getenv(variable), *list = joined(arena, entries, ",");
  if (!entries.count) return;
  PUSH(arena, command->environment,
       arena_format(arena, "%s=%s%s%s", variable, inherited ? inherited : "", inherited ? "," : "", list));
  buffer_format(shown, " %s=%s", variable, list);
}

static const char *add_settings(Arena *arena, Command *command, CandidateList trial) {
  StringList variants = {0}, schedules = {0}, blocks = {0}, caches = {0};
  FOR_EACH (each, trial) {
    const Candidate *candidate = *each;
    const char *name = candidate->subject->name;
    if (candidate->variant) PUSH(arena, variants, arena_format(arena, "%s=%s", name, candidate->label));
    if (candidate->schedule) PUSH(arena, schedules, arena_format(arena, "%s=%s?", name, candidate->schedule));
    if (candidate->block) PUSH(arena, blocks, arena_format(arena, "%s=%d", name, candidate->block));
    if (candidate->cache) PUSH(arena, caches, arena_format(arena, "%s=%s", name, candidate->cache));
  }
  Buffer shown = {.arena = arena};
  add_setting(arena, command, &shown, "WW_VARIANT", variants);
  add_setting(arena, command, &shown, "WW_SCHEDULE", schedules);
  add_setting(arena, command, &shown, "WW_BLOCK", blocks);
  add_setting(arena, command, &shown, "WW_CACHE", caches);
  return trial.count ? buffer_text(&shown) : " nothing forced";
}

/* timeout(1) ends all that the program started. To do so it leaves the terminal's process group, so it learns of a
 * Ctrl-C only through the workspace's signal handler. */
static void add_program(const Trials *trials, Command *command) {
  Arena *arena = trials->arena;
  const char *const limit[] = {"timeout", "--kill-after=5", arena_format(arena, "%d", trials->seconds)};
  for (size_t i = 0; trials->seconds && i < COUNT_OF(limit); i++) PUSH(arena, command->arguments, limit[i]);
  FOR_EACH (word, trials->workload.words) PUSH(arena, command->arguments, *word);
}

/* The folder of --keep may have the logs of an earlier search, and another search may be adding to it. */
static const char *new_log(Trials *trials) {
  Arena *arena = trials->arena;
  for (;;) {
    const char *name = arena_format(arena, "run-%03d.log", ++trials->last_log);
    if (!trials->kept) return workspace_file(arena, name);
    const char *path = path_join(arena, trials->kept, name);
    if (file_reserve(path) || errno != EEXIST) return path;
  }
}

static ProcessResult run(Trials *trials, CandidateList trial) {
  Arena *arena = trials->arena;
  const char *log = new_log(trials);
  Command command = {.capture = true};
  add_program(trials, &command);
  PUSH(arena, command.environment, arena_format(arena, "WW_TUNE_LOG=%s", log));
  fprintf(stderr, "run %d:%s\n", ++trials->runs, add_settings(arena, &command, trial));

  const double start = process_clock();
  ProcessResult result = process_run(arena, &command);
  if (trials->seconds && result.status == TIMED_OUT)
    result.failure = arena_format(arena, "was stopped after %d s", trials->seconds);
  if (!trials->seconds) trials->seconds = SPARE_SECONDS + (int)(TIMES_THE_FIRST_RUN * (process_clock() - start));
  if (!result.succeeded) {
    remove(log);
    return result;
  }
  FOR_EACH (candidate, trial) (*candidate)->has_passed = true;
  if (file_exists(log) && !log_read(trials->measurements, log)) trials->is_broken = true;
  return result;
}

static void show_end_of_output(const char *output) {
  const char *start = output + strlen(output);
  for (int lines = 0; start > output && (start[-1] != '\n' || !*start || ++lines < SHOWN_LINES);) start--;
  for (size_t length; *start; start += length + (start[length] == '\n')) {
    length = strcspn(start, "\n");
    fprintf(stderr, "  | %.*s\n", (int)length, start);
  }
}

static void give_up(Trials *trials, const ProcessResult *result) {
  fputs(result->output, stderr);
  print_error("%s %s, which no candidate accounts for; nothing was written", trials->workload.title, result->failure);
  trials->is_broken = true;
}

static bool has(CandidateList list, const Candidate *wanted) {
  FOR_EACH (candidate, list)
    if (*candidate == wanted) return true;
  return false;
}

static bool is_default(const Candidate *candidate) {
  return !candidate->variant && candidate == candidate->subject->candidates.items[0];
}

/* Those that are new; or if all have passed before, any. */
static CandidateList suspects_in(Arena *arena, CandidateList trial) {
  CandidateList new = {0}, all = {0};
  FOR_EACH (candidate, trial) {
    if (is_default(*candidate)) continue;
    PUSH(arena, all, *candidate);
    if (!(*candidate)->has_passed) PUSH(arena, new, *candidate);
  }
  return new.count ? new : all;
}

/* A launch that is refused names its kernel, so the program's output may say where to cut. */
static void split(Arena *arena, CandidateList suspects, const char *output, CandidateList halves[2]) {
  FOR_EACH (suspect, suspects)
    PUSH(arena, halves[!strstr(output, arena_format(arena, "%s: ", (*suspect)->subject->name))], *suspect);
  if (halves[0].count && halves[1].count) return;
  halves[0] = (CandidateList){suspects.items, suspects.count / 2, 0};
  halves[1] = (CandidateList){suspects.items + suspects.count / 2, suspects.count - suspects.count / 2, 0};
}

/* A shape or schedule means nothing without the variant that it was chosen under. */
static CandidateList without(Arena *arena, CandidateList trial, CandidateList dropped) {
  CandidateList rest = {0};
  FOR_EACH (candidate, trial)
    if (!has(dropped, *candidate) && !has(dropped, (*candidate)->subject->variant)) PUSH(arena, rest, *candidate);
  return rest;
}

static void attempt(Trials *trials, CandidateList trial) {
  Arena *arena = trials->arena;
  const CandidateList suspects = suspects_in(arena, trial);
  const ProcessResult result = run(trials, trial);
  if (result.succeeded) return;
  if (!suspects.count) {
    give_up(trials, &result);
    return;
  }
  show_end_of_output(result.output);
  if (suspects.count == 1) {
    suspects.items[0]->has_failed = true;
    fprintf(stderr, "  it %s, which counts against %s for %s\n", result.failure, suspects.items[0]->label,
            subject_title(arena, suspects.items[0]->subject));
    return;
  }
  fprintf(stderr, "  it %s; trying fewer changes at once\n", result.failure);
  CandidateList halves[2] = {0};
  split(arena, suspects, result.output, halves);
  for (int i = 0; i < 2 && !trials->is_broken; i++) attempt(trials, without(arena, trial, halves[!i]));
}

bool trials_run(Measurements *measurements, const Options *options, Workload workload) {
  Subjects *subjects = measurements->subjects;
  Trials trials = {subjects->arena, measurements, options, workload, .seconds = options->timeout};
  if (options->keep) trials.kept = path_resolve(trials.arena, options->keep);
  CandidateList trial = {0};
  do {
    attempt(&trials, trial);
    if (trials.is_broken) return false;
    Arena *scratch = arena_new();
    const Verdicts verdicts = contests_judge(scratch, subjects);
    trial = search_next(subjects, &verdicts, options->repeats ? options->repeats : DEFAULT_REPEATS);
    arena_free(scratch);
  } while (trial.count);
  return true;
}
