-- Private copies of small views, and counters that a block adds to once.
local lib = require "lib"
local twins = require "twins"

local SHAPES = { { 10, 0 }, { 10, 1 }, { 10, 4099 }, { 11, 70001 }, { 3001, 70001 }, { 100003, 5003 } }

local function copied(name, args, body, whole)
  twins.case(name, SHAPES, { args = args, range = "j < m", body = body, whole = whole })
end

copied("histogram", { "const uint8_t a(m)", "atomic unsigned counts(n)" }, "counts((a(j) + 7u * j) % n)++;")
copied("rank0", { "const int a(m)", "atomic int64_t sum()" }, "if (a(j) > 0) sum() -= a(j); else --sum();")
copied("rank2", { "const uint8_t a(m)", "layout_left accumulate float sums(n, 3)", "const half w(m)" }, "sums(a(j), j % 3) += (float)w(j);", true)
copied("extremes", { "const uint8_t a(m)", "const double w(m)", "atomic double least(n)", "atomic int most(n)" }, [[
  atomic_min(least(a(j)), w(j));
  if (a(j) % 2) return;
  atomic_max(most(a(j)), -j);
]])
copied("two_sizes", { "const uint8_t a(m)", "atomic int counts(n)", "atomic double sums(n)", "reduce(sum) int seen" }, [[
  atomic_add(counts(a(j)), 1), sums(a(j)) += 0.5 * j;
  seen++;
]], true)

-- Each index that asks gets a stretch of its own, in whatever order.
local function counter(name, body, amount, length)
  kernel(name) { args = { "const int a(n)", "atomic int count()", "int marks(room)" }, range = "i < n", body = body }
  local a = lib.list(length, function(i) return i * 7 % 11 - 5 end)
  local total = lib.sum(length, function(i) return amount(a[i + 1]) end)
  test(name) {
    kernel = name,
    given = { a = a, count = 100 },
    expect = { count = 100 + total, marks = lib.list(total + 1, function(k) return k < total and 1 or 0 end) },
  }
end

counter("by_one", "if (a(i) > 0) marks(count()++ - 100) += 1;", function(x) return x > 0 and 1 or 0 end, 9001)
counter("in_else", [[
  const int x = a(i), one = 1 + x - x;
  if (x == 2) return;
  if (x < 0) {} else { const int slot = atomic_add(count(), 1); marks(slot - 100) += one; }
]], function(x) return x >= 0 and x ~= 2 and 1 or 0 end, 4099)
counter("varying", [[
  const int wanted = abs(a(i)) % 3;
  const int first = atomic_add(count(), wanted);
  if (a(i) % 3) marks(first - 100) += 1;
  if (abs(a(i)) % 3 == 2) marks(first - 99) += 1;
]], function(x) return math.abs(x) % 3 end, 5003)
counter("amount_alone", [[
  const int wanted = 2 + a(i) * 0;
  const int first = atomic_add(count(), wanted);
  for (int k = 0; k < 2; k++) marks(first - 100 + k) += 1;
]], function() return 2 end, 1031)

kernel "nothing_added" {
  args = { "const int lengths(n)", "atomic int count()", "int starts(n)" },
  range = "i < n",
  body = "starts(i) = atomic_add(count(), lengths(i));",
}
test "an add of zero gives the old value" {
  kernel = "nothing_added",
  given = { lengths = lib.list(64, function() return 0 end), count = 100 },
  expect = { starts = lib.list(64, function() return 100 end) },
}

-- code: histogram_wide_kernel has ww_copies_of
-- code: rank0_wide_kernel has ww_copies_of
-- code: rank2_wide_kernel has ww_copies_of
-- code: extremes_wide_kernel has ww_copies_of
-- code: two_sizes_wide_kernel has ww_copies_of
-- code: by_one_wide_kernel has ww_tickets
-- code: in_else_wide_kernel has ww_tickets
-- code: varying_wide_kernel has ww_tickets
-- code: amount_alone_wide_kernel has ww_tickets
-- code: nothing_added_wide_kernel has ww_tickets
