// Kernels whose threads work together: the transpose, the softmax, the histogram, and a nest of uniform branches.
// The twins know the benchmark's sizes, so they need no guards at the edges.
#include "arrays.cuh"
#include "peers.h"

#include "histogram.h"
#include "nest.h"
#include "nest_ballot.h"
#include "softmax.h"
#include "transpose.h"

namespace {

// With `down`, consecutive blocks go down the input, and so along the rows of the output.
template <int tile, int block_rows, bool down>
__global__ void __launch_bounds__(32 * block_rows)
    transpose_twin(const float *__restrict__ from, float *__restrict__ to, int n) {
  __shared__ float staged[tile][tile + 1];
  const int left = (down ? blockIdx.y : blockIdx.x) * tile, top = (down ? blockIdx.x : blockIdx.y) * tile;
#pragma unroll
  for (int y = 0; y < tile; y += block_rows)
#pragma unroll
    for (int x = 0; x < tile; x += 32)
      staged[y + threadIdx.y][x + threadIdx.x] = from[(top + y + threadIdx.y) * n + left + x + threadIdx.x];
  __syncthreads();
#pragma unroll
  for (int y = 0; y < tile; y += block_rows)
#pragma unroll
    for (int x = 0; x < tile; x += 32)
      to[(left + y + threadIdx.y) * n + top + x + threadIdx.x] = staged[x + threadIdx.x][y + threadIdx.y];
}

template <int tile, int block_rows> void add_transpose_twins(Row &row, const float *from, float *to, int n) {
  for (const bool down : {false, true}) {
    const auto twin = down ? transpose_twin<tile, block_rows, true> : transpose_twin<tile, block_rows, false>;
    row.add(TWIN, shape_of(32 * block_rows) + ", tile " + std::to_string(tile) + (down ? ", down" : ", across"),
            [=] { twin<<<dim3(n / tile, n / tile), dim3(32, block_rows), 0, stream()>>>(from, to, n); });
  }
}

void transpose_row(Row &row) {
  const int n = 8192;
  const RandomArray<float> from(n * n, 11);
  const Array<float> to(n * n);

  add_transpose_twins<32, 4>(row, from.data, to.data, n);
  add_transpose_twins<32, 8>(row, from.data, to.data, n);
  add_transpose_twins<64, 4>(row, from.data, to.data, n);
  add_transpose_twins<64, 8>(row, from.data, to.data, n);
  add_transpose_twins<64, 16>(row, from.data, to.data, n);
  const ww_view from_view = ww_view_2d(from.data, WW_F32, n, n), to_view = ww_view_2d(to.data, WW_F32, n, n);
  row.add(GENERATED, "", [&] { check(transpose_launch(stream(), &from_view, &to_view)); });
  row.add_floor(2 * from.count * sizeof(float));
  row.run({to.data, WW_F32, to.count});
}

template <int block, class Combine> __device__ float across_block(float x, float *of_warp, Combine combine) {
#pragma unroll
  for (int distance = 16; distance > 0; distance /= 2) x = combine(x, __shfl_xor_sync(0xffffffff, x, distance));
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = x;
  __syncthreads();
  x = of_warp[0];
#pragma unroll
  for (int warp = 1; warp < block / 32; warp++) x = combine(x, of_warp[warp]);
  return x;
}

constexpr int SOFTMAX_COLUMNS = 4096;

// The row stays in registers between one read and one write, both 16 bytes wide.
template <int block>
__global__ void __launch_bounds__(block) softmax_twin(const float4 *__restrict__ x, float4 *__restrict__ y) {
  constexpr int count = SOFTMAX_COLUMNS / 4 / block;
  __shared__ float maxima[block / 32], sums[block / 32];
  const size_t first = size_t(blockIdx.x) * (SOFTMAX_COLUMNS / 4) + threadIdx.x;
  float4 v[count];
  float most = -INFINITY, sum = 0;
#pragma unroll
  for (int k = 0; k < count; k++) {
    v[k] = x[first + k * block];
    most = fmaxf(fmaxf(most, fmaxf(v[k].x, v[k].y)), fmaxf(v[k].z, v[k].w));
  }
  most = across_block<block>(most, maxima, [](float a, float b) { return fmaxf(a, b); });
#pragma unroll
  for (int k = 0; k < count; k++) {
    v[k] = {expf(v[k].x - most), expf(v[k].y - most), expf(v[k].z - most), expf(v[k].w - most)};
    sum += v[k].x + v[k].y + v[k].z + v[k].w;
  }
  const float scale = 1 / across_block<block>(sum, sums, [](float a, float b) { return a + b; });
#pragma unroll
  for (int k = 0; k < count; k++)
    y[first + k * block] = {v[k].x * scale, v[k].y * scale, v[k].z * scale, v[k].w * scale};
}

template <int block> void add_softmax_twin(Row &row, const float *x, float *y, int rows) {
  row.add(TWIN, shape_of(block), [=] {
    softmax_twin<block>
        <<<rows, block, 0, stream()>>>(reinterpret_cast<const float4 *>(x), reinterpret_cast<float4 *>(y));
  });
}

void softmax_row(Row &row) {
  const int rows = 32768;
  const RandomArray<float> x(rows * SOFTMAX_COLUMNS, 12);
  const Array<float> y(x.count);

  add_softmax_twin<128>(row, x.data, y.data, rows);
  add_softmax_twin<256>(row, x.data, y.data, rows);
  add_softmax_twin<512>(row, x.data, y.data, rows);
  add_softmax_twin<1024>(row, x.data, y.data, rows);
  const ww_view x_view = ww_view_2d(x.data, WW_F32, rows, SOFTMAX_COLUMNS),
                y_view = ww_view_2d(y.data, WW_F32, rows, SOFTMAX_COLUMNS);
  row.add(GENERATED, "", [&] { check(softmax_launch(stream(), &x_view, &y_view)); });
  row.add_floor(2 * x.count * sizeof(float));
  row.run({y.data, WW_F32, y.count, 1e-5});
}

constexpr int BINS = 256;

__global__ void histogram_twin(const float4 *__restrict__ x, int quads, float low, float high, unsigned *counts) {
  __shared__ unsigned local[BINS];
  if (threadIdx.x < BINS) local[threadIdx.x] = 0;
  __syncthreads();
  const float scale = BINS / (high - low);
  const auto count = [&](float sample) {
    if (sample >= low && sample < high) atomicAdd(local + min(int((sample - low) * scale), BINS - 1), 1);
  };
#pragma unroll 2
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < quads; i += gridDim.x * blockDim.x) {
    const float4 samples = x[i];
    count(samples.x), count(samples.y), count(samples.z), count(samples.w);
  }
  __syncthreads();
  if (threadIdx.x < BINS) atomicAdd(counts + threadIdx.x, local[threadIdx.x]);
}

