/* Shapes are judged first, then schedules, then sets. So the plain schedule competes in its best shape, and each
 * variant of a set with its kernels in their best schedules. */
#include "cli/tune/contests.h"

#include <stdlib.h>
#include <string.h>

ContestList contests_of(const Verdicts *verdicts, const Subject *subject) {
  return *(const ContestList *)map_get_at(&verdicts->by_subject, subject);
}

const Result *contest_result(const Contest *contest, const Candidate *candidate) {
  FOR_EACH (result, contest->results)
    if (result->candidate == candidate) return result;
  return NULL;
}

/* The time of a variant */

static bool is_same_part(const Series *a, const Series *b) {
  return a->variant == b->variant && !a->shape == !b->shape && strcmp(a->name, b->name) == 0;
}

/* In any shape and of any size. */
static size_t count_launches(SeriesList heat, const Candidate *variant, const char *kernel) {
  size_t count = 0;
  FOR_EACH (series, heat)
    if ((*series)->variant == variant && (*series)->shape && strcmp((*series)->name, kernel) == 0)
      count += (*series)->samples.count;
  return count;
}

static bool is_in_every_variant(SeriesList heat, const char *kernel) {
  FOR_EACH (series, heat)
    if (!count_launches(heat, (*series)->variant, kernel)) return false;
  return true;
}

/* A step of the program is one launch of the commonest kernel that all variants have, or else of the variant's own
 * commonest. So work that is done in every tenth step counts a tenth, and runs may differ in length. */
static size_t count_steps(Arena *arena, SeriesList heat, const Candidate *variant) {
  size_t of_shared = 0, of_own = 0, of_work = 0;
  Map counted = {0};
  FOR_EACH (series, heat) {
    if ((*series)->variant != variant) continue;
    if ((*series)->samples.count > of_work) of_work = (*series)->samples.count;
    if (map_get(&counted, (*series)->name)) continue;
    map_put(arena, &counted, (*series)->name, *series);
    const size_t count = count_launches(heat, variant, (*series)->name);
    if (count > of_shared && is_in_every_variant(heat, (*series)->name)) of_shared = count;
    if (count > of_own) of_own = count;
  }
  return of_shared ? of_shared : of_own ? of_own : of_work;
}

/* At the size of the series; or NULL. */
static const Candidate *winner_for(const Verdicts *verdicts, const Subject *subject, const Series *series) {
  if (!subject->is_searched) return NULL;
  const ContestList contests = contests_of(verdicts, subject);
  FOR_EACH (contest, contests)
    if (contest->capability == series->capability && contest->sizes.bucket == series->own.bucket)
      return contest->winner ? contest->winner->candidate : NULL;
  return NULL;
}

static bool has_winning_shape(const Verdicts *verdicts, const Series *series) {
  return series->shape && winner_for(verdicts, series->shape->subject, series) == series->shape;
}

/* The schedule that launches like those of the series take when tuning asks for `wanted`, which may be NULL. */
static const Candidate *schedule_taken(const Series *series, const Candidate *wanted) {
  return wanted && series_allows(series, wanted) ? wanted : series->own_schedule;
}

static bool has_winning_schedule(const Verdicts *verdicts, const Series *series) {
  return series->schedule &&
         series->schedule == schedule_taken(series, winner_for(verdicts, series->schedule->subject, series));
}

/* Of two series that differ in their shape, the winner's stands for both; or else the one with more samples. */
static const Series *better_shaped(const Verdicts *verdicts, const Series *best, const Series *other) {
  if (!best) return other;
  if (has_winning_shape(verdicts, best) != has_winning_shape(verdicts, other))
    return has_winning_shape(verdicts, best) ? best : other;
  return other->samples.count > best->samples.count ? other : best;
}

/* Among the series that differ only in their schedule and shape. */
static const Series *representative(const Verdicts *verdicts, SeriesList heat, const Series *of, size_t *count) {
  const Series *winning = NULL, *any = NULL;
  FOR_EACH (series, heat) {
    if (!is_same_part(*series, of) || (*series)->own.bucket != of->own.bucket) continue;
    *count += (*series)->samples.count;
    if (has_winning_schedule(verdicts, *series)) winning = better_shaped(verdicts, winning, *series);
    any = better_shaped(verdicts, any, *series);
  }
  return winning ? winning : any;
}

