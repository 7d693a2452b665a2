/* Between two sizes, each candidate's time is taken to be a straight line. */
#include "cli/tune/ranges.h"

#include <stdlib.h>
#include <string.h>

/* The nearest number from `least` to `most` with two significant digits, or with more if there is none. */
static int64_t rounded_within(double size, int64_t least, int64_t most) {
  if (size <= (double)least) return least;
  if (size >= (double)most) return most;
  const int64_t exact = (int64_t)size;
  int64_t unit = 1;
  while (exact / unit >= 100) unit *= 10;
  for (; unit > 1; unit /= 10) {
    const uint64_t rounded = ((uint64_t)exact + unit / 2) / unit * unit;
    if (rounded >= (uint64_t)least && rounded <= (uint64_t)most) return (int64_t)rounded;
  }
  return exact;
}

/* Where the lines of the two winners cross. Failing that, where the spec changes its choice, or else in the middle. */
static int64_t crossover(const Subject *subject, const Contest *below, const Contest *beyond) {
  const int64_t least = below->sizes.greatest, most = beyond->sizes.least - 1;
  const Result *early = contest_result(below, beyond->winner->candidate);
  const Result *late = contest_result(beyond, below->winner->candidate);
  const double lead_below = early ? early->time.median - below->winner->time.median : 0;
  const double lead_beyond = late ? late->time.median - beyond->winner->time.median : 0;
  const bool do_cross = lead_below > 0 && lead_beyond > 0;
  const bool is_as_in_spec = below->winner == below->incumbent && beyond->winner == beyond->incumbent;
  const int64_t of_spec = subject->set ? beyond->winner->candidate->variant->above : -1;
  if (!do_cross && is_as_in_spec && of_spec >= least && of_spec <= most) return of_spec;
  /* Of two that tie at one end, the one that leads at the other is the better all the way. */
  const double share =
      do_cross ? lead_below / (lead_below + lead_beyond) : 0.5 + 0.5 * ((lead_below > 0) - (lead_beyond > 0));
  return rounded_within((double)least + share * (double)(most + 1 - least), least, most);
}

/* Adds the spec's own rules that begin from `least` to `most`. */
static void add_spec_rules(Arena *arena, SizeRanges *ranges, const Subject *set, int64_t least, int64_t most) {
  while (least <= most) {
    int64_t next = least < 0 ? -1 : INT64_MAX;
    FOR_EACH (variant, set->set->variants)
      if (variant->above >= least && variant->above < next) next = variant->above;
    if (next > most || next == INT64_MAX) return;
    const Candidate *usual = default_candidate(set, next + 1);
    if (!usual->has_failed || usual->variant->when.chars) PUSH(arena, *ranges, (SizeRange){next, usual, NULL});
    least = next + 1;
  }
}

/* Where the first or last size bears the spec out, there is no cause to overrule it further on. */
static bool bears_spec_out(const Subject *subject, const Contest *contest) {
  return subject->set && contest->winner->candidate == default_candidate(subject, contest->sizes.greatest);
}

static bool has_comparison(const Subject *subject, ContestList contests) {
  FOR_EACH (contest, contests)
    if (contest->winner &&
        (contest->results.count > 1 || default_candidate(subject, contest->sizes.greatest)->has_failed))
      return true;
  return false;
}

/* The best schedule depends on more than the size of the range, and a wrong one can be a hundred times slower. So a
 * winner holds only between sizes that it has won, and for this factor beyond them. */
enum { REACH_OF_SCHEDULE = 2 };

static SizeRanges near_measured_sizes(Arena *arena, const Subject *schedules, SizeRanges ranges) {
  const Candidate *own = default_candidate(schedules, 0);
  SizeRanges near = {0};
  for (size_t i = 0; i < ranges.count; i++) {
    SizeRange range = ranges.items[i];
    const SizeRange *next = i + 1 < ranges.count ? &ranges.items[i + 1] : NULL;
    const Sizes sizes = range.contest->sizes;
    const bool is_first = range.winner != own && (i == 0 || ranges.items[i - 1].winner != range.winner);
    const bool is_last = range.winner != own && (!next || next->winner != range.winner);
    if (is_first && sizes.least / REACH_OF_SCHEDULE > range.above) {
      PUSH(arena, near, (SizeRange){range.above, own, NULL});
      range.above = sizes.least / REACH_OF_SCHEDULE;
    }
    PUSH(arena, near, range);
    if (is_last && sizes.greatest < (next ? next->above : INT64_MAX) / REACH_OF_SCHEDULE)
      PUSH(arena, near, (SizeRange){sizes.greatest * REACH_OF_SCHEDULE + !sizes.greatest, own, NULL});
  }
  return near;
}

SizeRanges ranges_of(Arena *arena, const Subject *subject, ContestList contests) {
  SizeRanges ranges = {0};
  if (!has_comparison(subject, contests)) return ranges;
  const Contest *before = NULL;
  FOR_EACH (contest, contests) {
    if (!contest->winner) continue;
    int64_t above = before ? crossover(subject, before, contest) : -1;
    if (!before && bears_spec_out(subject, contest) && contest->winner->candidate != default_candidate(subject, 0)) {
      above = contest->winner->candidate->variant->above;
      add_spec_rules(arena, &ranges, subject, -1, above - 1);
    }
    PUSH(arena, ranges, (SizeRange){above, contest->winner->candidate, contest});
    before = contest;
  }
  if (bears_spec_out(subject, before)) add_spec_rules(arena, &ranges, subject, before->sizes.greatest, INT64_MAX);
  ranges.items[0].above = -1;
  return subject->kernel ? near_measured_sizes(arena, subject, ranges) : ranges;
}

static CacheSpec cache_spec(const char *word) {
  if (strcmp(word, "l1") == 0) return (CacheSpec){.kind = CACHE_L1};
  if (strcmp(word, "shared") == 0) return (CacheSpec){.kind = CACHE_SHARED};
  return (CacheSpec){CACHE_PERCENT, (int)strtol(word, NULL, 10)};
}

TuningEntry range_entry(Arena *arena, int capability, const SizeRange *range) {
  const Candidate *winner = range->winner;
  const Subject *subject = winner->subject;
  TuningEntry entry = {capability, .above = range->above};
  if (subject->set) {
    entry.set = subject->name;
    entry.variant = winner->label;
  } else {
    const Candidate *usual = subject->candidates.items[0];
    entry.kernel = subject->name;
    entry.variant = subject->variant ? subject->variant->label : NULL;
    entry.schedule = winner->schedule;
    if (winner->block != usual->block) entry.block = winner->block;
    if (winner->cache && strcmp(winner->cache, usual->cache) != 0) entry.cache = cache_spec(winner->cache);
  }
  if (!range->contest) return entry;
  entry.size = range->contest->sizes.greatest;
  FOR_EACH (candidate, subject->candidates) {
    const Result *result = contest_result(range->contest, *candidate);
    if (result) PUSH(arena, entry.times, (TunedTime){(*candidate)->label, result->time.median});
    if (!result && subject->set) PUSH(arena, entry.untimed, (*candidate)->label);
  }
  return entry;
}
