/* For header_cpp.lua: macros that only a C++ compiler can take. */
#pragma once

namespace lib {
template <class T> __device__ T twice(T x) { return 2 * x; }
template <int BY> __device__ int times(int x) { return BY * x; }
struct Tally {
  int sum;
  __device__ void add(int x) { sum += x; }
};
} // namespace lib

template <int A, int B> __device__ int line(int x) { return A * x + B; }
__device__ inline int3 make_int3(int s) { return make_int3(s, s, s); }
__device__ inline int bump(int x) { return x; }

static const char *const usage = R"text(
#define THREE 4 /* it's no directive
)text";

#define THREE 3
#define TWICE(x) lib::twice<int>(x)
#define TRIPLE(x) lib::times<THREE>(x)
#define LINE(x) line<2, 1>(x)
#define ADD(tally, x) (tally).add(x)
#define SPLAT(x) make_int3(x)
#define HALVED(x) [&](int k) { return k / 2; }(x)
#define LARGER(a, b)                                                                                                   \
  ({                                                                                                                   \
    __typeof__(a) first = (a);                                                                                         \
    first > (b) ? first : (b);                                                                                         \
  })
#define bump(x) (bump(x) + 1)
#define TIMES_COUNT(x) lib::twice<int>((x)*n)
#define ONE_MORE lib::twice<int>(1) + 1
#define SKIP_IF_LARGE(x)                                                                                               \
  if (TWICE(x) > 100) return
#define SCALED(x) lib::times<SCALE>(x)
