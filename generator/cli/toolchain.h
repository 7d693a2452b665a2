/* Where the tool finds the runtime and the compilers that `test` and `explain --arch` need. */
#ifndef CLI_TOOLCHAIN_H
#define CLI_TOOLCHAIN_H

#include "base/arena.h"

/* The folder that holds bin/, include/ and lib/, found from the tool's own executable. */
const char *toolchain_prefix(Arena *arena);

/* $CUDACXX, else nvcc in PATH, else the one under $CUDA_HOME, $CUDA_PATH or /usr/local/cuda. If there is none, says so
 * and returns NULL. */
const char *toolchain_nvcc(Arena *arena);

#endif
