/* Memory for the partial results of reductions and scans, which no two launches that may overlap can share. */
#ifndef WARPWRIGHT_CORE_SCRATCH_H
#define WARPWRIGHT_CORE_SCRATCH_H

#include <warpwright/launch.h>

#include <stdatomic.h>

#pragma GCC visibility push(hidden)

struct ww_context;

enum { WW_SCRATCH_QUEUES = 64 };

/* What one queue keeps: room for a reduction, and then a workspace. */
typedef struct ww_kept {
  uint64_t queue;
  char *memory;
  atomic_bool workspace_is_taken;
} ww_kept;

/* One context's. */
typedef struct ww_scratch_pool {
  ww_kept kept[WW_SCRATCH_QUEUES];
  atomic_int kept_count;
  struct ww_graph_buffer *graph_buffers;
} ww_scratch_pool;

/* One launch's. */
typedef struct ww_scratch {
  ww_reduction reduction;
  bool borrowed;
} ww_scratch;

ww_status ww_scratch_take(struct ww_context *context, ww_stream stream, int64_t partial_bytes, ww_scratch *scratch);

/* Follows the launch, and passes on its status, `launched`. */
ww_status ww_scratch_return(const ww_scratch *scratch, ww_stream stream, ww_status launched);

/* Uninitialised memory for all the launches that the calling thread gives `stream` between the two calls. */
typedef struct ww_workspace {
  void *memory;
  ww_kept *kept; /* NULL if it is borrowed */
} ww_workspace;

ww_status ww_workspace_take(struct ww_context *context, ww_stream stream, size_t bytes, ww_workspace *workspace);
ww_status ww_workspace_return(const ww_workspace *workspace, ww_stream stream);

/* Under ww_setup_mutex, with the context idle. */
ww_status ww_scratch_free_all(ww_scratch_pool *pool);

/* Likewise, where the memory is gone already. */
void ww_scratch_forget_all(ww_scratch_pool *pool);

#pragma GCC visibility pop

#endif
