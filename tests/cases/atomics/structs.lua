-- Structs of mixed fields: whole, by parts, by helpers, and in shared memory.
-- plan: parts v lock
-- plan: packed v cas
-- plan: accumulates v fields
local lib = require "lib"

types [[
  typedef struct { int count; double sum; } moment;
  typedef struct { moment first; float bins[3]; float2 centre; short flags; } summary;
  typedef struct __align__(8) { float key; int index; } best;
  typedef struct { char tag; double value; } padded;
]]

helpers [[
  best better(best old, best x) { return x.key > old.key ? x : old; }
  int capped(int old, int step) { return min(old + step, 30); }
]]

local one = "const summary one = {{1, 0.5}, {1, 2, 3}, {4, 5}, 1};"
local function times(k) return { { k, k / 2 }, { k, 2 * k, 3 * k }, { 4 * k, 5 * k }, k } end

kernel "parts" {
  args = { "atomic summary v(3)", "atomic int last()" },
  range = "i < 99",
  body = one .. [[
    v(0) += one;
    if (i % 3 == 0) v(0) -= one;
    v(1).first.count++;
    v(1).bins[i % 3] += i % 3 + 1;
    v(1).centre += make_float2(4, 5);
    atomic_max(v(1).first.sum, 0.5 * i);
    atomic_update(v(1).flags, capped, 1);
    if (i == 0) v(2) = one;
    const summary seen = v(0);
    if (seen.first.count != seen.flags || seen.bins[2] != 3 * seen.flags) last() = -1;
  ]],
}
test "a part is updated under the whole element's protocol, and no read is torn" {
  kernel = "parts",
  expect = { v = { times(66), { { 99, 49 }, { 33, 66, 99 }, { 396, 495 }, 30 }, times(1) }, last = 0 },
}

kernel "packed" {
  args = { "const float x(n)", "atomic best v()", "atomic int steps()" },
  range = "i < n",
  body = [[
    atomic_update(v(), better, best{x(i), i});
    atomic_update(steps(), capped, 2);
  ]],
}
test "helpers" {
  kernel = "packed",
  given = { x = lib.list(100, function(i) return 37 * i % 100 end) },
  expect = { v = { 99, 27 }, steps = 30 },
}

kernel "accumulates" {
  args = { "accumulate summary v(2)" },
  range = "i < 99",
  body = one .. [[
    v(0) += one;
    if (i % 3 == 0) v(0) -= one;
    v(1).first += one.first;
  ]],
}
test "fields of several types" {
  kernel = "accumulates", expect = { v = { times(66), { { 99, 49.5 }, { 0, 0, 0 }, { 0, 0 }, 0 } } },
}

for _, trait in ipairs { "atomic", "accumulate" } do
  kernel("shared_" .. trait) {
    args = { "summary out(3)", "float4 wide(3)" },
    shared = { trait .. " summary total()", trait .. " float4 corner()" },
    grid = { 3 }, block = { 45 },
    body = one .. [[
      if (threadIdx.x == 0) {
        total() = summary{};
        corner() = make_float4(0, 0, 0, 0);
      }
      block_sync();
      total() += one;
      corner() += make_float4(1, 2, 3, 4);
      block_sync();
      if (threadIdx.x == 44) {
        out(blockIdx.x) = total();
        wide(blockIdx.x) = corner();
      }
    ]],
  }
  test(trait .. " structs in shared memory") {
    kernel = "shared_" .. trait,
    expect = {
      out = lib.list(3, function() return times(45) end),
      wide = lib.matrix(3, 4, function(_, c) return 45 * (c + 1) end),
    },
  }
end

kernel "swaps_padded" {
  args = { "atomic padded v()", "atomic int winners()" },
  range = "i < 64",
  body = [[
    if (i == 0) winners() += 100;
    padded expected;
    for (int k = 0; k < sizeof expected; k++) ((char *)&expected)[k] = 0x55;
    expected.tag = 1;
    expected.value = 2;
    if (atomic_compare_exchange(v(), expected, padded{3, 4}).tag == 1) winners()++;
  ]],
}
test "padding takes no part in a comparison" {
  kernel = "swaps_padded", given = { v = { 1, 2 } }, expect = { v = { 3, 4 }, winners = 101 },
}
