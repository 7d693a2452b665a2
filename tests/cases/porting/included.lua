-- What an included file declares is left to the compiler: its types, functions and constants.
include "outside.cuh"

kernel "uses" {
  args = { "float x(n)" },
  range = "i < n",
  body = [[
    outside::real copies[OUTSIDE_COUNT];
    tally seen = {0};
    for (int j = 0; j < OUTSIDE_COUNT; j++) {
      copies[j] = outside::twice(x(i)) + j;
      bump(seen);
    }
    x(i) = copies[2] * seen.count;
  ]],
}
test "uses" { kernel = "uses", given = { x = { 1, 2 } }, expect = { x = { 12, 18 } } }
