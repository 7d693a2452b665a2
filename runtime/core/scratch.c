/* Finds scratch for a reduction in one of three ways. A stream keeps a buffer, since its launches never overlap and
 * each leaves the counter of arrivals at zero: that costs a launch nothing. A captured launch gets a buffer for as long
 * as its graph lives, since a graph may run on any stream. Whatever is left, a huge grid or one stream too many,
 * borrows memory in stream order, so that a program that keeps making streams does not grow. */
#include "scratch.h"

#include "context.h"
#include "error.h"
#include "host.h"

enum {
  HEADER_BYTES = WW_ALIGNMENT,  /* holds the counter */
  KEPT_BYTES = 512 * 1024,      /* 64 bytes for each block that the largest GPUs can hold at once */
  WORKSPACE_BYTES = 512 * 1024, /* work that needs more takes so long that borrowing adds nothing to it */
};

typedef struct ww_graph_buffer {
  struct ww_graph_buffer *next;
  void *memory;
  int64_t bytes;
  atomic_bool taken;
} graph_buffer;

static ww_kept *find_kept(ww_scratch_pool *pool, uint64_t queue) {
  const int count = atomic_load_explicit(&pool->kept_count, memory_order_acquire);
  for (int i = 0; i < count; i++)
    if (pool->kept[i].queue == queue) return &pool->kept[i];
  return NULL;
}

static ww_status add_kept(ww_context *context, uint64_t queue, ww_kept **kept) {
  ww_scratch_pool *pool = &context->scratch;
  const int count = pool->kept_count;
  *kept = find_kept(pool, queue);
  if (*kept || count == WW_SCRATCH_QUEUES) return WW_OK;
  void *memory;
  WW_TRY(ww_backend_allocate(&context->resources, KEPT_BYTES + WORKSPACE_BYTES, &memory));
  context->counters.scratch_buffers++;
  *kept = &pool->kept[count];
  (*kept)->queue = queue;
  (*kept)->memory = memory;
  pool->kept_count = count + 1;
  return WW_OK;
}

/* Gives NULL if there is no room for another queue. */
static ww_status take_kept(ww_context *context, uint64_t queue, ww_kept **kept) {
  *kept = find_kept(&context->scratch, queue);
  if (*kept || context->scratch.kept_count == WW_SCRATCH_QUEUES) return WW_OK;
  pthread_mutex_lock(&ww_setup_mutex);
  const ww_status status = add_kept(context, queue, kept);
  pthread_mutex_unlock(&ww_setup_mutex);
  return status;
}

static graph_buffer *find_idle(const ww_scratch_pool *pool, int64_t bytes) {
  for (graph_buffer *buffer = pool->graph_buffers; buffer; buffer = buffer->next)
    if (!buffer->taken && (buffer->bytes == bytes || !buffer->memory)) return buffer;
  return NULL;
}

static ww_status claim_graph_buffer(ww_context *context, int64_t bytes, graph_buffer **claimed) {
  graph_buffer *buffer = find_idle(&context->scratch, bytes);
  if (!buffer) {
    buffer = ww_host_allocate(sizeof *buffer);
    if (!buffer) return WW_ERROR_MEMORY;
    buffer->next = context->scratch.graph_buffers;
    context->scratch.graph_buffers = buffer;
  }
  if (!buffer->memory) {
    WW_TRY(ww_backend_allocate(&context->resources, (size_t)bytes, &buffer->memory));
    context->counters.scratch_buffers++;
    buffer->bytes = bytes;
  }
  buffer->taken = true;
  *claimed = buffer;
  return WW_OK;
}

static void release_graph_buffer(void *buffer) { ((graph_buffer *)buffer)->taken = false; }

static ww_status take_for_graph(ww_context *context, ww_stream stream, int64_t bytes, void **memory) {
  /* Few different sizes, so that the buffers of dead graphs suit new ones. */
  int64_t rounded = 4096;
  while (rounded < bytes) rounded *= 2;
  graph_buffer *buffer = NULL;
  pthread_mutex_lock(&ww_setup_mutex);
  const ww_status status = claim_graph_buffer(context, rounded, &buffer);
  pthread_mutex_unlock(&ww_setup_mutex);
  WW_TRY(status);
  *memory = buffer->memory;
  return ww_backend_after_graph(stream, release_graph_buffer, buffer);
}

