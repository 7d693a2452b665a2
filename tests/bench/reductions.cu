// Workloads that sum: the dot product, the sparse product and the scan, beside twins and NVIDIA's libraries.
#include "arrays.cuh"
#include "peers.h"

#include "dot.h"
#include "spmv.h"

#include <algorithm>

namespace {

// The block's sum, in its first warp.
__device__ double sum_across_block(double x) {
  __shared__ double of_warp[32];
  x = sum_across_lanes(x);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = x;
  __syncthreads();
  return sum_across_lanes(threadIdx.x < blockDim.x / 32 ? of_warp[threadIdx.x] : 0);
}

// One launch: the block that finishes last adds up the partial sums, in a fixed order.
__global__ void dot_twin(const double2 *__restrict__ x, const double2 *__restrict__ y, int pairs, double *partials,
                         unsigned *arrivals, double *total) {
  double sum = 0;
#pragma unroll 4
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < pairs; i += gridDim.x * blockDim.x) {
    const double2 a = x[i], b = y[i];
    sum += a.x * b.x + a.y * b.y;
  }
  sum = sum_across_block(sum);

  bool is_last = false;
  if (threadIdx.x == 0) {
    partials[blockIdx.x] = sum;
    __threadfence();
    is_last = atomicInc(arrivals, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  if (!__syncthreads_or(is_last)) return;
  sum = 0;
  for (int block = threadIdx.x; block < gridDim.x; block += blockDim.x) sum += __ldcg(partials + block);
  sum = sum_across_block(sum);
  if (threadIdx.x == 0) *total = sum;
}

void dot_row(Row &row, int n) {
  const RandomArray<double> x(n, 6), y(n, 7);
  const int most_threads = 2048 * multiprocessors();
  const Array<double> total(1), partials(most_threads / 32);
  const Array<unsigned> arrivals(1);

  for (const int block : {256, 512, 1024})
    for (const int threads : {most_threads / 2, most_threads}) {
      const unsigned grid = std::min<unsigned>(blocks_for(n / 2, block), threads / block);
      row.add(TWIN, shape_of(block) + ", grid " + std::to_string(grid), [&, block, grid] {
        dot_twin<<<grid, block, 0, stream()>>>(reinterpret_cast<double2 *>(x.data), reinterpret_cast<double2 *>(y.data),
                                               n / 2, partials.data, arrivals.data, total.data);
      });
    }
  const ww_view x_view = ww_view_1d(x.data, WW_F64, n), y_view = ww_view_1d(y.data, WW_F64, n),
                total_view = ww_view_0d(total.data, WW_F64);
  row.add(GENERATED, "", [&] { check(dot_launch(stream(), &x_view, &y_view, &total_view)); });
  row.add_floor(2 * x.count * sizeof(double));
  row.add("CUB", "", cub_dot(x.data, y.data, n, total.data));
  if constexpr (kokkos::available) row.add(KOKKOS, "", [&] { kokkos::dot(x.data, y.data, n, total.data); });
  row.run({total.data, WW_F64, 1, 1e-11});
}

// Calls `visit` with each point of the cube that is at most one step from `point` along every axis.
template <class Visit> __device__ void visit_neighbours(int side, int point, Visit visit) {
  const int x = point % side, y = point / side % side, z = point / side / side;
  for (int k = max(z - 1, 0); k <= min(z + 1, side - 1); k++)
    for (int j = max(y - 1, 0); j <= min(y + 1, side - 1); j++)
      for (int i = max(x - 1, 0); i <= min(x + 1, side - 1); i++) visit((k * side + j) * side + i);
}

struct CountNeighbours {
  int side;
  __device__ int operator()(size_t point) const {
    int count = 0;
    visit_neighbours(side, int(point), [&](int) { count++; });
    return count;
  }
};

__global__ void list_neighbours(int side, const int *rowptr, int *column) {
  const int point = int(global_index());
  if (point >= side * side * side) return;
  int *next = column + rowptr[point];
  visit_neighbours(side, point, [&](int neighbour) { *next++ = neighbour; });
}

// The rows are a multiple of every block's, so all lanes reach the shuffles.
template <int lanes, Load load>
__global__ void spmv_twin(CsrMatrix a, const double *__restrict__ x, double *__restrict__ y) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, row = thread / lanes, lane = thread % lanes;
  const int end = __ldg(a.rowptr + row + 1);
  double sum = 0;
  for (int k = __ldg(a.rowptr + row) + lane; k < end; k += lanes)
    sum += read<load>(a.value + k) * x[read<load>(a.column + k)];
  sum = sum_across_lanes<lanes>(sum);
  if (lane == 0) y[row] = sum;
}

// Each lane loads four entries before it gathers for any.
template <int lanes>
__global__ void spmv_twin_in_batches(CsrMatrix a, const double *__restrict__ x, double *__restrict__ y) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, row = thread / lanes, lane = thread % lanes;
  const int end = __ldg(a.rowptr + row + 1);
  double sum = 0;
  for (int first = __ldg(a.rowptr + row) + lane; first < end; first += 4 * lanes) {
    int column[4];
    double value[4];
    for (int k = 0; k < 4; k++) {
      const int entry = first + k * lanes;
      column[k] = entry < end ? __ldg(a.column + entry) : -1;
      value[k] = entry < end ? __ldg(a.value + entry) : 0;
    }
    for (int k = 0; k < 4; k++)
      if (column[k] >= 0) sum += value[k] * x[column[k]];
  }
  sum = sum_across_lanes<lanes>(sum);
  if (lane == 0) y[row] = sum;
}

