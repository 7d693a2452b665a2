-- Shared memory may be declared wherever CUDA allows it.
local lib = require "lib"

helpers [[
  extern __shared__ float staged[];
  __shared__ int tally;

  __device__ float at(int k = 0) { return staged[k]; }
  __device__ float with_first(int k) { return at(k) + at(); }

  __device__ void stage(float x) {
    extern __shared__ float staged[];
    staged[threadIdx.x] = x;
  }

  __device__ int count(bool wanted) {
    if (threadIdx.x == 0) tally = 0;
    __syncthreads();
    if (wanted) atomicAdd(&tally, 1);
    __syncthreads();
    return tally;
  }
]]

kernel "mirror" {
  args = { "float x(n)" },
  grid = { 1 }, block = { 64 },
  shared = { "int other(n)", "float staged(n)" },
  body = [[
    other(threadIdx.x) = -1;
    stage(x[threadIdx.x]);
    const int large = count(x[threadIdx.x] > 60);
    x[threadIdx.x] = with_first(n - 1 - threadIdx.x) + 1000 * large;
  ]],
}
test "helpers reach the view that has their name for it" {
  kernel = "mirror",
  given = { x = lib.list(64, function(i) return i + 1 end) },
  expect = { x = lib.list(64, function(i) return 4065 - i end) },
}

kernel "ones" {
  args = { "float x(n)" },
  grid = { 1 }, block = { 64 },
  shared = { "float staged(n)" },
  body = [[
    stage(1);
    __syncthreads();
    x[threadIdx.x] = at(n - 1 - threadIdx.x);
  ]],
}
test "a second kernel has its own" { kernel = "ones", expect = { x = lib.list(64, function() return 1 end) } }

kernel "bytes" {
  args = { "double x(n)" },
  grid = { 1 }, block = { 32 },
  shared = { "aligned(8) unsigned char raw(8 * n)" },
  body = [[
    extern __shared__ __align__(8) unsigned char raw[];
    double *values = reinterpret_cast<double *>(raw);
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    x[threadIdx.x] = values[threadIdx.x ^ 1];
  ]],
}
test "bytes cast to another type" { kernel = "bytes", expect = { x = lib.list(32, function(i) return i + 1 - i % 2 * 2 end) } }
