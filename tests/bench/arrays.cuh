// Device arrays for the workloads, filled on the device with seeded random numbers, and small helpers for the twins.
#pragma once

#include "harness.h"

inline unsigned blocks_for(size_t count, size_t block) { return unsigned((count + block - 1) / block); }

__device__ inline size_t global_index() { return size_t(blockIdx.x) * blockDim.x + threadIdx.x; }

// Zeroed memory that lives as long as the object.
template <class T> struct Array {
  explicit Array(size_t count) : count(count) {
    check(cudaMalloc(&data, count * sizeof(T)));
    check(cudaMemsetAsync(data, 0, count * sizeof(T), stream()));
  }
  Array(const Array &) = delete;
  ~Array() { cudaFree(data); }

  T last() const {
    T value;
    check(cudaMemcpyAsync(&value, data + count - 1, sizeof(T), cudaMemcpyDeviceToHost, stream()));
    check(cudaStreamSynchronize(stream()));
    return value;
  }

  T *data = nullptr;
  size_t count;
};

template <class T, class Function> __global__ void tabulate(T *data, size_t count, Function element) {
  const size_t i = global_index();
  if (i < count) data[i] = element(i);
}

template <class T, class Function> void fill(T *data, size_t count, Function element) {
  tabulate<<<blocks_for(count, 256), 256, 0, stream()>>>(data, count, element);
  check(cudaGetLastError());
}

// The SplitMix64 generator's output at position i.
__device__ inline uint64_t random_bits(uint64_t seed, uint64_t i) {
  uint64_t bits = ((seed << 40) + i + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

// Values in [0.5, 1.5]: sums of them do not cancel, so that results can be compared element by element.
template <class T> void fill_random(T *data, size_t count, uint64_t seed) {
  fill(data, count, [=] __device__(size_t i) { return T(0.5 + 0x1p-53 * double(random_bits(seed, i) >> 11)); });
}

template <class T> struct RandomArray : Array<T> {
  RandomArray(size_t count, uint64_t seed) : Array<T>(count) { fill_random(this->data, count, seed); }
};

// An n x m table, first index contiguous, whose row i holds (i + r) mod n for random r in [low, high).
struct Neighbours : Array<int> {
  Neighbours(int n, int m, int low, int high) : Array<int>(size_t(n) * m), view(ww_view_2d(data, WW_I32, n, m)) {
    view.layout = WW_LAYOUT_LEFT;
    view.stride[0] = 1;
    view.stride[1] = n;
    scatter(n, low, high);
  }

  void scatter(int n, int low, int high) {
    fill(data, count,
         [=] __device__(size_t i) { return (int(i % n) + n + low + int(random_bits(1, i) % (high - low))) % n; });
  }

  ww_view view;
};

// How a twin reads data that it needs once.
enum class Load { cached, streaming };

template <Load load, class T> __device__ T read(const T *address) {
  return load == Load::streaming ? __ldcs(address) : __ldg(address);
}

inline std::string shape_of(int block, Load load = Load::cached) {
  return "block " + std::to_string(block) + (load == Load::streaming ? ", streaming loads" : "");
}

template <class Kernel> void prefer_l1(Kernel kernel) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, cudaSharedmemCarveoutMaxL1));
}

template <int width = 32, class T> __device__ T sum_across_lanes(T x) {
#pragma unroll
  for (int distance = width / 2; distance > 0; distance /= 2) x += __shfl_xor_sync(0xffffffff, x, distance);
  return x;
}

inline int multiprocessors() {
  ww_device_info device;
  check(ww_device_describe(&device));
  return device.multiprocessors;
}
