-- A header's macros hold in conditions and in code as they do in C, and the analysis sees what they hold.
local lib = require "lib"
include "header_macros.cuh"

types [[ struct row { int cells[DEPTH]; }; ]]

helpers [[
  #if USE_FAST && STEP == 7
  BOTH_SIDES int speed() { return 2; }
  #else
  int speed() { return 1; }
  #endif
  #define SQUARE(x) ((x) * (x))
]]

kernel "conditions" {
  args = { "int out(DEPTH + 3)" },
  range = "i < 1",
  body = [[
    #ifdef USE_FAST
    out(0) = speed();
    #endif
    #ifndef STEP
    #define STEP 1
    #endif
    out(1) = STEP;
    out(2) = SQUARE(TWO);
    switch (out(1)) {
    case STEP: out(3) = 1;
    }
    #pragma unroll DEPTH
    FOR_BELOW(k, DEPTH) { out(4) += k; }
    out(5) = sizeof(row);
  ]],
}
test "conditions" { kernel = "conditions", expect = { out = { 2, 7, 4, 1, 3, 12 } } }

kernel "planes" {
  args = { "const int u(a, b, c)", "int out(a, b, c)" },
  range = { "1 <= z < a", "y < b", "x < c" },
  body = [[ SKIP_IF(u(z, y, x) == 0); out(z, y, x) = u(z - 1, y, x); ]],
}
test "a return ends one index" {
  kernel = "planes",
  given = { u = { { { 1 } }, { { 0 } }, { { 3 } }, { { 4 } }, { { 5 } } } },
  expect = { out = { { { 0 } }, { { 0 } }, { { 0 } }, { { 3 } }, { { 4 } } } },
}

kernel "masks" {
  args = { "int out(32, 3)" },
  grid = { "1" }, block = { 32 },
  body = [[
    const int t = threadIdx.x;
    for (int k = 0; k < 2; k++) {
      STOP_AT(k, t % 2);
      out(t, 0) += warp_sum(1); // expect: not-full
    }
    for (int k = t; k < t + 1; k++) {
      PASS_ODD(k);
      out(t, 1) = warp_sum(1); // expect: not-full
    }
    out(t, 2) = ODD_SUM(1); // expect: not-full
  ]],
}
test "jumps and collectives" {
  kernel = "masks",
  expect = { out = lib.list(32, function(t) return t % 2 == 1 and { 48, 0, 16 } or { 32, 16, 0 } end) },
}

kernel "names" {
  args = { "const int x(n + 1)", "int out(n)" },
  range = "i < n",
  body = [[ int total = 1; ADD_NEXT; out(i) = total; ]],
}
test "the kernel's names" { kernel = "names", given = { x = { 1, 2, 3 } }, expect = { out = { 3, 4 } } }
