-- A header of device functions pastes into `helpers` whole, with its guards, wrappers and tests of the compiler.
helpers [[
  #pragma once
  #ifndef GEOMETRY_CUH
  #define GEOMETRY_CUH
  #include <cuda_runtime.h>
  #include <cstdint>
  using namespace std;

  #ifndef M_PI
  #define M_PI 3
  #endif
  #if defined(__CUDACC__) && __cplusplus >= 201103L && CUDART_VERSION >= 9000 && INT_MAX > 32767 && ULONG_MAX > 0
  #define UNROLL _Pragma("unroll")
  #else
  #error this compiler is too old
  #endif
  #define APPLY(f, arguments...) f(arguments)
  _Static_assert(sizeof(_Bool) == 1, "bool");

  extern "C" {
  __device__ int scaled(int x, int by = 2);
  }

  namespace {
  __device__ __forceinline__ inline const int scaled(int x, int by) __attribute__((const)) { return x * by; }

  inline __host__ __device__ float3 make_float3(float s) { return make_float3(s, s, s); }
  inline __device__ float3 operator+(float3 a, float3 b) { return make_float3(a.x + b.x, 0, 0); }
  inline __device__ float3 fminf(float3 a, float3 b) { return make_float3(fminf(a.x, b.x)); }
  __device__ int kind(float &) { return 1; }
  __device__ int kind(const float &) { return 2; }
  }
  #endif
]]

kernel "uses" {
  args = { "float out(7)" },
  range = "i < 1",
  body = [[
    UNROLL for (int j = 0; j < 4; j++) out(0) += j;
    #pragma nounroll
    for (int j = 0; j < 4; j++) out(0) += j;
    out(1) = M_PI;
    out(2) = scaled(3) + APPLY(scaled, 1, 10);
    out(3) = (make_float3(2) + make_float3(1, 2, 3)).y;
    out(4) = fminf(make_float3(2.0f), make_float3(3.0f)).z;
    out(5) = kind(out(0)) + 10 * kind(1.0f);
    out(6) = std::min(std::size_t(3), size_t{4}) + (CUDART_INF_F > CUDART_PI_F);
    assert(float2{1, 2}.y == 2);
  ]],
}
test "uses" { kernel = "uses", expect = { out = { 12, math.pi, 16, 0, 2, 21, 4 } } }
