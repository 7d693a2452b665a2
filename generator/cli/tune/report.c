/* A table with a row for each size and a column for each candidate. */
#include "cli/tune/report.h"

#include "base/lines.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE_WIDTH = 12, TIME_WIDTH = 9 };

static int compare_shapes(const void *left, const void *right) {
  const Candidate *a = *(Candidate *const *)left, *b = *(Candidate *const *)right;
  return a->block != b->block ? a->block - b->block : strcmp(a->label, b->label);
}

static CandidateList columns_of(Arena *arena, const Subject *subject, ContestList contests) {
  CandidateList columns = {0};
  FOR_EACH (candidate, subject->candidates) {
    bool is_shown = (*candidate)->has_failed;
    FOR_EACH (contest, contests) is_shown |= contest_result(contest, *candidate) != NULL;
    if (is_shown) PUSH(arena, columns, *candidate);
  }
  if (!subject->set && !subject->kernel && columns.count)
    qsort(columns.items, columns.count, sizeof *columns.items, compare_shapes);
  return columns;
}

static void print_cell(const Candidate *column, const char *text) {
  const int width = (int)strlen(column->label);
  printf(" %*s", width < TIME_WIDTH ? TIME_WIDTH : width + 1, text);
}

/* Half the width of the interval, as a share of the median. */
static double noise_of(Estimate time) { return time.median > 0 ? (time.high - time.low) / 2 / time.median : 0; }

static void print_verdict(const Contest *contest) {
  const Result *winner = contest->winner, *incumbent = contest->incumbent;
  if (!winner) {
    printf(" %7s  none, as the default has no time\n", "-");
    return;
  }
  printf(" %6.1f%%  %s", 100 * fmax(noise_of(winner->time), noise_of(incumbent->time)), winner->candidate->label);
  if (winner == incumbent)
    puts(" (the default)");
  else
    printf(" (%.2f x as fast as %s)\n", incumbent->time.median / winner->time.median, incumbent->candidate->label);
}

static void print_row(Arena *arena, const Contest *contest, CandidateList columns) {
  printf("%*" PRId64, SIZE_WIDTH, contest->sizes.greatest);
  FOR_EACH (column, columns) {
    const Result *result = contest_result(contest, *column);
    print_cell(*column, result                  ? arena_format(arena, "%.1f", result->time.median)
                        : (*column)->has_failed ? "failed"
                                                : "-");
  }
  print_verdict(contest);
}

static const char *crossovers(Arena *arena, SizeRanges ranges) {
  if (!ranges.count) return "nothing to compare, so its tuning stays as it is";
  Buffer text = {.arena = arena};
  buffer_add(&text, ranges.items[0].winner->label);
  const size_t first_length = text.length;
  for (size_t i = 1; i < ranges.count; i++)
    if (ranges.items[i].winner != ranges.items[i - 1].winner)
      buffer_format(&text, " up to %" PRId64 ", then %s", ranges.items[i].above, ranges.items[i].winner->label);
  if (text.length == first_length) buffer_add(&text, " at every size");
  return buffer_text(&text);
}

void report_print(Arena *arena, const Subject *subject, ContestList contests, SizeRanges ranges) {
  const CandidateList columns = columns_of(arena, subject, contests);
  const char *kind = subject->kernel ? "schedules of" : "kernel";
  printf("%s %s on %s, in microseconds a %s\n", subject->set ? "set" : kind, subject_title(arena, subject),
         tuning_device_name(arena, contests.items[0].capability), subject->set ? "step" : "launch");
  printf("%*s", SIZE_WIDTH, "size");
  FOR_EACH (column, columns) print_cell(*column, (*column)->label);
  printf(" %7s  winner\n", "noise");
  FOR_EACH (contest, contests) print_row(arena, contest, columns);
  printf("  %s\n\n", crossovers(arena, ranges));
}
