/* The CPU's side of locks.cuh, which describes it. Other lanes run at each vote inside a lock, so that contention
 * really happens. */
#ifndef WARPWRIGHT_CPU_LOCKS_H
#define WARPWRIGHT_CPU_LOCKS_H

struct ww_cpu_arrival {
  uint64_t time;
  const void *site;
  unsigned together; /* zero until a lane has gathered this one */
};

/* __activemask gives a lane alone here, which would leave the votes and the turns unchecked. So a lane lets the others
 * run, and then gathers those that have come to the same site since. What a failed launch left behind is older. */
inline unsigned ww_cpu_gather(const void *site) {
  static thread_local ww_cpu_arrival arrivals[1024];
  static thread_local uint64_t now;
  ww_cpu_arrival *const own = &arrivals[ww_thread_rank()], *const warp = own - ww_lane();
  *own = {++now, site, 0};
  ww_cpu_yield();
  if (own->together) return own->together;

  unsigned together = 0;
  for (int lane = 0; lane < 32; lane++)
    if (warp[lane].time >= own->time && warp[lane].site == site && !warp[lane].together) together |= 1u << lane;
  for (int lane = 0; lane < 32; lane++)
    if (together >> lane & 1) warp[lane].together = together;
  return together;
}

template <class Site> inline unsigned ww_lanes_here() {
  static char site;
  return ww_cpu_gather(&site);
}

/* To the race checker an update is an atomic access and no more. A __syncwarp would hide the author's races from it,
 * since a GPU may gather other lanes. */
inline void ww_end_round(unsigned) { ww_cpu_acquire(); }

inline void ww_back_off(unsigned) {}

inline bool ww_try_lock(uint32_t *word, uint32_t bit = 1) {
  const bool was_held = __atomic_fetch_or(word, bit, __ATOMIC_ACQUIRE) & bit;
  if (was_held)
    ww_cpu_poll(word, bit);
  else
    ww_cpu_hold(word);
  return !was_held;
}

inline void ww_unlock(uint32_t *word, uint32_t bit = 1) {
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
  static thread_local uint64_t count;
  ww_cpu_poll(element, changes ? ++count : ww_cpu_digest(found) * 31 + ww_cpu_digest(change));
}

#endif
