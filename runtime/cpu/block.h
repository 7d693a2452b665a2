/* The state of the block that a host thread is running, which the parts of the executor share. execute.c starts and
 * ends launches, schedule.c picks the thread that runs next, meet.c holds threads at collectives and barriers, and
 * races.c watches shared memory. */
#ifndef WARPWRIGHT_CPU_BLOCK_H
#define WARPWRIGHT_CPU_BLOCK_H

#include "fiber.h"

#include <setjmp.h>
#include <warpwright/cpu/machine.h>

#pragma GCC visibility push(hidden)

enum {
  WW_WARP = 32,
  WW_MAX_THREADS = 1024,
  WW_MAX_WARPS = WW_MAX_THREADS / WW_WARP,
  WW_REMEMBERED_POLLS = 4, /* a spin loop may watch this many words and still be seen to be stuck */
};

/* Visits the set bits of a mask, lowest first. */
#define WW_EACH_LANE(lane, mask)                                                                                       \
  for (unsigned lane##s_left = (mask), lane; lane##s_left && (lane = (unsigned)__builtin_ctz(lane##s_left), true);     \
       lane##s_left &= lane##s_left - 1)

/* What a thread waits at. */
typedef struct {
  const char *call;
  bool needs_all; /* a barrier that does not excuse threads that have returned */
  int line;       /* of a barrier */
  ww_cpu_operation operation;
  unsigned mask;
  int source;
  uint64_t value, result;
} ww_meeting;

typedef struct {
  ww_fiber fiber;
  uint3 index;
  ww_meeting meeting;
  uint32_t *lock;
  uint64_t polls[WW_REMEMBERED_POLLS];
  unsigned poll_count;
} ww_thread;

/* Each field is a set of lanes. A lane that is alive is in exactly one of the next three. */
typedef struct {
  unsigned alive;
  unsigned ready, at_collective, at_barrier;
  unsigned ran_to_end; /* passed WW_KERNEL_END */
} ww_warp;

typedef struct {
  ww_cpu_entry entry;
  const void **params;
  bool has_fibers;
  ww_status status;
  jmp_buf exit;
  ww_fiber host;

  int thread_count, warp_count;
  int rank; /* of the running thread; 0 without fibers */
  int alive, at_barrier, votes;
  int locks_held;
  unsigned yields;      /* since this warp's turn began */
  uint64_t stale_polls; /* since any thread last saw something new */
  int64_t stale_since;  /* in nanoseconds */
  struct ww_races *races;
  ww_warp warps[WW_MAX_WARPS];
  ww_thread threads[WW_MAX_THREADS];
} ww_block;

extern __thread ww_block *ww_running;

/* execute.c */

/* "thread 5" or "thread (5, 1, 0)". */
typedef struct {
  char text[48];
} ww_name;
ww_name ww_thread_name(const ww_block *block, int rank);

/* Like ww_cpu_fail, for any thread of the block. */
#define WW_FAIL_THREAD(block, rank, ...) (threadIdx = (block)->threads[rank].index, ww_cpu_fail(__VA_ARGS__))

/* schedule.c */

/* Readies a fiber for each thread, once for a launch. */
ww_status ww_start_fibers(ww_block *block);

/* Runs the block at blockIdx on them, until it ends or fails. */
void ww_run_fibers(ww_block *block);

/* Runs other threads, until this one is ready and its turn has come. */
void ww_reschedule(ww_block *block);

/* meet.c */

/* Releases those who waited only for the running thread, which has ended. */
void ww_excuse_thread(ww_block *block);

/* Says why no thread can run. */
_Noreturn void ww_report_deadlock(ww_block *block);

/* races.c */

/* `races` is allocated here, and freed by ww_host_free. */
ww_status ww_races_begin_launch(ww_block *block, size_t dynamic_bytes);
void ww_races_begin_block(ww_block *block);
void ww_races_order_block(ww_block *block);
void ww_races_order_lanes(ww_block *block, int warp, unsigned lanes);

/* Judges the running thread's latest write, now that it has happened. Due before any other thread runs. */
void ww_races_settle(ww_block *block);

#pragma GCC visibility pop

#endif
