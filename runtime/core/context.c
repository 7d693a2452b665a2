/* A context opens at its first use, and closes in ww_device_release. Nothing tells the runtime that one has been
 * destroyed, but its id never comes up again, so what was kept in it is never used. Records are never freed, since
 * launches search them without a lock; a context that gets the handle of a dead one takes over its record. */
#include "context.h"

#include "error.h"
#include "host.h"

pthread_mutex_t ww_setup_mutex = PTHREAD_MUTEX_INITIALIZER;

static ww_context *_Atomic contexts;

static ww_context *find_context(uint64_t id) {
  ww_context *context = contexts;
  while (context && context->id != id) context = context->next;
  return context;
}

/* The memory has gone with the context, and its addresses may be in use again, so none of it is freed. */
static ww_status forget_dead(ww_context *context) {
  WW_TRY(ww_backend_abandon(&context->resources));
  ww_scratch_forget_all(&context->scratch);
  context->lock_memory = NULL;
  context->counters = (ww_device_counters){0};
  context->epoch = 0;
  return WW_OK;
}

/* Makes find_context find the current context, which is new to the runtime. */
static ww_status add_context(uint64_t id) {
  uintptr_t handle;
  WW_TRY(ww_backend_context_handle(&handle));
  for (ww_context *dead = contexts; dead; dead = dead->next) {
    if (dead->handle != handle) continue;
    WW_TRY(forget_dead(dead));
    dead->id = id;
    return WW_OK;
  }
  ww_context *context = ww_host_allocate(sizeof *context);
  if (!context) return WW_ERROR_MEMORY;
  context->next = contexts;
  context->id = id;
  context->handle = handle;
  contexts = context;
  return WW_OK;
}

static ww_status open_context(uint64_t id, ww_context **result) {
  static unsigned last_epoch;
  if (!find_context(id)) WW_TRY(add_context(id));
  ww_context *context = *result = find_context(id);
  if (context->epoch != 0) return WW_OK;
  WW_TRY(ww_backend_open(&context->resources, &context->hardware));
  context->epoch = ++last_epoch;
  return WW_OK;
}

ww_status ww_context_current(ww_context **context) {
  uint64_t id;
  WW_TRY(ww_backend_context_id(&id));
  *context = find_context(id);
  if (*context && (*context)->epoch != 0) return WW_OK;
  pthread_mutex_lock(&ww_setup_mutex);
  const ww_status status = open_context(id, context);
  pthread_mutex_unlock(&ww_setup_mutex);
  return status;
}

/* Kernels that can reach the same elements must take the same locks, so contexts that share memory share the array. */
static ww_locks locks_of_a_sibling(const ww_context *context) {
  for (const ww_context *other = contexts; other; other = other->next)
    if (other != context && other->lock_memory && other->resources.memory_id == context->resources.memory_id)
      return other->lock_memory;
  return NULL;
}

ww_status ww_context_provide_locks(ww_context *context) {
  if (!context->lock_memory) context->lock_memory = locks_of_a_sibling(context);
  if (context->lock_memory) return WW_OK;
  WW_TRY(ww_backend_allocate_locks(&context->resources, &context->lock_memory));
  context->counters.lock_arrays++;
  return WW_OK;
}

/* Goes on past failures: after a kernel's fault every call fails, and the reset that follows frees the memory. */
static ww_status close_context(ww_context *context) {
  if (!context || context->epoch == 0) return WW_OK;
  ww_status status = ww_backend_wait_for_context();
  status = ww_first_failure(status, ww_scratch_free_all(&context->scratch));
  if (context->lock_memory && !locks_of_a_sibling(context))
    status = ww_first_failure(status, ww_backend_free_locks(context->lock_memory));
  context->lock_memory = NULL;
  ww_backend_close(&context->resources);
  context->epoch = 0;
  return status;
}

ww_status ww_device_release(void) {
  uint64_t id;
  WW_TRY(ww_backend_context_id(&id));
  pthread_mutex_lock(&ww_setup_mutex);
  const ww_status status = close_context(find_context(id));
  pthread_mutex_unlock(&ww_setup_mutex);
  return status;
}

ww_status ww_device_read_counters(ww_device_counters *counters) {
  if (!counters) return ww_refuse(__func__, "the result is NULL");
  uint64_t id;
  WW_TRY(ww_backend_context_id(&id));
  pthread_mutex_lock(&ww_setup_mutex);
  const ww_context *context = find_context(id);
  *counters = context ? context->counters : (ww_device_counters){0};
  pthread_mutex_unlock(&ww_setup_mutex);
  return WW_OK;
}
