// Prefix sums, by CUB. They have a file to themselves because they take longer to compile than the rest of the runtime.
#include "kernels.h"

#include <cub/device/device_scan.cuh>

namespace {

template <typename T>
cudaError_t scan(cudaStream_t stream, void *workspace, size_t &bytes, void *to, const void *from, int64_t count,
                 ww_scan kind) {
  const T *input = static_cast<const T *>(from);
  T *output = static_cast<T *>(to);
  return kind == WW_SCAN_INCLUSIVE ? cub::DeviceScan::InclusiveSum(workspace, bytes, input, output, count, stream)
                                   : cub::DeviceScan::ExclusiveSum(workspace, bytes, input, output, count, stream);
}

} // namespace

cudaError_t ww_cuda_scan(cudaStream_t stream, void *workspace, size_t *bytes, void *to, const void *from, int64_t count,
                         ww_type type, ww_scan kind) {
  switch (type) {
  case WW_U32: return scan<uint32_t>(stream, workspace, *bytes, to, from, count, kind);
  case WW_U64: return scan<uint64_t>(stream, workspace, *bytes, to, from, count, kind);
  case WW_F32: return scan<float>(stream, workspace, *bytes, to, from, count, kind);
  default: return scan<double>(stream, workspace, *bytes, to, from, count, kind);
  }
}
