/* Teams for rows whose lengths are data, as in a sparse matrix. Each warp looks at some adjacent rows, gives the short
 * ones to small teams, and takes the longer ones whole, one by one. It leaves the very long ones to the grid's first
 * blocks, which look through all the rows for them, so that they start early and have a whole block each.
 *
 *     while (team.next_look()) {
 *       team.measure(the length of team.row());
 *       while (team.next_row()) if (team.has_row()) ...
 *     } */
#ifndef WARPWRIGHT_RAGGED_CUH
#define WARPWRIGHT_RAGGED_CUH

#include <warpwright/teams.cuh>

namespace {

class ww_ragged_team : public ww_team {
public:
  WW_INLINE ww_ragged_team(const ww_teams &given) : ww_team(given) { own_part = 0; }

  WW_INLINE bool next_look() {
    if (following >= teams.units) return false;
    const ww_ragged_shape &shape = teams.ragged;
    seeks_long = following < shape.seekers;
    unsigned place = threadIdx.x, count = shape.rows_of_seeker;
    if (seeks_long) {
      first = (following + looks++ * shape.seekers) * count;
    } else {
      place = threadIdx.x % 32;
      count = shape.rows_of_warp;
      first = ((following - shape.seekers) * (blockDim.x / 32) + threadIdx.x / 32) * count;
    }
    if (!seeks_long || first + shape.seekers * count >= teams.rows) {
      following += gridDim.x;
      looks = 0;
    }
    stand_at(first + place, place < count);
    return true;
  }

  WW_INLINE void measure(int64_t length) {
    const bool is_long = is_in_range && length > teams.ragged.most_of_warp;
    const bool is_short = is_in_range && length <= teams.ragged.most_of_team;
    short_rows = seeks_long ? 0 : __ballot_sync(~0u, is_short);
    pending = __ballot_sync(~0u, seeks_long ? is_long : is_in_range && !is_short && !is_long);
    step = 0;
    if (!seeks_long) return;
    const bool has_any = __syncthreads_or(is_long);
    if (has_any && threadIdx.x % 32 == 0) long_rows()[threadIdx.x / 32] = pending;
    if (has_any) ww_block_sync();
    pending = 0;
    step = has_any ? 0 : blockDim.x / 32;
  }

  WW_INLINE bool next_row() {
    if (seeks_long) return next_long_row();
    if (step < 32 && short_rows >> step) {
      const unsigned place = step + (threadIdx.x % 32 >> teams.size_shift);
      step += 32 >> teams.size_shift;
      form(teams.size_shift, first + place, short_rows >> place & 1);
      return true;
    }
    return take_pending(5, first);
  }

private:
  unsigned first;      /* of the rows that are being looked at */
  unsigned short_rows; /* a bit for each of those */
  unsigned pending;    /* likewise, for the longer ones that are still to come */
  unsigned step, looks = 0;
  bool seeks_long;

  static WW_INLINE unsigned *long_rows() {
    __shared__ unsigned of_warp[32];
    return of_warp;
  }

  WW_INLINE void stand_at(unsigned wanted, bool is_wanted) {
    is_in_range = is_wanted && wanted < teams.rows;
    own_row = is_in_range ? wanted : teams.rows - 1;
  }

  WW_INLINE void form(int size_shift, unsigned wanted, bool is_wanted) {
    shift = size_shift;
    own_rank = (int)threadIdx.x & (size() - 1);
    stand_at(wanted, is_wanted);
  }

  WW_INLINE bool take_pending(int size_shift, unsigned row_of_bit_0) {
    if (!pending) return false;
    form(size_shift, row_of_bit_0 + __ffs((int)pending) - 1, true);
    pending &= pending - 1;
    return true;
  }

  WW_INLINE bool next_long_row() {
    while (!pending && step < blockDim.x / 32) pending = long_rows()[step++];
    return take_pending(__ffs((int)blockDim.x) - 1, first + (step - 1) * 32);
  }
};

} // namespace

#endif