using SpmvTwin = void (*)(CsrMatrix, const double *, double *);

void add_spmv_twins(Row &row, SpmvTwin twin, int lanes, const char *kind, CsrMatrix a, const double *x, double *y) {
  prefer_l1(twin);
  for (const int block : {128, 256, 512, 1024})
    row.add(TWIN, shape_of(block) + ", lanes " + std::to_string(lanes) + kind,
            [=] { twin<<<a.rows / block * lanes, block, 0, stream()>>>(a, x, y); });
}

void spmv_row(Row &row) {
  const int side = 128, rows = side * side * side;
  const Array<int> rowptr(rows + 1);
  const ww_view rowptr_view = ww_view_1d(rowptr.data, WW_I32, rows + 1);
  fill(rowptr.data, rows, CountNeighbours{side});
  check(ww_view_scan(stream(), &rowptr_view, &rowptr_view, WW_SCAN_EXCLUSIVE));
  const int entries = rowptr.last();
  const Array<int> column(entries);
  list_neighbours<<<blocks_for(rows, 256), 256, 0, stream()>>>(side, rowptr.data, column.data);
  const RandomArray<double> value(entries, 8), x(rows, 9);
  const Array<double> y(rows);
  const CsrMatrix a = {rows, entries, rowptr.data, column.data, value.data};

  add_spmv_twins(row, spmv_twin<4, Load::cached>, 4, "", a, x.data, y.data);
  add_spmv_twins(row, spmv_twin<4, Load::streaming>, 4, ", streaming", a, x.data, y.data);
  add_spmv_twins(row, spmv_twin_in_batches<4>, 4, ", batches", a, x.data, y.data);
  add_spmv_twins(row, spmv_twin_in_batches<8>, 8, ", batches", a, x.data, y.data);
  const ww_view column_view = ww_view_1d(column.data, WW_I32, entries),
                value_view = ww_view_1d(value.data, WW_F64, entries), x_view = ww_view_1d(x.data, WW_F64, rows),
                y_view = ww_view_1d(y.data, WW_F64, rows);
  row.add(GENERATED, "",
          [&] { check(spmv_launch(stream(), &rowptr_view, &column_view, &value_view, &x_view, &y_view)); });
  row.add_floor(size_t(entries) * (sizeof(int) + sizeof(double)) + size_t(rows) * (sizeof(int) + 2 * sizeof(double)));
  for (const int algorithm : {1, 2})
    row.add("cuSPARSE", "algorithm " + std::to_string(algorithm), cusparse_spmv(a, x.data, y.data, algorithm));
  if constexpr (kokkos::available)
    for (const int lanes : {2, 4, 8, 16})
      for (const int block : {128, 256, 512, 1024})
        row.add(KOKKOS, shape_of(block) + ", lanes " + std::to_string(lanes),
                [&, lanes, block] { kokkos::spmv(a, x.data, y.data, block / lanes, lanes); });
  row.run({y.data, WW_F64, rows, 1e-12});
}

void scan_row(Row &row, int n) {
  const Array<int64_t> from(n), to(n);
  fill(from.data, n, [] __device__(size_t i) { return int64_t(random_bits(10, i) >> 40); });

  row.add("CUB", "", cub_scan(from.data, to.data, n));
  const ww_view from_view = ww_view_1d(from.data, WW_I64, n), to_view = ww_view_1d(to.data, WW_I64, n);
  row.add(GENERATED, "", [&] { check(ww_view_scan(stream(), &to_view, &from_view, WW_SCAN_EXCLUSIVE)); });
  row.add_floor(2 * from.count * sizeof(int64_t));
  if constexpr (kokkos::available) row.add(KOKKOS, "", [&] { kokkos::scan(from.data, to.data, n); });
  row.run({to.data, WW_I64, to.count});
}

} // namespace

void add_reduction_workloads(Workloads &workloads) {
  workloads.push_back({"dot_small", "10^4 doubles, to a device scalar", [](Row &row) { dot_row(row, 10000); }});
  workloads.push_back({"dot_medium", "10^6 doubles", [](Row &row) { dot_row(row, 1000000); }});
  workloads.push_back({"dot_large", "2^27 doubles", [](Row &row) { dot_row(row, 1 << 27); }});
  workloads.push_back({"spmv", "CSR, the 27-point matrix on 128^3, doubles", spmv_row});
  workloads.push_back({"scan_medium", "exclusive, 10^6 int64", [](Row &row) { scan_row(row, 1000000); }});
  workloads.push_back({"scan_large", "exclusive, 2^27 int64", [](Row &row) { scan_row(row, 1 << 27); }});
}
