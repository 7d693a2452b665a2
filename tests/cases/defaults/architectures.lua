-- Each GPU gets its own arm, from the body, a helper or a header. Every arm checks that it is the right one.
include "architectures.cuh"

helpers [[
  #if __CUDA_ARCH__ >= 800
  int is_ampere() { return 1; }
  #else
  int is_ampere() { return 0; }
  #endif
]]

kernel "k" {
  args = { "int out(4)" },
  range = "i < 1",
  body = [[
    #if __CUDA_ARCH__ >= 800
    const int expected = 1;
    #else
    const int expected = 0;
    #endif
    out(0) = is_ampere() == expected;
    out(1) = STAGES == (expected ? 4 : 2);
    #ifdef HAS_COPIES
    out(2) = expected;
    #else
    out(2) = !expected;
    #endif
    if (__CUDA_ARCH__ >= 800) out(3) = expected;
    else out(3) = !expected;
  ]],
}
test "the arms agree" { kernel = "k", expect = { out = { 1, 1, 1, 1 } } }
