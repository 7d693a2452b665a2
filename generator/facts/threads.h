/* Two domains have an entry for each thread of a block: tables of integers, and sets of threads. The analysis
 * computes with a thread's index by computing in every thread, so what the block's shape implies needs no rules.
 *
 * In a block of 16 x 4 threads, `threadIdx.y` is the table of 16 zeros, 16 ones, 16 twos and 16 threes. Its entries
 * change only at multiples of 16, so it has level 4. `threadIdx.y < 2` is 32 ones and 32 zeros, which is warp-uniform,
 * and under that condition the set of possible threads is 0 to 31. */
#ifndef FACTS_THREADS_H
#define FACTS_THREADS_H

#include "base/arena.h"
#include "facts/interval.h"

enum { MOST_THREADS = 1024 };

/* Tables are interned, so equal ones have one address. */
typedef struct Table {
  struct Table *next;
  uint64_t any_bits, all_bits; /* These are the OR and the AND of the entries. */
  Interval bounds;
  signed char levels[64]; /* This caches table_level + 1 for each shift. */
  int count;
  int64_t entries[];
} Table;

typedef struct {
  Arena *arena;
  int count;
  size_t table_count;
  Table *buckets[256];
} Threads;

/* Returns NULL once there are too many tables. */
const Table *table_of(Threads *threads, const int64_t *entries);

/* These return the level at which `entry >> shift` is uniform. */
int entries_level(const int64_t *entries, int count, int shift);
int table_level(const Table *table, int shift);

typedef struct {
  uint64_t words[MOST_THREADS / 64];
} ThreadSet;

ThreadSet threads_all(const Threads *threads);
bool threads_has(const ThreadSet *set, int thread);
bool threads_none(const ThreadSet *set);
bool threads_equal(const ThreadSet *a, const ThreadSet *b);
void threads_add_all(ThreadSet *set, const ThreadSet *more);
void threads_remove(ThreadSet *set, int thread);

#endif
