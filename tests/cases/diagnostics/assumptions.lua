-- Where #if cannot know the answer, it says what it assumed.
include "elsewhere.cuh"

kernel "branches" {
  args = { "int x(1)" },
  range = "i < 1",
  body = [[
    #if __CUDA_ARCH__ >= 800 // expect: warning "taken as 750"
    #elif TILE == 4 // expect: warning "'TILE' is taken as 0"
    #endif
    #if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700 && (!defined(TILE) || TILE > 1)
    x(0) = 1;
    #endif
  ]],
}
