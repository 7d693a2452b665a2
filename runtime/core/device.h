/* What the runtime keeps on each device. Set-up happens under one mutex; a launch only reads what set-up published. */
#ifndef WARPWRIGHT_CORE_DEVICE_H
#define WARPWRIGHT_CORE_DEVICE_H

#include "backend.h"
#include "scratch.h"

#include <pthread.h>
#include <stdatomic.h>

#pragma GCC visibility push(hidden)

extern pthread_mutex_t ww_setup_mutex;

typedef struct ww_device {
  int ordinal;
  /* 0 while it is closed, and new each time it opens: state that kernels hold from an earlier epoch is stale. */
  atomic_uint epoch;
  ww_hardware hardware;
  ww_locks lock_memory; /* NULL until a kernel needs it */
  ww_scratch_pool scratch;
  ww_device_counters counters;
} ww_device;

/* The calling thread's device, opened if need be. */
ww_status ww_device_current(ww_device **device);

/* One that is open. */
ww_device *ww_device_at(int ordinal);

#pragma GCC visibility pop

#endif
