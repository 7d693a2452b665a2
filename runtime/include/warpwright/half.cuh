/* half and half2 for device code. They stand apart because CUDA's header for them is slow to compile. */
#ifndef WARPWRIGHT_HALF_CUH
#define WARPWRIGHT_HALF_CUH

#include <warpwright/kernel.cuh>
#include <warpwright/types.h>

template <> struct ww_shape_of<half2> : ww_shape<half, 2> {};

#ifndef __CUDACC__
#include <warpwright/cpu/half.h>
#endif

#endif
