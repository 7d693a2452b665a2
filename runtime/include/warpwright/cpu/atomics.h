/* The CPU's side of atomics.cuh, which describes it. Other lanes get their turn between a load and its swap, so that
 * retries really happen. To the race checker all of these are atomic updates. */
#ifndef WARPWRIGHT_CPU_ATOMICS_H
#define WARPWRIGHT_CPU_ATOMICS_H

#define WW_HAS_WIDE_ATOMICS true

template <class Word> inline Word ww_load_word(Word *address) {
  return ww_cpu_atomic(WW_CPU_UPDATE, address, Word(), [](Word old) { return old; });
}

template <class Word> inline void ww_store_word(Word *address, Word value) {
  ww_cpu_atomic(WW_CPU_UPDATE, address, value, [=](Word) { return value; });
}

template <class Word> inline Word ww_swap_word(Word *address, Word expected, Word desired) {
  return ww_cpu_atomic(WW_CPU_UPDATE, address, desired,
                       [=](Word old) { return ww_same_bits(old, expected) ? desired : old; });
}

template <class T> inline T ww_hardware_min(T *address, T value) {
  return ww_cpu_atomic(WW_CPU_UPDATE, address, value, [=](T old) { return value < old ? value : old; });
}

template <class T> inline T ww_hardware_max(T *address, T value) {
  return ww_cpu_atomic(WW_CPU_UPDATE, address, value, [=](T old) { return value > old ? value : old; });
}

template <class Vector> inline void ww_add_vector(Vector *address, Vector value) {
  for (int i = 0; i < ww_shape_of<Vector>::count; i++) atomicAdd(&address->x + i, (&value.x)[i]);
}

inline void ww_let_others_run() { ww_cpu_yield(); }

#endif
