/* A log is read a line at a time, since a long run writes a large one. docs/tuning.md describes its fields. */
#include "cli/tune/log.h"

#include "cli/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define HEADER "warpwright-log "
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { LOG_FORMAT = 1, LINE_BYTES = 2048 /* more than the runtime writes */ };
enum { KIND, CAPABILITY, NAME, SET, VARIANT, CHOSEN_FOR, SIZE, BLOCK, OPENNESS, CACHE, TIME };
enum { SCHEDULE = TIME + 1, OWN_CHOICE, LEGAL, FIELD_COUNT }; /* only where the launcher chose a schedule */

typedef struct {
  const char *fields[FIELD_COUNT];
  int64_t numbers[FIELD_COUNT];
  bool is_work;
} Line;

static Sizes sizes_of(int64_t size) {
  if (size < 0) size = 0;
  int dropped = 0;
  while (size >> dropped >= 16) dropped++;
  return (Sizes){size >> dropped << dropped, size, size};
}

void sizes_include(Sizes *sizes, Sizes more) {
  if (more.least < sizes->least) sizes->least = more.least;
  if (more.greatest > sizes->greatest) sizes->greatest = more.greatest;
}

bool series_allows(const Series *series, const Candidate *schedule) {
  const size_t length = strlen(schedule->label);
  for (const char *comma = series->legal; comma; comma = strchr(comma + 1, ','))
    if (strncmp(comma + 1, schedule->label, length) == 0 && comma[1 + length] == ',') return true;
  return false;
}

static bool read_number(Line *line, int field, int64_t least, int64_t most) {
  char *end;
  errno = 0;
  const int64_t number = line->numbers[field] = strtoll(line->fields[field], &end, 10);
  return !errno && end != line->fields[field] && !*end && number >= least && number <= most;
}

static bool has_shape(Line *line) {
  const char *cache = line->fields[CACHE];
  const bool is_open = strcmp(line->fields[OPENNESS], "open") == 0;
  if (!read_number(line, BLOCK, is_open ? 32 : 1, 1024)) return false;
  if (is_open && (line->numbers[BLOCK] & (line->numbers[BLOCK] - 1))) return false;
  if (!is_open && strcmp(line->fields[OPENNESS], "fixed") != 0) return false;
  if (!is_open) line->numbers[BLOCK] = 0;
  return !strcmp(cache, "l1") || !strcmp(cache, "fit") || !strcmp(cache, "shared") || read_number(line, CACHE, 0, 100);
}

/* Returns what is wrong with the line, or NULL. */
static const char *parse(char *text, Line *line) {
  for (int field = 0; field < FIELD_COUNT; field++) line->fields[field] = strsep(&text, "\t");
  if (text || !line->fields[TIME] || (line->fields[SCHEDULE] && !line->fields[LEGAL]))
    return "a line of a log has 11 fields, separated by tabs, or 14 with a schedule";
  line->is_work = strcmp(line->fields[KIND], "work") == 0;
  if (!line->is_work && strcmp(line->fields[KIND], "kernel") != 0) return "the first field is 'kernel' or 'work'";
  if (!read_number(line, CAPABILITY, 1, 9999)) return "the second field is a compute capability, such as 90";
  if (!read_number(line, CHOSEN_FOR, INT64_MIN, INT64_MAX) || !read_number(line, SIZE, 0, INT64_MAX))
    return "the sixth and seventh fields are sizes";
  if (!line->is_work && !has_shape(line))
    return "fields 8 to 10 are a block size, 'open' or 'fixed', and a cache split";
  return read_number(line, TIME, 0, INT64_MAX) ? NULL : "the eleventh field is a whole number of nanoseconds";
}

static bool is_variant_of(const Candidate *variant, const Line *line) {
  return strcmp(line->fields[SET], variant ? variant->subject->name : "-") == 0 &&
         strcmp(line->fields[VARIANT], variant ? variant->label : "-") == 0;
}

static bool is_plain(const Line *line) {
  return !line->fields[SCHEDULE] || strcmp(line->fields[SCHEDULE], "plain") == 0;
}

static void note_misfit(Measurements *measurements, const char *path, const Line *line) {
  Arena *arena = measurements->subjects->arena;
  char key[LINE_BYTES];
  snprintf(key, sizeof key, "%s\t%s\t%s", line->fields[NAME], line->fields[SET], line->fields[VARIANT]);
  if (map_get(&measurements->misfits, key)) return;
  map_put(arena, &measurements->misfits, arena_format(arena, "%s", key), path);
  print_warning("%s has times of '%s' under %s that the spec lacks, which are ignored; was the program built from "
                "another version of it?",
                path, line->fields[NAME], is_plain(line) ? "variants" : "variants or schedules");
}

/* Another schedule has no shape to choose, and counts as having the default one. */
static void identify_launch(Arena *arena, Subject *kernel, const Line *line, Series *series) {
  if (line->fields[SCHEDULE]) {
    series->own_schedule = schedule_candidate(kernel->schedules, line->fields[OWN_CHOICE]);
    if (series->own_schedule) series->schedule = schedule_candidate(kernel->schedules, line->fields[SCHEDULE]);
  }
  if (!is_plain(line) && !series->schedule) return;
  series->variant = kernel->variant;
  series->shape = is_plain(line) ? shape_candidate(arena, kernel, (int)line->numbers[BLOCK], line->fields[CACHE])
                                 : kernel->candidates.items[0];
}

