/* What the kernels of a bench block do with its views. */
#ifndef CLI_TEST_TRAFFIC_H
#define CLI_TEST_TRAFFIC_H

#include "cli/test/run.h"

/* Sets run->moved, and which of its views are reset. */
void traffic_count(Run *run);

#endif
