/* `warpwright tune`: gathers times, from runs of the user's program or of bench blocks, or from logs, judges them, and
 * merges the winners into each spec's tuning file. Nothing is written until all is measured. */
#include "base/files.h"
#include "base/limits.h"
#include "cli/pipeline.h"
#include "cli/terminal.h"
#include "cli/test/suite.h"
#include "cli/tune/report.h"
#include "cli/tune/trials.h"
#include "cli/workspace.h"

#include <errno.h>
#include <string.h>

typedef LIST(const ModulePlan *) ModuleList;

/* A damaged file may still hold other GPUs' entries, so it is never replaced. */
static bool read_old_entries(Arena *arena, const ModuleSpec *module, TuningEntries *entries) {
  Diagnostics *diagnostics = diag_new(arena, false);
  const char *path = tuning_path(arena, module);
  *entries = tuning_read(arena, diagnostics, path);
  diag_print(diagnostics, stderr, wants_colour(stderr));
  if (diag_error_count(diagnostics)) print_error("%s is left as it is; mend it or delete it, and tune again", path);
  return !diag_error_count(diagnostics);
}

static bool load_modules(const Options *options, Subjects *subjects, ModuleList *modules) {
  Options untuned = *options;
  untuned.spec.ignore_tuning = true;
  bool are_sound = true;
  FOR_EACH (path, options->specs) {
    const ModulePlan *plan = pipeline_plan(subjects->arena, &untuned, *path);
    TuningEntries old;
    are_sound &= plan && read_old_entries(subjects->arena, plan->module->spec, &old) && subjects_add(subjects, plan);
    if (plan) PUSH(subjects->arena, *modules, plan);
  }
  return are_sound;
}

static bool read_logs(Arena *arena, Measurements *measurements, const char *path) {
  const StringList names = folder_list(arena, path);
  if (!names.count) return log_read(measurements, path);
  bool has_logs = false;
  FOR_EACH (name, names) {
    const char *extension = strrchr(*name, '.');
    if (!extension || strcmp(extension, ".log") != 0) continue;
    has_logs = true;
    if (!log_read(measurements, path_join(arena, path, *name))) return false;
  }
  if (!has_logs) print_error("the folder %s has no file that ends in .log", path);
  return has_logs;
}

static bool run_command(Arena *arena, const Options *options, Measurements *measurements) {
  const Workload workload = {options->command.items[0], options->command};
  const bool is_done = workspace_open(arena, options->keep) && trials_run(measurements, options, workload);
  workspace_close(arena);
  if (is_done && !measurements->samples)
    print_error("%s launched no kernel of these specs, or did so only in a graph or without WW_TUNE_LOG in its "
                "environment",
                workload.title);
  return is_done && measurements->samples;
}

/* Only the logs go in the folder of --keep. */
static bool run_benches(Arena *arena, const Options *options, const ModulePlan *plan, Measurements *measurements) {
  const ModuleSpec *module = plan->module->spec;
  const Suite suite = suite_collect(arena, options, plan, PURPOSE_TUNE);
  if (suite.faulty || (options->keep && !workspace_open(arena, options->keep))) return false;
  Workload workload = {.title = arena_format(arena, "the program of the bench blocks in %s", module->path)};
  if (workspace_open(arena, NULL)) workload.words = suite_command(arena, &suite);
  const bool is_done = workload.words.count && trials_run(measurements, options, workload);
  workspace_close(arena);
  return is_done;
}

static bool read_all_logs(Arena *arena, const Options *options, Measurements *measurements) {
  FOR_EACH (path, options->logs)
    if (!read_logs(arena, measurements, *path)) return false;
  if (!measurements->samples) print_error("the logs have no times for any kernel of these specs");
  return measurements->samples > 0;
}

/* Each spec with bench blocks has a program of its own. A search ends when it has no question left, so a later one asks
 * only about the kernels of its own program. */
