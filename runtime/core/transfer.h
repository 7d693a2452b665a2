/* A copy between two shapes, reduced to the fewest loops around the longest runs of bytes. It is plain data, which a
 * kernel can take as a parameter. */
#ifndef WARPWRIGHT_CORE_TRANSFER_H
#define WARPWRIGHT_CORE_TRANSFER_H

#include "shape.h"

#pragma GCC visibility push(hidden)

typedef struct ww_transfer_loop {
  int64_t count;
  int64_t to_step, from_step; /* in bytes */
} ww_transfer_loop;

typedef struct ww_transfer {
  char *to;
  const char *from;
  int64_t run; /* bytes that are contiguous on both sides */
  int depth;
  ww_transfer_loop loops[WW_MAX_RANK]; /* innermost first */
} ww_transfer;

/* The shapes have the same extents and size of element, and are not empty. */
ww_transfer ww_transfer_between(const ww_shape *to, const ww_shape *from);

/* Carries it out where the host can reach both sides. */
void ww_transfer_on_host(const ww_transfer *transfer);

#pragma GCC visibility pop

#endif
