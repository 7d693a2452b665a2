/* Starts a test program as often as it takes to give every run an outcome. */
#ifndef CLI_TEST_EXECUTE_H
#define CLI_TEST_EXECUTE_H

#include "cli/test/run.h"

typedef struct {
  const ModuleContract *contract;
  Purpose purpose;
  StringList words; /* that start it */
  int seconds;      /* for each run */
} Program;

/* Gets the runs of one test or bench block, as soon as they are over. */
typedef struct {
  void (*judge)(Arena *arena, RunList runs, void *context);
  void *context;
} Judge;

/* False after a fault that belongs to no run, such as a missing GPU; it has been reported, and some runs may not have
 * been judged. */
bool execute_runs(Arena *arena, const Program *program, RunList runs, Judge judge);

/* Writes the job for `runs`, and gives the words that start the program on it; or none, after saying why. The last is
 * the path of the results. */
StringList execute_words(Arena *arena, const Program *program, RunList runs);

#endif
