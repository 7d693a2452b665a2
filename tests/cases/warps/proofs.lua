-- All that is proved without help gets a full mask. The property test shows that the proofs are sound.
types [[
  typedef struct { int count; float weights[4]; int2 corner; } cell;
  typedef struct { int trips; int flags[3]; } settings;
]]
helpers [[
  const int TABLE[4] = {1, 2, 3, 4};
  int warp_of(int thread) { return thread / warpSize; }
  int global_thread(void) { return blockIdx.x * blockDim.x + threadIdx.x; }
  void split(int thread, int *warp, int &lane) { *warp = thread >> 5, lane = thread & 31; }
  int2 halves(int thread) { return make_int2(thread / 32, thread % 32); }
  int clamped(int x, int most) { if (x > most) return most; return x; }
  int sum_if(bool wanted, int x) { return wanted ? warp_sum(x) : 0; } // expect: full
  int sum_after_choice(int x) { x = clamped(x, 7); return warp_sum(x); } // expect: full
]]

kernel "from_args" {
  args = { "int k", "float scale", "settings s", "const int table(n)", "const cell cells(n)", "int out(128)" },
  grid = { "n", "2" }, block = { 128 },
  body = [[
    int r = 0;
    if (k > 3 && sqrtf(scale) < 2) r += warp_sum(1); // expect: full
    if (blockIdx.y == 1 || gridDim.x % 2) r += warp_sum(1); // expect: full
    for (int j = 0; j < s.trips; j++)
      if (s.flags[j % 3]) r += warp_sum(1); // expect: full
    if (table(table(blockIdx.x)) > TABLE[k & 3]) r += warp_sum(1); // expect: full
    if (__ldg(&table(k)) || table[k] || *(table + 1)) r += warp_sum(1); // expect: full
    const cell *mine = &cells(blockIdx.x);
    if (mine->weights[k] > 0) r += warp_sum(1); // expect: full
    const cell copy = cells(threadIdx.x / 32);
    switch (copy.count) {
    case 0: r += warp_sum(1); // expect: full
    case 1: r += warp_sum(2); break; // expect: full
    default: r += warp_sum(3); // expect: full
    }
    do r += warp_sum(1); while (--k > 0); // expect: full
    r += k ? warp_sum(1) : warp_max(2); // expect: full
    out(threadIdx.x) = r;
  ]],
}

kernel "from_collectives" {
  args = { "const int x(128)", "int k", "int out(128)" },
  grid = { "1" }, block = { 128 },
  body = [[
    int v = x(threadIdx.x), r = 0;
    if (warp_all(v > 0)) r += warp_sum(1); // expect: full
    if (warp_max(v) > warp_min(v)) r += warp_sum(1); // expect: full
    if (warp_shuffle(v, k) || warp_shuffle(v, threadIdx.x / 32)) r += warp_sum(1); // expect: full
    for (unsigned left = warp_ballot(v & 1); left; left &= left - 1) // expect: full
      r += warp_shuffle(v, __ffs(left) - 1); // expect: full
    while (warp_any(v > 0)) { // expect: full
      if (v > 0) v /= 2;
      r += warp_sum(v); // expect: full
    }
    if (__any_sync(0xffffffff, v) && __shfl_sync(~0u, v, 0) && __ballot_sync(~0u, v)) r += warp_sum(1); // expect: full
    if (block_sum(v) > 0 && __syncthreads_or(v)) r += block_max(v); // expect: full
    out(threadIdx.x) = r;
  ]],
}

