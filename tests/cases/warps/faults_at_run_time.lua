-- Each fault ends the launch with a message that names the kernel, the thread and the call or view. None hangs.
-- cpu only
local lib = require "lib"

local function fails(name, text, body, shared)
  kernel(name) {
    args = { "int x(64)", "const int half_mask()" }, shared = shared, grid = { "2" }, block = { 64 },
    body = "const int t = threadIdx.x;" .. body,
  }
  for _, part in ipairs { name, "thread ", text } do
    test(name .. ": " .. part) { kernel = name, given = { x = lib.list(64, function(t) return t end), half_mask = 65535 }, fails = part }
  end
end

helpers [[ int unproved(int *flag, int value) { return *flag ? 0 : value; } ]]

fails("warp_promise", "warp_uniform", "if (warp_uniform(x(t) > 40)) x(t) = warp_sum(1);")
fails("group_promise", "warp_uniform", "x(t) = warp_uniform(t / 4, 8);")
fails("promise_in_a_branch", "warp_uniform", "if (t % 2) x(t) = warp_uniform(t);")
fails("block_promise", "block_uniform", "if (block_uniform(t / 32)) block_sync();")
fails("block_promise_in_a_branch", "block_uniform", "if (t < 40) x(t) = block_uniform(t / 16);")
fails("block_promise_after_return", "block_uniform", "if (t % 8 == 0) return; x(t) = block_uniform(t / 32);")
fails("lane_goes_round", "lane 8, which never arrives", "if (t % 32 < 8) __syncwarp(half_mask());")
fails("lane_is_left_out", "leaves out lane 16", "__syncwarp(half_mask());")
fails("lane_waits_elsewhere", "it waits at block_sync", "if (t < 8) __ballot_sync(half_mask(), 1); block_sync();")
fails("sum_after_return", "block_sum", [[
  if (x(t) > 40) return;
  x(t) = block_sum(1); // expect: warning "some may have returned"
]])
fails("barrier_for_some", "divergent barrier", [[
  if (atomicSub(&x(0), 1) > -5) block_sync(); // expect: warning "it is not proved that all get here"
]])
fails("two_barriers", "a different", [[
  if (atomicAdd(&x(0), 1) < 5) block_sync(); // expect: warning "it is not proved that all get here"
  else block_sync(); // expect: warning "it is not proved that all get here"
]])

local stage = { "int stage(64)" }
fails("write_then_read", "race on the shared stage", "stage(t) = t; x(t) = stage(t ^ 32);", stage)
fails("read_then_write", "stage", "stage(t) = t; block_sync(); x(t) = stage(63 - t); stage(t) = 0;", stage)
fails("two_writes", "stage", "stage(0) = t;", stage)
fails("in_one_warp", "warp_sync", "stage(t) = t; x(t) = stage(t ^ 1);", stage)
fails("a_vote_orders_nothing", "stage", "stage(t) = t; warp_any(true); x(t) = stage(t ^ 1);", stage)
fails("other_warp", "stage", "stage(t) = t; warp_sync(); x(t) = stage(t ^ 32);", stage)
fails("other_group", "stage", "stage(t) = t; if (t & 1) warp_sync(); x(t) = stage(t ^ 1);", stage)
fails("through_a_pointer", "stage", "int *p = stage; p[t] = t; x(t) = unproved(p + (t ^ 1), 1);", stage)
fails("in_an_array", "cells", "__shared__ int cells[64]; cells[t] = t; x(t) = cells[63 - t];")
fails("past_the_end", "stage", "stage(t + 1) = t;", stage)
fails("poison_as_an_index", "out of bounds", [[
  if (t % 2) x(warp_shuffle(t, 0)) = 1; // expect: warning "may be absent"
]])

fails("poison_in_a_result", "lane 0, which is absent", [[
  if (t % 32 > 0) x(t) = isnan(warp_shuffle_up(1.0f, 1)); // expect: warning "may be absent"
]])

kernel "ordered" {
  args = { "int x(64)" }, shared = { "int stage(64)", "atomic int count()", "int flag()" }, grid = { "1" }, block = { 64 },
  body = [[
    const int t = threadIdx.x;
    if (t == 0) count() = 0;
    flag() = 1;
    stage(t) = t;
    warp_sync();
    x(t) = stage(t ^ 1);
    block_sync();
    count() += flag();
    block_sync();
    x(t) += count();
  ]],
}
test "no race: warp_sync, atomics, and writes of one value" {
  kernel = "ordered", expect = { x = lib.list(64, function(t) return 65 + t - t % 2 * 2 end) },
}
