/* This file interns the tables of threads.h in a small hash table, and implements its sets. */
#include "facts/threads.h"

#include "facts/uniformity.h"

#include <string.h>

/* These take 32 MB at most. Real kernels need dozens; past the limit, a value keeps only its uniformity. */
enum { MOST_TABLES = 4096 };

const Table *table_of(Threads *threads, const int64_t *entries) {
  const size_t bytes = sizeof *entries * (size_t)threads->count;
  uint64_t hash = 0, any_bits = 0, all_bits = UINT64_MAX;
  for (int t = 0; t < threads->count; t++) {
    hash = (hash ^ (uint64_t)entries[t]) * 0x9e3779b97f4a7c15U + 1;
    any_bits |= (uint64_t)entries[t];
    all_bits &= (uint64_t)entries[t];
  }
  Table **bucket = &threads->buckets[hash >> 56];
  for (const Table *table = *bucket; table; table = table->next)
    if (memcmp(table->entries, entries, bytes) == 0) return table;
  if (threads->table_count == MOST_TABLES) return NULL;
  threads->table_count++;
  Table *table = arena_alloc(threads->arena, sizeof *table + bytes);
  *table = (Table){.next = *bucket, .any_bits = any_bits, .all_bits = all_bits, .count = threads->count};
  memcpy(table->entries, entries, bytes);
  table->bounds = (Interval){entries[0], entries[0]};
  for (int t = 1; t < threads->count; t++)
    table->bounds = interval_hull(table->bounds, (Interval){entries[t], entries[t]});
  return *bucket = table;
}

int entries_level(const int64_t *entries, int count, int shift) {
  int level = LEVEL_BLOCK;
  for (int t = 1; t < count; t++) {
    if (entries[t] >> shift == entries[t - 1] >> shift) continue;
    const int boundary = __builtin_ctz((unsigned)t | 1U << LEVEL_WARP);
    if (boundary < level) level = boundary;
  }
  return level;
}

int table_level(const Table *table, int shift) {
  signed char *known = &((Table *)table)->levels[shift];
  if (!*known) *known = (signed char)(entries_level(table->entries, table->count, shift) + 1);
  return *known - 1;
}

ThreadSet threads_all(const Threads *threads) {
  ThreadSet set = {0};
  for (int t = 0; t < threads->count; t++) set.words[t / 64] |= (uint64_t)1 << t % 64;
  return set;
}

bool threads_has(const ThreadSet *set, int thread) {
  return thread < MOST_THREADS && set->words[thread / 64] >> thread % 64 & 1;
}

bool threads_none(const ThreadSet *set) { return threads_equal(set, &(ThreadSet){0}); }

bool threads_equal(const ThreadSet *a, const ThreadSet *b) { return memcmp(a, b, sizeof *a) == 0; }

void threads_add_all(ThreadSet *set, const ThreadSet *more) {
  for (size_t i = 0; i < COUNT_OF(set->words); i++) set->words[i] |= more->words[i];
}

void threads_remove(ThreadSet *set, int thread) { set->words[thread / 64] &= ~((uint64_t)1 << thread % 64); }
