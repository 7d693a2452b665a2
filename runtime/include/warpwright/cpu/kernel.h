/* The CPU's side of kernel.cuh, which describes it: CUDA's keywords and builtins for a host compiler, and the hooks of
 * the checker. */
#ifndef WARPWRIGHT_CPU_KERNEL_H
#define WARPWRIGHT_CPU_KERNEL_H

/* The C library's own headers, without libstdc++'s wrappers, which take longer to compile than all the rest. */
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <math.h>
#include <stdlib.h>
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <float.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include <warpwright/cpu/machine.h>

/* Kernels are written for nvcc, which accepts all of this in silence. */
#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-but-set-parameter"
#pragma GCC diagnostic ignored "-Wunused-local-typedefs"

/* CUDA's headers, if they are on the path, have defined these for host code. */
#undef __host__
#undef __device__
#undef __global__
#undef __constant__
#undef __managed__
#undef __grid_constant__
#undef __shared__
#undef __forceinline__
#undef __noinline__
#undef __launch_bounds__
#define __host__
#define __device__
#define __global__
#define __constant__
#define __managed__
#define __grid_constant__
#define __shared__ thread_local /* a host thread runs one block at a time */
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)

#define WW_INLINE inline
#define WW_UNROLL

/* A builtin. As a template, it gives way to a function of the same name in a newer C library or in CUDA's headers, and
 * is only compiled if it is used. */
#define WW_BUILTIN template <class = void> inline

#include <warpwright/traits.cuh>

constexpr int warpSize = 32;

/* Calls `function` with what `params` points at. Each step adds one index, until there is one for each parameter. */
template <auto function, size_t... index, class... Params>
inline void ww_cpu_call(void (*signature)(Params...), const void **params) {
  if constexpr (sizeof...(index) == sizeof...(Params))
    function(*(const Params *)params[index]...);
  else
    ww_cpu_call<function, index..., sizeof...(index)>(signature, params);
}

template <auto function> void ww_cpu_run_thread(const void **params) { ww_cpu_call<function>(function, params); }

#define WW_ENTRY(function) (ww_entry{(const void *)ww_cpu_run_thread<function>, nullptr})

#define WW_CHECKING true
#define WW_EXPECT(condition, message) ((condition) ? (void)0 : ww_cpu_fail("%s", message))
#define WW_INDEX(view, dimension, index, extent) ww_checked_index(#view, dimension, index, extent)

inline int64_t ww_checked_index(const char *view, int dimension, int64_t index, int64_t extent) {
  if (index < 0 || index >= extent)
    ww_cpu_fail("index %d of %s is out of bounds: it is %lld, and the extent is %lld", dimension, view,
                (long long)index, (long long)extent);
  return index;
}

#undef assert
#define assert(...) WW_EXPECT((__VA_ARGS__), "assert(" #__VA_ARGS__ ") failed")
#define WW_PTX(...) ww_cpu_fail("it reached inline PTX, which runs only on a GPU")
#define __builtin_assume(...) WW_EXPECT((__VA_ARGS__), "__builtin_assume(" #__VA_ARGS__ ") is false")
#define __builtin_unreachable() ww_cpu_fail("it reached __builtin_unreachable()")
[[noreturn]] inline void __trap() { ww_cpu_fail("it called __trap()"); }
inline long long clock64() { return clock(); }

#define WW_SHARED(variable) ww_cpu_static_shared(#variable, (void *)&(variable), sizeof(variable))
#define WW_DYNAMIC_SHARED(T, name, offset, count)                                                                      \
  [[maybe_unused]] T *const name = (T *)ww_cpu_dynamic_shared(#name, offset, sizeof(T) * (count))
#define WW_READ(...) ww_cpu_noted(WW_CPU_READ, (__VA_ARGS__))
#define WW_WRITE(...) ww_cpu_noted(WW_CPU_WRITE, (__VA_ARGS__))
#define WW_VOLATILE(...) ww_cpu_polled((__VA_ARGS__))
#define WW_ASSUME_BLOCK(nx, ny, nz) ((void)0)
#define WW_KERNEL_END ww_cpu_kernel_end()

template <class T> inline T &ww_cpu_noted(ww_cpu_access access, T &object) {
  ww_cpu_note(access, (const void *)&object, sizeof object);
  return object;
}

template <class T> inline T &ww_cpu_polled(T &object) {
  ww_cpu_poll((const void *)&object, ww_bit_cast<uint64_t>(object));
  return object;
}

template <class T> inline T ww_load_cached(const T &element) { return element; }
template <class T> inline T ww_load_streaming(const T &element) { return element; }
template <class T> inline T ww_load_coherent(const T &element) { return element; }
template <class T> inline void ww_store_coherent(T &element, T value) { element = value; }
template <class T> inline T ww_store_streaming(T &element, ww_as<T> value) { return element = value; }

#define WW_MAKE_VECTORS(stem, S)                                                                                       \
  WW_BUILTIN stem##1 make_##stem##1(S x) { return {x}; }                                                               \
  WW_BUILTIN stem##2 make_##stem##2(S x, S y) { return {x, y}; }                                                       \
  WW_BUILTIN stem##3 make_##stem##3(S x, S y, S z) { return {x, y, z}; }                                               \
  WW_BUILTIN stem##4 make_##stem##4(S x, S y, S z, S w) { return {x, y, z, w}; }
WW_VECTOR_FAMILIES(WW_MAKE_VECTORS)
#undef WW_MAKE_VECTORS

#include <warpwright/cpu/integers.h>
#include <warpwright/cpu/memory.h>
#include <warpwright/cpu/reals.h>
#include <warpwright/cpu/sync.h>

#endif
