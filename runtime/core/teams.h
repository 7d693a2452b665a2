/* Chooses the size of a schedule's teams and blocks, and the parts of its rows, for one launch. The choice depends on
 * the device, the kernel and the shapes alone, and so do the bits of the result. */
#ifndef WARPWRIGHT_CORE_TEAMS_H
#define WARPWRIGHT_CORE_TEAMS_H

#include "backend.h"

#pragma GCC visibility push(hidden)

/* The arguments of ww_launch_teams, for a range that is not empty. */
typedef struct ww_team_work {
  const ww_kernel *kernel;
  const ww_hardware *hardware;
  const ww_binary *binary;
  const ww_range *axes;
  int rank;
  int64_t trips, copy_bytes;
} ww_team_work;

typedef struct ww_team_launch {
  ww_teams teams; /* but for its phase and results */
  int block;
  int64_t blocks, dynamic_shared;
  int phases;
} ww_team_launch;

ww_status ww_form_teams(const ww_team_work *work, ww_team_launch *launch);

#pragma GCC visibility pop

#endif
