-- A header's macro that holds C++ is left to the compiler, and the plain macros round it are still expanded.
include "header_cpp.cuh"
helpers [[ #define SQUARE(x) ((x) * (x)) ]]

kernel "k" {
  defines = { SCALE = 5 },
  args = { "const int x(n)", "int out(n, 12)" },
  range = "i < n",
  body = [[
    const int v = x(i);
    SKIP_IF_LARGE(v);
    int k = 0;
    lib::Tally tally = {1};
    ADD(tally, v);
    out(i, k++) = tally.sum;
    out(i, k++) = TWICE(v);
    out(i, k++) = TRIPLE(v);
    out(i, k++) = LINE(v);
    out(i, k++) = SPLAT(v).z;
    out(i, k++) = HALVED(v);
    out(i, k++) = LARGER(v, 9);
    out(i, k++) = bump(v);
    out(i, k++) = TIMES_COUNT(v);
    out(i, k++) = SQUARE(ONE_MORE);
    out(i, k++) = SCALED(v);
    switch (v - 1) {
    case THREE: out(i, k) = 1;
    }
  ]],
}
test "runs" {
  kernel = "k",
  given = { x = { 4, 51 } },
  expect = { out = { { 5, 8, 12, 9, 4, 2, 9, 5, 16, 9, 20, 1 }, { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 } } },
}
