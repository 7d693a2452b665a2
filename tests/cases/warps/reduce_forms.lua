-- reduce with each operation, type and shape of launch, and beside collectives and barriers.
local lib = require "lib"

kernel "extremes" {
  args = {
    "const int x(n)", "reduce(min) int least", "reduce(max) int64_t most", "reduce(min) unsigned smallest",
    "reduce(min) double lowest", "reduce(product) double product", "reduce(sum) float3 centre", "reduce(max) int2 corner",
  },
  range = "i < n",
  body = [[
    least = min(least, x(i));
    most = (int64_t)x(i) << 32;
    smallest = i + 1;
    lowest = x(i);
    product *= i % 100 ? 1 : 2;
    centre += make_float3(1, x(i), 0);
    corner = make_int2(x(i), i);
  ]],
}
test "seven at once" {
  kernel = "extremes", given = { x = lib.list(1000, function(i) return -1 - i % 7 end) },
  expect = { least = -7, most = -2 ^ 32, smallest = 1, lowest = -7, product = 1024, centre = { 1000, -3997, 0 }, corner = { -1, 999 } },
}
test "their identities" {
  kernel = "extremes", given = { x = {} },
  expect = { least = 2 ^ 31 - 1, smallest = 2 ^ 32 - 1, lowest = math.huge, product = 1, centre = { 0, 0, 0 }, corner = { -2 ^ 31, -2 ^ 31 } },
}

kernel "box" {
  args = { "int n", "reduce(sum) int64_t total" },
  range = { "1 <= z < 4", "y < 5", "2 <= x < n" }, lanes = "lane < 4",
  body = [[
    if (lane == x % 4) return;
    total += warp_sum(z);
  ]],
}
test "several dimensions, with lanes" { kernel = "box", given = { n = 13 }, expect = { total = 9 * 6 * 5 * 11 } }

kernel "strided" {
  args = { "int n", "reduce(sum) int64_t total" },
  range = "i < n",
  body = [[
    for (int k = 0; k < 2; k++) {
      if (i % 4 == k) return;
      total += warp_sum(1);
    }
  ]],
}
test "threads take many indices, and lanes that return run ahead" {
  kernel = "strided", given = { n = 32 * 20000 + 6 }, expect = { total = 20000 * (24 * 24 + 16 * 16) + 4 * 4 + 2 * 2 },
}

kernel "odd_grid" {
  args = { "int n", "reduce(sum) int total" },
  grid = { "n", "2" }, block = { 5, 3, 3 },
  body = [[ total = block_sum(1); ]],
}
test "a grid" { kernel = "odd_grid", given = { n = 30 }, expect = { total = 60 * 45 * 45 } }
test "an empty grid" { kernel = "odd_grid", given = { n = 0, total = 5 }, expect = { total = 0 } }

kernel "barrier_after_return" {
  args = { "int n", "reduce(sum) int total" },
  shared = { "int stage(96)" },
  grid = { "3" }, block = { 96 },
  body = [[
    const int t = threadIdx.x;
    total = 1000;
    if (t >= n) return;
    stage(t) = t;
    block_sync(); // expect: warning "returned"
    total += stage(n - 1 - t);
    if (t % 2) return;
    total += __syncthreads_count(t % 4 == 0); // expect: warning "returned"
  ]],
}
test "threads that have returned keep their contribution, and hold up no barrier" {
  kernel = "barrier_after_return", given = { n = 40 }, expect = { total = 3 * (96000 + 780 + 20 * 10) },
}

kernel "two_after_return" {
  args = { "int n", "reduce(max) int most", "reduce(sum) double3 total" },
  shared = { "float stage(12000)" },
  grid = { "n" }, block = { 16, 9 },
  body = [[
    most = blockIdx.x + threadIdx.y;
    if (threadIdx.x >= 5) return;
    if (threadIdx.x + threadIdx.y == 0) stage(11999) = 0.5f;
    block_sync(); // expect: warning "returned"
    total += make_double3(1, stage(11999), 0);
  ]],
}
test "two of them" { kernel = "two_after_return", given = { n = 200 }, expect = { most = 207, total = { 9000, 4500, 0 } } }
test "and no block" { kernel = "two_after_return", given = { n = 0 }, expect = { most = -2 ^ 31, total = { 0, 0, 0 } } }
