/* Judges a test by the outcomes of its runs, and prints the verdict. */
#ifndef CLI_TEST_VERDICT_H
#define CLI_TEST_VERDICT_H

#include "cli/test/run.h"

/* `runs` are all those of one test, and none is pending. Returns whether it passed. */
bool verdict_print(Arena *arena, RunList runs);

#endif
