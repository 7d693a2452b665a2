-- The races that generate refuses. Those that it must let through are in unproved.lua.
types [[ typedef struct { int count, bins[4]; } tally; ]]
helpers [[
  void bump(int &element) { element++; } // expect: error "race on 'total': every index i updates the same element"
  void add_twice(int *p) { const int old = *p; *p = old + 2; } // expect: error "reads the same element and then stores"
]]

local count = 0
local function refused(body, more)
  count = count + 1
  local fields = {
    args = { "const int x(n)", "int y(n)", "int z(n, m)", "int total()", "atomic int sum()", "tally t()" },
    range = "i < n", body = body,
  }
  for key, value in pairs(more or {}) do fields[key] = value end
  kernel("k" .. count)(fields)
end

refused [[ total() += x(i); ]] -- expect: error "declare 'total' atomic or accumulate and update it in one step, or use a reduce"
refused [[ y[0]--; ]] -- expect: error "race on 'y'"
refused [[ int *p = &y(x(0)); p[1] ^= 1; ]] -- expect: error "race on 'y'"
refused [[ total() |= x(i) < 0; ]] -- expect: error "race on 'total'"
refused [[ t().count += 1; ]] -- expect: error "race on 't'"
refused [[ bump(total()); ]]
refused [[ add_twice(y); ]]
refused [[ for (int j = 0; j < m; j++) y(j) += z(i, j); ]] -- expect: error "race on 'y'"
refused([[ y(i) += z(i, j); ]], { range = { "i < n", "j < m" } }) -- expect: error "every index j updates"
refused([[ const int s = warp_sum(x(i), 4); if (lane == 0) total() += s; ]], { lanes = "lane < 4" }) -- expect: error "race on 'total'"

refused [[ total() = max(total(), x(i)); ]] -- expect: error "reads the same element and then stores"
refused [[ const int old = sum(); sum() = old + 1; ]] -- expect: error "these two steps are not atomic together"
refused [[ int old; old = sum(); const int fresh = min(old, i); sum() = fresh; ]] -- expect: error "race on 'sum'"
refused [[ if (x(i) > sum()) sum() = x(i); ]] -- expect: error "atomic_max"

refused [[ y(i) += y(i - 1); ]] -- expect: error "the index i reads the element that i - 1 writes"
refused [[ y(2 * i) = y(2 * i + 2); ]] -- expect: error "that i + 1 writes"
refused([[ z(i, j) = z(i, j + 1); ]], { range = { "i < n", "j < m - 1" } }) -- expect: error "that j + 1 writes"

kernel "in_a_block" {
  args = { "int out()" }, shared = { "atomic int bin()" }, grid = { 1 }, block = { 64 },
  body = [[
    if (threadIdx.x == 0) bin() = 0;
    block_sync();
    const int old = bin();
    bin() = old + 1; // expect: error "every thread reads the same element and then stores to it"
    block_sync();
    out() = bin();
  ]],
}
