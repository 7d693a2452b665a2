-- A thread's index as the cause makes an error; a cause that is merely unknown makes a warning.
helpers [[
  void meet(void) { block_sync(); } // expect: error "block_sync"
  bool is_odd(int x) { if (x % 2) return true; return false; }
]]

kernel "faults" {
  args = { "const int x(64)", "int flags(64)", "int n" },
  grid = { "2" }, block = { 32, 2 },
  body = [[
    const int t = threadIdx.x;
    if (threadIdx.y) meet();
    if (x(t)) block_sync(); // expect: error "only some get here"
    if (flags(t)) block_sync(); // expect: error "only some get here"
    if (is_odd(t)) __syncthreads(); // expect: error "only some get here"
    if (warp_any(x(t))) n += block_sum(1); // expect: error "block_sum"
    if (warp_uniform(flags(0))) block_sync(); // expect: warning "block_uniform"
    if (warp_uniform(x(threadIdx.y))) block_sync(); // expect: error "only some get here"
    t < 5 && __syncthreads_or(1); // expect: error "only some get here"
    for (int k = 0; k < 4; k++) {
      if (k == t) break;
      block_sync(); // expect: error "only some get here"
    }
    for (int k = 0; k < 4; k++) {
      block_sync(); // expect: error "only some get here"
      if (k == t) break;
    }
    switch (t) {
    case 0: block_sync(); // expect: error "only some get here"
    }
    if (t < 8) __syncwarp(); // expect: error "names lanes that do not get here"
    if (t < 8) __syncwarp(0xffff); // expect: error "names lanes that do not get here"
    if (x(t)) __ballot_sync(~0u, 1); // expect: error "names lanes that do not get here"
    if (block_uniform(x(t))) block_sync();
    if (t) {
      if (block_uniform(n)) block_sync(); // expect: error "only some get here"
      if (warp_uniform(n)) __syncwarp(); // expect: error "names lanes that do not get here"
    }
  ]],
}

kernel "doubts" {
  args = { "atomic int next()", "int flags(64)", "may_alias const int maybe()", "const int x(64)", "int n" },
  shared = { "int done()" },
  grid = { "2" }, block = { 64 },
  body = [[
    while (!done()) block_sync(); // expect: warning "block_uniform"
    if (flags(blockIdx.x)) n += block_sum(1); // expect: warning "it is not proved that all get here"
    if (maybe()) block_sync(); // expect: warning "it is not proved that all get here"
    if (next() > 3) block_sync(); // expect: warning "it is not proved that all get here"
    if (flags(threadIdx.x / 32)) __syncwarp(); // expect: warning "names lanes that may not get here"
    if (threadIdx.x % 32 < 8) n += warp_shuffle(n, 8); // expect: warning "source lane"
    const unsigned voters = warp_ballot(x(threadIdx.x) > 1);
    if (x(threadIdx.x) > 2) n += warp_shuffle(n, __ffs(voters) - 1); // expect: warning "source lane"
    if (x(threadIdx.x)) return;
    __syncwarp(); // expect: warning "returned"
    block_sync(); // expect: warning "returned"
  ]],
}

kernel "ends" {
  args = { "int out(n)" },
  range = "i < n",
  body = [[
    out(i) = warp_shuffle_down(i, 1); // expect: warning "end of the range"
    out(i) += __shfl_xor_sync(~0u, i, 1); // expect: warning "end of the range"
    block_sync(); // expect: error "grid"
  ]],
}

kernel "several_dimensions" {
  args = { "int out(n, m)" },
  range = { "i < n", "j < m" },
  body = [[
    out(i, j) = warp_sum(1); // expect: error "lanes"
  ]],
}

helpers [[ __shared__ int common[2]; ]]
kernel "shared_in_a_range" {
  args = { "int out(n)" },
  range = "i < n",
  body = [[
    __shared__ int own[2]; // expect: error "own"
    out(i) = common[0]; // expect: error "common"
  ]],
}

kernel "too_much_to_leave_behind" {
  args = { "reduce(sum) double4 first", "reduce(sum) double4 second" },
  grid = { "1" }, block = { 1024 },
  body = [[
    if (threadIdx.x > 5) return;
    __syncwarp(1); // expect: error "in place of the `return`"
  ]],
}
