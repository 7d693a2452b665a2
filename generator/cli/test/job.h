/* The two files through which the tool and a test program speak. runtime/core/test_runner.c describes them. */
#ifndef CLI_TEST_JOB_H
#define CLI_TEST_JOB_H

#include "base/buffer.h"
#include "cli/test/run.h"

Buffer job_encode(Arena *arena, const ModuleContract *contract, RunList runs, Purpose purpose, int seconds);

/* Start with a zeroed one. */
typedef struct {
  bool has_started;
  const char *no_device; /* the reason, or NULL */
  const char *device;    /* its name */
  size_t finished;       /* the first so many runs have their outcome */
  size_t bytes_used;     /* of the results */
} JobProgress;

/* Goes on through the results, as far as they are whole. The runs point into their bytes. */
void job_decode(const Buffer *results, RunList runs, Purpose purpose, JobProgress *progress);

#endif
