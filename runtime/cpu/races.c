/* Shared memory, and the races on it. A clock ticks at each synchronisation. Every byte remembers who last wrote it,
 * and two of those who read or atomically updated it, each with the time. An access races with a remembered one that
 * nothing orders before it: no barrier since, no chain of warp_sync calls between the two lanes, and no fence followed
 * by an atomic or volatile access. So a race is found in whichever order the threads happen to run. The clock never
 * goes back, so nothing needs clearing between blocks. */
#include "../core/host.h"
#include "block.h"

#include <string.h>

enum {
  SHARED_BYTES = 288 * 1024, /* the most that a block may ask for, and the scratch of the device headers */
  MAX_REGIONS = 256,
  MAX_REWRITE_BYTES = 32,
};

/* A time, times WW_MAX_THREADS, plus a thread's rank. 0 is long ago. */
typedef uint64_t stamp;

typedef struct {
  stamp write;
  stamp others[WW_CPU_WRITE][2]; /* reads and updates: the latest, and an earlier one that is not ordered before it */
} byte_history;

typedef struct {
  const char *name;
  const char *data;
  size_t bytes;
  byte_history *history;
} region;

/* A write over another thread's, which is harmless if it turns out to store the same bytes. */
typedef struct {
  const region *in; /* NULL if there is none */
  size_t offset, bytes;
  stamp earlier;
  char before[MAX_REWRITE_BYTES];
} rewrite;

/* Accesses from before these times are ordered before what the thread does now. */
typedef struct {
  uint64_t lanes[WW_WARP]; /* those of each lane of its warp */
  uint64_t acquired;       /* those that their own thread has since fenced */
  uint64_t fenced;
} thread_clock;

typedef struct ww_races {
  _Alignas(128) char dynamic[SHARED_BYTES];
  size_t dynamic_bytes, used_bytes;
  uint64_t now, last_barrier;
  int region_count;
  region regions[MAX_REGIONS];
  rewrite pending;
  thread_clock clocks[WW_MAX_THREADS];
  byte_history history[SHARED_BYTES];
} ww_races;

static void poison(void *data, size_t bytes) {
  const uint32_t word = WW_CPU_POISON;
  for (size_t i = 0; i < bytes; i++) ((char *)data)[i] = ((const char *)&word)[i % sizeof word];
}

ww_status ww_races_begin_launch(ww_block *block, size_t dynamic_bytes) {
  if (!block->races) block->races = ww_host_allocate(sizeof *block->races);
  if (!block->races) return WW_ERROR_MEMORY;
  block->races->dynamic_bytes = dynamic_bytes;
  return WW_OK;
}

void ww_races_begin_block(ww_block *block) {
  ww_races *races = block->races;
  races->region_count = 0;
  races->used_bytes = races->dynamic_bytes;
  races->pending.in = NULL;
  poison(races->dynamic, races->dynamic_bytes);
  ww_races_order_block(block);
}

/* Regions */

static const region *find_region(const ww_races *races, const void *address) {
  for (const region *r = races->regions; r < races->regions + races->region_count; r++)
    if ((uintptr_t)address - (uintptr_t)r->data < r->bytes) return r;
  return NULL;
}

static ww_races *races_for(const char *name) {
  if (!ww_running->has_fibers) ww_cpu_fail("it uses the shared %s, but its threads were not set up to cooperate", name);
  return ww_running->races;
}

static void add_region(ww_races *races, const char *name, const char *data, size_t bytes, size_t history_offset) {
  if (races->region_count == MAX_REGIONS || history_offset + bytes > SHARED_BYTES)
    ww_cpu_fail("with %s, it has more shared memory than the checker can watch: %d variables, and %d bytes", name,
                MAX_REGIONS, SHARED_BYTES);
  races->regions[races->region_count++] = (region){name, data, bytes, races->history + history_offset};
}

void ww_cpu_static_shared(const char *name, void *data, size_t bytes) {
  ww_races *races = races_for(name);
  if (bytes == 0 || find_region(races, data)) return;
  add_region(races, name, data, bytes, races->used_bytes);
  races->used_bytes += bytes;
  poison(data, bytes);
}

void *ww_cpu_dynamic_shared(const char *name, size_t offset, size_t bytes) {
  ww_races *races = races_for(name);
  if (offset > races->dynamic_bytes || bytes > races->dynamic_bytes - offset)
    ww_cpu_fail("%s ends past the %zu bytes of dynamic shared memory", name, races->dynamic_bytes);
  char *data = races->dynamic + offset;
  if (bytes > 0 && !find_region(races, data + bytes - 1)) add_region(races, name, data, bytes, offset);
  return data;
}

bool ww_cpu_is_shared(const void *address) { return ww_running->has_fibers && find_region(ww_running->races, address); }

/* Order */

void ww_races_order_block(ww_block *block) { block->races->last_barrier = ++block->races->now; }

