-- NaN and the sign of zero come out of a reduction in the same way under every shape of launch.
local shapes = {
  one_thread = { grid = { 1 }, block = { 1 } },
  one_block = { grid = { 1 }, block = { 256 } },
  odd_blocks = { grid = { 3 }, block = { 45 } },
  exits = { grid = { 2 }, block = { 64 }, tail = "if (threadIdx.x >= 32) return; __syncthreads();" }, -- expect: warning "returned"
  whole_range = { range = "i < 256" },
  short_range = { range = "i < 3" },
}

kernel "signs" {
  args = { "const float sum()", "const float2 low()", "const half high()", "int negative(4)" },
  range = "i < 1",
  body = [[
    negative(0) = signbit(sum());
    negative(1) = signbit(low().y);
    negative(2) = signbit(high());
    negative(3) = isinf(high());
  ]],
}

for name, shape in pairs(shapes) do
  kernel(name) {
    args = {
      "reduce(max) float most", "reduce(min) double least", "reduce(sum) float sum", "reduce(min) float2 low",
      "reduce(max) half high",
    },
    grid = shape.grid, block = shape.block, range = shape.range,
    body = ([[
      most = least = high = NAN;
      sum = -0.0f;
      low = make_float2(NAN, %s == 0 ? -0.0f : 0.0f);
    ]]):format(shape.range and "i" or "threadIdx.x") .. (shape.tail or ""),
  }
  test(name) { kernel = { name, "signs" }, expect = { most = -math.huge, least = math.huge, negative = { 0, 1, 1, 1 } } }
end

-- Collectives and atomics have no identity, so only NaN gives NaN.
for _, threads in ipairs { 1, 32, 45, 512 } do
  kernel("together" .. threads) {
    args = { "atomic float seen(3)", "reduce(sum) int wrong" },
    grid = { 1 }, block = { threads },
    body = [[
      const bool is_last = threadIdx.x == blockDim.x - 1;
      const float odd_nan = threadIdx.x % 2 ? NAN : -NAN, zero = is_last ? -0.0f : 0.0f;
      wrong += !isnan(warp_max(odd_nan)) + !isnan(block_min(odd_nan)) + !__hisnan(block_max((half)odd_nan));
      wrong += block_max(is_last ? 2.0 : odd_nan) != 2;
      const float2 least = block_min(make_float2(zero, odd_nan));
      wrong += !signbit(least.x) + !isnan(least.y) + signbit(block_max(-zero));
      atomic_max(seen(0), odd_nan);
      atomic_min(seen(1), zero);
      atomic_max(seen(2), is_last ? 2 : odd_nan);
      block_sync();
      wrong += (seen(0) != -1) + !signbit(seen(1)) + (seen(2) != 2);
    ]],
  }
  test(threads .. " together") { kernel = "together" .. threads, given = { seen = { -1, 0, -1 } }, expect = { wrong = 0 } }
end
