/* Decides what the next run of the user's program forces. */
#ifndef CLI_TUNE_SEARCH_H
#define CLI_TUNE_SEARCH_H

#include "cli/tune/contests.h"

/* At most one candidate for each subject, whose tries it counts. Empty when nothing is left to learn. */
CandidateList search_next(Subjects *subjects, const Verdicts *verdicts, int repeats);

#endif
