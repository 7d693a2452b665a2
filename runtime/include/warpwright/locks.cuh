/* Changes an element that no atomic instruction covers, under a lock.
 *
 * A lane that holds a lock must never wait for one that spins on it. A retry loop in each thread cannot promise that,
 * however it is written: ptxas may move the work out of the loop, and past a point at which the warp reconverges. So
 * the lanes that arrive together go round in step, and vote on whether any is left. Each lock is tried once, and freed
 * before that vote. In between, its holder meets only lanes that are in the same round, and none of those waits.
 *
 * Each back end supplies:
 *   ww_lanes_here<Site>()    lanes that make this call together, this one among them; not always all that could
 *   ww_end_round(lanes)      keeps the compiler from moving the round's accesses to memory past it
 *   ww_try_lock, ww_unlock   with acquire and release order, on a word of global memory or a bit of shared memory
 *   ww_back_off(rounds)      may pause lanes that hold no lock, after that many rounds in which they got none
 *   ww_note_update           lets the CPU tell a kernel that works from one that waits for ever */
#ifndef WARPWRIGHT_LOCKS_CUH
#define WARPWRIGHT_LOCKS_CUH

#include <warpwright/collectives.cuh>

#ifdef __CUDACC__
#include <warpwright/gpu/locks.cuh>
#else
#include <warpwright/cpu/locks.h>
#endif

namespace {

/* Elements may hash to the same lock, since no thread takes two. */
template <class T> WW_INLINE size_t ww_lock_key(const T *element) { return (uintptr_t)element / sizeof(T); }

/* An element in global memory has a word of the device's lock array. */
template <class T> struct ww_guarded_global {
  T *element;
  uint32_t *word;

  WW_INLINE bool try_lock() const { return ww_try_lock(word); }
  WW_INLINE void unlock() const { ww_unlock(word); }
  WW_INLINE T load() const { return ww_load_coherent(*element); }
  WW_INLINE void store(const T &value) const { ww_store_coherent(*element, value); }
};

template <class T> WW_INLINE ww_guarded_global<T> ww_guard(ww_locks locks, T *element) {
  return {element, locks + ww_lock_key(element) % WW_LOCK_COUNT};
}

/* An element in shared memory has a bit of its block's own locks. These take one word in each bank, which the
 * generator's plan/shared.c leaves room for. */
struct ww_block_locks {
  static constexpr unsigned words = 32;

  static WW_INLINE uint32_t *first() {
    __shared__ uint32_t locks[words];
    return locks;
  }
};
#define WW_BLOCK_LOCKS ww_block_locks()

/* The whole block calls this before it takes any. */
WW_INLINE void ww_clear_block_locks() {
  if (ww_thread_rank() == 0)
    for (unsigned i = 0; i < ww_block_locks::words; i++) ww_block_locks::first()[i] = 0;
  ww_block_sync();
}

template <class T> struct ww_guarded_shared {
  T *element;
  uint32_t *word, bit;

  WW_INLINE bool try_lock() const { return ww_try_lock(word, bit); }
  WW_INLINE void unlock() const { ww_unlock(word, bit); }
  WW_INLINE T load() const { return *element; }
  WW_INLINE void store(const T &value) const { *element = value; }
};

template <class T> WW_INLINE ww_guarded_shared<T> ww_guard(ww_block_locks locks, T *element) {
  const size_t key = ww_lock_key(element);
  return {element, locks.first() + key % locks.words, 1u << key / locks.words % 32};
}

/* The lanes of `turns` apply their changes one after another, lowest first, and each keeps in `old` what it was given.
 * `value` starts in the lowest and ends in all. The other lanes of `together` have turns of their own, or none. */
template <class T, class Change>
WW_INLINE T ww_change_in_turn(unsigned together, unsigned turns, T value, Change change, T *old) {
  for (; __any_sync(together, turns != 0); turns &= turns - 1) {
    const int whose = turns ? __ffs(turns) - 1 : ww_lane();
    if (turns && whose == ww_lane()) {
      *old = value;
      value = change(value);
    }
    value = ww_warp_shuffle(together, value, whose);
  }
  return value;
}

/* Replaces an element by change(element), and returns what it was. Of the lanes that are on one element, the lowest
 * takes the lock, loads and stores for them all. */
template <class T, class Locks, class Change> WW_INLINE T ww_change_under_lock(T *element, Locks locks, Change change) {
  WW_COLLECTIVE("a locked update");
  const auto guarded = ww_guard(locks, element);
  const unsigned together = ww_lanes_here<Change>();
  const unsigned peers = __match_any_sync(together, (unsigned long long)element);
  const bool leads = ww_lane() == __ffs(peers) - 1;
  T old{};
  bool is_waiting = true;
  unsigned idle_rounds = 0;
  do {
    const bool holds = is_waiting && leads && guarded.try_lock();
    T found{};
    if (holds) found = guarded.load();
    const unsigned holders = __ballot_sync(together, holds);
    if (!holders) ww_back_off(++idle_rounds);
    const bool is_served = holders & peers;
    const T fresh = ww_change_in_turn(together, is_served ? peers : 0, found, change, &old);
    if (holds) {
      const bool changes = !ww_same_bits(found, fresh);
      if (changes) guarded.store(fresh);
      guarded.unlock();
      ww_note_update(element, changes, found, change);
    }
    ww_end_round(together);
    is_waiting &= !is_served;
  } while (__any_sync(together, is_waiting));
  return old;
}

} // namespace

#endif
