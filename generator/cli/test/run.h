/* A run is one test or bench block under one choice of variants, schedule and architecture: its views, laid out and
 * filled, and the calls to make with them. */
#ifndef CLI_TEST_RUN_H
#define CLI_TEST_RUN_H

#include "cli/test/random.h"
#include "contract/contract.h"
#include "plan/plan.h"

typedef struct {
  const char *name;
  const TestEntry *given, *expected; /* either may be NULL */
  Shape shape;
  Layout layout;
  size_t alignment;
  size_t size;         /* in bytes, gaps included */
  const char *content; /* or NULL */
  RandomFields random; /* with neither, it holds zeros */
  bool is_reset;       /* to its first content, before each repetition of a bench block */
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
  OUTCOME_ILLEGAL, /* a launcher refused the forced variant, since its `when` is false; or none took the schedule */
  OUTCOME_CRASH,   /* the program ended as `message` says */
  OUTCOME_SKIPPED, /* another run of the test did not end in time */
} Outcome;

/* What a launcher chose: a variant of the set `name`, or a schedule of the kernel `name`. */
typedef struct {
  bool is_schedule;
  const char *name, *choice;
} Taken;

/* In nanoseconds: a median and the quartiles round it. It is laid out as ww_timing in runtime/core/stopwatch.h. */
typedef struct {
  double median, low, high;
} Timing;

typedef struct {
  const TestSpec *test;
  ChoiceList choices;                   /* one for each set that the test's kernels use: all forced, or none */
  LIST(const InstancePlan *) instances; /* that its launches may take, on any architecture */
  const char *schedule;                 /* for each kernel where it is legal; NULL leaves it to the launchers */
  int architecture;                     /* that the CPU back end poses as; 0 for its usual one, and on a GPU */
  LIST(TestView *) views;
  LIST(TestCall) calls;
  int64_t moved; /* the bytes that the calls of a bench block read and write */

  Outcome outcome;
  bool has_failed; /* a call did, which may have ended the process */
  const char *message, *device;
  LIST(Taken) taken;
  Map results;            /* from the name of an expected view to its bytes, if they could be read */
  Timing time, copy_time; /* of a bench block */
} Run;
typedef LIST(Run *) RunList;

/* The numbers are those of a job. */
typedef enum { PURPOSE_TEST, PURPOSE_BENCH, PURPOSE_TUNE } Purpose;

/* Adds the runs of `test`, whose names are sound. A test has the launcher's own choice, then each combination of
 * variants; a bench block has the latter only if it cannot have the former. Reports the mistakes in its values. */
void runs_add(Arena *arena, Diagnostics *diagnostics, const ModulePlan *plan, const TestSpec *test, Purpose purpose,
              RunList *runs);

/* NULL if there is none. */
TestView *run_view(const Run *run, const char *name);

/* Whether its variants are forced. */
bool run_is_forced(const Run *run);

/* Whether any of its launchers chooses among schedules. */
bool run_has_schedules(const Run *run);

/* What its launchers last chose for that set or kernel, or NULL. */
const char *run_taken(const Run *run, bool is_schedule, const char *name);

#endif
