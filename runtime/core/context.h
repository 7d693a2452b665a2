/* What the runtime keeps in each context. Set-up happens under one mutex; a launch only reads what set-up published. */
#ifndef WARPWRIGHT_CORE_CONTEXT_H
#define WARPWRIGHT_CORE_CONTEXT_H

#include "backend.h"
#include "scratch.h"

#include <pthread.h>
#include <stdatomic.h>

#pragma GCC visibility push(hidden)

extern pthread_mutex_t ww_setup_mutex;

typedef struct ww_context {
  struct ww_context *next;
  _Atomic uint64_t id;
  /* 0 while it is closed, and new each time it opens: state that kernels hold from an earlier epoch is stale. */
  atomic_uint epoch;
  uintptr_t handle;
  ww_hardware hardware;
  ww_resources resources;
  ww_locks lock_memory; /* NULL until a kernel needs it */
  ww_device_counters counters;
  ww_scratch_pool scratch;
} ww_context;

/* The calling thread's context, opened if need be. */
ww_status ww_context_current(ww_context **context);

/* Sees to it that the context has `lock_memory`. The caller holds ww_setup_mutex. */
ww_status ww_context_provide_locks(ww_context *context);

#pragma GCC visibility pop

#endif