static ww_status borrow(const ww_context *context, ww_stream stream, int64_t bytes, void **memory) {
  WW_TRY(ww_backend_borrow(&context->resources, stream, (size_t)bytes, memory));
  const ww_status status = ww_backend_zero(stream, *memory, sizeof(unsigned));
  return status == WW_OK ? WW_OK : ww_first_failure(status, ww_backend_give_back(stream, *memory));
}

ww_status ww_scratch_take(ww_context *context, ww_stream stream, int64_t partial_bytes, ww_scratch *scratch) {
  if (partial_bytes > INT64_MAX / 4) return ww_fail(WW_ERROR_MEMORY, "the size of its partial results overflows");
  const int64_t bytes = HEADER_BYTES + partial_bytes;
  ww_queue queue;
  WW_TRY(ww_backend_queue_of(stream, &queue));
  void *memory = NULL;
  ww_kept *kept = NULL;
  if (queue.capturing)
    WW_TRY(take_for_graph(context, stream, bytes, &memory));
  else if (bytes <= KEPT_BYTES)
    WW_TRY(take_kept(context, queue.id, &kept));
  if (kept) memory = kept->memory;
  const bool borrowed = !memory;
  if (borrowed) WW_TRY(borrow(context, stream, bytes, &memory));
  *scratch = (ww_scratch){{.arrivals = memory, .partials = (char *)memory + HEADER_BYTES}, borrowed};
  return WW_OK;
}

ww_status ww_scratch_return(const ww_scratch *scratch, ww_stream stream, ww_status launched) {
  unsigned *arrivals = scratch->reduction.arrivals;
  if (scratch->borrowed) return ww_first_failure(launched, ww_backend_give_back(stream, arrivals));
  /* The checker stops a kernel where it faults, after some blocks have arrived. */
  if (launched == WW_ERROR_KERNEL) ww_backend_zero(stream, arrivals, sizeof *arrivals);
  return launched;
}

/* Another thread's launches in the same stream may come between those of this one, so it must have the room alone. */
ww_status ww_workspace_take(ww_context *context, ww_stream stream, size_t bytes, ww_workspace *workspace) {
  ww_queue queue;
  ww_kept *kept = NULL;
  WW_TRY(ww_backend_queue_of(stream, &queue));
  if (!queue.capturing && bytes <= WORKSPACE_BYTES) WW_TRY(take_kept(context, queue.id, &kept));
  if (kept && atomic_exchange(&kept->workspace_is_taken, true)) kept = NULL;
  *workspace = (ww_workspace){kept ? kept->memory + KEPT_BYTES : NULL, kept};
  return kept ? WW_OK : ww_backend_borrow(&context->resources, stream, bytes, &workspace->memory);
}

ww_status ww_workspace_return(const ww_workspace *workspace, ww_stream stream) {
  if (!workspace->kept) return ww_backend_give_back(stream, workspace->memory);
  workspace->kept->workspace_is_taken = false;
  return WW_OK;
}

ww_status ww_scratch_free_all(ww_scratch_pool *pool) {
  ww_status status = WW_OK;
  for (int i = 0; i < pool->kept_count; i++) status = ww_first_failure(status, ww_backend_free(pool->kept[i].memory));
  for (graph_buffer *buffer = pool->graph_buffers; buffer; buffer = buffer->next)
    if (buffer->memory) status = ww_first_failure(status, ww_backend_free(buffer->memory));
  ww_scratch_forget_all(pool);
  return status;
}

void ww_scratch_forget_all(ww_scratch_pool *pool) {
  pool->kept_count = 0;
  /* The records stay: a graph that is still alive will release its own. */
  for (graph_buffer *buffer = pool->graph_buffers; buffer; buffer = buffer->next) buffer->memory = NULL;
}
