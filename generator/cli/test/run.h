/* A run is one test under one choice of variants: its views, laid out and filled, and the calls to make with them. */
#ifndef CLI_TEST_RUN_H
#define CLI_TEST_RUN_H

#include "cli/test/values.h"
#include "contract/contract.h"
#include "plan/plan.h"

typedef struct {
  const char *name;
  const TestEntry *given, *expected; /* either may be NULL */
  Shape shape;
  Layout layout;
  size_t alignment;
  size_t size;         /* in bytes, gaps included */
  const char *content; /* NULL for zeros */
  size_t type_index;   /* in the driver's table */
} TestView;

/* A value's bytes; or the view called `view`, which is NULL if the run has none. */
typedef struct {
  const char *view;
  const void *bytes;
  size_t size;
} TestArgument;

/* Of SET_select if `set` is given, whose result later launches take. A launch has the index of each option's value,
 * as an int64_t, before the kernel's args. */
typedef struct {
  const SetContract *set;
  const KernelContract *kernel;
  LIST(TestArgument) arguments;
} TestCall;

typedef struct {
  const VariantSetSpec *set;
  const VariantSpec *variant; /* NULL leaves it to the launcher */
} Choice;
typedef LIST(Choice) ChoiceList;

typedef enum {
  OUTCOME_PENDING,
  OUTCOME_DONE,    /* every call succeeded */
  OUTCOME_ERROR,   /* a call failed with `message` */
  OUTCOME_ILLEGAL, /* a launcher refused the forced variant, since its `when` is false */
  OUTCOME_CRASH,   /* the program ended as `message` says */
  OUTCOME_SKIPPED, /* another run of the test did not end in time */
} Outcome;

typedef struct {
  const TestSpec *test;
  ChoiceList choices; /* one for each set that the test's kernels use: all forced, or none */
  LIST(TestView *) views;
  LIST(TestCall) calls;

  Outcome outcome;
  const char *message;
  Map results; /* from the name of an expected view to its bytes, if they could be read */
} Run;
typedef LIST(Run *) RunList;

/* Adds the runs of `test`, whose names are sound: the launcher's own choice, then each combination of variants.
 * Reports the mistakes in its values. */
void runs_add(Arena *arena, Diagnostics *diagnostics, const ModulePlan *plan, const ModuleContract *contract,
              const TestSpec *test, RunList *runs);

/* NULL if there is none. */
TestView *run_view(const Run *run, const char *name);
bool run_is_forced(const Run *run);

#endif