void ww_races_order_lanes(ww_block *block, int warp, unsigned lanes) {
  thread_clock *clocks = &block->races->clocks[warp * WW_WARP];
  const uint64_t now = ++block->races->now;
  thread_clock joined = {0};
  WW_EACH_LANE(lane, lanes) {
    joined.lanes[lane] = now;
    if (clocks[lane].acquired > joined.acquired) joined.acquired = clocks[lane].acquired;
    WW_EACH_LANE(absent, ~lanes) {
      if (clocks[lane].lanes[absent] > joined.lanes[absent]) joined.lanes[absent] = clocks[lane].lanes[absent];
    }
  }
  WW_EACH_LANE(lane, lanes) {
    joined.fenced = clocks[lane].fenced;
    clocks[lane] = joined;
  }
}

/* A fence also covers the lanes that have met this one, so that one lane can signal for its warp. */
void ww_cpu_fence(void) {
  ww_block *block = ww_running;
  if (!block->has_fibers) return;
  thread_clock *own = &block->races->clocks[block->rank], *warp = own - block->rank % WW_WARP;
  for (int lane = 0; lane < WW_WARP; lane++)
    if (own->lanes[lane] > warp[lane].fenced) warp[lane].fenced = own->lanes[lane];
  own->fenced = ++block->races->now;
}

void ww_cpu_acquire(void) {
  if (ww_running->has_fibers) ww_running->races->clocks[ww_running->rank].acquired = ww_running->races->now;
}

static int rank_of(stamp access) { return (int)(access % WW_MAX_THREADS); }

static bool is_unordered(const ww_races *races, stamp access, int rank) {
  const uint64_t time = access / WW_MAX_THREADS;
  const int other = rank_of(access);
  if (time < races->last_barrier || other == rank) return false;
  const thread_clock *own = &races->clocks[rank];
  if (other / WW_WARP == rank / WW_WARP && time < own->lanes[other % WW_WARP]) return false;
  return time >= races->clocks[other].fenced || time >= own->acquired;
}

/* Accesses */

static _Noreturn void report(const ww_block *block, const region *in, size_t offset, ww_cpu_access access,
                             ww_cpu_access earlier_access, stamp earlier) {
  static const char *const does[] = {"reads", "atomically updates", "writes"};
  const bool same_warp = rank_of(earlier) / WW_WARP == block->rank / WW_WARP;
  ww_cpu_fail("race on the shared %s: it %s byte %zu, which %s %s, with no %s between them", in->name, does[access],
              offset, ww_thread_name(block, rank_of(earlier)).text, does[earlier_access],
              same_warp ? "warp_sync or block_sync" : "block_sync");
}

void ww_races_settle(ww_block *block) {
  rewrite *pending = &block->races->pending;
  const region *in = pending->in;
  if (!in) return;
  pending->in = NULL;
  if (memcmp(in->data + pending->offset, pending->before, pending->bytes) != 0)
    report(block, in, pending->offset, WW_CPU_WRITE, WW_CPU_WRITE, pending->earlier);
}

static void check_last_write(ww_block *block, const region *in, size_t offset, size_t end, ww_cpu_access access) {
  rewrite *pending = &block->races->pending;
  const stamp write = in->history[offset].write;
  if (pending->in || !is_unordered(block->races, write, block->rank)) return;
  if (access != WW_CPU_WRITE || end - offset > MAX_REWRITE_BYTES)
    report(block, in, offset, access, WW_CPU_WRITE, write);
  *pending = (rewrite){.in = in, .offset = offset, .bytes = end - offset, .earlier = write};
  memcpy(pending->before, in->data + offset, pending->bytes);
}

static void check_others(const ww_block *block, const region *in, size_t offset, ww_cpu_access access) {
  for (ww_cpu_access kind = WW_CPU_READ; kind < WW_CPU_WRITE; kind++) {
    const stamp *others = in->history[offset].others[kind];
    for (int i = 0; i < 2 && kind != access; i++)
      if (is_unordered(block->races, others[i], block->rank)) report(block, in, offset, access, kind, others[i]);
  }
}

/* Of two earlier accesses, the one to keep is from another warp, since only a barrier can order that. */
static void remember(const ww_races *races, stamp others[2], stamp access) {
  const int rank = rank_of(access);
  const bool keeps_other_warp = rank_of(others[1]) / WW_WARP != rank / WW_WARP && is_unordered(races, others[1], rank);
  if (!keeps_other_warp && is_unordered(races, others[0], rank)) others[1] = others[0];
  others[0] = access;
}

void ww_cpu_note(ww_cpu_access access, const void *address, size_t bytes) {
  ww_block *block = ww_running;
  const region *in = block->has_fibers ? find_region(block->races, address) : NULL;
  if (!in) return;
  ww_races_settle(block);
  const size_t start = (size_t)((const char *)address - in->data), end = start + bytes;
  if (end > in->bytes) ww_cpu_fail("an access of %zu bytes runs past the end of the shared %s", bytes, in->name);
  const stamp now = block->races->now * WW_MAX_THREADS + (stamp)block->rank;
  for (size_t offset = start; offset < end; offset++) {
    check_last_write(block, in, offset, end, access);
    check_others(block, in, offset, access);
    if (access == WW_CPU_WRITE)
      in->history[offset].write = now;
    else
      remember(block->races, in->history[offset].others[access], now);
  }
}
