/* What every generated .cu includes. With nvcc it adds little to CUDA. With a host compiler it supplies CUDA's
 * keywords and builtins too, on top of the checker in the CPU back end. Either way it defines:
 *
 *   WW_ENTRY(function)                       a kernel, as ww_kernel wants it
 *   WW_INDEX(view, dimension, index, extent) the index as an int64_t, checked on the CPU and under WW_CHECKED
 *   WW_PTX(statement)                        an asm statement; the CPU fails the launch on reaching it
 *   WW_SHARED(variable)                      shows a __shared__ variable to the race checker
 *   WW_DYNAMIC_SHARED(T, name, offset, n)    declares a pointer into dynamic shared memory, and shows it likewise
 *   WW_READ(lvalue), WW_WRITE(lvalue)        the lvalue, noted by the race checker if it is in shared memory
 *   WW_VOLATILE(lvalue)                      the lvalue; the CPU runs other threads first, so that spin loops end
 *   WW_KERNEL_END                            tells a thread that went round a barrier from one that returned early
 *   ww_load_cached, ww_load_streaming, ww_store_streaming
 *
 * The other device headers are written once, in terms of CUDA's builtins and these:
 *
 *   WW_CHECKING                              whether bounds and promises are checked
 *   WW_EXPECT(condition, message)            fails the launch, if WW_CHECKING
 *   WW_COLLECTIVE(name)                      until the end of the scope, messages name this call, and every thread
 *                                            that a mask or barrier names must come, even one that has returned
 *   ww_lane(), ww_block_sync() */
#ifndef WARPWRIGHT_KERNEL_CUH
#define WARPWRIGHT_KERNEL_CUH

#include <warpwright/launch.h>

#ifdef __CUDACC__
#include <warpwright/gpu/kernel.cuh>
#else
#include <warpwright/cpu/kernel.h>
#endif

#include <warpwright/vectors.cuh>

WW_INLINE unsigned ww_thread_rank() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }

WW_INLINE size_t ww_block_rank() { return blockIdx.x + (size_t)gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z); }

#endif
