-- Conditions that would be the same in a warp, if an unsigned result or a conversion did not wrap in the middle of it.
local lib = require "lib"

-- What `yes ? warp_sum(1) : -warp_sum(1)` gives in n threads.
local function sides(n, yes)
  local ayes, noes = lib.counts(n, yes), lib.counts(n, function(t) return not yes(t) end)
  return lib.list(n, function(t) return ayes[t + 1] - noes[t + 1] end)
end

-- Each runs in one block of 96 threads. `g` is the unsigned global index, `t` the same as an int, and `one` an extent.
local wraps = {
  { "product", "(one * 21845u * 65535u + 43680 + g) * 3 % 3 == 0",
    function(t) return (21845 * 65535 + 43680 + t) * 3 % 2 ^ 32 % 3 == 0 end },
  { "change_of_sign", "(int)(one * 32768u * 65536u + g) / 32 == -67108864",
    function(t) return t == 0 end },
  { "shift_into_sign", "((one << 16 << 15) + t) / 32 == -67108864", function(t) return t == 0 end },
  { "narrowed_long", "(int)(one * 2147483648l + t) / 32 == -67108864", function(t) return t == 0 end },
  { "negative_remainder", "(int)(one * 32768u * 65536u + g) % 32 < 0", function(t) return t % 32 > 0 end },
  { "mixed_signs", "t + (one - 1) * 96 - 96 + 80 < one * 96u", function(t) return t >= 16 end },
  { "below_zero", "(size_t)threadIdx.x - 15 < one * 99ul / 3 * 3", function(t) return t >= 15 end },
}

for _, wrap in ipairs(wraps) do
  kernel(wrap[1]) {
    args = { "const int x(one)", "int out(96)" },
    grid = { "one" }, block = { 96 },
    body = "const unsigned g = blockIdx.x * 96 + threadIdx.x; const int t = g; const bool yes = " .. wrap[2] .. [[;
      out(t) = yes ? warp_sum(1) : -warp_sum(1); // expect: not-full
    ]],
  }
  test(wrap[1]) { kernel = wrap[1], given = { x = { 0 } }, expect = { out = sides(96, wrap[3]) } }
end

kernel "counter" {
  args = { "const int x(one)", "int out(96)" },
  grid = { "1" }, block = { 96 },
  body = [[
    int k = one * 2147483520 + (int)threadIdx.x;
    k += blockDim.x;
    if (k < one * 96) out(threadIdx.x) = warp_sum(1); // expect: full
    k += blockDim.x / 6;
    out(threadIdx.x) = k / 32 == -67108864 ? warp_sum(1) : -warp_sum(1); // expect: not-full
  ]],
}
test "a stride that is unsigned" {
  kernel = "counter", given = { x = { 0 } },
  expect = { out = sides(96, function(t) return t == 16 end) },
}

-- The launcher computes a bound in 64 bits, so this range starts below zero.
kernel "unsigned_bound" {
  args = { "unsigned first", "int out(32)" },
  range = "first - 32 <= i < first", requires = { "first % 32 == 0" },
  body = [[ out(i + 32) = i / 32 == 0 ? warp_sum(1) : -warp_sum(1); // expect: not-full
  ]],
}
test "a negative first index" {
  kernel = "unsigned_bound", given = { first = 0 }, expect = { out = sides(32, function(t) return t > 0 end) },
}

kernel "wide_index" {
  args = { "int out(32)" },
  index = "int64", range = "2147483648 <= i < 2147483680",
  body = [[ out(i % 32) = (int)i / 32 == -67108863 ? warp_sum(1) : -warp_sum(1); // expect: not-full
  ]],
}
test "an index past 2^31" { kernel = "wide_index", expect = { out = sides(32, function(t) return t > 0 end) } }

-- These counters wrap only for an `n` near the largest, so the barriers are doubted and not refused.
kernel "unproved_barrier" {
  args = { "int n", "int out(96)" },
  grid = { "1" }, block = { 96 },
  body = [[
    for (int k = threadIdx.x; k < n * 96; k += blockDim.x) block_sync(); // expect: warning "is not proved"
    for (int k = threadIdx.x; k / 96 < n; k += blockDim.x) block_sync(); // expect: warning "is not proved"
  ]],
}
