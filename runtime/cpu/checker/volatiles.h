/* Tells a volatile that threads signal through from one that they merely race on. volatiles.c has the rules. */
#ifndef WARPWRIGHT_CPU_CHECKER_VOLATILES_H
#define WARPWRIGHT_CPU_CHECKER_VOLATILES_H

#include "shadow.h"

#pragma GCC visibility push(hidden)

enum { WW_REMEMBERED_READS = 4 };

typedef struct {
  const void *address;
  uint64_t value;
  uint16_t first_site, repeats;
} ww_volatile_read;

typedef struct {
  bool has_data; /* it has accessed memory since its latest fence, other than to signal */
  bool signals;  /* that fence had such accesses to publish */
  unsigned read_count;
  ww_volatile_read reads[WW_REMEMBERED_READS];
} ww_thread_volatiles;

static inline void ww_volatiles_begin_thread(ww_thread_volatiles *volatiles) {
  volatiles->has_data = volatiles->signals = false;
  volatiles->read_count = 0;
}

static inline void ww_volatiles_fence(ww_thread_volatiles *volatiles) {
  volatiles->signals = volatiles->has_data;
  volatiles->has_data = false;
}

struct ww_block;
struct ww_grid;

/* Both let other threads run. The second gives the kind of access that the write counts as. */
void ww_before_volatile_read(struct ww_block *block, const void *address, size_t bytes);
ww_cpu_access ww_before_volatile_write(struct ww_block *block, bool is_shared);

/* Whether two accesses that race may be a signal and the wait for it. If so, the verdict is put off. */
bool ww_may_be_signal(struct ww_block *block, const void *address, ww_record earlier, ww_record later);

/* Gives those verdicts, at the end of a launch. */
void ww_judge_volatiles(struct ww_grid *grid);

#pragma GCC visibility pop

#endif
