/* Runs a kernel on the CPU, and checks it as it goes. */
#ifndef WARPWRIGHT_CPU_EXECUTE_H
#define WARPWRIGHT_CPU_EXECUTE_H

#include "../core/backend.h"

/* Returns when the kernel has ended. A fault in it gives WW_ERROR_KERNEL, and a message that starts with its name. */
ww_status ww_cpu_execute(const ww_launch *launch);

/* ww_backend_note_views, for the launches that follow on this thread. */
ww_status ww_cpu_note_views(const char *kernel, const ww_arg *args, int count);

#endif
