/* The times of bench blocks, as a table or as JSON. Failures go to stderr. */
#ifndef CLI_BENCH_REPORT_H
#define CLI_BENCH_REPORT_H

#include "cli/test/run.h"

/* Start one with `is_json` and the arena of `json`. */
typedef struct {
  bool is_json;
  Buffer json; /* the items of the list so far */
  size_t timed, failed;

  /* Of the current spec. */
  const char *path;
  int name_width;
  bool has_heading;
} BenchReport;

void bench_report_begin(BenchReport *report, const char *path, RunList runs);

/* A Judge, whose context is the BenchReport. */
void bench_report_add(Arena *arena, RunList runs, void *context);

void bench_report_end(const BenchReport *report);

#endif
