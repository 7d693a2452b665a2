/* Runs are dear, so each one carries a question for every set and kernel that still has one. A kernel tries each
 * schedule, each block size, and then each cache split with its best block. After that, only close or surprising
 * results are repeated. */
#include "cli/tune/search.h"

#include <string.h>

enum { SMALLEST_BLOCK = 32, LARGEST_BLOCK = 1024 };

/* A variant that is this much slower at every size, with its best blocks, gets no more runs. Nor do the shapes of a
 * plain schedule that is. */
#define HOPELESS 1.5

typedef struct {
  Subjects *subjects;
  const Verdicts *verdicts;
  int repeats;
} Search;

static bool may_repeat(const Search *search, const Candidate *candidate) {
  return !candidate->has_failed && candidate->tries < search->repeats;
}

/* A change needs a second process to confirm it. A rival that may be faster needs more samples, as does the winner. */
static bool is_in_doubt(const Contest *contest, const Result *result) {
  const Result *winner = contest->winner;
  const bool is_change = winner != contest->incumbent && (result == winner || result == contest->incumbent);
  if (is_change && result->time.processes < 2) return true;
  if (result != winner) return may_be_faster(result->time, winner->time);
  FOR_EACH (rival, contest->results)
    if (rival != winner && may_be_faster(rival->time, winner->time) && rival->time.processes > winner->time.processes)
      return true;
  return false;
}

static Candidate *next_repeat(const Search *search, const Subject *subject) {
  const ContestList contests = contests_of(search->verdicts, subject);
  Candidate *least_tried = NULL;
  FOR_EACH (contest, contests)
    FOR_EACH (result, contest->results)
      if (contest->winner && may_repeat(search, result->candidate) && is_in_doubt(contest, result) &&
          (!least_tried || result->candidate->tries < least_tried->tries))
        least_tried = result->candidate;
  return least_tried;
}

static bool is_hopeless(const Search *search, const Candidate *candidate) {
  if (!candidate || !candidate->subject->is_searched) return false;
  const ContestList contests = contests_of(search->verdicts, candidate->subject);
  FOR_EACH (contest, contests) {
    const Result *result = contest_result(contest, candidate);
    if (result && (!contest->winner || result->time.median <= HOPELESS * contest->winner->time.median)) return false;
  }
  return true;
}

/* At the largest size, where the time goes. */
static Candidate *best_shape(const Search *search, const Subject *kernel) {
  const ContestList contests = contests_of(search->verdicts, kernel);
  const Result *winner = contests.count ? contests.items[contests.count - 1].winner : NULL;
  return winner ? winner->candidate : kernel->candidates.items[0];
}

static Candidate *next_block(const Search *search, Subject *kernel) {
  const Candidate *usual = kernel->candidates.items[0];
  if (!search->subjects->searches_blocks || !usual->block) return NULL;
  for (int block = SMALLEST_BLOCK; block <= LARGEST_BLOCK; block *= 2) {
    Candidate *candidate = shape_candidate(search->subjects->arena, kernel, block, usual->cache);
    if (!candidate->tries && candidate != usual) return candidate;
  }
  return NULL;
}

static bool has_tried_cache(const Subject *kernel, const char *cache) {
  FOR_EACH (candidate, kernel->candidates)
    if (((*candidate)->tries || candidate == kernel->candidates.items) && strcmp((*candidate)->cache, cache) == 0)
      return true;
  return false;
}

static Candidate *next_cache(const Search *search, Subject *kernel) {
  static const char *const caches[] = {"l1", "shared", "50" /* only of use with shared memory */};
  if (!search->subjects->searches_caches || !kernel->candidates.items[0]->cache) return NULL;
  for (size_t i = 0; i < COUNT_OF(caches) - !kernel->has_shared; i++)
    if (!has_tried_cache(kernel, caches[i]))
      return shape_candidate(search->subjects->arena, kernel, best_shape(search, kernel)->block, caches[i]);
  return NULL;
}

/* A program that was built with an earlier tuning may not have run the default at every size. */
static bool lacks_default(const Search *search, const Subject *kernel) {
  const ContestList contests = contests_of(search->verdicts, kernel);
  FOR_EACH (contest, contests)
    if (!contest->incumbent) return !kernel->candidates.items[0]->tries;
  return false;
}

