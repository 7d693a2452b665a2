/* Things that are known for each thread of a block: tables of integers, and sets. The analysis computes with a thread's
 * index by computing in every thread, so whatever the block's shape implies needs no rule of its own. */
#ifndef FACTS_THREADS_H
#define FACTS_THREADS_H

#include "base/arena.h"

enum { MOST_THREADS = 1024 };

/* Equal tables are one object. */
typedef struct Table {
  struct Table *next;
  uint64_t any_bits, all_bits; /* the OR and the AND of its entries */
  signed char levels[64];      /* table_level + 1 for each shift, once it has been asked for */
  int count;
  int64_t entries[];
} Table;

typedef struct {
  Arena *arena;
  int count;
  size_t table_count;
  Table *buckets[256];
} Threads;

/* NULL once there are too many tables. */
const Table *table_of(Threads *threads, const int64_t *entries);

/* The level at which `entry >> shift` is the same. */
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
