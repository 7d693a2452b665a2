/* Two accesses race if they share a byte, their kinds conflict, and neither is ordered before the other. Each access is
 * compared with the records of its word, so a race is found in whichever order its threads happen to run.
 *
 * A record is dropped when a later access, which is ordered after it, conflicts with all that it does. Of unordered
 * records of one kind, the oldest from another block, warp, lane and trip are kept, since each of those takes something
 * else to order it. */
#include "races.h"

#include "../block.h"
#include "report.h"

#include <string.h>

/* For what lies on the path of every access, so that it is compiled for each kind. */
#define HOT __attribute__((always_inline)) static inline

enum {
  READ = 1 << WW_CPU_READ,
  WRITE = 1 << WW_CPU_WRITE,
  VOLATILE_READ = 1 << WW_CPU_VOLATILE_READ,
  VOLATILE_WRITE = 1 << WW_CPU_VOLATILE_WRITE,
  LOAD = 1 << WW_CPU_LOAD,
  STORE = 1 << WW_CPU_STORE,
  RESET = 1 << WW_CPU_RESET,
  EXCHANGE = 1 << WW_CPU_EXCHANGE,
  UPDATE = 1 << WW_CPU_UPDATE,
  SWAP = 1 << WW_CPU_SWAP,
  BLOCK_UPDATE = 1 << WW_CPU_BLOCK_UPDATE,
  BLOCK_SWAP = 1 << WW_CPU_BLOCK_SWAP,

  OF_BLOCK_SCOPE = BLOCK_UPDATE | BLOCK_SWAP,
  READS_AND_WRITES = UPDATE | EXCHANGE | SWAP | OF_BLOCK_SCOPE,
  ATOMIC_WRITES = STORE | RESET | READS_AND_WRITES,
  ATOMICS = LOAD | ATOMIC_WRITES,
  OVERWRITES = WRITE | VOLATILE_WRITE | STORE | RESET,
  WRITES = OVERWRITES | READS_AND_WRITES,
  ACQUIRES = VOLATILE_READ | LOAD | READS_AND_WRITES,
  RELEASES = WRITES & ~WRITE,

  REPEATS_OF_A_SPIN = 1 << 16,
};

/* The kinds that each kind conflicts with. A loop round a compare-and-swap may start with a plain read, as in CUDA's
 * own guide, since the swap checks what it got. A store that clears a total while others add to it is a race, though
 * both are atomic; one that follows a fence is taken to free a lock or to raise a flag. */
static const unsigned conflicts[] = {
    [WW_CPU_READ] = OVERWRITES | UPDATE | EXCHANGE | BLOCK_UPDATE,
    [WW_CPU_WRITE] = READ | WRITE | VOLATILE_READ | VOLATILE_WRITE | ATOMICS,
    [WW_CPU_VOLATILE_READ] = WRITE | VOLATILE_WRITE,
    [WW_CPU_VOLATILE_WRITE] = READ | VOLATILE_READ | OVERWRITES | UPDATE | EXCHANGE | BLOCK_UPDATE,
    [WW_CPU_LOAD] = WRITE,
    [WW_CPU_STORE] = READ | WRITE | VOLATILE_WRITE,
    [WW_CPU_RESET] = READ | WRITE | VOLATILE_WRITE | UPDATE,
    [WW_CPU_UPDATE] = READ | WRITE | VOLATILE_WRITE | RESET,
    [WW_CPU_EXCHANGE] = READ | WRITE | VOLATILE_WRITE,
    [WW_CPU_SWAP] = WRITE,
    [WW_CPU_BLOCK_UPDATE] = READ | WRITE | VOLATILE_WRITE,
    [WW_CPU_BLOCK_SWAP] = WRITE,
};

static inline bool is_among(ww_cpu_access kind, unsigned kinds) { return kinds >> kind & 1; }

static inline bool conflict(ww_cpu_access a, ww_cpu_access b, ww_relation relation) {
  if (is_among(b, conflicts[a])) return true;
  const unsigned both = 1u << a | 1u << b;
  return both & OF_BLOCK_SCOPE && !(both & ~ATOMICS) && relation == WW_OTHER_BLOCK;
}

static inline bool supersedes(ww_cpu_access later, ww_cpu_access earlier) {
  if (later == earlier || later == WW_CPU_WRITE) return true;
  return !(conflicts[earlier] & ~conflicts[later]) && !is_among(earlier, ATOMICS);
}

