/* A schedule is a value that says how a kernel's work is given to threads. It is chosen from the table of accesses,
 * before anything is known of masks, and apply.h turns it and an instance into an ordinary instance. */
#ifndef SCHEDULE_SCHEDULE_H
#define SCHEDULE_SCHEDULE_H

#include "accesses/table.h"
#include "schedule/decision.h"

typedef enum {
  SCHEDULE_GRID,   /* the author's own grid and block */
  SCHEDULE_DIRECT, /* the axes of the range lie along those of the grid; see ww_launch_range */
} ScheduleKind;

typedef struct {
  ScheduleKind kind;
  const char *name;
  size_t axes[LIMIT_RANK]; /* places in instance->ranges, fastest first */
  int planes;              /* the indices of the third axis that one thread takes */
  int block[3];            /* all at least 1 */
  bool is_block_open;      /* the code works with other sizes too, so tuning may choose */
  bool keeps_block_shape;  /* the launch may not fold the block to suit the range */
  Decisions decisions;
} Schedule;

typedef LIST(const Schedule *) ScheduleList;

/* At least one. It reports a launch shape that cannot be given to a range. */
ScheduleList schedules_of(Arena *arena, Diagnostics *diagnostics, const AccessTable *table);

int schedule_threads(const Schedule *schedule);

#endif
