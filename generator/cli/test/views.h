/* Works out the views of a run: which there are, their extents, where their elements lie, and what they start with. */
#ifndef CLI_TEST_VIEWS_H
#define CLI_TEST_VIEWS_H

#include "cli/test/run.h"

/* One of a test's kernels, in one run. */
typedef struct {
  const KernelPlan *plan;
  const KernelContract *contract;
  const int64_t *options;       /* the index of each option's value */
  const InstancePlan *instance; /* NULL under a variant that the kernel does not belong to */
  Map values;                   /* see evaluate_integer */
} Launch;
typedef LIST(Launch) LaunchList;

/* Fills in run->views, and adds the extents to the values of the launches, which hold the scalars already. */
void views_set_up(Arena *arena, Diagnostics *diagnostics, Run *run, LaunchList launches);

#endif
