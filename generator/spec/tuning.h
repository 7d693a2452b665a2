/* A module's tuning file, NAME.tuning.lua: what `warpwright tune` measured, and the dispatch that follows from it. */
#ifndef SPEC_TUNING_H
#define SPEC_TUNING_H

#include "spec/spec.h"

#define TUNING_FORMAT 1

/* The launcher's own choice of schedule, in a tuning file and in WW_SCHEDULE. */
#define OWN_SCHEDULE "auto"

typedef struct {
  const char *candidate;
  double microseconds;
} TunedTime;

/* The winner for one set or kernel on one capability, from just above one size up to that of its next entry. */
typedef struct {
  int capability;
  const char *set, *kernel; /* one of them is NULL */
  const char *variant;      /* a set's winner; or the variant of the kernel, if it has any */
  int64_t above;            /* -1 in the first entry */
  int64_t size;             /* at which it was measured */
  int block;                /* a kernel's winner; 0 keeps the default */
  CacheSpec cache;
  const char *schedule;  /* the winner, in an entry for a kernel's schedules and not for its shape; else NULL */
  LIST(TunedTime) times; /* none in an entry that carries the spec's rule on */
  StringList untimed;    /* the other variants of a set, which failed or were not run */
  Location at;
} TuningEntry;
typedef LIST(TuningEntry) TuningEntries;

const char *tuning_path(Arena *arena, const ModuleSpec *module);
bool is_tuning_path(const char *path);

/* "sm_90", or "the CPU back end". */
const char *tuning_device_name(Arena *arena, int capability);

/* Reports a damaged file. The entries are sorted by subject, capability and size; a missing file has none. */
TuningEntries tuning_read(Arena *arena, Diagnostics *diagnostics, const char *path);

/* `fresh` replaces the old entries of its subjects and capabilities, and the stale ones of those capabilities. */
TuningEntries tuning_merge(Arena *arena, const ModuleSpec *module, TuningEntries old, TuningEntries fresh);

const char *tuning_text(Arena *arena, TuningEntries entries);

/* If the module has a tuning file, adds it to the dependencies and fills in `tuning` of the sets and kernels. */
void tuning_load(Arena *arena, Diagnostics *diagnostics, ModuleSpec *module);

#endif
