/* Starts a test program as often as it takes to give every run an outcome. */
#ifndef CLI_TEST_EXECUTE_H
#define CLI_TEST_EXECUTE_H

#include "cli/test/verdict.h"

typedef struct {
  const ModuleContract *contract;
  StringList words; /* that start it */
  int seconds;      /* for each run */
} Program;

/* Prints and counts each test's verdict as soon as its runs are over. False after a fault that belongs to no run, such
 * as a missing GPU; it has been reported, and some tests may have no verdict. */
bool execute_runs(Arena *arena, const Program *program, RunList runs, Tally *tally);

#endif
