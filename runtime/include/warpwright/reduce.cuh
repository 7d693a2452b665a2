/* Reduces a value from every thread of a grid in one launch. Each block leaves its total in scratch memory, and the
 * last to finish combines those. The order of all operations is fixed by the launch's shape, so every run gives the
 * same bits. Every thread of the grid makes each call, but only the last block calls ww_reduce_finish. */
#ifndef WARPWRIGHT_REDUCE_CUH
#define WARPWRIGHT_REDUCE_CUH

#include <warpwright/collectives.cuh>

namespace {

WW_INLINE int ww_block_threads() { return (int)(blockDim.x * blockDim.y * blockDim.z); }
WW_INLINE size_t ww_grid_blocks() { return (size_t)gridDim.x * gridDim.y * gridDim.z; }

/* Gives lane 0 the total of the first `count` lanes. */
template <class T, class Operation> WW_INLINE T ww_fold_warp(T value, int count, Operation operation) {
  const auto fold = [&](auto mask) {
    WW_UNROLL
    for (int run = 1; run < 32; run *= 2) {
      const T theirs = ww_warp_shuffle_down(mask, value, run);
      if (ww_lane() + run < count) value = operation(value, theirs);
    }
  };
  if (ww_block_threads() % 32)
    fold(ww_lanes_before(ww_thread_rank(), ww_block_threads()));
  else
    fold(WW_FULL_WARP);
  return value;
}

/* Gives thread 0 the total of the first `count` threads. A barrier must come between two calls for one type. */
template <class T, class Operation> WW_INLINE T ww_fold_block(T value, int count, Operation operation) {
  const int rank = (int)ww_thread_rank(), warps = (count + 31) / 32;
  value = ww_fold_warp(value, count - (rank & ~31), operation);
  const ww_chunks<T> *totals = ww_share_by_warp(value, rank / 32, ww_lane() == 0);
  return rank < 32 ? ww_fold_warp(ww_bit_cast<T>(totals[rank < warps ? rank : 0]), warps, operation) : value;
}

/* `offset` is the room of the reductions before this one, in each block. */
template <class T> WW_INLINE ww_chunks<T> *ww_partials(const ww_reduction &reduction, size_t offset) {
  return (ww_chunks<T> *)(reduction.partials + offset * ww_grid_blocks());
}

template <class T, class Operation>
WW_INLINE void ww_reduce_block(const ww_reduction &reduction, size_t offset, T value, Operation operation) {
  WW_COLLECTIVE("the reduction");
  if (offset) ww_block_sync();
  value = ww_fold_block(value, ww_block_threads(), operation);
  if (ww_thread_rank() == 0) ww_partials<T>(reduction, offset)[ww_block_rank()] = ww_bit_cast<ww_chunks<T>>(value);
}

/* The count of arrivals wraps round to zero, ready for the next launch. */
WW_INLINE bool ww_reduce_is_last(const ww_reduction &reduction) {
  WW_COLLECTIVE("the reduction");
  const unsigned last = (unsigned)ww_grid_blocks() - 1;
  return __syncthreads_or(ww_thread_rank() == 0 && ww_count_arrival(reduction.arrivals, last) == last);
}

template <class T, class Operation>
WW_INLINE void ww_reduce_finish(const ww_reduction &reduction, size_t offset, T *result, Operation operation) {
  WW_COLLECTIVE("the reduction");
  const T *partials = (const T *)ww_partials<T>(reduction, offset);
  const size_t blocks = ww_grid_blocks(), threads = ww_block_threads(), rank = ww_thread_rank();
  T value = ww_load_coherent(partials[rank < blocks ? rank : 0]);
  for (size_t block = rank + threads; block < blocks; block += threads)
    value = operation(value, ww_load_coherent(partials[block]));
  if (offset) ww_block_sync();
  value = ww_fold_block(value, (int)(blocks < threads ? blocks : threads), operation);
  if (rank == 0) *result = ww_with_identity(value, operation);
}

/* All three steps, for a kernel's only reduction. */
template <class T, class Operation>
WW_INLINE void ww_reduce(const ww_reduction &reduction, T *result, T value, Operation operation) {
  WW_COLLECTIVE("the reduction");
  if (ww_grid_blocks() == 1) {
    value = ww_fold_block(value, ww_block_threads(), operation);
    if (ww_thread_rank() == 0) *result = ww_with_identity(value, operation);
    return;
  }
  ww_reduce_block(reduction, 0, value, operation);
  if (ww_reduce_is_last(reduction)) ww_reduce_finish(reduction, 0, result, operation);
}

} // namespace

#endif
