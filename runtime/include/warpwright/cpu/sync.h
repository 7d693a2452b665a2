/* CUDA's barriers, votes and shuffles on the CPU. Each is a meeting of fibers, which the back end arranges. */
#ifndef WARPWRIGHT_CPU_SYNC_H
#define WARPWRIGHT_CPU_SYNC_H

struct ww_cpu_scope {
  const char *outer;
  WW_CPU_UNHOOKED explicit ww_cpu_scope(const char *name) : outer(ww_cpu_collective) {
    ww_cpu_collective = outer ? outer : name;
  }
  WW_CPU_UNHOOKED ~ww_cpu_scope() { ww_cpu_collective = outer; }
};
#define WW_COLLECTIVE(name) const ww_cpu_scope ww_scope(name)

WW_CPU_UNHOOKED inline int ww_lane() {
  return (int)((threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32);
}

/* The caller's line tells one barrier from another. */
inline void ww_block_sync(int line = __builtin_LINE()) { ww_cpu_meet_block("block_sync", line, false); }
inline void __syncthreads(int line = __builtin_LINE()) { ww_cpu_meet_block(__func__, line, false); }
inline int __syncthreads_count(int vote, int line = __builtin_LINE()) {
  return ww_cpu_meet_block(__func__, line, vote);
}
inline int __syncthreads_or(int vote, int line = __builtin_LINE()) { return !!ww_cpu_meet_block(__func__, line, vote); }
inline int __syncthreads_and(int vote, int line = __builtin_LINE()) {
  return !ww_cpu_meet_block(__func__, line, !vote);
}

inline void __syncwarp(unsigned mask = ~0u) { ww_cpu_meet_warp(__func__, WW_CPU_SYNC, mask, 0, 0); }

/* CUDA promises no more than that the caller is among the active lanes. */
inline unsigned __activemask() { return 1u << ww_lane(); }

inline unsigned ww_cpu_ballot(const char *call, unsigned mask, bool vote) {
  return (unsigned)ww_cpu_meet_warp(call, WW_CPU_BALLOT, mask, vote, 0);
}
inline unsigned __ballot_sync(unsigned mask, int vote) { return ww_cpu_ballot(__func__, mask, vote); }
inline int __any_sync(unsigned mask, int vote) { return ww_cpu_ballot(__func__, mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return ww_cpu_ballot(__func__, mask, !vote) == 0; }
inline int __uni_sync(unsigned mask, int vote) {
  const bool some_true = ww_cpu_ballot(__func__, mask, vote), some_false = ww_cpu_ballot(__func__, mask, !vote);
  return some_true != some_false;
}

/* CUDA has overloads for words and halves; a smaller integer is promoted. */
template <class T> using ww_cpu_word = ww_either<sizeof(T) < 4 && !ww_is_class<T>, int, T>;

#define WW_REDUCE_SYNC(name, operation, Word)                                                                          \
  template <class T> inline Word __reduce_##name##_sync(unsigned mask, T value) {                                      \
    return (Word)ww_cpu_meet_warp(__func__, operation, mask, (uint64_t)(Word)value, 0);                                \
  }
WW_REDUCE_SYNC(add, WW_CPU_ADD, ww_cpu_word<T>)
WW_REDUCE_SYNC(min, WW_CPU_MIN, ww_cpu_word<T>)
WW_REDUCE_SYNC(max, WW_CPU_MAX, ww_cpu_word<T>)
WW_REDUCE_SYNC(and, WW_CPU_AND, unsigned)
WW_REDUCE_SYNC(or, WW_CPU_OR, unsigned)
WW_REDUCE_SYNC(xor, WW_CPU_XOR, unsigned)
#undef WW_REDUCE_SYNC

template <class T> inline unsigned __match_any_sync(unsigned mask, T value) {
  return (unsigned)ww_cpu_meet_warp(__func__, WW_CPU_MATCH, mask, ww_bit_cast<uint64_t>(value), 0);
}

template <class T> inline unsigned __match_all_sync(unsigned mask, T value, int *same) {
  const uint64_t like_mine = ww_cpu_meet_warp(__func__, WW_CPU_MATCH, mask, ww_bit_cast<uint64_t>(value), 0);
  *same = like_mine == ww_cpu_ballot(__func__, mask, true);
  return *same ? mask : 0;
}

/* `source` is an expression of the lane, the first lane of its group and n, of which the hardware reads five bits. A
 * lane whose source lies past the end of its group reads itself. */
#define WW_SHUFFLE_SYNC(name, source)                                                                                  \
  template <class T> inline ww_cpu_word<T> name(unsigned mask, T value, int n, int width = 32) {                       \
    if (width < 1 || width > 32 || (width & (width - 1)))                                                              \
      ww_cpu_fail("the width of " #name " is %d, but must be a power of two up to 32", width);                         \
    const int lane = ww_lane(), first = lane & -width;                                                                 \
    n &= 31;                                                                                                           \
    const int from = (source) < first + width ? (source) : lane;                                                       \
    const uint64_t bits = ww_bit_cast<uint64_t>((ww_cpu_word<T>)value);                                                \
    return ww_bit_cast<ww_cpu_word<T>>(ww_cpu_meet_warp(#name, WW_CPU_SHUFFLE, mask, bits, from));                     \
  }
WW_SHUFFLE_SYNC(__shfl_sync, first + (n & (width - 1)))
WW_SHUFFLE_SYNC(__shfl_up_sync, lane - n < first ? lane : lane - n)
WW_SHUFFLE_SYNC(__shfl_down_sync, lane + n)
WW_SHUFFLE_SYNC(__shfl_xor_sync, lane ^ n)
#undef WW_SHUFFLE_SYNC

inline void __nanosleep(unsigned) { ww_cpu_yield(); }

#endif
