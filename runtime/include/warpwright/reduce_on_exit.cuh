/* The reduction of a kernel in which some threads return before a barrier. They must really exit, or the barrier would
 * wait for them, and so they cannot meet to reduce. Each leaves its share in shared memory instead, and the last of its
 * block to go combines those alone; so does the last of the grid with the blocks' totals. The order is fixed. */
#ifndef WARPWRIGHT_REDUCE_ON_EXIT_CUH
#define WARPWRIGHT_REDUCE_ON_EXIT_CUH

#include <warpwright/reduce.cuh>

namespace {

/* The author's barriers. ptxas takes a whole warp to come to a __syncthreads together, but here some of its lanes may
 * still be on their way out. These are the forms of the instruction that allow for that. */
#ifdef __CUDA_ARCH__
WW_INLINE void ww_live_syncthreads() { asm volatile("barrier.sync 0;" ::: "memory"); }
WW_INLINE int ww_live_syncthreads_count(int vote) {
  int count;
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; barrier.red.popc.u32 %0, 0, p; }"
               : "=r"(count)
               : "r"(vote)
               : "memory");
  return count;
}
#else
#define ww_live_syncthreads __syncthreads
#define ww_live_syncthreads_count __syncthreads_count
#endif
WW_INLINE int ww_live_syncthreads_or(int vote) { return ww_live_syncthreads_count(vote) != 0; }
WW_INLINE int ww_live_syncthreads_and(int vote) { return ww_live_syncthreads_count(!vote) == 0; }

WW_INLINE unsigned *ww_exits() {
  __shared__ unsigned count;
  return &count;
}

/* `offset` tells one reduction from another, as in ww_partials. */
template <size_t offset, int threads, class T> WW_INLINE ww_chunks<T> *ww_shares() {
  __shared__ ww_chunks<T> shares[threads];
  return shares;
}

WW_INLINE void ww_begin_counting_exits() {
  if (ww_thread_rank() == 0) *ww_exits() = 0;
  ww_block_sync();
}

template <size_t offset, int threads, class T> WW_INLINE void ww_leave_share(T value) {
  ww_shares<offset, threads, T>()[ww_thread_rank()] = ww_bit_cast<ww_chunks<T>>(value);
}

WW_INLINE bool ww_is_last_of_block() {
  __threadfence_block();
  const bool is_last = atomicAdd(ww_exits(), 1u) == ww_block_threads() - 1u;
  __threadfence_block();
  return is_last;
}

template <size_t offset, int threads, class T, class Operation>
WW_INLINE void ww_fold_shares(const ww_reduction &reduction, T * /* result */, Operation operation) {
  const ww_chunks<T> *shares = ww_shares<offset, threads, T>();
  T value = ww_bit_cast<T>(shares[0]);
  for (int rank = 1; rank < threads; rank++) value = operation(value, ww_bit_cast<T>(shares[rank]));
  ww_partials<T>(reduction, offset)[ww_block_rank()] = ww_bit_cast<ww_chunks<T>>(value);
}

WW_INLINE bool ww_is_last_of_grid(const ww_reduction &reduction) {
  const unsigned last = (unsigned)ww_grid_blocks() - 1;
  return ww_count_arrival(reduction.arrivals, last) == last;
}

template <size_t offset, class T, class Operation>
WW_INLINE void ww_fold_partials(const ww_reduction &reduction, T *result, Operation operation) {
  const T *partials = (const T *)ww_partials<T>(reduction, offset);
  T value = ww_load_coherent(partials[0]);
  for (size_t block = 1; block < ww_grid_blocks(); block++) value = operation(value, ww_load_coherent(partials[block]));
  *result = ww_with_identity(value, operation);
}

#define WW_LEAVE_SHARE(offset, threads, ...) ww_leave_share<offset, threads>(__VA_ARGS__)
#define WW_FOLD_SHARES(offset, threads, ...) ww_fold_shares<offset, threads>(__VA_ARGS__)
#define WW_FOLD_PARTIALS(offset, ...) ww_fold_partials<offset>(__VA_ARGS__)

} // namespace

#endif
