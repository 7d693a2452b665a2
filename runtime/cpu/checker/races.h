/* Checks each access against the shadow, and records it there. */
#ifndef WARPWRIGHT_CPU_CHECKER_RACES_H
#define WARPWRIGHT_CPU_CHECKER_RACES_H

#include "shadow.h"

#pragma GCC visibility push(hidden)

enum { WW_MAX_REWRITES = 64 };

/* A write over another thread's, which is harmless if it turns out to store the same bytes. */
typedef struct {
  const char *word;
  ww_record earlier, later; /* the mask of the second is the bytes that both write */
  uint32_t before;
} ww_rewrite;

typedef struct {
  unsigned repeats; /* accesses in a row that had nothing to add to the shadow */
  int pending_count;
  ww_rewrite pending[WW_MAX_REWRITES];
} ww_block_races;

struct ww_block;

/* Comes just before the running thread makes an access, to any address. Other threads may run first. */
void ww_check_access(struct ww_block *block, ww_cpu_access kind, const void *address, size_t bytes);

/* Judges the running thread's latest write, now that it has happened. Due before any other thread runs. */
void ww_races_settle(struct ww_block *block);

/* The bytes of `mask` in the word at `word`, with zeros for the others, which may not be there to be read. */
uint32_t ww_peek_word(const char *word, unsigned mask);

#pragma GCC visibility pop

#endif
