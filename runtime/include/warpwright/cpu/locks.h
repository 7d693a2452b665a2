/* The CPU's side of locks.cuh, which describes it. Other lanes run at each vote inside a lock, so that contention
 * really happens. */
#ifndef WARPWRIGHT_CPU_LOCKS_H
#define WARPWRIGHT_CPU_LOCKS_H

namespace {

/* __activemask gives a lane alone here, which would leave the votes and the turns unchecked. */
template <class Site> inline unsigned ww_lanes_here() {
  static char site;
  return ww_cpu_gather(&site);
}

/* One lane takes the lock for the others, so fences must pass between them, on the way in and on the way out. A
 * __syncwarp would do that, but would hide the author's races from the checker, since a GPU may gather other lanes. */
inline void ww_end_round(unsigned lanes) {
  if (ww_lane() == __builtin_ctz(lanes)) ww_cpu_share_fences(lanes);
}

inline void ww_back_off(unsigned) {}

WW_INLINE bool ww_try_lock(uint32_t *word, uint32_t bit = 1) {
  if (ww_cpu_turn_is_up()) {
    ww_cpu_yield();
    return false;
  }
  const bool was_held = __atomic_fetch_or(word, bit, __ATOMIC_ACQUIRE) & bit;
  if (was_held)
    ww_cpu_poll(word, bit);
  else
    ww_cpu_hold(word);
  return !was_held;
}

WW_INLINE void ww_unlock(uint32_t *word, uint32_t bit = 1) {
  ww_cpu_hold(nullptr);
  __atomic_fetch_and(word, ~bit, __ATOMIC_RELEASE);
}

template <class T> inline uint64_t ww_cpu_digest(const T &value) {
  uint64_t digest = 0;
  for (size_t i = 0; i < sizeof value; i++) digest = digest * 257 + ((const unsigned char *)&value)[i];
  return digest;
}

/* A change is always news. A thread that changed nothing may be waiting, unless it keeps bringing other operands. */
template <class T, class Change>
inline void ww_note_update(T *element, bool changes, const T &found, const Change &change) {
  if (changes)
    ww_cpu_progress();
  else
    ww_cpu_poll(element, ww_cpu_digest(found) * 31 + ww_cpu_digest(change));
}

} // namespace

#endif
