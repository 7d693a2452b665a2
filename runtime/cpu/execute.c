/* The start and the end of a launch on the CPU. A kernel whose threads never meet is a plain loop; the others run on
 * fibers. A fault leaves the kernel by longjmp. Each host thread keeps its own block, stacks included, from one launch
 * to the next, so launches on different threads share nothing. */
#include "execute.h"

#include "../core/error.h"
#include "../core/host.h"
#include "block.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

__thread uint3 threadIdx, blockIdx, blockDim, gridDim;
__thread const char *ww_cpu_collective;
__thread ww_block *ww_running;

static pthread_key_t block_key;

static void free_block(void *pointer) {
  ww_block *block = pointer;
  for (int rank = 0; rank < WW_MAX_THREADS; rank++) ww_fiber_free(&block->threads[rank].fiber);
  ww_host_free(block->races);
  ww_host_free(block);
  ww_running = NULL;
}

static void create_key(void) { pthread_key_create(&block_key, free_block); }

static ww_status allocate_block(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, create_key);
  ww_running = ww_host_allocate(sizeof *ww_running);
  if (!ww_running) return WW_ERROR_MEMORY;
  pthread_setspecific(block_key, ww_running);
  return WW_OK;
}

static ww_name name_of(const char *noun, uint3 index, uint3 size) {
  ww_name name;
  if (size.y == 1 && size.z == 1)
    snprintf(name.text, sizeof name.text, "%s %u", noun, index.x);
  else
    snprintf(name.text, sizeof name.text, "%s (%u, %u, %u)", noun, index.x, index.y, index.z);
  return name;
}

ww_name ww_thread_name(const ww_block *block, int rank) {
  return name_of("thread", block->threads[rank].index, blockDim);
}

void ww_cpu_fail(const char *format, ...) {
  ww_block *block = ww_running;
  char text[768];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  block->status = ww_fail(WW_ERROR_KERNEL, "%s of %s: %s", name_of("thread", threadIdx, blockDim).text,
                          name_of("block", blockIdx, gridDim).text, text);
  if (block->has_fibers) ww_fiber_switch(&block->threads[block->rank].fiber, &block->host);
  longjmp(block->exit, 1);
}

/* Steps through a box, x fastest. It gives false on coming round to the start. */
static bool advance(uint3 *index, uint3 size) {
  if (++index->x < size.x) return true;
  index->x = 0;
  if (++index->y < size.y) return true;
  index->y = 0;
  if (++index->z < size.z) return true;
  index->z = 0;
  return false;
}

static void run_plain_loop(ww_block *block) {
  threadIdx = (uint3){0, 0, 0};
  do {
    block->stale_polls = 0;
    block->entry(block->params);
  } while (advance(&threadIdx, blockDim));
}

static ww_status prepare_threads(ww_block *block, size_t dynamic_shared) {
  uint3 index = {0, 0, 0};
  block->thread_count = 0;
  do block->threads[block->thread_count++].index = index;
  while (advance(&index, blockDim));
  block->warp_count = (block->thread_count + WW_WARP - 1) / WW_WARP;
  WW_TRY(ww_races_begin_launch(block, dynamic_shared));
  return ww_start_fibers(block);
}

/* Even success leaves by longjmp: that is what makes ThreadSanitizer forget the frames of the parked fibers. */
static _Noreturn void run_grid(ww_block *block) {
  blockIdx = (uint3){0, 0, 0};
  do (block->has_fibers ? ww_run_fibers : run_plain_loop)(block);
  while (block->status == WW_OK && advance(&blockIdx, gridDim));
  longjmp(block->exit, 1);
}

/* The lock array outlives the launch, and other host threads may be waiting on it. */
static void free_locks(ww_block *block) {
  for (ww_thread *thread = block->threads; block->locks_held > 0; thread++) {
    if (!thread->lock) continue;
    __atomic_store_n(thread->lock, 0, __ATOMIC_RELEASE);
    thread->lock = NULL;
    block->locks_held--;
  }
}

ww_status ww_cpu_execute(const ww_kernel *kernel, const unsigned grid[3], const unsigned block[3],
                         size_t dynamic_shared, const void **params) {
  if (!ww_running) WW_TRY(allocate_block());
  gridDim = (uint3){grid[0], grid[1], grid[2]};
  blockDim = (uint3){block[0], block[1], block[2]};
  ww_cpu_collective = NULL;
  ww_running->entry = (ww_cpu_entry)kernel->entry.function;
  ww_running->params = params;
  ww_running->has_fibers = (kernel->traits & WW_KERNEL_COOPERATES) || kernel->reduce_bytes > 0 || dynamic_shared > 0;
  ww_running->status = WW_OK;
  ww_running->rank = 0;
  if (ww_running->has_fibers) WW_TRY(prepare_threads(ww_running, dynamic_shared));
  if (setjmp(ww_running->exit) == 0) run_grid(ww_running);
  free_locks(ww_running);
  return ww_running->status;
}
