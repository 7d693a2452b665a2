/* The grid's side of the mapping from indices to threads; launch.h describes it, and the generator writes the kernel's
 * side. Messages here are phrased to follow the kernel's name. */
#include "geometry.h"

#include "error.h"
#include "host.h"

#include <inttypes.h>
#include <limits.h>

enum {
  WARP = 32,
  ROW_THREADS = 64, /* wide enough to coalesce, and leaves a block several rows, which share their neighbours in L1 */
};

static const int64_t grid_limits[3] = {INT_MAX, 65535, 65535};

ww_status ww_measure_range(const ww_kernel *kernel, const ww_range *axes, int rank, int64_t *indices) {
  *indices = 0;
  for (int a = 0; a < rank; a++)
    if (axes[a].end <= axes[a].begin) return WW_OK;
  const bool wide = kernel->traits & WW_KERNEL_WIDE_INDEX;
  /* The wide limit leaves room to add strides and round up. */
  const int64_t limit = wide ? INT64_MAX / 4 : INT_MAX;
  int64_t product = 1;
  for (int a = 0; a < rank; a++) {
    const ww_range *axis = &axes[a];
    if (axis->begin < -limit - 1 || axis->end > limit || axis->end - axis->begin > limit)
      return ww_fail(WW_ERROR_ARGUMENT, "the range of %s, from %" PRId64 " up to %" PRId64 ", is too large%s",
                     axis->index, axis->begin, axis->end, wide ? "" : " for an int index; it needs index = \"int64\"");
    product = ww_saturated_product(product, axis->end - axis->begin);
  }
  if (product == INT64_MAX)
    return ww_fail(WW_ERROR_ARGUMENT, "the range is too large: its number of indices overflows");
  *indices = product;
  return WW_OK;
}

ww_status ww_measure_grid(const int64_t grid[3], int64_t *blocks) {
  for (int d = 0; d < 3; d++)
    if (grid[d] < 0 || grid[d] > grid_limits[d])
      return ww_fail(WW_ERROR_ARGUMENT, "the grid has %" PRId64 " blocks along %c, but must have from 0 to %" PRId64,
                     grid[d], "xyz"[d], grid_limits[d]);
  *blocks = grid[0] * grid[1] * grid[2];
  return WW_OK;
}

static int64_t count_of(const ww_range *axis) { return axis->end - axis->begin; }

static void fold_block(unsigned block[3], int64_t row_threads, int64_t rows) {
  const unsigned threads = block[0];
  if (block[1] != 1 || block[2] != 1 || !ww_is_power_of_two(threads)) return;
  unsigned x = 1;
  while (x < threads && x < ROW_THREADS && x < row_threads) x *= 2;
  while (x < threads && threads / x / 2 >= rows) x *= 2;
  block[0] = x;
  block[1] = threads / x;
}

ww_status ww_cover_range(ww_launch *launch, const ww_range *axes, int rank, int64_t blocks[3]) {
  const int lanes = (int)ww_larger(launch->kernel->lanes, 1);
  const int64_t start = rank > 1 && lanes == 1 ? axes[0].begin & ~(int64_t)(WARP - 1) : axes[0].begin;
  const int64_t row_threads = ww_saturated_product(axes[0].end - start, lanes);
  if (rank > 1) fold_block(launch->block, row_threads, count_of(&axes[1]));

  blocks[0] = ww_divide_up(row_threads, launch->block[0]);
  blocks[1] = rank > 1 ? ww_divide_up(count_of(&axes[1]), launch->block[1]) : 1;
  blocks[2] = rank > 2 ? ww_divide_up(count_of(&axes[2]), ww_larger(launch->kernel->planes, 1)) : 1;
  for (int a = 3; a < rank; a++) blocks[2] *= count_of(&axes[a]);
  if (launch->kernel->reduce_bytes > 0 || blocks[0] <= grid_limits[0]) return WW_OK;
  return ww_fail(WW_ERROR_ARGUMENT, "the range of %s needs %" PRId64 " blocks, but a grid holds %" PRId64,
                 axes[0].index, blocks[0], grid_limits[0]);
}

void ww_fit_grid(ww_launch *launch, const int64_t blocks[3], int64_t max_blocks) {
  for (int d = 0; d < 3; d++) {
    launch->grid[d] = (unsigned)ww_smaller(ww_smaller(blocks[d], grid_limits[d]), max_blocks);
    if (max_blocks < INT64_MAX) max_blocks /= launch->grid[d];
  }
}
