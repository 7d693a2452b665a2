/* Multiplies the runs of a test, so that they reach each body of its kernels. */
#ifndef CLI_TEST_COVERAGE_H
#define CLI_TEST_COVERAGE_H

#include "cli/test/run.h"

/* Adds `run` to `runs`, with a copy for each name of a schedule and, on the CPU, for each class of architectures. */
void coverage_add(Arena *arena, Run *run, bool is_on_cpu, RunList *runs);

#endif