/* Writes of the same value */

static const char *first_byte(const char *word, ww_record bytes) { return word + __builtin_ctzll(bytes); }

void ww_races_settle(ww_block *block) {
  const int count = block->races.pending_count;
  block->races.pending_count = 0;
  for (const ww_rewrite *write = block->races.pending; write < block->races.pending + count; write++)
    if (ww_peek_word(write->word, write->later & WW_RECORD_BYTES) != write->before)
      ww_fail_race(block, first_byte(write->word, write->later), write->earlier, write->later);
}

/* Unordered writes that both still have records stored the same value, so a read that follows either is safe. */
static bool follows_a_write(const ww_block *block, const ww_chunk *chunk, size_t word, ww_record bytes) {
  for (const ww_plane *plane = &chunk->first; plane; plane = plane->next) {
    const ww_record record = plane->records[word];
    if (record & bytes && is_among(ww_record_kind(record), WRITE | VOLATILE_WRITE) &&
        ww_relation_to(block, record) == WW_ORDERED)
      bytes &= ~record;
  }
  return bytes == 0;
}

/* Words */

/* The thread that takes the last ticket has seen every other update of the counter, and may reset it with a plain
 * store. The latest atomic access is not marked as observed, so any other thread still races with that one. */
static bool was_observed(const ww_block *block, ww_record earlier, ww_cpu_access kind) {
  if (!(earlier & WW_RECORD_OBSERVED)) return false;
  return is_among(kind, OVERWRITES) || (!is_among(kind, ATOMICS) && ww_knows_a_fence(block));
}

__attribute__((noinline)) static void judge(ww_block *block, const ww_chunk *chunk, const char *word, ww_record earlier,
                                            ww_record access) {
  const ww_cpu_access kind = ww_record_kind(access), earlier_kind = ww_record_kind(earlier);
  const ww_record bytes = earlier & access & WW_RECORD_BYTES;
  if (was_observed(block, earlier, kind)) return;
  if (!is_among(kind, WRITES) && is_among(earlier_kind, WRITE | VOLATILE_WRITE) &&
      follows_a_write(block, chunk, (uintptr_t)word % WW_CHUNK_BYTES / WW_WORD_BYTES, bytes))
    return;
  access = (access & ~WW_RECORD_BYTES) | bytes;
  if (ww_may_be_signal(block, first_byte(word, bytes), earlier, access)) return;
  if (!is_among(kind, OVERWRITES) || !is_among(earlier_kind, OVERWRITES))
    ww_fail_race(block, first_byte(word, bytes), earlier, access);
  if (block->races.pending_count < WW_MAX_REWRITES)
    block->races.pending[block->races.pending_count++] = (ww_rewrite){word, earlier, access, ww_peek_word(word, bytes)};
}

/* The short way, for the many launches whose blocks run one after another and have no fence. */
HOT ww_relation relation_to(const ww_block *block, ww_record earlier) {
  if (block->grid->order.is_intricate) return ww_relation_to(block, earlier);
  if (ww_record_tick(earlier) < block->order.start) return WW_OTHER_BLOCK;
  return ww_relation_in_block(&block->order, &block->thread->order, block->rank, earlier);
}

/* With every plane taken, a record that is not of a write gives way. NULL if the access must. */
static ww_record *make_room(ww_block *block, ww_chunk *chunk, size_t word) {
  ww_record *weakest = NULL;
  ww_plane *plane = &chunk->first;
  for (int count = 1; count <= WW_MAX_PLANES; count++, plane = plane->next) {
    if (!is_among(ww_record_kind(plane->records[word]), WRITES)) weakest = &plane->records[word];
    if (!plane->next && count < WW_MAX_PLANES) return &ww_add_plane(&block->grid->shadow, plane)->records[word];
  }
  return weakest;
}

HOT unsigned site_of(ww_block *block, ww_hint *hint, ww_caller caller) {
  const uint64_t hash = ww_hash_of_calls(caller, block->first_frame);
  if (hint->site_hash != hash) {
    hint->site_hash = hash;
    hint->site = ww_site_of(&block->grid->sites, block->thread);
  }
  return hint->site;
}

