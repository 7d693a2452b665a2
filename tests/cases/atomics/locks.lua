-- Locks where a warp's lanes get in each other's way, and the locks of shared views.
-- plan: tickets_in_shared locks none
-- plan: tickets_in_shared total lock
-- plan: pairs_in_shared locks none
-- plan: pairs_in_shared total cas128
-- plan: both_memories locks param
local lib = require "lib"

types [[
  typedef struct { int a, b, c; } triple;
  typedef struct { unsigned char a, b, c; } bytes;
  typedef struct __align__(16) { double a, b; } pair;
  typedef struct { int bins[67]; } vast;
]]

local function triple(k) return { k, 2 * k, 3 * k } end
local function all(n, value) return lib.list(n, function() return value end) end

-- Each update must be given the result of the one before it, whichever branch either came from.
local take_tickets = [[
  const int e = threadIdx.x % 3;
  const triple old = threadIdx.x % 2 ? atomic_add(total(e), triple{1, 2, 3}) : atomic_update(total(e), step, 1);
  if (old.b == 2 * old.a && old.c == 3 * old.a) taken(e, old.a)++;
]]
helpers [[ triple step(triple old, int k) { return triple{old.a + k, old.b + 2 * k, old.c + 3 * k}; } ]]

kernel "tickets" {
  args = { "atomic triple total(3)", "atomic int taken(3, 200)" }, grid = { 8 }, block = { 75 }, body = take_tickets,
}
test "each old value goes to one thread" { kernel = "tickets", expect = { total = all(3, triple(200)), taken = all(3, all(200, 1)) } }

kernel "tickets_in_shared" {
  args = { "atomic int taken(3, 25)" }, shared = { "atomic triple total(3)" }, grid = { 8 }, block = { 75 },
  body = "if (threadIdx.x < 3) total(threadIdx.x) = triple{}; block_sync();" .. take_tickets,
}
test "and to one in each block" { kernel = "tickets_in_shared", expect = { taken = all(3, all(25, 8)) } }

kernel "pairs_in_shared" {
  args = { "pair out()" }, shared = { "atomic pair total()" }, grid = { 1 }, block = { 3, 2 },
  body = [[
    total() = pair{};
    block_sync();
    total() += pair{1, 2};
    block_sync();
    out() = total();
  ]],
}
test "a block of less than a warp" { kernel = "pairs_in_shared", expect = { out = { 6, 12 } } }

-- Elements 2^20 apart share a lock in global memory. In shared memory those 2^10 apart do, and those 32 apart share a word.
kernel "collide" {
  args = { "int apart", "atomic bytes v(apart + 1)" }, range = "i < 200",
  body = "v(i % 2 * apart) += bytes{1, (unsigned char)(i % 2), 2};",
}
kernel "collect" {
  args = { "int apart", "const bytes v(apart + 1)", "bytes out(2)" }, range = "i < 2", body = "out(i) = v(i * apart);",
}
test "two elements on one lock" {
  kernel = { "collide", "collect" }, given = { apart = 1048576 }, expect = { out = { { 100, 0, 200 }, { 100, 100, 200 } } },
}

for _, apart in ipairs { 1024, 32 } do
  kernel("apart_" .. apart) {
    args = { "int apart", "triple out(2)" }, shared = { "atomic triple v(apart + 1)" }, grid = { 1 }, block = { 200 },
    body = [[
      const int t = threadIdx.x;
      if (t < 2) v(t * apart) = triple{};
      block_sync();
      v(t % 2 * apart) += triple{1, t % 2, 2};
      block_sync();
      if (t < 2) out(t) = v(t * apart);
    ]],
  }
  test("two shared elements " .. apart .. " apart") {
    kernel = "apart_" .. apart, given = { apart = apart }, expect = { out = { { 100, 0, 200 }, { 100, 100, 200 } } },
  }
end

-- Half of the lanes name the two elements in one order, and half in the other.
kernel "nested" {
  args = { "atomic triple v(2)" }, range = "i < 100",
  body = [[
    if (i % 2) v(0).a += v(1).b + v(v(0).c).b;
    else atomic_add(v(1).a, atomic_add(v(1).c, v(0).c) + v(0).b);
  ]],
}
test "operands and indices that take the same lock" {
  kernel = "nested", given = { v = { { 0, 1, 0 }, { 0, 2, 5 } } }, expect = { v = { { 150, 1, 0 }, { 300, 2, 5 } } },
}

kernel "both_memories" {
  args = { "atomic triple total()" }, shared = { "atomic triple own()" }, grid = { 5 }, block = { 64 },
  body = [[
    own() = triple{1, 2, 3};
    block_sync();
    if (threadIdx.x % 2) total() += own();
    else total() += atomic_add(own(), triple{});
  ]],
}
test "a shared operand of a global update" { kernel = "both_memories", expect = { total = triple(320) } }

-- Those who wait take the lock over and over, and must leave room for the one that they wait for.
for _, writer in ipairs { 0, 31, 63 } do
  kernel("wait_for_" .. writer) {
    args = { "atomic triple flag()", "int seen(64)" }, grid = { 1 }, block = { 64 }, defines = { WRITER = writer },
    body = [[
      if (threadIdx.x == WRITER) {
        for (int k = 0; k < 5; k++) flag() += triple{1, 2, 3};
      } else {
        while (flag().a < 5) continue;
      }
      seen(threadIdx.x) = flag().c;
    ]],
  }
  test("the others wait for thread " .. writer) { kernel = "wait_for_" .. writer, expect = { seen = all(64, 15) } }
end

-- Two branches that wait can fall into a rhythm with the next warp, in which the writer always finds its lock taken.
for _, writer in ipairs { 0, 1, 31, 63 } do
  for delay = 0, 30, 10 do
    for second = 0, 1 do
      local name = ("rhythm_%d_%d_%d"):format(writer, delay, second)
      kernel(name) {
        args = { "atomic triple flag(2)", "atomic int idle()" }, grid = { 1 }, block = { 64 },
        defines = { WRITER = writer, DELAY = delay, SECOND = second },
        body = [[
          if (threadIdx.x == WRITER) {
            for (int k = 0; k < 5; k++) {
              flag(0) += triple{1, 2, 3};
              flag(1) += triple{1, 2, 3};
            }
          } else if (threadIdx.x % 2) {
            while (flag(0).a < 5) continue;
          } else {
            for (int k = 0; k < DELAY; k++) idle() += 0;
            while (atomic_add(flag(SECOND), triple{}).a < 5) continue;
          }
        ]],
      }
      test(name) { kernel = name, expect = { flag = all(2, triple(5)) } }
    end
  end
end

kernel "vast_parts" { args = { "atomic vast v()" }, range = "i < 134", body = "v().bins[i % 67] += i;" }
test "each lane changes its own part of one element" {
  kernel = "vast_parts", expect = { v = { lib.list(67, function(k) return 2 * k + 67 end) } },
}

-- Without the locks, this view would just fit static shared memory.
kernel "fills_static_memory" {
  args = { "triple out()" }, shared = { "atomic triple v(4096)" }, grid = { 1 }, block = { 64 },
  body = [[
    v(4095) = triple{};
    block_sync();
    v(4095) += triple{1, 2, 3};
    block_sync();
    if (threadIdx.x == 0) out() = v(4095);
  ]],
}
test "the locks have their room" { kernel = "fills_static_memory", expect = { out = triple(64) } }
