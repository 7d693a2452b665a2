-- What the CPU back end finds round a lock.
-- cpu only
local lib = require "lib"

types [[ typedef struct { int a, b, c; } triple; ]]

kernel "races_beside_a_lock" {
  args = { "atomic triple total()", "int out(32)" }, shared = { "int stage(32)" }, grid = { 1 }, block = { 32 },
  body = [[
    stage(threadIdx.x) = 1;
    total() += triple{1, 2, 3};
    out(threadIdx.x) = stage(31 - threadIdx.x);
  ]],
}
test "the votes of a lock order none of the author's accesses" { kernel = "races_beside_a_lock", fails = "race on the shared stage" }

-- Lane 31 fails while the others are gathering, or while one of them holds the lock.
kernel "fails_late" {
  args = { "int delay", "atomic triple total(1)", "atomic int idle()" }, range = "i < 32",
  body = [[
    for (int k = 0; k < (i == 31 ? delay : 0); k++) idle() += 0;
    total(i == 31 && delay >= 0) += triple{1, 2, 3};
  ]],
}
for delay = 0, 4 do
  test("a launch fails after " .. delay) { kernel = "fails_late", given = { delay = delay }, fails = "out of bounds" }
  test("and leaves nothing behind after " .. delay) { kernel = "fails_late", given = { delay = -1 }, expect = { total = { { 32, 64, 96 } } } }
end

kernel "signals" {
  args = { "int out(64)" }, shared = { "int message()", "atomic triple flag()" }, grid = { 1 }, block = { 64 },
  body = [[
    flag() = triple{};
    block_sync();
    if (threadIdx.x == 0) {
      message() = 7;
      __threadfence_block();
      flag().a = 1;
    }
    while (!flag().a) continue;
    out(threadIdx.x) = message();
  ]],
}
test "a fence and a locked flag order them" { kernel = "signals", expect = { out = lib.list(64, function() return 7 end) } }

kernel "waits_for_ever" { args = { "atomic triple flag()" }, range = "i < 2", body = "while (!flag().a) continue;" }
test "a wait that nothing ends" { kernel = "waits_for_ever", fails = "that no thread changes" }
