/* Picks the thread that runs next. The lanes of one warp take turns, in order, for as long as any can run; then comes
 * the next warp. A warp whose lanes keep yielding loses its turn too, since it may be waiting for another. Nothing is
 * random, so a launch goes the same way every time. */
#include "../core/host.h"
#include "block.h"

#include <inttypes.h>
#include <sched.h>
#include <warpwright/launch.h>

enum {
  YIELDS_PER_TURN = 1024,
  POLLS_PER_CLOCK_READ = 1 << 16,
  PATIENCE_SECONDS = 3, /* a kernel on another host thread may yet write what this one waits for */
};

static int next_rank(ww_block *block) {
  const int warp = block->rank / WW_WARP, lane = block->rank % WW_WARP;
  const unsigned ready = block->warps[warp].ready, later = ready & ~1u << lane;
  if (later) return warp * WW_WARP + __builtin_ctz(later);
  /* While a lock is held here, other warps would only spin on it. */
  if (ready && (block->yields < YIELDS_PER_TURN || block->locks_held > 0)) return warp * WW_WARP + __builtin_ctz(ready);
  block->yields = 0;
  for (int step = 1; step <= block->warp_count; step++) {
    const int other = (warp + step) % block->warp_count;
    if (block->warps[other].ready) return other * WW_WARP + __builtin_ctz(block->warps[other].ready);
  }
  ww_report_deadlock(block);
}

static void switch_to(ww_block *block, ww_fiber *from, int rank) {
  block->rank = rank;
  threadIdx = block->threads[rank].index;
  if (from != &block->threads[rank].fiber) ww_fiber_switch(from, &block->threads[rank].fiber);
}

void ww_reschedule(ww_block *block) {
  const char *const collective = ww_cpu_collective;
  ww_races_settle(block);
  switch_to(block, &block->threads[block->rank].fiber, next_rank(block));
  ww_cpu_collective = collective;
}

static void end_thread(ww_block *block) {
  ww_races_settle(block);
  ww_warp *warp = &block->warps[block->rank / WW_WARP];
  warp->alive &= ~(1u << block->rank % WW_WARP);
  warp->ready &= warp->alive;
  block->stale_polls = 0;
  if (--block->alive == 0) {
    ww_fiber_switch(&block->threads[block->rank].fiber, &block->host);
    return;
  }
  ww_excuse_thread(block);
  ww_reschedule(block);
}

/* A fiber runs the thread of its rank in each block of the launch. */
static void run_threads(void) {
  for (ww_block *block = ww_running;; end_thread(block)) {
    ww_cpu_collective = NULL;
    block->entry(block->params);
  }
}

ww_status ww_start_fibers(ww_block *block) {
  for (int rank = 0; rank < block->thread_count; rank++)
    WW_TRY(ww_fiber_start(&block->threads[rank].fiber, run_threads));
  return WW_OK;
}

void ww_run_fibers(ww_block *block) {
  for (int warp = 0; warp < block->warp_count; warp++) {
    const int count = block->thread_count - warp * WW_WARP;
    const unsigned lanes = count < WW_WARP ? (1u << count) - 1 : ~0u;
    block->warps[warp] = (ww_warp){.alive = lanes, .ready = lanes};
  }
  block->alive = block->thread_count;
  block->at_barrier = block->votes = 0;
  block->yields = 0;
  block->stale_polls = 0;
  ww_races_begin_block(block);
  switch_to(block, &block->host, 0);
}

void ww_cpu_yield(void) {
  ww_block *block = ww_running;
  if (!block->has_fibers) return;
  block->yields++;
  ww_reschedule(block);
}

static bool is_news(ww_thread *thread, uint64_t poll) {
  for (int i = 0; i < WW_REMEMBERED_POLLS; i++)
    if (thread->polls[i] == poll) return false;
  thread->polls[thread->poll_count++ % WW_REMEMBERED_POLLS] = poll;
  return true;
}

static void check_patience(ww_block *block) {
  const int64_t now = ww_host_nanoseconds();
  if (block->stale_polls == POLLS_PER_CLOCK_READ) block->stale_since = now;
  if (now - block->stale_since > PATIENCE_SECONDS * INT64_C(1000000000))
    ww_cpu_fail("it has spun for %d s on a volatile or atomic value that no thread changes; blocks run one after "
                "another here, so none can wait for a later one",
                PATIENCE_SECONDS);
  sched_yield();
}

void ww_cpu_poll(const void *address, uint64_t seen) {
  ww_block *block = ww_running;
  if (is_news(&block->threads[block->rank], (uintptr_t)address * UINT64_C(0x9e3779b97f4a7c15) + seen))
    block->stale_polls = 0;
  else if (++block->stale_polls % POLLS_PER_CLOCK_READ == 0)
    check_patience(block);
  ww_cpu_yield();
  ww_cpu_acquire();
}

void ww_cpu_hold(uint32_t *lock) { // NOLINT(readability-non-const-parameter): a failed launch writes it
  ww_block *block = ww_running;
  block->threads[block->rank].lock = lock;
  block->locks_held += lock ? 1 : -1;
}
