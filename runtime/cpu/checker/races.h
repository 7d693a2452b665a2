/* Checks each access against the shadow, and records it there. */
#ifndef WARPWRIGHT_CPU_CHECKER_RACES_H
#define WARPWRIGHT_CPU_CHECKER_RACES_H

#include "regions.h"
#include "shadow.h"
#include "sites.h"

#pragma GCC visibility push(hidden)

enum { WW_MAX_REWRITES = 64, WW_HINTS = 256 };

/* A write over another thread's, which is harmless if it turns out to store the same bytes. */
typedef struct {
  const char *word;
  ww_record earlier, later; /* the mask of the second is the bytes that both write */
  uint32_t before;
} ww_rewrite;

/* What the latest access from an instruction looked up. The next one from there mostly needs the same. */
typedef struct {
  uintptr_t begin; /* of its region */
  size_t bytes;
  ww_memory memory;
  unsigned site;
  uint64_t site_hash;
  uintptr_t chunk_number;
  ww_chunk *chunk;
} ww_hint;

typedef struct {
  ww_hint hints[WW_HINTS];
  unsigned repeats; /* accesses in a row that had nothing to add to the shadow */
  int pending_count;
  ww_rewrite pending[WW_MAX_REWRITES];
} ww_block_races;

struct ww_block;

void ww_races_begin_launch(ww_block_races *races);

/* Comes just before the running thread makes an access, to any address. Other threads may run first. */
void ww_check_access(struct ww_block *block, const void *pc, const ww_frame *frame, const void *address, size_t bytes,
                     ww_cpu_access kind);

/* The same, compiled for the two commonest kinds. The ww_caller comes in parts, since GCC would pass it through memory.
 */
void ww_check_read(struct ww_block *block, const void *pc, const ww_frame *frame, const void *address, size_t bytes);
void ww_check_write(struct ww_block *block, const void *pc, const ww_frame *frame, const void *address, size_t bytes);

/* Judges the running thread's latest write, now that it has happened. */
void ww_races_settle(struct ww_block *block);

/* The bytes of `mask` in the word at `word`, with zeros for the others, which may not be there to be read. A kernel on
 * another host thread may be updating them. */
static inline uint32_t ww_peek_word(const char *word, unsigned mask) {
  if (mask == WW_RECORD_BYTES) return __atomic_load_n((const uint32_t *)word, __ATOMIC_RELAXED);
  uint32_t value = 0;
  for (int i = 0; i < WW_WORD_BYTES; i++)
    if (mask >> i & 1) value |= (uint32_t)__atomic_load_n((const uint8_t *)word + i, __ATOMIC_RELAXED) << 8 * i;
  return value;
}

#pragma GCC visibility pop

#endif
