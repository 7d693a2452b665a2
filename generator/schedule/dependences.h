/* Whether the trips of a loop may be made by different threads. */
#ifndef SCHEDULE_DEPENDENCES_H
#define SCHEDULE_DEPENDENCES_H

#include "schedule/chooser.h"

typedef struct {
  const Loop *loop;
  AccessList accesses; /* in it */
  Carries carries;
  bool can_batch;       /* its trips can be counted beforehand, and all are made */
  const char *obstacle; /* to sharing it, as words that follow "since"; or NULL */
  const char *cure;     /* or NULL */
  bool regroups;        /* sharing it may change the bits of a result, as its mark allows */
} Dependences;

Dependences dependences_of(const Chooser *chooser, const Loop *loop);

/* Reports each loop under `#pragma parallel` that is seen to break its promise. */
void check_marked_loops(Arena *arena, Diagnostics *diagnostics, const AccessTable *table);

#endif
