/* Judges what has been measured. The verdicts depend on the logs and on which candidates failed, and on nothing else,
 * so logs that are merged later give the same ones. */
#ifndef CLI_TUNE_CONTESTS_H
#define CLI_TUNE_CONTESTS_H

#include "cli/tune/estimate.h"

typedef struct {
  Candidate *candidate;
  Estimate time;
} Result;

/* The candidates of one subject, at one size on one kind of device. */
typedef struct {
  int capability;
  Sizes sizes;
  LIST(Result) results;    /* in the order of the subject's candidates */
  const Result *incumbent; /* what runs without tuning; NULL if that has no time, and then nothing wins */
  const Result *winner;
} Contest;
typedef LIST(Contest) ContestList;

typedef struct {
  Map by_subject;
} Verdicts;

Verdicts contests_judge(Arena *arena, const Subjects *subjects);

/* Sorted by capability, then size. */
ContestList contests_of(const Verdicts *verdicts, const Subject *subject);

/* Or NULL. */
const Result *contest_result(const Contest *contest, const Candidate *candidate);

#endif
