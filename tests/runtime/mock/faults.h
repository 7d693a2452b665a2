/* Numbers the calls that can fail, allocations on the host and calls of the stand-in for CUDA alike, and fails one. */
#ifndef WARPWRIGHT_TESTS_RUNTIME_MOCK_FAULTS_H
#define WARPWRIGHT_TESTS_RUNTIME_MOCK_FAULTS_H

#include <stdatomic.h>
#include <stdbool.h>

extern struct faults {
  atomic_int calls;
  int failing;        /* the call that fails, counted from 1; or 0 */
  const char *failed; /* its name, once it has */
  atomic_int live;    /* allocations and CUDA objects that have not been released */
} faults;

/* While it is set, the thread's calls are neither numbered nor failed. */
extern _Thread_local bool faults_suspended;

bool call_fails(const char *name);

#endif
