/* Judges a test by the outcomes of its runs, and prints the verdict. */
#ifndef CLI_TEST_VERDICT_H
#define CLI_TEST_VERDICT_H

#include "cli/test/run.h"

typedef struct {
  size_t passed, failed;
} Tally;

/* Prints the verdict, and counts it in the Tally at `tally`. `all` are the runs of one test, and none is pending. */
void verdict_print(Arena *arena, RunList all, void *tally);

/* "a.lua:9:1: error: the test "x" failed under the variant path=small\n" */
void verdict_add_heading(Buffer *out, const Run *run);

#endif
