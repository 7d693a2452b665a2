/* Lets a block add to a counter once for all its indices, and still gives each index an old value that it could have
 * seen. The body first runs as far as the add, to ask for each item's amount. The values then go to the warps in turn,
 * in a warp to the items in turn, and so to adjacent lanes, whose stores at those places coalesce.
 *
 * Every thread of the block makes each call but `ask`. */
#ifndef WARPWRIGHT_TICKETS_CUH
#define WARPWRIGHT_TICKETS_CUH

#include <warpwright/collectives.cuh>

namespace {

/* `by_one` says that every amount is 1, so that a bit holds it and a ballot counts them. */
template <class T, int items, bool by_one> class ww_tickets {
  using Count = ww_wrapping<T>;

public:
  WW_INLINE void ask(int item, T amount) {
    if constexpr (by_one)
      asked |= 1u << item;
    else
      amounts[item] = (Count)amount;
  }

  WW_INLINE T total_of_block() {
    Count own = (Count)__popc(asked);
    WW_UNROLL
    for (int item = 0; item < items && !by_one; item++) own += amounts[item];
    const int warp = (int)threadIdx.x / 32, lane = ww_lane();
    const ww_chunks<Count> *totals = ww_share_by_warp(ww_warp_sum(WW_FULL_WARP, own), warp, lane == 0);
    const Count of_warp = lane < (int)blockDim.x / 32 ? ww_bit_cast<Count>(totals[lane]) : 0;
    following = ww_warp_sum(WW_FULL_WARP, lane < warp ? of_warp : 0);
    return (T)ww_warp_sum(WW_FULL_WARP, of_warp);
  }

  WW_INLINE bool leads() const { return threadIdx.x == 0; }

  /* Takes the counter's old value from the leader. */
  WW_INLINE void start_at(T old) {
    __shared__ Count start;
    if (leads()) start = (Count)old;
    ww_block_sync();
    following += start;
  }

  /* The items must come in order. */
  WW_INLINE T take(int item) {
    const Count first = following;
    if constexpr (by_one) {
      const unsigned askers = __ballot_sync(~0u, asked >> item & 1);
      following += (Count)__popc(askers);
      return (T)(first + (Count)__popc(askers & ((1u << ww_lane()) - 1)));
    } else {
      const Count through = ww_warp_scan(WW_FULL_WARP, amounts[item]);
      following += ww_warp_shuffle(WW_FULL_WARP, through, 31);
      return (T)(first + through - amounts[item]);
    }
  }

private:
  unsigned asked = 0;
  Count amounts[by_one ? 1 : items] = {}, following = 0;
};

} // namespace

#endif
