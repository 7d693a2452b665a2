-- Many collectives in a row, under a full mask and under ballots. With -D ROUNDS=N, this times the CPU back end: each
-- test makes 1,024 * ROUNDS calls, counting one for each lane.
local lib = require "lib"
local rounds = tonumber(defines.ROUNDS) or 20

local function busy(name, statement, each_round)
  kernel(name) {
    args = { "int rounds", "int out(1024)" },
    grid = { "4" }, block = { 256 },
    body = "int r = 0; for (int k = 0; k < rounds; k++) {" .. statement .. "} out(blockIdx.x * 256 + threadIdx.x) = r;",
  }
  test(name) { kernel = name, given = { rounds = rounds }, expect = { out = lib.list(1024, function() return each_round * rounds end) } }
end

busy("shuffle", "r += warp_shuffle_xor(1, k % 32);", 1)
busy("int_sum", "r += warp_sum(1);", 32)
busy("float_sum", "r += (int)warp_sum(1.0f);", 32)
busy("under_ballots", "r += (int)((threadIdx.x + k) % 2 ? warp_sum(1.0f) : warp_max(16.0f));", 16)
busy("block_sum", "r += block_sum(1);", 256)