/* Fills in the series' candidates. False for a line that is about none of the subjects. */
static bool identify(Measurements *measurements, const char *path, const Line *line, Series *series) {
  Subjects *subjects = measurements->subjects;
  if (line->is_work) {
    const Subject *set = map_get(&subjects->sets_by_name, line->fields[SET]);
    if (!set || strcmp(line->fields[VARIANT], "-") == 0) return false;
    FOR_EACH (variant, set->candidates)
      if (is_variant_of(*variant, line)) series->variant = *variant;
  } else {
    const SubjectList *family = map_get(&subjects->kernels_by_name, line->fields[NAME]);
    if (!family) return false;
    FOR_EACH (kernel, *family)
      if (is_variant_of((*kernel)->variant, line)) identify_launch(subjects->arena, *kernel, line, series);
  }
  if (!series->shape && !series->variant) note_misfit(measurements, path, line);
  return series->shape || series->variant;
}

static void record(Measurements *measurements, const char *path, const Line *line) {
  Arena *arena = measurements->subjects->arena;
  Series found = {(int)line->numbers[CAPABILITY], .own = sizes_of(line->numbers[SIZE]),
                  .chosen_for = sizes_of(line->numbers[CHOSEN_FOR])};
  if (!identify(measurements, path, line, &found)) return;
  const char *legal = found.schedule ? line->fields[LEGAL] : "";
  char key[LINE_BYTES + 192];
  snprintf(key, sizeof key, "%d %p %p %p %p %" PRId64 " %" PRId64 " %s\t%s", found.capability,
           (const void *)found.shape, (const void *)found.variant, (const void *)found.schedule,
           (const void *)found.own_schedule, found.own.bucket, found.chosen_for.bucket, line->fields[NAME], legal);
  Series *series = map_get(&measurements->series, key);
  if (!series) {
    series = arena_copy(arena, &found, sizeof found);
    series->name = arena_format(arena, "%s", line->fields[NAME]);
    map_put(arena, &measurements->series, arena_format(arena, "%s", key), series);
    series->legal = arena_format(arena, ",%s,", legal);
    if (found.schedule) PUSH(arena, found.schedule->subject->series, series);
    if (found.shape && is_plain(line)) PUSH(arena, found.shape->subject->series, series);
    if (found.variant) PUSH(arena, found.variant->subject->series, series);
  }
  sizes_include(&series->own, found.own);
  sizes_include(&series->chosen_for, found.chosen_for);
  PUSH(arena, series->samples, (Sample){measurements->processes, 1e-3 * (double)line->numbers[TIME]});
  measurements->samples++;
}

/* A header may follow the unfinished last line of a process that was killed. NULL for any other line. */
static const char *version_in_header(const char *text) {
  const char *header = strstr(text, HEADER);
  return header && !strchr(header, '\t') ? header + strlen(HEADER) : NULL;
}

/* Returns what is wrong with the line, or NULL. */
static const char *take_line(Measurements *measurements, const char *path, char *text, bool *has_header) {
  size_t length = strlen(text);
  while (length && strchr(" \t\r\n", text[length - 1])) text[--length] = '\0';
  if (!length || strcmp(text, BYTE_ORDER_MARK) == 0) return NULL;
  const char *version = version_in_header(text);
  if (version) {
    char *end;
    *has_header = strtol(version, &end, 10) == LOG_FORMAT && !*end;
    measurements->processes++;
    return *has_header ? NULL : "this release reads logs of format 1 only";
  }
  if (!*has_header) return "this is no log: one is UTF-8 text that starts with the line \"" HEADER "1\"";
  Line line = {0};
  const char *fault = parse(text, &line);
  if (!fault) record(measurements, path, &line);
  return fault;
}

static bool read_lines(Measurements *measurements, const char *path, FILE *file) {
  char text[LINE_BYTES];
  bool has_header = false;
  for (size_t number = 1; fgets(text, sizeof text, file); number++) {
    const bool is_whole = strchr(text, '\n');
    if (!is_whole && has_header && feof(file)) {
      print_warning("%s:%zu: the last line has no end, so it may be cut short, and is ignored", path, number);
      break;
    }
    const char *fault = is_whole || !has_header ? take_line(measurements, path, text, &has_header)
                                                : "this line is too long for a log, or is not text";
    if (!fault) continue;
    print_error("%s:%zu: %s", path, number, fault);
    return false;
  }
  return true;
}

bool log_read(Measurements *measurements, const char *path) {
  FILE *file = fopen(path, "re");
  const bool is_sound = file && read_lines(measurements, path, file), is_readable = file && !ferror(file);
  if (!is_readable) print_error("cannot read %s: %s", path, strerror(errno));
  if (file) fclose(file);
  return is_sound && is_readable;
}
