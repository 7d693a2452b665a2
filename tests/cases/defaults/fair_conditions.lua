-- Conditions that look like those of condition_mistakes.lua, but have one right outcome.
helpers [[
  #ifndef __PASTED_CUH__
  #define __PASTED_CUH__
  #ifndef SUM
  #define SUM true
  #endif
  #ifdef SCALE
  int scaled(int x) { return SCALE ? x * SCALE : x; }
  #endif
  #endif
]]

kernel "k" {
  options = { SUM = { false, true } },
  defines = { SCALE = 0, TILE_X = 2, STAGE1 = 1, USE_TMA = 1 },
  args = { "int out(6)" },
  range = "i < 1",
  body = [[
    #ifndef SUM
    #error this body needs SUM
    #endif
    #undef USE_FMA
    #undef NDEBUG
    #if defined(SUM) && !SUM
    out(0) = scaled(1);
    #endif
    #if !defined(TILE_Y) && !STAGE2 && !USE_FMA && !UNRELATED && !defined(NDEBUG)
    out(1) = 1;
    #endif
    #if __CUDACC_VER_MAJOR__ > 11 || (__CUDACC_VER_MAJOR__ == 11 && __CUDACC_VER_MINOR__ >= 2)
    out(2) = 1;
    #endif
    #if __CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10 >= 11020 && CUDART_VERSION >= 12050
    out(3) = 1;
    #endif
    #if defined(_WIN32) || defined(__HIPCC__) || (__CUDA_ARCH__ < 700 && defined(__clang__))
    #else
    out(4) = 1;
    #endif
    #if defined(__CUDACC__) && defined(__CUDA_ARCH__) && defined(__forceinline__) && (defined(__clang__) || __GNUC__)
    out(5) = 1;
    #endif
  ]],
}
test "each is true" { kernel = "k", expect = { out = { 1, 1, 1, 1, 1, 1 } } }
