/* Kernels are judged first, so that each variant of a set competes with its kernels in their best shapes. */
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

static bool has_winning_shape(const Verdicts *verdicts, const Series *series) {
  if (!series->shape || !series->shape->subject->is_searched) return false;
  const ContestList contests = contests_of(verdicts, series->shape->subject);
  FOR_EACH (contest, contests)
    if (contest->capability == series->capability && contest->sizes.bucket == series->own.bucket)
      return contest->winner && contest->winner->candidate == series->shape;
  return false;
}

/* Of the series that differ only in their shape, the winner's stands for all; or else the one with most samples. */
static const Series *representative(const Verdicts *verdicts, SeriesList heat, const Series *of, size_t *count) {
  const Series *winning = NULL, *largest = NULL;
  FOR_EACH (series, heat) {
    if (!is_same_part(*series, of) || (*series)->own.bucket != of->own.bucket) continue;
    *count += (*series)->samples.count;
    if (has_winning_shape(verdicts, *series)) winning = *series;
    if (!largest || (*series)->samples.count > largest->samples.count) largest = *series;
  }
  return winning ? winning : largest;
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

/* Verdicts */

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
    SeriesList own = {0};
    FOR_EACH (series, heat)
      if (*candidate == (subject->set ? (*series)->variant : (*series)->shape)) PUSH(arena, own, *series);
    if (!own.count || !may_compete(*candidate, usual)) continue;
    PUSH(arena, contest.results,
         (Result){*candidate,
                  subject->set ? time_of_variant(arena, verdicts, heat, *candidate) : estimate_of(arena, own)});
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
  FOR_EACH (set, subjects->sets) judge_subject(arena, &verdicts, *set);
  return verdicts;
}
