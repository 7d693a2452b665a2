// Prefix sums, by CUB. They have a file to themselves because they take longer to compile than the rest of the runtime.
#include "kernels.h"

#include <cub/device/device_scan.cuh>

namespace {

template <typename T> cudaError_t scan(cudaStream_t stream, void *workspace, size_t &bytes, const ww_scan_job &job) {
  const T *from = static_cast<const T *>(job.from);
  T *to = static_cast<T *>(job.to);
  return job.kind == WW_SCAN_INCLUSIVE ? cub::DeviceScan::InclusiveSum(workspace, bytes, from, to, job.count, stream)
                                       : cub::DeviceScan::ExclusiveSum(workspace, bytes, from, to, job.count, stream);
}

} // namespace

cudaError_t ww_cuda_scan(cudaStream_t stream, void *workspace, size_t *bytes, const ww_scan_job *job) {
  switch (job->type) {
  case WW_U32: return scan<uint32_t>(stream, workspace, *bytes, *job);
  case WW_U64: return scan<uint64_t>(stream, workspace, *bytes, *job);
  case WW_F32: return scan<float>(stream, workspace, *bytes, *job);
  default: return scan<double>(stream, workspace, *bytes, *job);
  }
}
