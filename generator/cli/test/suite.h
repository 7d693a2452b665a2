/* The test or bench blocks of one spec, from their runs to the program that does them. */
#ifndef CLI_TEST_SUITE_H
#define CLI_TEST_SUITE_H

#include "cli/commands.h"
#include "cli/test/execute.h"

typedef struct {
  Options options; /* with the back end that the purpose calls for */
  const ModulePlan *plan;
  Purpose purpose;
  RunList runs;
  size_t faulty; /* blocks that do not suit their kernels: they have been reported, and have no runs */
} Suite;

/* Of the blocks that --filter leaves. */
Suite suite_collect(Arena *arena, const Options *options, const ModulePlan *plan, Purpose purpose);

/* Builds the program in a workspace of its own, and runs it. False after a fault that belongs to no run. */
bool suite_execute(Arena *arena, const Suite *suite, Judge judge);

/* Builds the program in the open workspace. Gives the words that do all runs, or none after saying why. */
StringList suite_command(Arena *arena, const Suite *suite);

#endif
