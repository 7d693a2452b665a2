-- Synchronisation that is right draws no diagnostic.
local lib = require "lib"

helpers [[
  #define FULL 0xffffffffu
  float pasted_warp_sum(float v) {
    for (int offset = warpSize / 2; offset > 0; offset >>= 1) v += __shfl_down_sync(FULL, v, offset);
    return v;
  }
  void settle(int rounds) { while (rounds--) __syncthreads(); }
]]

kernel "barriers" {
  args = { "const int rounds(blocks)", "int n", "int out(128)" },
  shared = { "int stage(128)" },
  grid = { "blocks" }, block = { 128 },
  body = [[
    const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    if (blockIdx.x >= n) return;
    stage(t) = t;
    for (int stride = blockDim.x / 2; stride > 0; stride >>= 1) {
      block_sync();
      if (t >= stride) continue;
      stage(t) += stage(t + stride);
    }
    settle(rounds(blockIdx.x));
    if (t < 128 && threadIdx.y == 0) block_sync();
    if (i / 128 < n || i - t < n) block_sync();
    for (int k = t; k < 256; k += 128) block_sync();
    for (int k = t; k < n * 128; k += blockDim.x) block_sync();
    for (int k = t; k - t < n; k += blockDim.x) block_sync();
    int left = t % 3;
    while (__syncthreads_or(left > 0)) left--;
    if (block_max(t) == 127) block_sync();
    out(t) = stage(0);
  ]],
}
test "barriers" {
  kernel = "barriers", given = { rounds = { 2 }, n = 1 }, expect = { out = lib.list(128, function() return 8128 end) },
}

kernel "barriers_in_an_odd_block" {
  args = { "int n", "int out(96)" },
  grid = { "2" }, block = { 96 },
  body = [[
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i - threadIdx.x < n) block_sync();
    if (i / 96 < n) block_sync();
    for (int k = threadIdx.x; k < 192; k += 96) block_sync();
    out(threadIdx.x) = 1;
  ]],
}

kernel "barrier_in_one_warp" {
  args = { "int out(32)" },
  grid = { "1" }, block = { 32 },
  body = [[ if (warp_any(threadIdx.x == 3)) block_sync(); ]],
}

kernel "raw_masks" {
  args = { "const int x(64)", "int n", "float out(64)" },
  grid = { "1" }, block = { 64 },
  body = [[
    const int t = threadIdx.x, lane = t % 32;
    float v = 1;
    if (t < 32) v = pasted_warp_sum(v);
    if (lane < 16) v += __shfl_xor_sync(0xffff, 1, 8);
    if (lane >= 24) v += __shfl_sync(0xff000000, 1, 31);
    if (lane % 2 == 0) v += __popc(__ballot_sync(0x55555555, 1));
    if (lane < 3) __syncwarp(7);
    const unsigned wanted = __ballot_sync(FULL, x(t));
    if (x(t)) __syncwarp(wanted);
    if (lane < 8) v += warp_shuffle(1, 7) + warp_shuffle_xor(1, 4);
    for (int offset = 4; offset; offset /= 2)
      if (lane < 8) v += warp_shuffle_xor(0, offset, 8);
    if (t / 32 >= n) return;
    __syncwarp();
    if (lane == 0) out(t) = v;
  ]],
}
test "raw masks" {
  kernel = "raw_masks", given = { n = 2 },
  expect = { out = lib.list(64, function(t) return t == 0 and 51 or t == 32 and 20 or 0 end) },
}

kernel "shuffles_in_a_range" {
  args = { "int out(n)" },
  range = "i < n",
  body = [[ out(i) = warp_shuffle(i, 0) + warp_shuffle_up(i, 1); ]],
}

kernel "shuffles_among_lanes" {
  args = { "const int x(n)", "int out(n)" },
  range = "i < n", lanes = "lane < 8",
  body = [[
    if (x(i)) return;
    int v = lane;
    for (int offset = 4; offset; offset /= 2) v += warp_shuffle_down(v, offset);
    out(i) = warp_shuffle(v, x(i));
  ]],
}
