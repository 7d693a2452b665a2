/* A kernel with a descriptor in reach, which generated modules keep to themselves. */
#ifndef WARPWRIGHT_TESTS_RUNTIME_ARCHITECTURE_PROBE_H
#define WARPWRIGHT_TESTS_RUNTIME_ARCHITECTURE_PROBE_H

#include <warpwright/launch.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Its one parameter is an int *, where it stores the __CUDA_ARCH__ that it was compiled under, or 0. */
extern ww_kernel probe;

#ifdef __cplusplus
}
#endif

#endif