/* NULL if the kernel has no question left, or the program does not launch it. */
static Candidate *next_shape(const Search *search, Subject *kernel) {
  if (!kernel->is_searched || !kernel->series.count) return NULL;
  if (lacks_default(search, kernel)) return kernel->candidates.items[0];
  Candidate *next = next_block(search, kernel);
  if (next || is_hopeless(search, kernel->variant)) return next;
  next = next_cache(search, kernel);
  return next ? next : next_repeat(search, kernel);
}

/* What one run asks of one kernel. Either may be NULL. */
typedef struct {
  Candidate *schedule, *shape;
} Question;

static bool searches_schedules(const Subject *kernel) {
  return kernel->schedules && kernel->schedules->is_searched && kernel->schedules->series.count;
}

static Candidate *untried_schedule(const Subject *schedules) {
  FOR_EACH (candidate, schedules->candidates)
    FOR_EACH (series, schedules->series)
      if (!(*candidate)->tries && series_allows(*series, *candidate)) return *candidate;
  return NULL;
}

/* A forced cache split would slow the other schedules down, so a shape is asked only together with the plain one. */
static Question next_question(const Search *search, Subject *kernel) {
  if (!searches_schedules(kernel)) return (Question){NULL, next_shape(search, kernel)};
  Candidate *plain = schedule_candidate(kernel->schedules, "plain"), *schedule = untried_schedule(kernel->schedules);
  Candidate *shape = schedule || plain->has_failed || is_hopeless(search, plain) ? NULL : next_shape(search, kernel);
  if (shape) return (Question){plain, shape};
  if (!schedule && !is_hopeless(search, kernel->variant)) schedule = next_repeat(search, kernel->schedules);
  return (Question){schedule, schedule == plain && kernel->is_searched ? best_shape(search, kernel) : NULL};
}

static bool has_question(const Search *search, Subject *kernel) {
  const Question question = next_question(search, kernel);
  return question.schedule || question.shape;
}

/* NULL leaves the choice to the program. */
static Candidate *next_variant(const Search *search, const Subject *set) {
  if (!set->is_searched || !set->series.count || set->candidates.count == 1) return NULL;
  FOR_EACH (variant, set->candidates)
    if (!(*variant)->tries) return *variant;
  FOR_EACH (kernel, search->subjects->kernels) {
    Candidate *variant = (*kernel)->variant;
    if (variant && variant->subject == set && !variant->has_failed && has_question(search, *kernel)) return variant;
  }
  return next_repeat(search, set);
}

static const Candidate *forced_variant(CandidateList trial, const Subject *set) {
  FOR_EACH (candidate, trial)
    if ((*candidate)->subject == set) return *candidate;
  return NULL;
}

/* A variant's first run has the default shapes, so that a failure is the variant's own. */
static Question question_in_trial(const Search *search, CandidateList trial, Subject *kernel) {
  const Candidate *forced = kernel->variant ? forced_variant(trial, kernel->variant->subject) : NULL;
  if (forced && forced != kernel->variant) return (Question){0};
  Question question = forced && !forced->tries ? (Question){0} : next_question(search, kernel);
  if (forced && !question.shape && kernel->is_searched && !kernel->schedules)
    question.shape = forced->tries ? best_shape(search, kernel) : kernel->candidates.items[0];
  return question;
}

CandidateList search_next(Subjects *subjects, const Verdicts *verdicts, int repeats) {
  const Search search = {subjects, verdicts, repeats};
  CandidateList trial = {0};
  FOR_EACH (set, subjects->sets) {
    Candidate *variant = next_variant(&search, *set);
    if (variant) PUSH(subjects->arena, trial, variant);
  }
  const char *latest_kernel = NULL;
  FOR_EACH (kernel, subjects->kernels) {
    if ((*kernel)->name == latest_kernel) continue;
    const Question question = question_in_trial(&search, trial, *kernel);
    if (question.schedule) PUSH(subjects->arena, trial, question.schedule);
    if (question.shape) PUSH(subjects->arena, trial, question.shape);
    if (question.schedule || question.shape) latest_kernel = (*kernel)->name;
  }
  FOR_EACH (candidate, trial) (*candidate)->tries++;
  return trial;
}
