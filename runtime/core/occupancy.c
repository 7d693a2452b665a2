/* The arithmetic of CUDA's occupancy calculator. It is done here because a launch's block and shared memory can differ
 * from the last one's, and asking the driver takes longer than all the rest of a launch's checks. */
#include "occupancy.h"

#include "host.h"

enum {
  WARP = 32,
  REGISTER_UNIT = 256, /* a warp's registers come in multiples of this */
  REGISTER_FILES = 4,  /* and from just one of a multiprocessor's files */
  SHARED_UNIT = 128,
};

static int shared_per_block(const ww_hardware *hardware, const ww_binary *binary, size_t dynamic_shared) {
  const int own = (int)(binary->static_shared + dynamic_shared);
  return own == 0 ? 0 : (int)ww_round_up(own + hardware->shared_reserved_per_block, SHARED_UNIT);
}

int ww_resident_blocks(const ww_hardware *hardware, const ww_binary *binary, int threads, size_t dynamic_shared) {
  int warps = hardware->threads_per_multiprocessor / WARP;
  if (binary->registers > 0) {
    const int per_warp = (int)ww_round_up((int64_t)binary->registers * WARP, REGISTER_UNIT);
    const int per_file = hardware->registers_per_multiprocessor / REGISTER_FILES / per_warp;
    warps = (int)ww_smaller(warps, (int64_t)per_file * REGISTER_FILES);
  }
  int64_t blocks = ww_smaller(warps / (int)ww_divide_up(threads, WARP), hardware->blocks_per_multiprocessor);
  const int shared = shared_per_block(hardware, binary, dynamic_shared);
  if (shared > 0) blocks = ww_smaller(blocks, hardware->shared_per_multiprocessor / shared);
  return (int)ww_larger(blocks, 1);
}

/* The driver rounds a percentage up to one of these sizes. A percentage that is itself rounded up can overshoot into
 * the next size, so this finds the size first and rounds its percentage down. */
static int percentage_that_holds(int bytes, int available) {
  static const int kilobytes[] = {8, 16, 32, 64, 100, 132, 164, 196, 228};
  for (size_t i = 0; i < sizeof kilobytes / sizeof *kilobytes; i++)
    if (bytes <= kilobytes[i] * 1024) return (int)ww_smaller(100 * kilobytes[i] * 1024 / available, 100);
  return 100;
}

int ww_carveout(const ww_hardware *hardware, const ww_binary *binary, int threads, size_t dynamic_shared, int cache) {
  if (cache >= 0) return cache;
  if (cache == WW_CACHE_SHARED) return 100;
  const int shared = shared_per_block(hardware, binary, dynamic_shared);
  if (shared == 0) return 0;
  return percentage_that_holds(shared * ww_resident_blocks(hardware, binary, threads, dynamic_shared),
                               hardware->shared_per_multiprocessor);
}

/* As measured on sm_90, the driver takes a percentage for the room that the kernel's own bytes get, and adds what it
 * reserves for as many blocks as would fit that room. For 256 bytes a block, 7% becomes 100 KB. */
int ww_carveout_for_scratch(const ww_hardware *hardware, const ww_binary *binary, int threads) {
  enum { SMALLEST_SIZE = 8 * 1024 };
  const int64_t blocks = ww_resident_blocks(hardware, binary, threads, 0);
  if (shared_per_block(hardware, binary, 0) * blocks <= SMALLEST_SIZE) return 0;
  const int64_t own = ww_round_up((int64_t)binary->static_shared, SHARED_UNIT) * blocks;
  return (int)ww_smaller(ww_divide_up(100 * own, hardware->shared_per_multiprocessor), 100);
}
