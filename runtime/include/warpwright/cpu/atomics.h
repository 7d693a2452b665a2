/* The CPU's side of atomics.cuh, which describes it. Other lanes get their turn between a load and its swap, so that
 * retries really happen. */
#ifndef WARPWRIGHT_CPU_ATOMICS_H
#define WARPWRIGHT_CPU_ATOMICS_H

namespace {

#define WW_HAS_WIDE_ATOMICS true

template <class Word> WW_INLINE Word ww_load_word(Word *address) {
  return ww_cpu_atomic(WW_CPU_LOAD, address, Word(), [](Word old) { return old; });
}

template <class Word> WW_INLINE void ww_store_word(Word *address, Word value) {
  ww_cpu_atomic(WW_CPU_STORE, address, value, [=](Word) { return value; });
}

template <class Word> WW_INLINE Word ww_swap_word(Word *address, Word expected, Word desired) {
  return ww_cpu_atomic(WW_CPU_EXCHANGE, address, desired,
                       [=](Word old) { return ww_same_bits(old, expected) ? desired : old; });
}

template <class T> WW_INLINE T ww_hardware_min(T *address, T value) {
  return ww_cpu_atomic(WW_CPU_UPDATE, address, value, [=](T old) { return value < old ? value : old; });
}

template <class T> WW_INLINE T ww_hardware_max(T *address, T value) {
  return ww_cpu_atomic(WW_CPU_UPDATE, address, value, [=](T old) { return value > old ? value : old; });
}

template <class Vector> WW_INLINE void ww_add_vector(Vector *address, Vector value) {
  for (int i = 0; i < ww_shape_of<Vector>::count; i++) atomicAdd(&address->x + i, (&value.x)[i]);
}

inline void ww_let_others_run() { ww_cpu_yield(); }

} // namespace

#endif
