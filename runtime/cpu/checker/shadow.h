/* Shadow memory: the earlier accesses of a launch that a later one may race with.
 *
 * Memory is shadowed in chunks of 256 bytes, as they are touched. A chunk has from one to seven planes, and a plane has
 * one record for each word of four bytes. A record says which of the word's bytes it covers, so races are found to the
 * byte. Most chunks need one or two planes; with all seven, a byte has 14.4 of shadow. */
#ifndef WARPWRIGHT_CPU_CHECKER_SHADOW_H
#define WARPWRIGHT_CPU_CHECKER_SHADOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <warpwright/cpu/machine.h>

#pragma GCC visibility push(hidden)

enum {
  WW_WORD_BYTES = 4,
  WW_CHUNK_BYTES = 256,
  WW_CHUNK_WORDS = WW_CHUNK_BYTES / WW_WORD_BYTES,
  WW_SECTION_CHUNKS = 256,
  WW_SECTION_BYTES = WW_SECTION_CHUNKS * WW_CHUNK_BYTES,
  WW_SHADOW_BUCKETS = 1 << 14,
  WW_MAX_PLANES = 7,
};

/* An access to some bytes of a word. From the lowest bit up it has a mask of the bytes (4 bits), the kind of access
 * (4), the thread's rank (10), the tick (32), the site (13) and a flag. It is empty if the mask is. */
typedef uint64_t ww_record;

#define WW_RECORD_BYTES UINT64_C(0xf)
#define WW_RECORD_AUTHOR (UINT64_C(0x3ffffffffff) << 8) /* the rank and the tick */
#define WW_RECORD_OBSERVED (UINT64_C(1) << 63)          /* an atomic write that a later atomic access has seen */

static inline ww_record ww_record_of(unsigned bytes, ww_cpu_access kind, int rank, uint32_t tick) {
  return bytes | (uint64_t)kind << 4 | (uint64_t)rank << 8 | (uint64_t)tick << 18;
}
static inline ww_record ww_record_with_site(ww_record record, unsigned site) { return record | (uint64_t)site << 50; }
static inline ww_cpu_access ww_record_kind(ww_record record) { return (ww_cpu_access)(record >> 4 & 0xf); }
static inline int ww_record_rank(ww_record record) { return (int)(record >> 8 & 0x3ff); }
static inline uint32_t ww_record_tick(ww_record record) { return (uint32_t)(record >> 18); }
static inline unsigned ww_record_site(ww_record record) { return (unsigned)(record >> 50 & 0x1fff); }

typedef struct ww_plane {
  ww_record records[WW_CHUNK_WORDS];
  struct ww_plane *next;
} ww_plane;

typedef struct {
  uint32_t owner;                      /* the block that touched it last, by the tick at which that began */
  uint8_t written[WW_CHUNK_WORDS / 2]; /* by that block: a bit for each byte */
  ww_plane first;
} ww_chunk;

typedef struct ww_section {
  uintptr_t number; /* its address, over WW_SECTION_BYTES */
  struct ww_section *next_in_bucket, *older;
  ww_chunk *chunks[WW_SECTION_CHUNKS];
} ww_section;

typedef struct {
  struct ww_slab *slabs, *spare_slabs;
  size_t slab_bytes_left;
  ww_section *newest;
  ww_section *buckets[WW_SHADOW_BUCKETS];
} ww_shadow;

ww_chunk *ww_add_chunk(ww_shadow *shadow, uintptr_t address);
ww_plane *ww_add_plane(ww_shadow *shadow, ww_plane *last);

static inline ww_section *ww_section_at(const ww_shadow *shadow, uintptr_t address) {
  const uintptr_t number = address / WW_SECTION_BYTES;
  ww_section *section = shadow->buckets[number % WW_SHADOW_BUCKETS];
  while (section && section->number != number) section = section->next_in_bucket;
  return section;
}

static inline ww_chunk *ww_chunk_at(ww_shadow *shadow, uintptr_t address) {
  const ww_section *section = ww_section_at(shadow, address);
  ww_chunk *chunk = section ? section->chunks[address / WW_CHUNK_BYTES % WW_SECTION_CHUNKS] : NULL;
  return chunk ? chunk : ww_add_chunk(shadow, address);
}

/* Forgets every access, and keeps a little of the memory for the next launch. */
void ww_shadow_clear(ww_shadow *shadow);
void ww_shadow_free(ww_shadow *shadow);

#pragma GCC visibility pop

#endif
