/* From CUDA's errors to the runtime's. */
#ifndef WARPWRIGHT_CUDA_STATUS_H
#define WARPWRIGHT_CUDA_STATUS_H

#include <cuda_runtime_api.h>
#include <warpwright.h>

#pragma GCC visibility push(hidden)

/* `action` completes "cannot ...". */
ww_status ww_cuda_fail(cudaError_t error, const char *action);

static inline ww_status ww_cuda_status(cudaError_t error, const char *action) {
  return error == cudaSuccess ? WW_OK : ww_cuda_fail(error, action);
}

#pragma GCC visibility pop

#endif
