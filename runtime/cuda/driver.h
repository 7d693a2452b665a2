/* The functions of CUDA's driver that the back end calls. The driver is the one part of CUDA that a process has only
 * once, so its handles mean the same to every copy of CUDA's runtime. The two number their errors alike. */
#ifndef WARPWRIGHT_CUDA_DRIVER_H
#define WARPWRIGHT_CUDA_DRIVER_H

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdatomic.h>
#include <stdbool.h>

#pragma GCC visibility push(hidden)

extern struct ww_driver {
  atomic_bool is_found;
  __typeof__(&cuCtxGetId) context_id;
  __typeof__(&cuCtxGetCurrent) current_context;
  __typeof__(&cuFuncSetAttribute) set_attribute;
  __typeof__(&cuLaunchKernel) launch;
  __typeof__(&cuLaunchKernelEx) launch_with_attributes;
  __typeof__(&cuStreamGetCtx_v2) contexts_of_stream; /* NULL in a driver before 12.5 */
} ww_driver;

/* Fills in ww_driver, unless that has been done. */
cudaError_t ww_driver_find(void);

#pragma GCC visibility pop

#endif
