/* The GPU's side of kernel.cuh, which describes it. Without WW_CHECKED, all that serves the checker vanishes. */
#ifndef WARPWRIGHT_GPU_KERNEL_CUH
#define WARPWRIGHT_GPU_KERNEL_CUH

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <warpwright/gpu/entry.h>
#include <warpwright/vector_structs.h>

#define WW_INLINE __device__ __forceinline__
#define WW_UNROLL _Pragma("unroll")
#define WW_UNROLL_BY_4 _Pragma("unroll 4")
#define WW_NO_UNROLL _Pragma("unroll 1")

/* Code that an option switches off may have been the only use of a variable. */
#pragma nv_diag_suppress declared_but_not_referenced, set_but_not_used, code_is_unreachable

/* CUDA 13 deprecates double4 and its like, whose successors do not exist before it. */
#pragma nv_diag_suppress deprecated_entity_with_custom_message
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include <warpwright/traits.cuh>

#define WW_ENTRY(function) (ww_entry{(const void *)(function), &ww_own_cudart})
#define WW_PTX(...) __VA_ARGS__
#define WW_KERNEL_END ((void)0)
#define WW_COLLECTIVE(name) ((void)0)
#define WW_ASSUME_BLOCK(nx, ny, nz)                                                                                    \
  (__builtin_assume(blockDim.x == (nx)), __builtin_assume(blockDim.y == (ny)), __builtin_assume(blockDim.z == (nz)))

/* The host's pass sees all the code, since it takes the addresses of all the kernels. */
#ifdef __CUDA_ARCH__
#define WW_ARCH_FROM(first) (__CUDA_ARCH__ >= (first))
#define WW_ARCH_BEFORE(end) (__CUDA_ARCH__ < (end))
#else
#define WW_ARCH_FROM(first) 1
#define WW_ARCH_BEFORE(end) 1
#endif

/* What one multiprocessor of the target holds. */
#if __CUDA_ARCH__ == 800 || (__CUDA_ARCH__ >= 900 && __CUDA_ARCH__ < 1100)
#define WW_RESIDENT_BLOCKS 32
#define WW_RESIDENT_WARPS 64
#elif __CUDA_ARCH__ > 800
#define WW_RESIDENT_BLOCKS (__CUDA_ARCH__ >= 890 ? 24 : 16)
#define WW_RESIDENT_WARPS 48
#else
#define WW_RESIDENT_BLOCKS 16
#define WW_RESIDENT_WARPS 32
#endif

/* `blocks` of `threads`, or as many as fit: a second launch bound for every target. */
#define WW_LEAST(a, b) ((a) < (b) ? (a) : (b))
#define WW_IF_THEY_FIT(blocks, threads)                                                                                \
  WW_LEAST(blocks, WW_LEAST(WW_RESIDENT_BLOCKS, WW_RESIDENT_WARPS / (((threads) + 31) / 32)))

extern __shared__ __align__(128) char ww_dynamic_shared[];
WW_INLINE void *ww_dynamic_memory(const char *, int offset, size_t) { return ww_dynamic_shared + offset; }

#ifdef WW_CHECKED
#include <warpwright/gpu/checked.cuh>
#else
#define WW_CHECKING false
#define WW_EXPECT(condition, message) ((void)sizeof(condition))
using ww_index = int64_t;
#endif

WW_INLINE int ww_lane() {
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  __builtin_assume(lane >= 0 && lane < 32);
  return lane;
}

WW_INLINE void ww_block_sync() { __syncthreads(); }

namespace {

template <class T, class Load> WW_INLINE T ww_load_chunks(const T &element, Load load) {
  ww_chunks<T> chunks;
  WW_UNROLL
  for (int i = 0; i < chunks.count; i++) chunks.word[i] = load(((const ww_chunks<T> *)&element)->word + i);
  return ww_bit_cast<T>(chunks);
}

template <class T> WW_INLINE T ww_load_cached(const T &element) {
  return ww_load_chunks(element, [](auto *word) { return __ldg(word); });
}

template <class T> WW_INLINE T ww_load_streaming(const T &element) {
  return ww_load_chunks(element, [](auto *word) { return __ldcs(word); });
}

template <class T, class Store> WW_INLINE void ww_store_chunks(T &element, T value, Store store) {
  const ww_chunks<T> chunks = ww_bit_cast<ww_chunks<T>>(value);
  WW_UNROLL
  for (int i = 0; i < chunks.count; i++) store(((ww_chunks<T> *)&element)->word + i, chunks.word[i]);
}

template <class T> WW_INLINE T ww_store_streaming(T &element, ww_as<T> value) {
  ww_store_chunks(element, value, [](auto *address, auto word) { __stcs(address, word); });
  return value;
}

/* Coherent accesses cost a request to L2 each. An odd number of words is aligned pairs, but for its first word or its
 * last, so it takes fewer as that. */
template <class T> struct ww_pairs {
  using Word = ww_unsigned<alignof(T)>;
  using Pair = ww_either<alignof(T) == 8, ulonglong2, uint2>;
  static constexpr int words = sizeof(T) / sizeof(Word);
  static constexpr bool help = (alignof(T) == 4 || alignof(T) == 8) && words % 2 == 1 && words > 1;

  Word *const first;
  const bool starts_alone = (uintptr_t)first % sizeof(Pair) != 0;
  WW_INLINE Word *single() const { return starts_alone ? first : first + words - 1; }
  WW_INLINE Pair *pair(int i) const { return (Pair *)(first + starts_alone) + i; }
};

template <class T> WW_INLINE T ww_load_coherent(const T &element) {
  if constexpr (ww_pairs<T>::help) {
    using Word = typename ww_pairs<T>::Word;
    const ww_pairs<T> at = {(Word *)&element};
    Word ring[ww_pairs<T>::words + 1];
    ring[0] = ring[at.words] = __ldcg(at.single());
    WW_UNROLL
    for (int i = 0; i < at.words / 2; i++) {
      const auto pair = __ldcg(at.pair(i));
      ring[2 * i + 1] = pair.x;
      ring[2 * i + 2] = pair.y;
    }
    ww_chunks<T> value;
    WW_UNROLL
    for (int i = 0; i < at.words; i++) value.word[i] = at.starts_alone ? ring[i] : ring[i + 1];
    return ww_bit_cast<T>(value);
  } else {
    return ww_load_chunks(element, [](auto *word) { return __ldcg(word); });
  }
}

template <class T> WW_INLINE void ww_store_coherent(T &element, T value) {
  if constexpr (ww_pairs<T>::help) {
    const ww_pairs<T> at = {(typename ww_pairs<T>::Word *)&element};
    const ww_chunks<T> all = ww_bit_cast<ww_chunks<T>>(value);
    const auto paired = [&](int i) { return at.starts_alone ? +all.word[i + 1] : +all.word[i]; };
    __stcg(at.single(), at.starts_alone ? +all.word[0] : +all.word[at.words - 1]);
    WW_UNROLL
    for (int i = 0; i < at.words / 2; i++)
      __stcg(at.pair(i), typename ww_pairs<T>::Pair{paired(2 * i), paired(2 * i + 1)});
  } else {
    ww_store_chunks(element, value, [](auto *address, auto word) { __stcg(address, word); });
  }
}

} // namespace

WW_INLINE unsigned ww_count_arrival(unsigned *counter, unsigned last) {
  unsigned old;
  asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;" : "=r"(old) : "l"(counter), "r"(last) : "memory");
  return old;
}

#endif
