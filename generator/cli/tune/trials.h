/* Runs the user's program, or a spec's bench blocks, until the search has no question left. */
#ifndef CLI_TUNE_TRIALS_H
#define CLI_TUNE_TRIALS_H

#include "cli/tune/log.h"

typedef struct {
  const char *title; /* for messages */
  StringList words;  /* that start it */
} Workload;

/* Shows its progress on stderr, and marks the candidates that fail. Fails, and says why, if the program does so with
 * nothing forced. The logs go in the workspace, which must be open. */
bool trials_run(Measurements *measurements, const Options *options, Workload workload);

#endif
