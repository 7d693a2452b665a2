/* Allocations lie in the C library's search tree, in which two regions are equal if they overlap. */
#include "allocations.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void *tree;

static int compare(const void *left, const void *right) {
  const ww_region *a = left, *b = right;
  if (a->begin + a->bytes <= b->begin) return -1;
  return b->begin + b->bytes <= a->begin;
}

static ww_region *find(const void *address) {
  ww_region **node = tfind(&(ww_region){.begin = (uintptr_t)address, .bytes = 1}, &tree, compare);
  return node ? *node : NULL;
}

bool ww_add_allocation(const void *memory, size_t bytes) {
  ww_region *region = malloc(sizeof *region);
  if (!region) return false;
  *region = (ww_region){.begin = (uintptr_t)memory, .bytes = bytes > 0 ? bytes : 1, .memory = WW_MEMORY_GLOBAL};
  pthread_mutex_lock(&mutex);
  const bool is_added = tsearch(region, &tree, compare) != NULL;
  pthread_mutex_unlock(&mutex);
  if (!is_added) free(region);
  return is_added;
}

void ww_remove_allocation(const void *memory) {
  pthread_mutex_lock(&mutex);
  ww_region *region = find(memory);
  if (region) tdelete(region, &tree, compare);
  pthread_mutex_unlock(&mutex);
  free(region);
}

bool ww_find_allocation(const void *address, ww_region *found) {
  pthread_mutex_lock(&mutex);
  const ww_region *region = find(address);
  if (region) *found = *region;
  pthread_mutex_unlock(&mutex);
  return region != NULL;
}
