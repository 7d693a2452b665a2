/* Runs a kernel on the calling thread, one block after another, and checks it as it goes. */
#ifndef WARPWRIGHT_CPU_EXECUTE_H
#define WARPWRIGHT_CPU_EXECUTE_H

#include <warpwright/launch.h>

/* A fault in the kernel gives WW_ERROR_KERNEL. Messages are phrased to follow the kernel's name. */
ww_status ww_cpu_execute(const ww_kernel *kernel, const unsigned grid[3], const unsigned block[3],
                         size_t dynamic_shared, const void **params);

#endif
