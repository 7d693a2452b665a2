/* What reports call threads and elements. */
#ifndef WARPWRIGHT_CPU_CHECKER_NAMES_H
#define WARPWRIGHT_CPU_CHECKER_NAMES_H

#include "../block.h"

#pragma GCC visibility push(hidden)

typedef struct {
  char text[256];
} ww_name;

/* "thread 5" or "thread (5, 1, 0)". */
ww_name ww_thread_name(int rank);

/* "thread 5 of block 2". */
ww_name ww_full_thread_name(uint64_t block_number, int rank);

/* " (j = 1, i = 517)", or nothing if the launch has no range. */
ww_name ww_range_indices(const ww_grid *grid, uint64_t block_number, int rank);

/* "x" or "the shared tile". */
ww_name ww_region_name(const ww_block *block, const ww_region *region);

/* "x(3, 5)", or "byte 12 of tile" where the extents are not known. */
ww_name ww_element_name(const ww_block *block, const ww_region *region, const void *address);

#pragma GCC visibility pop

#endif
