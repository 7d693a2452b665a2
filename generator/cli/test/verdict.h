/* Judges a test by the outcomes of its runs, and prints the verdict. */
#ifndef CLI_TEST_VERDICT_H
#define CLI_TEST_VERDICT_H

#include "cli/test/run.h"

typedef struct {
  size_t passed, failed;
} Tally;

/* Prints and counts the verdict. `all` are the runs of one test, and none is pending. */
void verdict_print(Arena *arena, RunList all, Tally *tally);

#endif
