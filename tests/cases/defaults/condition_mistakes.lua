-- Conditions that C accepts, but that would pick the wrong arm, or one that only the compiler can pick.
local function k(name, fields, body)
  fields.args, fields.range, fields.body = fields.args or { "int y(n)" }, "i < n", body
  kernel(name)(fields)
end

types [[
  enum shape { ROUND, FLAT };
  #if SUM // expect: error "same for all kernels"
  #endif
]]

helpers [[
  constexpr int WIDTH = 4;
  #if WIDTH > 2 // expect: error "'WIDTH' is no macro"
  #endif
]]

k("words", { options = { MODE = { "fast", "exact" }, EDGE = { "wrap", "clamp" } } }, [[
  #if MODE == exact // expect: error "write MODE_exact"
  #elif exact == MODE // expect: error "write MODE_exact"
  #endif
  #if MODE != fast // expect: error "write MODE_fast"
  #endif
  #if MODE == exakt // expect: error "did you mean 'MODE_exact'"
  #endif
  #if MODE_fsat == MODE // expect: error "no value 'fsat'"
  #endif
  #if MODE == EDGE_wrap // expect: error "no word of the option 'MODE'"
  #endif
  #if MODE_exact // expect: error "compare the option"
  #endif
  #ifdef MODE_exact // expect: error "whichever word"
  #endif
  #ifdef MODE // expect: error "even when it is 0"
  #endif
]])

k("switches", {
  options = { SUM = { false, true } },
  defines = { CHECKS = false },
  variants = { { name = "plain", TILED = false }, { name = "tiled", TILED = true } },
}, [[
  #ifdef SUM // expect: error "#if SUM"
  #endif
  #ifndef SUM // expect: error "#if SUM"
  #endif
  #if defined(TILED) // expect: error "#if TILED"
  #endif
  #if 0
  #elif !defined CHECKS // expect: error "#if CHECKS"
  #endif
]])

k("spelling", { options = { ENERGY = { false, true } }, defines = { KIND = "quick" } }, [[
  #if ENERGI // expect: error "did you mean 'ENERGY'"
  #endif
  #ifdef Energy // expect: error "did you mean 'ENERGY'"
  #endif
  #if KIND == slow // expect: error "stands for the word 'quick'"
  #endif
  #define COLOUR red
  #if COLOUR == blue // expect: error "stands for the word 'red'"
  #endif
]])

k("variables", {}, [[
  const int steps = 4;
  #if n > 4 // expect: error "plain if"
  #elif steps > 2 // expect: error "plain if"
  #elif FLAT // expect: error "plain if"
  #endif
]])

k("compiler", {}, [[
  #ifndef NDEBUG // expect: error "'NDEBUG'"
  #endif
  #if CUDART_VERSION >= 13000 // expect: error "'CUDART_VERSION'"
  #endif
  #if __CUDACC_VER_MAJOR__ == 12 // expect: error "'__CUDACC_VER_MAJOR__'"
  #endif
  #if __CUDA_ARCH_LIST__ == 900 // expect: error "'__CUDA_ARCH_LIST__'"
  #endif
  #if defined(__CUDA_ARCH_FEAT_SM90_ALL) // expect: error "'__CUDA_ARCH_FEAT_SM90_ALL'"
  #endif
  #if __has_include(<cuda_fp8.h>) // expect: error "'__has_include'"
  #endif
  #ifdef __clang__ // expect: error "'__clang__'"
  #endif
  y(i) = CUDART_VERSION; // expect: error "'CUDART_VERSION'"
]])
