-- A macro of a header that could not be read might return, and so skip a reduction.
include "lost.cuh"
include "header_macros.cuh"

kernel "total" {
  args = { "const int x(n)", "reduce(sum) int sum" },
  range = "i < n",
  body = [[
    SKIP_ODD(i); // expect: error "whose 'return' skips the reduction, since lost.cuh may define it"
    if (x(i) < 0) GIVE_UP; // expect: error "'GIVE_UP' could be a macro"
    SKIP_IF(x(i) == 7);
    (void)note(i);
    sum += weight(x(i));
  ]],
}

kernel "by_grid" {
  args = { "reduce(max) int most" },
  grid = { "1" }, block = { 32 },
  body = [[ SKIP_ODD(threadIdx.x); most = threadIdx.x; ]], -- expect: error "'SKIP_ODD' could be a macro"
}

kernel "without_reduction" { args = { "int y(n)" }, range = "i < n", body = [[ SKIP_ODD(i); y(i) = 1; ]] }
