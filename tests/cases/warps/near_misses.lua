-- Conditions that look uniform and are not. Each kernel counts the lanes that come, which the test works out itself.
local lib = require "lib"

types [[ typedef union { int whole; char bytes[4]; } word; ]]
helpers [[
  void set_if(bool wanted, int *flag) { if (wanted) *flag = 1; }
  int first_over(int limit) { for (int k = 0;; k++) if (k > limit) return k; }
]]

local function trunc(x) return x < 0 and math.ceil(x) or math.floor(x) end

local misses = {
  { "off_by_one", "yes = t <= 32;", function(t) return t <= 32 end },
  { "odd_bound", "yes = t < 48;", function(t) return t < 48 end },
  { "shifted", "yes = (t + one) / 32 == 1;", function(t) return t >= 31 and t < 63 end },
  { "negative", "yes = (t - 64 * one) / 32 == 0;", function(t) return trunc((t - 64) / 32) == 0 end },
  { "taken_off", "yes = ((int)blockIdx.x * 64 + t + 32 - 64) / 32 == 0;", function(t) return t > 0 end },
  { "joined", "int k = blockIdx.x * 64 + t; if (one) k++; yes = k / 32 == 1;", function(t) return t >= 31 and t < 63 end },
  { "narrow", "yes = t / 16 == one;", function(t) return t >= 16 and t < 32 end },
  { "as_float", "yes = t / 32.0f > 0.5f;", function(t) return t > 16 end },
  { "wrapped", "yes = (signed char)(t * 8) > 0;", function(t) return t % 32 > 0 and t % 32 < 16 end },
  { "trips", "int k = 0; while (k < t % 3) k++; yes = k == 1;", function(t) return t % 3 == 1 end },
  { "late", "int a = 0, b = 0; for (int k = 0; k < 3; k++) yes = a, a = b, b = t & 1;", function(t) return t % 2 == 1 end },
  { "pointer", "set_if(t % 5 == 0, &yes);", function(t) return t % 5 == 0 end },
  { "chosen", "int other; *(t % 2 ? &yes : &other) = 1;", function(t) return t % 2 == 1 end },
  { "element", "int a[2] = {}; a[t & 1] = 1; yes = a[0];", function(t) return t % 2 == 0 end },
  { "next_field", "int2 v = {}; (&v.x)[one] = t & 1; yes = v.y;", function(t) return t % 2 == 1 end },
  { "overlap", "word w; w.whole = 0; w.bytes[0] = t & 1; yes = w.whole;", function(t) return t % 2 == 1 end },
  { "copied", "int odd = t & 1; memcpy(&yes, &odd, sizeof odd);", function(t) return t % 2 == 1 end },
  { "returned", "yes = first_over(t % 2) == 2;", function(t) return t % 2 == 1 end },
  { "short_circuit", "t % 4 && (yes = 1);", function(t) return t % 4 > 0 end },
  { "fell_through", "switch (t % 4) { case 0: yes = 1; case 1: break; }", function(t) return t % 4 == 0 end },
  { "group_sum", "yes = warp_sum(t, 8) < 100;", function(t) return t < 16 end },
  { "scanned", "yes = warp_scan(1) < 9;", function(t) return t % 32 < 8 end },
  { "side_sum", "yes = (t % 32 < 4 ? warp_sum(1) : warp_sum(1)) == 4;", function(t) return t % 32 < 4 end },
}

for _, miss in ipairs(misses) do
  kernel(miss[1]) {
    args = { "int one", "int out(64)" },
    grid = { "1" }, block = { 64 },
    body = "const int t = threadIdx.x; int yes = 0;" .. miss[2] .. [[
      if (yes) out(t) = warp_sum(1); // expect: not-full
    ]],
  }
  test(miss[1]) { kernel = miss[1], given = { one = 1 }, expect = { out = lib.counts(64, miss[3]) } }
end