HOT void check_word(ww_block *block, unsigned site, ww_chunk *chunk, const char *address, ww_cpu_access kind,
                    ww_record bytes) {
  const size_t word = (uintptr_t)address % WW_CHUNK_BYTES / WW_WORD_BYTES;
  const ww_record access =
      ww_record_with_site(ww_record_of((unsigned)bytes, kind, block->rank, block->grid->order.now), site);
  ww_record *room = NULL;
  unsigned witnesses = 0; /* the relations in which a record of this kind is kept */
  bool is_repeat = false;
  for (ww_plane *plane = &chunk->first; plane; plane = plane->next) {
    ww_record *slot = &plane->records[word];
    const ww_record earlier = *slot;
    if (earlier & bytes) {
      const ww_cpu_access earlier_kind = ww_record_kind(earlier);
      const bool is_own = !((earlier ^ access) & WW_RECORD_AUTHOR);
      const bool says_as_much = earlier_kind == kind || (earlier_kind == WW_CPU_WRITE && kind == WW_CPU_READ);
      if (is_own && says_as_much && (earlier & bytes) == bytes && !(earlier & WW_RECORD_OBSERVED)) {
        is_repeat = true;
        continue;
      }
      const ww_relation relation = is_own ? WW_ORDERED : relation_to(block, earlier);
      if (relation != WW_ORDERED && conflict(kind, earlier_kind, relation))
        judge(block, chunk, address, earlier, access);
      if (is_among(kind, ACQUIRES) && is_among(earlier_kind, ATOMIC_WRITES)) *slot |= WW_RECORD_OBSERVED;
      if (relation == WW_ORDERED) {
        if (supersedes(kind, earlier_kind)) *slot &= ~bytes;
      } else if (earlier_kind == kind) {
        if (witnesses >> relation & 1) *slot &= ~bytes;
        witnesses |= (unsigned)((earlier & bytes) == bytes) << relation;
      }
    }
    if (!room && !(*slot & WW_RECORD_BYTES)) room = slot;
  }
  block->races.repeats = is_repeat ? block->races.repeats + 1 : 0;
  if (is_repeat) return;
  if (!room) room = make_room(block, chunk, word);
  if (room) *room = access;
}

/* The shared memory of an earlier block was another piece of hardware. */
static void take_over(const ww_block *block, ww_chunk *chunk, bool is_shared) {
  chunk->owner = block->order.start;
  memset(chunk->written, 0, sizeof chunk->written);
  for (ww_plane *plane = &chunk->first; plane && is_shared; plane = plane->next)
    memset(plane->records, 0, sizeof plane->records);
}

/* Tells poison.c of the block's first write to each global byte, and of its reads of shared bytes that none has had. */
HOT void note_first_touch(ww_block *block, ww_chunk *chunk, bool is_shared, ww_cpu_access kind, const char *word,
                          unsigned bytes, const char *start, size_t size) {
  if (!is_shared && !is_among(kind, WRITES)) return;
  const size_t index = (uintptr_t)word % WW_CHUNK_BYTES / WW_WORD_BYTES;
  const unsigned shift = index % 2 * WW_WORD_BYTES, fresh = bytes & ~(chunk->written[index / 2] >> shift);
  if (!fresh) return;
  chunk->written[index / 2] |= (uint8_t)(fresh << shift);
  if (!is_shared)
    ww_journal_write(block, word, fresh, start, size);
  else if (!is_among(kind, OVERWRITES))
    ww_note_unwritten(block, word, fresh);
}

HOT void check_in_chunk(ww_block *block, ww_hint *hint, unsigned site, ww_cpu_access kind, const char *word,
                        unsigned bytes, const char *start, size_t size, bool is_shared) {
  if (hint->chunk_number != (uintptr_t)word / WW_CHUNK_BYTES) {
    hint->chunk = ww_chunk_at(&block->grid->shadow, (uintptr_t)word);
    hint->chunk_number = (uintptr_t)word / WW_CHUNK_BYTES;
  }
  ww_chunk *chunk = hint->chunk;
  if (chunk->owner != block->order.start) take_over(block, chunk, is_shared);
  if (!block->poison.replay) check_word(block, site, chunk, word, kind, bytes);
  note_first_touch(block, chunk, is_shared, kind, word, bytes, start, size);
}

