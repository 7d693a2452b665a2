/* A sort as the back ends are given it. Both order keys by the same unsigned ranks, so they agree on every float. */
#ifndef WARPWRIGHT_CORE_SORT_H
#define WARPWRIGHT_CORE_SORT_H

#include <warpwright.h>

typedef struct ww_sort_job {
  void *keys;
  void *values;  /* or NULL */
  int64_t count; /* from 2 to INT32_MAX */
  size_t key_bytes, value_bytes;

  /* The bits to flip in a key to make its rank, by whether its top bit is clear or set. */
  uint64_t flips[2];
  int bits; /* how many of a rank's lowest bits count; at least 1 */
} ww_sort_job;

#endif
