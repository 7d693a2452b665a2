/* A kernel's state in one context: all that its first launch there sets up, and its later ones only read. */
#ifndef WARPWRIGHT_CORE_BINDING_H
#define WARPWRIGHT_CORE_BINDING_H

#include "context.h"

#pragma GCC visibility push(hidden)

/* Ties something of a module to one context. A module's records of one thing form a list that only grows. */
typedef struct ww_record {
  struct ww_record *next;
  struct ww_record *made_before; /* of any module */
  ww_context *context;
  atomic_uint epoch; /* the context's, once the set-up is complete */
} ww_record;

typedef struct ww_kernel_state {
  ww_record record;
  atomic_uint loaded_epoch; /* the context's, once `binary` is known */
  ww_binary binary;
  ww_locks locks;
  int forced_block;
  int forced_cache;
  bool logged;
  atomic_int carveout; /* the kernel's attribute; WW_OWN_CARVEOUT until it is set */
  atomic_bool opted_in;
} ww_binding;

/* The kernel's state in the current context, set up if need be. */
ww_status ww_bind(ww_kernel *kernel, ww_binding **binding);

/* Likewise, but only its `binary` is sure to be there. */
ww_status ww_load(ww_kernel *kernel, ww_binding **binding);

/* Sees to it that `launch` may use its shared memory, and runs with `carveout`. */
ww_status ww_binding_configure(ww_binding *binding, ww_launch *launch, int carveout);

#pragma GCC visibility pop

#endif
