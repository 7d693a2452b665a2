/* What the two halves of the stand-in share: driver.c has contexts and kernels, and cudart.c the rest. */
#ifndef WARPWRIGHT_TESTS_RUNTIME_MOCK_CALLS_H
#define WARPWRIGHT_TESTS_RUNTIME_MOCK_CALLS_H

#include "cuda.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

typedef enum { SAFE, UNSAFE_IN_CAPTURE } safety;

/* The error that the call `name` meets before it does anything. It is left pending nowhere. */
cudaError_t mock_admit(const char *name, safety kind);

bool mock_is_captured(cudaStream_t stream);

/* As CUDA's runtime does in most calls, this gives the thread its device's primary context if it has none. */
cudaError_t mock_start_context(void);

int mock_current_device(void);
void mock_select_device(int device);

/* The id of the context that owns the current one's memory, streams and kernels. */
unsigned long long mock_owner(void);

#endif
