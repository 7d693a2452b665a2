-- Sound kernels that look like those of proved.lua. Each is generated without a word, and gives the right result.
-- cpu only
types [[ typedef struct { int count, bins[4]; } tally; ]]

local function sound(name, expect, body, more)
  local fields = {
    args = { "const int x(n)", "int y(8)", "int total()", "atomic int sum()", "atomic int lock()", "tally t()", "int one" },
    range = "i < n", body = body,
  }
  for key, value in pairs(more or {}) do fields[key] = value end
  kernel(name)(fields)
  test(name) { kernel = name, given = { x = { 1, 2, 3, 4 }, one = 1 }, expect = expect }
end

sound("first_index", { total = 1 }, "if (i == 0) total() += x(i);")
sound("after_a_return", { total = 4 }, "if (i != n - 1) return; total() += x(i);")
sound("by_the_data", { total = 2 }, "if (x(i) == 3) total() += i;")
sound("by_an_arg", { total = 0 }, "if (n == 1) total() += x(i);")
sound("in_an_operand", { total = 1 }, "i || total()++;")
sound("by_a_loop", { total = 1 }, "for (int j = i; j < 1; j++) total() += 1;")
sound("no_trips", { total = 0 }, "for (int j = 0; j < 0; j++) total() += 1;")
sound("one_index", { total = 1 }, "total() += x(i);", { range = "i < 1" })
sound("one_that_moves", { total = 2 }, "total() += x(i);", { range = "one <= i < one + 1" })
sound("at_most_one", { total = 1 }, "total() += x(i);", { range = "i < min(n, 1)" })
sound("one_is_required", { total = 1 }, "total() += x(i);", { range = "i < one", requires = { "one <= 1" } })
sound("one_lane", { total = 1 }, "if (lane == 0) total() += 1;", { range = "i < 1", lanes = "lane < 4" })
sound("same_value", { total = 1 }, "total() = one;")
sound("own_part", { t = { 0, { 1, 2, 3, 4 } } }, "t().bins[i] += x(i);")
sound("red_from_black", { y = { 1, 0, 1, 0, 1, 0, 1, 0 } }, "y(2 * i) = y(2 * i + 1) + 1;")
sound("far_apart", { y = { 1, 1, 1, 1, 0, 0, 0, 0 } }, "y(i) = y(i + 4) + 1;")
sound("lanes_meet", { y = { 1, 1, 1, 1, 0, 0, 0, 0 } }, "const int next = y(i + 1); warp_sync(); y(i) = next + 1;")
sound("raises_a_flag", { sum = 1 }, "const int old = sum(); sum() = old | 1;")
sound("unrelated_store", { sum = 7 }, "y(i) = sum(); sum() = 7;")
sound("overwritten", { sum = 8 }, "int old = sum(); old = 7; sum() = old + 1;")
sound("under_a_lock", { total = 10, sum = 10 }, [[
  while (atomic_exchange(lock(), 1)) continue;
  __threadfence();
  total() += x(i);
  const int old = sum();
  sum() = old + x(i);
  __threadfence();
  lock() = 0;
]])

kernel "all_read_first" {
  args = { "atomic int sum()" }, grid = { 1 }, block = { 64 },
  body = "const int old = sum(); block_sync(); sum() = old + 1;",
}
test "a barrier between the two steps" { kernel = "all_read_first", expect = { sum = 1 } }