kernel "from_the_thread" {
  args = { "int n", "int out(256)" },
  grid = { "4" }, block = { 256 },
  body = [[
    const int tid = threadIdx.x, lane = tid % 32;
    int r = 0;
    if (tid >= 96 && tid <= 159) r += warp_sum(1); // expect: full
    if (tid > 31 || 224 <= threadIdx.x) r += warp_sum(1); // expect: full
    if ((tid & ~31) < n) r += warp_sum(1); // expect: full
    if (tid - lane < n) r += warp_sum(1); // expect: full
    if (tid - warp_lane() < n) r += warp_sum(1); // expect: full
    if (tid & 32) r += warp_sum(1); // expect: full
    if (tid / 64 == n) r += warp_sum(1); // expect: full
    if (tid / 96 == n) r += warp_sum(1); // expect: full
    if (tid % 64 < 32) r += warp_sum(1); // expect: full
    if (tid < blockDim.x / 2) r += warp_sum(1); // expect: full
    if (tid < n * warpSize) r += warp_sum(1); // expect: full
    if (tid < (n + 31) / 32 * 32) r += warp_sum(1); // expect: full
    if (tid < ((n + 31) & ~31)) r += warp_sum(1); // expect: full
    if (lane < 32 && threadIdx.y == 0) r += warp_sum(1); // expect: full
    for (int k = n + lane; k - lane < 2 * n; k += 32) r += warp_sum(1); // expect: full
    for (int k = tid; k < 1024; k += blockDim.x) r += block_sum(1); // expect: full
    for (int k = tid; k < 320; k += blockDim.x) r += warp_sum(1); // expect: full
    for (int k = tid / 32; k < n; k += blockDim.x / 32) r += warp_sum(1); // expect: full
    for (int stride = 32; stride < 256; stride *= 2)
      if (tid < stride) r += warp_sum(1); // expect: full
    out(tid) = r;
  ]],
}

kernel "from_the_global_index" {
  args = { "int n", "unsigned offset", "int out(n)" },
  grid = { "4" }, block = { 96 },
  body = [[
    const int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x & 31;
    const size_t wide = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    int r = 0;
    if (i / 32 < n || wide / warpSize < n) r += warp_sum(1); // expect: full
    if (i >> 5 == n || (i & ~31) == n) r += warp_sum(1); // expect: full
    if (i < 64 || i % 64 < 32 || i % 96 / 32 == n) r += warp_sum(1); // expect: full
    if ((i + 32 * offset) / 32 < n) r += warp_sum(1); // expect: full
    for (int base = i - lane; base < n; base += gridDim.x * blockDim.x) r += warp_sum(1); // expect: full
    for (int k = i; k - lane < n; k += gridDim.x * blockDim.x) r += warp_sum(1); // expect: full
    for (int k = i; k >> 5 < n; k += gridDim.x * blockDim.x) r += warp_sum(1); // expect: full
    for (int k = i; k / 32 < n; k += (int)(gridDim.x * blockDim.x)) r += warp_sum(1); // expect: full
    for (unsigned k = i; k / 32 < n; k += gridDim.x * blockDim.x) r += warp_sum(1); // expect: full
    for (int k = threadIdx.x; k < 192; k += blockDim.x) r += block_sum(k / 32 == n ? warp_sum(1) : 0); // expect: full
    for (int row = i / 32; row < n; row += gridDim.x * blockDim.x / 32) r += warp_sum(1); // expect: full
    if (i / 32 >= n) return;
    out(i / 32) = r + warp_sum(1); // expect: full
  ]],
}

kernel "in_a_grid_of_any_size" {
  args = { "int blocks", "int n", "int out(1)" },
  grid = { "blocks" }, block = { 96 },
  body = [[
    const unsigned global = blockIdx.x * blockDim.x + threadIdx.x;
    const size_t wide = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const int i = global;
    int r = 0;
    if (global / 32 < n || global % 96 / 32 == n || global * 4 / 128 == n) r += warp_sum(1); // expect: full
    if (i >> 5 == n || i - warp_lane() < n || i < n * 32) r += warp_sum(1); // expect: full
    if (wide / 96 < n || i - threadIdx.x < n) r += block_sum(1); // expect: full
    out(0) = r;
  ]],
}

kernel "in_a_grid_that_covers_a_view" {
  args = { "int k", "int out(n)" },
  grid = { "(n + 255) / 256" }, block = { 256 },
  body = [[
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i / 32 < k || i % 64 < 32) out(0) = warp_sum(1); // expect: full
  ]],
}

kernel "in_a_grid_that_is_limited" {
  args = { "int out(rows)" },
  grid = { "(rows + 7) / 8" }, block = { 256 },
  body = [[
    const int i = blockIdx.x * blockDim.x + threadIdx.x, row = i / 32;
    if (row < rows) out(row) = warp_sum(1); // expect: full
  ]],
}

kernel "from_rows_and_planes" {
  args = { "int n", "int out(1)" },
  grid = { "2", "2" }, block = { 64, 2, 2 },
  body = [[
    int r = 0;
    if (threadIdx.y < n || threadIdx.z) r += warp_sum(1); // expect: full
    if (blockIdx.y * blockDim.y + threadIdx.y >= n) return;
    const uint3 index = threadIdx;
    if (index.y + index.x / 32 == n) r += warp_sum(1); // expect: full
    out(0) = r;
  ]],
}

