-- Ways to reach a variable under another name. In each, `yes` ends up true in just the odd lanes.
local lib = require "lib"
include "aliases.cuh"

types [[
  typedef struct { int first; int rest[2]; } record;
  typedef struct { const int *at; } cursor;
]]
helpers [[
  int read_after(const int &alias, int *target) { *target = threadIdx.x & 1; return alias; }
  const int &stepped(int &x) { return ++x; }
  const int &same(const int &x) { return x; }
  record blank(void) { return {}; }
  int overwrite(int *cells) { cells[0] = threadIdx.x & 1; return cells[0]; }
  int set_odd(int *target) { *target = threadIdx.x & 1; return 0; }
  int add(int a, int b) { return a + b; }
  void set_odd_at(size_t address) { *(int *)address = threadIdx.x & 1; }
  cursor point(const int &x, cursor before, int *seen) { if (before.at) *seen = *before.at; return {&x}; }
]]

local aliases = {
  { "decrement", "const int &r = --d; d = odd; yes = r;" },
  { "assignment", "const int &r = (d = 0); d = odd; yes = r;" },
  { "compound", "const int &r = d += one; d = odd; yes = r;" },
  { "comma", "const int &r = (e++, d); d = odd; yes = r;" },
  { "choice", "const int &r = one ? ++d : e; d = odd; yes = r;" },
  { "braces", "const int &r = {d}; d = odd; yes = r;" },
  { "deduced", "const auto &r = ++d; d = odd; yes = r;" },
  { "field", "const int &r = (a = b).first; a.first = odd; yes = r;" },
  { "chosen_field", "const int &r = (one ? a : b).first; a.first = odd; yes = r;" },
  { "element", "const int &r = (d++, a).rest[one]; a.rest[1] = odd; yes = r;" },
  { "decayed", "int *p = (a = b).rest; *p = odd; yes = a.rest[0];" },
  { "vector", "int2 v = {}; const int2 &r = v += v; v.y = odd; yes = r.y;" },
  { "parameter", "yes = read_after(++d, &d);" },
  { "result", "const int &r = stepped(d); d = odd; yes = r;" },
  { "handed_back", "const int &r = same(d = 0); d = odd; yes = r;" },
  { "cast", "const int &r = ++d; const_cast<int &>(r) = odd; yes = d;" },
  { "in_memory", "const int &r = (scratch(t) = 0); scratch(t) = odd; yes = r;" },
  { "temporary", "yes = overwrite(blank().rest);" },
  { "older_temporary", "point(0, point(odd + 0, {}, &yes), &yes);" },
  { "copied_size", "dim3 size = blockDim; size.x = odd; const uint3 &r = size; size.x = 0; yes = r.x;" },
  { "integer", "set_odd_at((size_t)&yes);" },
  { "included_result", "int &r = pass(d); d = 0; r = odd; yes = d;" },
  { "included_type", "number n = 0; const int &r = n; n = odd; yes = r;" },
  { "included_pointer", "pointer p = &d; d = 0; memcpy(p, &odd, sizeof odd); yes = d;" },
  { "constructor", "parity p; yes = p;" },
  { "constructed_field", "parity p = {}; yes = p.odd;" },
}

local function add_kernel(name, code)
  kernel(name) {
    args = { "int one", "streaming int scratch(32)", "int out(32)" },
    grid = { "1" }, block = { 32 },
    body = "const int t = threadIdx.x, odd = t & 1; int yes = 0, d = 0, e = 0; record a = {}, b = {};" .. code .. [[
      out(t) = yes ? warp_sum(1) : -warp_sum(1); // expect: not-full
    ]],
  }
end

local sides = lib.list(32, function(t) return t % 2 == 1 and 16 or -16 end)
for _, alias in ipairs(aliases) do
  local name = "by_" .. alias[1]
  add_kernel(name, alias[2])
  test(name) { kernel = name, given = { one = 1 }, expect = { out = sides } }
end

-- The compiler may make the call before it reads `d`, or after, so only the masks are checked.
add_kernel("operands_in_any_order", "yes = d + set_odd(&d);")
add_kernel("arguments_in_any_order", "yes = add(d, set_odd(&d));")

kernel "copies" {
  args = { "int one", "atomic int count(1)", "int out(32)" },
  grid = { "1" }, block = { 32 },
  body = [[
    int d = one, e = one;
    const int &before = d++, &sum = d + 0, &either = one ? d : 1, &alias = ++e;
    const long &wider = ++d;
    const int &ticket = ++count(0);
    const int &promised = warp_uniform(d); // expect: trusted
    d = threadIdx.x;
    if (before && promised && sum && either && wider && alias) out(threadIdx.x) = warp_sum(ticket); // expect: full
  ]],
}
test "a reference to a value is to a copy" {
  kernel = "copies", given = { one = 1 }, expect = { out = lib.list(32, function() return 32 * 33 / 2 end) },
}