static bool measure(Arena *arena, const Options *options, ModuleList modules, Measurements *measurements) {
  if (options->command.count) return run_command(arena, options, measurements);
  if (options->logs.count) return read_all_logs(arena, options, measurements);
  bool has_benches = false;
  FOR_EACH (plan, modules) {
    if (!(*plan)->module->spec->benches.count) continue;
    has_benches = true;
    if (!run_benches(arena, options, *plan, measurements)) return false;
  }
  if (!has_benches)
    print_error("there is no bench block to time; add one, or give -- COMMAND or --from LOGS");
  else if (!measurements->samples)
    print_error("the bench blocks launched no kernel");
  return measurements->samples > 0;
}

/* Prints the subject's report for each capability, and adds its entries. */
static void conclude(Arena *arena, const Verdicts *verdicts, const Subject *subject, TuningEntries *entries) {
  const ContestList all = contests_of(verdicts, subject);
  for (size_t first = 0, end = 0; first < all.count; first = end) {
    const int capability = all.items[first].capability;
    while (end < all.count && all.items[end].capability == capability) end++;
    const ContestList contests = {all.items + first, end - first, 0};
    const SizeRanges ranges = ranges_of(arena, subject, contests);
    /* The one time of a plain schedule whose shapes were not tried is in the table of schedules. */
    if (ranges.count || !subject->schedules) report_print(arena, subject, contests, ranges);
    FOR_EACH (range, ranges) PUSH(arena, *entries, range_entry(arena, capability, range));
  }
}

/* A person may have written the old file, or added comments that its entries do not carry. Then a copy is kept. */
static bool save_if_edited(Arena *arena, const char *path, TuningEntries entries) {
  File old;
  if (!file_exists(path)) return true;
  if (!file_read(arena, path, LIMIT_SOURCE_BYTES, &old)) {
    print_error("cannot read %s: %s", path, strerror(errno));
    return false;
  }
  if (strcmp(source_new(arena, path, old.bytes, old.length)->chars, tuning_text(arena, entries)) == 0) return true;
  for (int number = 1; path_exists(old.path); number++) old.path = arena_format(arena, "%s.~%d~", path, number);
  if (!write_or_report(arena, &old, 1)) return false;
  printf("%s was not as tune writes it, so its text is kept in %s\n", path, old.path);
  return true;
}

/* The file is read again, since a search on another GPU may have written it meanwhile. If it cannot be written, the
 * text is printed, so that the measurements are not lost. */
static bool write_tuning(Arena *arena, const Options *options, const ModuleSpec *module, TuningEntries fresh) {
  const char *path = tuning_path(arena, module);
  TuningEntries old;
  const bool is_sound = read_old_entries(arena, module, &old);
  const char *text = tuning_text(arena, tuning_merge(arena, module, old, fresh));
  const File file = {path, text, strlen(text)};
  if (is_sound && !options->dry_run && save_if_edited(arena, path, old) && write_or_report(arena, &file, 1))
    return printf("wrote %s\n", path) > 0;
  printf("%s would be:\n%s", path, text);
  return is_sound && options->dry_run;
}

static bool tune_module(const Options *options, const Subjects *subjects, const Verdicts *verdicts,
                        const ModuleSpec *module) {
  TuningEntries fresh = {0};
  const SubjectList lists[] = {subjects->kernels, subjects->schedules, subjects->sets};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    FOR_EACH (subject, lists[i])
      if ((*subject)->module == module && (*subject)->is_searched)
        conclude(subjects->arena, verdicts, *subject, &fresh);
  if (fresh.count) return write_tuning(subjects->arena, options, module, fresh);
  printf("%s: no candidates were compared, so nothing was written\n", module->path);
  return true;
}

int command_tune(Arena *arena, const Options *options) {
  Subjects subjects = {.arena = arena};
  ModuleList modules = {0};
  Measurements measurements = {.subjects = &subjects};
  if (!load_modules(options, &subjects, &modules)) return STATUS_FAULT;
  if (!subjects_narrow(&subjects, options)) return STATUS_USAGE;
  if (!measure(arena, options, modules, &measurements)) return STATUS_FAULT;
  const Verdicts verdicts = contests_judge(arena, &subjects);
  bool succeeded = true;
  FOR_EACH (plan, modules) succeeded &= tune_module(options, &subjects, &verdicts, (*plan)->module->spec);
  return succeeded ? STATUS_OK : STATUS_FAULT;
}
