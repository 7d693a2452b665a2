-- Collectives in every place that an expression may stand, and of the rarer types.
local lib = require "lib"

types [[
  typedef struct { float mass; int count; } tally;
  typedef struct { int count; } roll;
]]
helpers [[
  #define HERE() warp_sum(1)
  void count_into(int *out, int t) {
    for (int k = 0; k < 2; k++) {
      if (t % 4 == k) return;
      if (t % 4 == 3) return (void)(*out += 100 * HERE());
    }
    *out += HERE();
  }
  int or_count(int count = warp_sum(1)) { return count; }
  roll operator+(roll a, roll b) { return {a.count + b.count + HERE()}; }
  auto halved(int t) { if (t < 8) return HERE(); return HERE() / 2; }
]]

kernel "places" {
  args = { "int out(9, 32)" },
  grid = { "1" }, block = { 32 },
  body = [[
    const int t = threadIdx.x;
    count_into(&out(0, t), t);
    if (t < 3) out(1, t) = or_count();
    if (t < 5) out(2, t) = (roll{} + roll{}).count;
    out(3, t) = halved(t);
    const int pair[2] = {t < 7 ? HERE() : 0, t >= 7 && HERE() == 25}, next = t % 2 ? HERE() : pair[0];
    out(4, t) = pair[0] + pair[1] + next;
    for (int k = t < 4 ? HERE() : 0, trips = 0; trips < t % 2 + 1 && HERE() > 0; k += HERE(), trips++) out(5, t) = k;
    switch (t < 30 ? HERE() : t) {
      int seen;
    case 30: seen = HERE(); out(6, t) = seen; break;
    default: seen = -HERE(); out(6, t) = seen;
    }
    do {
      if (t % 2) continue;
      out(7, t) = HERE();
    } while (t < 2 && HERE() < 2);
    out(t < 9 ? HERE() - 1 : 8, t) = sizeof(warp_sum(1.0));
  ]],
}
local rows = {
  function(t) return ({ 0, 0, 8, 800 })[t % 4 + 1] end,
  function(t) return t < 3 and 3 or 0 end,
  function(t) return t < 5 and 5 or 0 end,
  function(t) return t < 8 and 8 or 12 end,
  function(t) return (t < 7 and 7 or 1) + (t % 2 == 1 and 16 or t < 7 and 7 or 0) end,
  function(t) return (t < 4 and 4 or 0) + t % 2 * 32 end,
  function(t) return t < 31 and 31 or -1 end,
  function(t) return t % 2 == 0 and 16 or 0 end,
  function() return 8 end,
}
test "places" { kernel = "places", expect = { out = lib.matrix(9, 32, function(row, t) return rows[row + 1](t) end) } }

kernel "rare_types" {
  args = { "int out(8)" },
  grid = { "1" }, block = { 40 },
  body = [[
    enum { TWO = 2 };
    const int t = threadIdx.x;
    const int results[] = {
      warp_sum(t < 5), warp_sum((unsigned char)200), warp_max((short)-t), warp_sum(TWO), (int)warp_max(size_t(t)),
      (int)(float)warp_sum((half)1.0f), block_sum(t % 2 == 0), (int)block_sum(make_uchar2(1, 2)).y,
    };
    if (t == 0)
      for (int k = 0; k < 8; k++) out(k) = results[k];
  ]],
}
test "small integers are promoted" { kernel = "rare_types", expect = { out = { 5, 6400, 0, 64, 31, 32, 20, 80 } } }

kernel "widths" {
  options = { LANES = { 1, 2, 32 } },
  args = { "int out(n, 3)" },
  range = "i < n", lanes = "lane < LANES",
  body = [[
    const int own = warp_sum(1), warp = warp_sum(1, 32), alone = warp_sum(1, 1); // expect: no-ballot
    if (lane == LANES - 1) out(i, 0) = own, out(i, 1) = warp, out(i, 2) = alone;
  ]],
}
for _, lanes in ipairs { 1, 2, 32 } do
  test("a width beside " .. lanes .. " lanes") {
    kernel = "widths", given = { LANES = lanes },
    expect = { out = lib.list(3, function() return { lanes, math.min(32, 3 * lanes), 1 } end) },
  }
end

kernel "optional_sum" {
  options = { WEIGH = { false, true } },
  args = { "int out(n)", "reduce(sum) tally whole if WEIGH", "reduce(max) bool any if WEIGH" },
  range = "i < n",
  body = [[
    if (i % 2) return;
    out(i) = warp_sum(1);
    if (WEIGH) whole.mass += 0.5f, whole.count++, any = i == 34;
  ]],
}
local evens = lib.counts(37, function(i) return i % 2 == 0 end)
test "without its reductions" { kernel = "optional_sum", expect = { out = evens } }
test "with them" { kernel = "optional_sum", given = { WEIGH = true }, expect = { out = evens, whole = { 9.5, 19 }, any = true } }

kernel "planes" {
  args = { "const int x(depth + 1, 3, 5)", "int out(depth, 3, 5)" },
  range = { "z < depth", "y < 3", "i < 5" }, lanes = "lane < 4",
  body = [[
    const int pair = x(z, y, i) + x(z + 1, y, i);
    if (pair % 3 == 0) return;
    const int all = warp_sum(pair); // expect: no-ballot
    const int odd = lane % 2 ? warp_sum(1) : 0; // expect: not-full
    if (lane == 1) out(z, y, i) = all + odd;
  ]],
}
test "a thread that takes several planes goes on after a return" {
  kernel = "planes",
  given = { x = lib.list(8, function(z) return lib.matrix(3, 5, function(y, i) return z + y + i end) end) },
  expect = {
    out = lib.list(7, function(z)
      return lib.matrix(3, 5, function(y, i)
        local pair = 2 * (z + y + i) + 1
        return pair % 3 == 0 and 0 or 4 * pair + 2
      end)
    end),
  },
}

kernel "wider_operand" {
  args = { "int out(n)" },
  range = "i < n", lanes = "lane < 2",
  body = [[
    int sum = 0;
    if (i / 2 % 2) sum = warp_sum(warp_sum(1, 4)); // expect: no-ballot
    sum += warp_sum(1, 32);
    if (lane == 0) out(i) = sum;
  ]],
}
test "a collective's mask is not that of its operand" { kernel = "wider_operand", expect = { out = { 14, 14, 22, 22, 14, 14, 18 } } }
