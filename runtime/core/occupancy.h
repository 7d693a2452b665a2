/* How many blocks of a kernel a multiprocessor holds, and the cache split that follows from it. */
#ifndef WARPWRIGHT_CORE_OCCUPANCY_H
#define WARPWRIGHT_CORE_OCCUPANCY_H

#include "backend.h"

#pragma GCC visibility push(hidden)

/* With all of the shared memory on offer. At least 1. */
int ww_resident_blocks(const ww_hardware *hardware, const ww_binary *binary, int threads, size_t dynamic_shared);

/* The percentage of the on-chip memory that the split `cache` gives to shared memory. For WW_CACHE_L1 the
 * caller passes a binary with only the generator's scratch, as the author's memory has no claim on the cache. */
int ww_carveout(const ww_hardware *hardware, const ww_binary *binary, int threads, size_t dynamic_shared, int cache);

/* The least that lets the blocks of a kernel with only the generator's own scratch be resident. */
int ww_carveout_for_scratch(const ww_hardware *hardware, const ww_binary *binary, int threads);

#pragma GCC visibility pop

#endif
