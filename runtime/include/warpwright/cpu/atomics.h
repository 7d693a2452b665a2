/* The CPU's side of atomics.cuh, which describes it. Other lanes get their turn between a load and its swap, and inside
 * each lock, so that retries and contention really happen. To the race checker all of these are atomic updates. */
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

inline bool ww_try_lock(uint32_t *lock) {
  const bool was_held = __atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE);
  if (was_held)
    ww_cpu_poll(lock, 1);
  else
    ww_cpu_hold(lock);
  return !was_held;
}

inline void ww_unlock(uint32_t *lock) {
  ww_cpu_hold(nullptr);
  __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
  ww_cpu_yield();
}

inline void ww_let_others_run() { ww_cpu_yield(); }

#endif
