/* A module's way to the copy of CUDA's runtime that it is linked to. All here is static, since an inline function could
 * be merged with that of a shared library which has another copy. */
#ifndef WARPWRIGHT_GPU_ENTRY_H
#define WARPWRIGHT_GPU_ENTRY_H

#include <cuda_runtime_api.h>
#include <warpwright/launch.h>

/* The launcher reports the error. Left pending, it would be blamed on the program's next launch of its own. */
static int ww_take_error(cudaError_t error) {
  if (error) cudaGetLastError();
  return error;
}

/* Asking for the attributes makes CUDA load the kernel, which it otherwise leaves to the first launch. */
static int ww_load_kernel(const void *function, ww_binary *binary) {
  cudaFuncAttributes attributes;
  cudaFunction_t handle;
  cudaError_t error = cudaFuncGetAttributes(&attributes, function);
  if (!error) error = cudaGetFuncBySymbol(&handle, function);
  if (error) return ww_take_error(error);
  /* The PTX version is the architecture that the source was compiled for, whatever the driver has made of it since. */
  *binary = {attributes.sharedSizeBytes, attributes.numRegs, attributes.maxThreadsPerBlock, attributes.ptxVersion * 10,
             handle};
  return cudaSuccess;
}

static int ww_write_symbol(ww_stream stream, const void *symbol, const ww_locks *value) {
  return ww_take_error(cudaMemcpyToSymbolAsync(symbol, value, sizeof *value, 0, cudaMemcpyHostToDevice, stream));
}

[[maybe_unused]] static const ww_cudart ww_own_cudart = {ww_load_kernel, ww_write_symbol};

#endif