static Estimate time_of_variant(Arena *arena, const Verdicts *verdicts, SeriesList heat, const Candidate *variant) {
  const double steps = (double)count_steps(arena, heat, variant);
  Estimate sum = {0};
  FOR_EACH (series, heat) {
    size_t count = 0;
    if ((*series)->variant == variant && representative(verdicts, heat, *series, &count) == *series)
      estimate_add(&sum, estimate_of(arena, (SeriesList){series, 1, 0}), (double)count / steps);
  }
  return sum;
}

/* The time of a schedule */

/* A range of one size may come with short rows and with long ones. The launcher's choice, and which schedules are
 * legal, tell such launches apart. */
static bool is_same_work(const Series *a, const Series *b) {
  return a->own_schedule == b->own_schedule && strcmp(a->legal, b->legal) == 0;
}

static bool is_first_of_its_work(SeriesList heat, const Series **series) {
  for (const Series **earlier = heat.items; earlier != series; earlier++)
    if (is_same_work(*earlier, *series)) return false;
  return true;
}

/* The sum over the kinds of work, since one rule must serve them all. False if one of them has no time, or if the
 * schedule is legal for none. */
static bool time_schedule(Arena *arena, const Verdicts *verdicts, SeriesList heat, const Candidate *schedule,
                          Estimate *sum) {
  bool is_used = schedule == default_candidate(schedule->subject, 0);
  FOR_EACH (work, heat) {
    if (!is_first_of_its_work(heat, work)) continue;
    const Series *best = NULL;
    FOR_EACH (series, heat)
      if (is_same_work(*series, *work) && (*series)->schedule == schedule_taken(*work, schedule))
        best = better_shaped(verdicts, best, *series);
    if (!best) return false;
    estimate_add(sum, estimate_of(arena, (SeriesList){&best, 1, 0}), 1);
    is_used |= best->schedule == schedule;
  }
  return is_used;
}

/* Verdicts */

/* False if the candidate has no time. */
static bool time_candidate(Arena *arena, const Verdicts *verdicts, SeriesList heat, const Candidate *candidate,
                           Estimate *time) {
  if (candidate->schedule) return time_schedule(arena, verdicts, heat, candidate, time);
  SeriesList own = {0};
  FOR_EACH (series, heat)
    if (candidate == (candidate->variant ? (*series)->variant : (*series)->shape)) PUSH(arena, own, *series);
  if (own.count)
    *time = candidate->variant ? time_of_variant(arena, verdicts, heat, candidate) : estimate_of(arena, own);
  return own.count > 0;
}

/* A variant that was refused where its `when` is false is still the spec's choice elsewhere. A tuning file cannot ask
 * for the split `fit`. */
static bool may_compete(const Candidate *candidate, const Candidate *usual) {
  if (candidate->variant) return !candidate->has_failed || (candidate == usual && candidate->variant->when.chars);
  return !candidate->has_failed &&
         (!candidate->cache || strcmp(candidate->cache, "fit") != 0 || strcmp(usual->cache, "fit") == 0);
}

/* Where the default may not run, the launcher takes the nearest variant that may, the earlier first. */
static const Result *find_incumbent(const Contest *contest, const Candidate *usual) {
  const Result *incumbent = contest_result(contest, usual);
  if (incumbent || !usual->variant || !(usual->has_failed || usual->variant->when.chars)) return incumbent;
  FOR_EACH (result, contest->results)
    if (!incumbent ||
        labs(result->candidate->variant - usual->variant) < labs(incumbent->candidate->variant - usual->variant))
      incumbent = result;
  return incumbent;
}

/* The winner at the size before is kept through a tie, so that noise does not add crossovers. */
static const Result *find_winner(const Contest *contest, const Contest *before) {
  const Result *winner = contest->incumbent;
  FOR_EACH (result, contest->results)
    if (is_clearly_faster(result->time, contest->incumbent->time) && result->time.median < winner->time.median)
      winner = result;
  const Result *holder = before && before->winner ? contest_result(contest, before->winner->candidate) : NULL;
  const bool holds =
      holder && is_clearly_faster(holder->time, contest->incumbent->time) && !may_be_faster(winner->time, holder->time);
  return holds ? holder : winner;
}

