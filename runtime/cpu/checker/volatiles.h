/* Tells a volatile that threads signal through from one that they merely race on. volatiles.c has the rules. */
#ifndef WARPWRIGHT_CPU_CHECKER_VOLATILES_H
#define WARPWRIGHT_CPU_CHECKER_VOLATILES_H

#include "shadow.h"

#pragma GCC visibility push(hidden)

enum { WW_REMEMBERED_READS = 4, WW_REMEMBERED_WRITES = 1024, WW_WIDEST_VOLATILE = 16 };

typedef struct {
  uint64_t launch;
  const void *address;
  size_t bytes;
  ww_record record;
  char before[WW_WIDEST_VOLATILE];
} ww_volatile_write;

typedef struct {
  ww_volatile_write writes[WW_REMEMBERED_WRITES];
} ww_grid_volatiles;

/* Memory that holds an earlier value, for the one read that the running thread is about to make. */
typedef struct {
  void *address; /* NULL if there is none */
  size_t bytes;
  char hidden[WW_WIDEST_VOLATILE];
} ww_block_volatiles;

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

/* Lets other threads run. It may leave an earlier value in memory, until ww_restore_volatile. */
void ww_before_volatile_read(struct ww_block *block, const void *address, size_t bytes);
void ww_restore_volatile(ww_block_volatiles *shown);

/* Gives the kind of access that the write counts as. */
ww_cpu_access ww_before_volatile_write(struct ww_block *block, const void *address, size_t bytes);

/* Whether two accesses that race may be a signal and the wait for it. If so, the verdict is put off. */
bool ww_may_be_signal(struct ww_block *block, const void *address, ww_record earlier, ww_record later);

/* Gives those verdicts, at the end of a launch. */
void ww_judge_volatiles(struct ww_grid *grid);

#pragma GCC visibility pop

#endif
