/* Reads the logs that the runtime writes under WW_TUNE_LOG, and sorts their times by what was timed. */
#ifndef CLI_TUNE_LOG_H
#define CLI_TUNE_LOG_H

#include "cli/tune/subjects.h"

/* Sizes that agree in their four leading bits count as one, so that a size which drifts still gathers samples. */
typedef struct {
  int64_t bucket, least, greatest;
} Sizes;

typedef struct {
  int process;
  double microseconds;
} Sample;

/* The times of one kernel in one shape, or of one piece of marked work, at one size. It is listed by the
 * subjects of its set, of its kernel's schedules, and, if its schedule is plain, of its kernel. */
typedef struct Series {
  int capability;
  const char *name;         /* of the kernel, or the work's label */
  const Candidate *shape;   /* NULL for work */
  const Candidate *variant; /* or NULL */
  Sizes own, chosen_for;    /* the kernel's size, and the one that its variant was chosen for */
  const Candidate *schedule,
      *own_schedule;    /* the one that ran, and the launcher's choice; NULL if there was no choice */
  const char *legal;    /* the names of the schedules that were, with a comma before and after each */
  LIST(Sample) samples; /* in the order of the logs */
} Series;

typedef struct {
  Subjects *subjects;
  Map series, misfits; /* by the fields of their lines */
  int processes;
  size_t samples;
} Measurements;

/* Fails, naming the line, on a damaged log. Lines about other modules are skipped. So are those about a kernel that the
 * spec has changed since, with a warning. */
bool log_read(Measurements *measurements, const char *path);

/* Whether the launches of the series could have had that schedule. */
bool series_allows(const Series *series, const Candidate *schedule);

/* Widens `sizes` to hold `more`, which is of the same bucket. */
void sizes_include(Sizes *sizes, Sizes more);

#endif