/* Or NULL, unless the default has kept the contest through a tie in which the candidate is ahead. */
static const Result *lead_in_tie(const Contest *contest, const Candidate *candidate) {
  const Result *result = contest_result(contest, candidate);
  const bool is_tie = result && contest->winner && contest->winner == contest->incumbent;
  return is_tie && result != contest->winner && result->time.median <= contest->winner->time.median ? result : NULL;
}

/* Ties between two wins of one candidate would otherwise be an island in its range. */
static void bridge_ties(ContestList contests) {
  FOR_EACH (first, contests) {
    if (!first->winner || first->winner == first->incumbent) continue;
    const Candidate *candidate = first->winner->candidate;
    Contest *last = first + 1, *end = contests.items + contests.count;
    while (last != end && lead_in_tie(last, candidate)) last++;
    if (last == end || last->capability != first->capability || !last->winner || last->winner->candidate != candidate)
      continue;
    for (Contest *tie = first + 1; tie != last; tie++) tie->winner = contest_result(tie, candidate);
  }
}

static Sizes sizes_for(const Subject *subject, const Series *series) {
  return subject->set ? series->chosen_for : series->own;
}

/* `heat` is all series of the subject at one size on one kind of device. */
static Contest judge_heat(Arena *arena, const Verdicts *verdicts, const Subject *subject, SeriesList heat,
                          const Contest *before) {
  Contest contest = {heat.items[0]->capability, .sizes = sizes_for(subject, heat.items[0])};
  FOR_EACH (series, heat) sizes_include(&contest.sizes, sizes_for(subject, *series));
  const Candidate *usual = default_candidate(subject, contest.sizes.greatest);
  FOR_EACH (candidate, subject->candidates) {
    Result result = {.candidate = *candidate};
    if (may_compete(*candidate, usual) && time_candidate(arena, verdicts, heat, *candidate, &result.time))
      PUSH(arena, contest.results, result);
  }
  contest.incumbent = find_incumbent(&contest, usual);
  if (contest.incumbent)
    contest.winner = find_winner(&contest, before && before->capability == contest.capability ? before : NULL);
  return contest;
}

typedef struct {
  int capability;
  int64_t bucket;
  size_t index; /* among the subject's series */
} Place;

static int compare_places(const void *left, const void *right) {
  const Place *a = left, *b = right;
  if (a->capability != b->capability) return a->capability - b->capability;
  if (a->bucket != b->bucket) return a->bucket < b->bucket ? -1 : 1;
  return (a->index > b->index) - (a->index < b->index);
}

static void judge_subject(Arena *arena, Verdicts *verdicts, const Subject *subject) {
  const size_t count = subject->series.count;
  Place *places = NEW_ARRAY(arena, Place, count);
  for (size_t i = 0; i < count; i++)
    places[i] = (Place){subject->series.items[i]->capability, sizes_for(subject, subject->series.items[i]).bucket, i};
  qsort(places, count, sizeof *places, compare_places);

  ContestList *contests = NEW(arena, ContestList);
  for (const Place *first = places, *end = places; first != places + count; first = end) {
    SeriesList heat = {0};
    for (; end != places + count && end->capability == first->capability && end->bucket == first->bucket; end++)
      PUSH(arena, heat, subject->series.items[end->index]);
    const Contest *before = contests->count ? &contests->items[contests->count - 1] : NULL;
    PUSH(arena, *contests, judge_heat(arena, verdicts, subject, heat, before));
  }
  bridge_ties(*contests);
  map_put_at(arena, &verdicts->by_subject, subject, contests);
}

Verdicts contests_judge(Arena *arena, const Subjects *subjects) {
  Verdicts verdicts = {0};
  FOR_EACH (kernel, subjects->kernels) judge_subject(arena, &verdicts, *kernel);
  FOR_EACH (schedules, subjects->schedules) judge_subject(arena, &verdicts, *schedules);
  FOR_EACH (set, subjects->sets) judge_subject(arena, &verdicts, *set);
  return verdicts;
}
