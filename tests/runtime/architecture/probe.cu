#include <warpwright/kernel.cuh>

#include "probe.h"

static __global__ void probe_kernel(int *architecture) {
#ifdef __CUDA_ARCH__
  *architecture = __CUDA_ARCH__;
#else
  *architecture = 0;
#endif
}

ww_kernel probe = {.name = "probe", .entry = WW_ENTRY(probe_kernel), .block = {1}};
