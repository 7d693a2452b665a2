/* The GPU's side of locks.cuh, which describes it. */
#ifndef WARPWRIGHT_GPU_LOCKS_CUH
#define WARPWRIGHT_GPU_LOCKS_CUH

namespace {

template <class Site> WW_INLINE unsigned ww_lanes_here() { return __activemask(); }

WW_INLINE void ww_end_round(unsigned lanes) { __syncwarp(lanes); }

/* The branches of a warp run in a fixed rotation, so threads that poll an element can fall into a rhythm in which its
 * writer always finds the lock taken. A random pause breaks that only if it may outlast a rotation, which one of up to
 * 1 us does not. So this one is of up to 4 us at first, and grows with the wait. */
WW_INLINE void ww_back_off(unsigned rounds) {
  if (rounds <= 4) return;
  const unsigned nanoseconds = (unsigned)clock() * 0x9e3779b9u >> 20;
  __nanosleep(nanoseconds * (1 + rounds / 64));
}

WW_INLINE bool ww_try_lock(uint32_t *word) {
  uint32_t was_held;
  asm volatile("atom.acquire.gpu.global.exch.b32 %0, [%1], 1;"
               : "=r"(was_held)
               : "l"(__cvta_generic_to_global(word))
               : "memory");
  return !was_held;
}

WW_INLINE void ww_unlock(uint32_t *word) {
  asm volatile("st.release.gpu.global.b32 [%0], 0;" : : "l"(__cvta_generic_to_global(word)) : "memory");
}

WW_INLINE bool ww_try_lock(uint32_t *word, uint32_t bit) {
  uint32_t held;
  asm volatile("atom.acquire.cta.shared.or.b32 %0, [%1], %2;"
               : "=r"(held)
               : "r"((uint32_t)__cvta_generic_to_shared(word)), "r"(bit)
               : "memory");
  return !(held & bit);
}

WW_INLINE void ww_unlock(uint32_t *word, uint32_t bit) {
  asm volatile("red.release.cta.shared.and.b32 [%0], %1;"
               :
               : "r"((uint32_t)__cvta_generic_to_shared(word)), "r"(~bit)
               : "memory");
}

template <class T, class Change> WW_INLINE void ww_note_update(T *, bool, const T &, const Change &) {}

} // namespace

#endif
