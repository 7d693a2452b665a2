/* For header_macros.lua: macros of every kind that a project's header has. */
#ifndef __HEADER_MACROS_CUH__
#define __HEADER_MACROS_CUH__

#include <cstdint>

#define USE_FAST 1
#define STEP 7
#define TWO 1 + 1
#ifndef DEPTH
#define DEPTH 3
#endif

#define SKIP_IF(c)                                                                                                     \
  if (c) return
#define STOP_AT(k, last)                                                                                               \
  if ((k) > (last)) break
#define PASS_ODD(k)                                                                                                    \
  if ((k) % 2) continue
#define FOR_BELOW(k, end) for (int k = 0; k < (end); k++)
#define ODD_SUM(v) (threadIdx.x % 2 ? warp_sum(v) : 0)
#define ADD_NEXT total += x(i + 1)

#ifdef __CUDACC__
#define BOTH_SIDES __host__ __device__
#else
#define BOTH_SIDES
#endif

#endif
