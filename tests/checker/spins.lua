-- Threads that wait on a volatile for one that runs after them, for spin.c.

helpers [[
  bool is_raised(const volatile int &flag) { return flag != 0; }
]]

kernel "in_a_block" {
  args = { "int out(2)" },
  grid = { 1 }, block = { 64 },
  body = [[
    __shared__ volatile int flag;
    __shared__ int message;
    if (threadIdx.x == 0) flag = 0;
    block_sync();
    if (threadIdx.x == 63) {
      message = 7;
      __threadfence_block();
      flag = 1;
    }
    if (threadIdx.x == 0) {
      while (!flag) continue;
      out(0) = message;
    }
  ]],
}

kernel "across_blocks" {
  args = { "int out(2)" },
  grid = { 2 }, block = { 1 },
  body = [[
    volatile int *flag = &out(1);
    if (blockIdx.x == 1) {
      out(0) += 10;
      __threadfence();
      *flag = 1;
    } else {
      while (!is_raised(*flag)) continue;
      out(0) *= 2;
    }
  ]],
}
