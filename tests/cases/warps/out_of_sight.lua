-- Nothing is known of an included function: it may give each lane another result, and change what it is given.
local lib = require "lib"
include "out_of_sight.cuh"

kernel "calls" {
  args = { "int out(n)" },
  grid = { "1" }, block = { 32 },
  body = [[
    const int fixed = n / 2;
    int flag = 0, r = 0;
    make_odd(flag);
    if (flag) r += warp_sum(1); // expect: not-full
    if (twice(n)) r += warp_sum(100); // expect: not-full
    r += twice(fixed);
    if (n > fixed) out(threadIdx.x) = r + warp_sum(0); // expect: full
  ]],
}
test "calls" { kernel = "calls", expect = { out = lib.list(32, function(t) return 3232 + t % 2 * 16 end) } }