HOT void check_words(ww_block *block, ww_hint *hint, ww_caller caller, ww_cpu_access kind, const char *start,
                     size_t size, bool is_shared) {
  const unsigned site = site_of(block, hint, caller);
  if (size == WW_WORD_BYTES && (uintptr_t)start % WW_WORD_BYTES == 0) {
    check_in_chunk(block, hint, site, kind, start, WW_RECORD_BYTES, start, size, is_shared);
    return;
  }
  const char *end = start + size;
  for (const char *word = start - (uintptr_t)start % WW_WORD_BYTES; word < end; word += WW_WORD_BYTES) {
    unsigned bytes = WW_RECORD_BYTES;
    if (word < start) bytes &= bytes << (start - word);
    if (end - word < WW_WORD_BYTES) bytes &= (1u << (end - word)) - 1;
    check_in_chunk(block, hint, site, kind, word, bytes, start, size, is_shared);
  }
}

/* Accesses */

/* A thread that spins on a plain variable must let the writer run, or the race would never be seen. */
static void break_spin(ww_block *block) {
  block->races.repeats = 0;
  ww_yield_to_warps(block);
  ww_stall_block(block);
}

void ww_races_begin_launch(ww_block_races *races) { memset(races->hints, 0, sizeof races->hints); }

HOT ww_memory memory_at(ww_block *block, ww_hint *hint, const void *address, size_t bytes, bool writes) {
  const uintptr_t offset = (uintptr_t)address - hint->begin;
  if (offset < hint->bytes && bytes <= hint->bytes - offset && !(writes && hint->memory == WW_MEMORY_READ_ONLY))
    return hint->memory;
  const ww_region region = ww_accessed_region(block, address, bytes, writes);
  hint->begin = region.begin;
  hint->bytes = region.bytes;
  return hint->memory = region.memory;
}

/* Gives the kind that the access counts as. Other threads may run meanwhile. */
HOT ww_cpu_access prepare(ww_block *block, ww_cpu_access kind, const void *address, size_t bytes) {
  if (kind == WW_CPU_VOLATILE_READ) ww_before_volatile_read(block, address, bytes);
  if (kind == WW_CPU_VOLATILE_WRITE) return ww_before_volatile_write(block, address, bytes);
  if (kind == WW_CPU_STORE && !ww_knows_a_fence(block)) return WW_CPU_RESET;
  if (kind == WW_CPU_READ && block->races.repeats >= REPEATS_OF_A_SPIN && block->races.pending_count == 0)
    break_spin(block);
  return kind;
}

/* GCC announces both sides of a copy before it makes it, the write first. So a read settles nothing. */
HOT void check_access(ww_block *block, ww_caller caller, const void *address, size_t bytes, ww_cpu_access kind) {
  const bool writes = is_among(kind, WRITES);
  ww_hint *hint = &block->races.hints[(uintptr_t)caller.pc / 4 % WW_HINTS];
  block->thread->caller = caller;
  if (block->volatiles.address) ww_restore_volatile(&block->volatiles);
  if (writes && block->races.pending_count > 0) ww_races_settle(block);
  if (++block->poison.steps == block->poison.step_limit) ww_void_replay(block);
  const ww_memory memory = memory_at(block, hint, address, bytes, writes);
  kind = prepare(block, kind, address, bytes);
  if (memory == WW_MEMORY_UNWATCHED || memory == WW_MEMORY_READ_ONLY) return;
  if (is_among(kind, READ | WRITE)) block->thread->volatiles.has_data = true;
  if (is_among(kind, ACQUIRES) && block->grid->order.has_signals) ww_order_acquire(block, address);
  check_words(block, hint, caller, kind, address, bytes, memory == WW_MEMORY_SHARED);
  if (is_among(kind, RELEASES) && block->grid->order.is_intricate) ww_order_release(block, address);
}

void ww_check_access(ww_block *block, const void *pc, const ww_frame *frame, const void *address, size_t bytes,
                     ww_cpu_access kind) {
  check_access(block, (ww_caller){pc, frame}, address, bytes, kind);
}

void ww_check_read(ww_block *block, const void *pc, const ww_frame *frame, const void *address, size_t bytes) {
  check_access(block, (ww_caller){pc, frame}, address, bytes, WW_CPU_READ);
}

void ww_check_write(ww_block *block, const void *pc, const ww_frame *frame, const void *address, size_t bytes) {
  check_access(block, (ww_caller){pc, frame}, address, bytes, WW_CPU_WRITE);
}