kernel "from_short_rows" {
  args = { "int n", "int out(1)" },
  grid = { "1" }, block = { 16, 4, 3 },
  body = [[
    int r = 0;
    if (threadIdx.z == n || threadIdx.y / 2 == n || threadIdx.y < 2) r += warp_sum(1); // expect: full
    if (threadIdx.y == n) r += warp_sum(1); // expect: not-full
    if (threadIdx.y == n) r += warp_sum(1, 16); // expect: no-ballot
    out(0) = r;
  ]],
}

kernel "through_helpers" {
  args = { "int n", "int out(128)" },
  grid = { "2" }, block = { 128 },
  body = [[
    int r = 0, warp, lane;
    if (warp_of(threadIdx.x) == n || warp_of(global_thread()) == n) r += warp_sum(1); // expect: full
    split(threadIdx.x, &warp, lane);
    if (warp == n) r += warp_sum(lane); // expect: full
    if (halves(threadIdx.x).x == n) r += warp_sum(1); // expect: full
    if (clamped(lane, n) + clamped(n, 3) > 0) r++;
    if (clamped(warp, n)) r += warp_sum(1); // expect: full
    out(threadIdx.x) = r + sum_if(warp > 1, lane) + sum_after_choice(lane);
  ]],
}

kernel "through_variables" {
  args = { "const int x(64)", "int n", "int out(64)" },
  grid = { "1" }, block = { 64 },
  body = [[
    int r = 0, reused = x(threadIdx.x);
    r += reused;
    reused = n;
    if (reused) r += warp_sum(1); // expect: full
    cell c = {n};
    for (int k = 0; k < 4; k++) c.weights[k] = x(threadIdx.x);
    float *weights = c.weights;
    weights[n & 3] = threadIdx.x;
    c.corner.x = threadIdx.x;
    if (c.count || c.corner.y) r += warp_sum(1); // expect: full
    int pair[2] = {n, (int)threadIdx.x}, *first = &pair[0];
    if (*first) r += warp_sum(1); // expect: full
    int same = 1;
    if (x(threadIdx.x)) same = 1;
    if (same) r += warp_sum(1); // expect: full
    out(threadIdx.x) = r;
  ]],
}

kernel "after_rejoining" {
  args = { "const int x(64)", "int n", "int out(64)" },
  grid = { "1" }, block = { 64 },
  body = [[
    const int v = x(threadIdx.x);
    int r = 0;
    for (int k = 0; k < n; k++) {
      r += warp_sum(k); // expect: full
      if (v == k) continue;
      for (int j = 0; j < v; j++)
        if (j == 3) break;
    }
    while (r < v) r++;
    r += warp_sum(1); // expect: full
    for (int k = 0; k < n; k++) {
      switch (v) {
      case 0: r++; break;
      default: r--;
      }
      r += warp_sum(1); // expect: full
    }
    r += (v && n) + warp_sum(1); // expect: full
    if (warp_any(v) && v) r++; // expect: full
    out(threadIdx.x) = r;
  ]],
}

kernel "whole_warps_of_a_range" {
  args = { "const int trips(rows)", "int out(rows)" },
  range = "row < rows", lanes = "lane < 32",
  body = [[
    int r = 0;
    for (int k = 0; k < trips(row); k++) r += warp_sum(lane); // expect: full
    out(row) = r;
  ]],
}

kernel "range_of_whole_warps" {
  args = { "int out(n)" },
  range = "i < n", requires = { "n % 32 == 0" },
  body = [[
    if (i / 32 % 2) out(i) = warp_sum(1); // expect: full
  ]],
}

kernel "range_with_a_block" {
  args = { "int out(n)", "int k" },
  range = "i < 64 * n", block = { 128 },
  body = [[
    if (threadIdx.x < blockDim.x / 2 || threadIdx.x / 32 == k) out(i / 64) = warp_sum(1); // expect: full
  ]],
}

kernel "range_from_one" {
  args = { "int out(n)" },
  range = "1 <= i < n",
  body = [[
    if ((i - 1) / 32 % 2) out(i) = warp_sum(1); // expect: no-ballot
    if (i / 32 % 2) out(i) = warp_sum(1); // expect: not-full
  ]],
}
