/* CUDA's atomics, fences, loads and stores on the CPU. The atomics are real ones, since several host threads may run
 * kernels on the same data. They are all sequentially consistent, which leaves the fences nothing to do but to tell the
 * race checker. */
#ifndef WARPWRIGHT_CPU_MEMORY_H
#define WARPWRIGHT_CPU_MEMORY_H

#include <warpwright/cpu/reals.h>
#include <warpwright/vectors.cuh>

inline void __threadfence() { ww_cpu_fence(); }
inline void __threadfence_block() { ww_cpu_fence(); }
inline void __threadfence_system() { ww_cpu_fence(); }

inline bool __isShared(const void *address) { return ww_cpu_is_shared(address); }
inline bool __isGlobal(const void *address) { return !ww_cpu_is_shared(address); }

/* Replaces the T at `address` with change(old), and gives the old one. A thread that changed nothing may be waiting. */
template <class T, class Change> inline T ww_cpu_atomic(ww_cpu_access access, T *address, T operand, Change change) {
  ww_cpu_note(access, address, sizeof(T));
  T old, fresh;
  if constexpr (sizeof(T) == 16) {
    T expected;
    ww_cpu_swap_16(address, nullptr, nullptr, &old);
    do {
      expected = old;
      fresh = change(old);
      ww_cpu_swap_16(address, &expected, &fresh, &old);
    } while (!ww_same_bits(old, expected));
  } else {
    using Word = ww_unsigned<sizeof(T)>;
    Word word = __atomic_load_n((Word *)address, __ATOMIC_SEQ_CST);
    do {
      old = ww_bit_cast<T>(word);
      fresh = change(old);
    } while (!ww_same_bits(old, fresh) && !__atomic_compare_exchange_n((Word *)address, &word, ww_bit_cast<Word>(fresh),
                                                                       false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
  }
  ww_cpu_acquire();
  if (ww_same_bits(old, fresh)) ww_cpu_poll(address, ww_bit_cast<uint64_t>(old) * 31 + ww_bit_cast<uint64_t>(operand));
  return old;
}

/* Global memory adds floats with their subnormals flushed to zero. Shared memory keeps them. */
template <class T> inline T ww_cpu_atomic_sum(const T *address, T old, T x) {
  if constexpr (ww_is_same<ww_scalar<T>, float>)
    if (__isGlobal(address))
      return ww_by_field(old, x,
                         [](float a, float b) { return ww_cpu_flushed(ww_cpu_flushed(a) + ww_cpu_flushed(b)); });
  return ww_sum(old, x);
}

#define WW_SCOPED_ATOMICS(name)                                                                                        \
  template <class T, class... X> inline T name##_block(T *address, X... x) { return name(address, x...); }             \
  template <class T, class... X> inline T name##_system(T *address, X... x) { return name(address, x...); }
#define WW_RAW_ATOMIC(name, access, result)                                                                            \
  template <class T> inline T name(T *address, ww_as<T> x) {                                                           \
    return ww_cpu_atomic(access, address, x, [=](T old) { return (T)(result); });                                      \
  }                                                                                                                    \
  WW_SCOPED_ATOMICS(name)

/* It is common, and harmless, to peek with a plain load before a minimum, a maximum or a compare-and-swap. So the race
 * checker counts those three as reads. */
WW_RAW_ATOMIC(atomicAdd, WW_CPU_UPDATE, ww_cpu_atomic_sum(address, old, x))
WW_RAW_ATOMIC(atomicSub, WW_CPU_UPDATE, (ww_wrapping<T>)old - (ww_wrapping<T>)x)
WW_RAW_ATOMIC(atomicExch, WW_CPU_UPDATE, ((void)old, x))
WW_RAW_ATOMIC(atomicMin, WW_CPU_READ, x < old ? x : old)
WW_RAW_ATOMIC(atomicMax, WW_CPU_READ, x > old ? x : old)
WW_RAW_ATOMIC(atomicAnd, WW_CPU_UPDATE, (old & x))
WW_RAW_ATOMIC(atomicOr, WW_CPU_UPDATE, old | x)
WW_RAW_ATOMIC(atomicXor, WW_CPU_UPDATE, old ^ x)
WW_RAW_ATOMIC(atomicInc, WW_CPU_UPDATE, old >= x ? 0 : old + 1)
WW_RAW_ATOMIC(atomicDec, WW_CPU_UPDATE, old == 0 || old > x ? x : old - 1)

/* Other lanes get in between the caller's load and this swap, so that retries really happen. */
template <class T> inline T atomicCAS(T *address, ww_as<T> expected, ww_as<T> desired) {
  ww_cpu_yield();
  return ww_cpu_atomic(WW_CPU_READ, address, desired,
                       [=](T old) { return ww_same_bits(old, expected) ? desired : old; });
}
WW_SCOPED_ATOMICS(atomicCAS)
#undef WW_RAW_ATOMIC
#undef WW_SCOPED_ATOMICS

inline unsigned ww_count_arrival(unsigned *counter, unsigned last) { return atomicInc(counter, last); }

template <class T> inline T __ldg(const T *address) { return *address; }
template <class T> inline T __ldca(const T *address) { return *address; }
template <class T> inline T __ldcs(const T *address) { return *address; }
template <class T> inline T __ldlu(const T *address) { return *address; }
template <class T> inline T __ldcg(const T *address) { return *address; }
template <class T> inline T __ldcv(const T *address) { return ww_cpu_polled(*address); }
template <class T> inline void __stwb(T *address, ww_as<T> value) { *address = value; }
template <class T> inline void __stcg(T *address, ww_as<T> value) { *address = value; }
template <class T> inline void __stcs(T *address, ww_as<T> value) { *address = value; }
template <class T> inline void __stwt(T *address, ww_as<T> value) { *address = value; }

#endif
