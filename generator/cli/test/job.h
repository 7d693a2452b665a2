/* The two files through which the tool and a test program speak. runtime/core/test_runner.c describes them. */
#ifndef CLI_TEST_JOB_H
#define CLI_TEST_JOB_H

#include "base/files.h"
#include "cli/test/run.h"

Buffer job_encode(Arena *arena, const ModuleInterface *interface, RunList runs, int seconds);

typedef struct {
  bool has_started;
  const char *no_device; /* the reason, or NULL */
  size_t finished;       /* the first so many runs have their outcome */
} JobProgress;

/* Reads as much of the results as is whole. */
JobProgress job_decode(Arena *arena, const File *results, RunList runs);

#endif