void histogram_row(Row &row) {
  const int n = 1 << 27;
  const float low = 0.5f, high = 1.5f;
  const RandomArray<float> x(n, 13);
  const Array<unsigned> counts(BINS);

  for (const int block : {256, 512, 1024})
    row.add(TWIN, shape_of(block), [&, block, grid = 2048 / block * multiprocessors()] {
      histogram_twin<<<grid, block, 0, stream()>>>(reinterpret_cast<float4 *>(x.data), n / 4, low, high, counts.data);
    });
  const ww_view x_view = ww_view_1d(x.data, WW_F32, n), counts_view = ww_view_1d(counts.data, WW_U32, BINS);
  row.add(GENERATED, "", [&] { check(histogram_launch(stream(), &x_view, low, high, &counts_view)); });
  row.add_floor(x.count * sizeof(float));
  row.add("CUB", "", cub_histogram(x.data, n, low, high, counts.data, BINS));
  row.run({counts.data, WW_U32, BINS, 0, 0});
}

// The kernel of specs/lib/nest_kernel.lua with full masks written by hand. With `hint`, a shuffle shows nvcc that the
// warp's number is uniform.
template <bool hint>
__global__ void __launch_bounds__(128)
    nest_twin(const unsigned *__restrict__ words, int groups, const float *__restrict__ x, float *__restrict__ y) {
  const int thread = blockIdx.x * 128 + threadIdx.x;
  const int warp = hint ? __shfl_sync(0xffffffff, thread / 32, 0) : thread / 32;
  const float mine = x[thread];
  float total = 0;
  for (int group = 0; group < groups; group++) {
    const unsigned word = words[warp * groups + group];
    if (word == 0) continue;
#pragma unroll
    for (int j = 0; j < 4; j++) {
      if ((word >> 8 * j & 0xff) == 0) continue;
      float sum = 0;
#pragma unroll
      for (int i = 0; i < 8; i++) {
        if ((word >> (8 * j + i) & 1) == 0) continue;
        const float distance = mine + 0.125f * i + 0.25f * j;
        if (__any_sync(0xffffffff, distance < 1.75f)) sum += distance * distance;
      }
      total += sum_across_lanes<8>(sum);
    }
  }
  y[thread] = total;
}

void nest_row(Row &row) {
  const int warps = 1 << 15, groups = 32, n = 32 * warps;
  const Array<unsigned> words(warps * groups);
  fill(words.data, words.count, [] __device__(size_t i) { return unsigned(random_bits(14, i)); });
  const RandomArray<float> x(n, 15);
  const Array<float> y(n);

  for (const bool hint : {false, true})
    row.add(TWIN, hint ? "warp number shuffled" : "plain", [&, twin = hint ? nest_twin<true> : nest_twin<false>] {
      twin<<<n / 128, 128, 0, stream()>>>(words.data, groups, x.data, y.data);
    });
  const ww_view words_view = ww_view_2d(words.data, WW_U32, warps, groups), x_view = ww_view_1d(x.data, WW_F32, n),
                y_view = ww_view_1d(y.data, WW_F32, n);
  row.add(GENERATED, "", [&] { check(nest_launch(stream(), &words_view, &x_view, &y_view)); });
  row.add("--masks ballot", "", [&] { check(nest_ballot_launch(stream(), &words_view, &x_view, &y_view)); });
  row.run({y.data, WW_F32, n, 1e-5});
}

} // namespace

void add_block_workloads(Workloads &workloads) {
  workloads.push_back({"transpose", "8192^2 floats", transpose_row});
  workloads.push_back({"softmax", "32768 rows of 4096 floats", softmax_row});
  workloads.push_back({"histogram", "2^27 floats into 256 bins", histogram_row});
  workloads.push_back({"nest", "votes and sums under three levels of warp-uniform branches", nest_row});
}
