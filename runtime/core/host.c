/* The host's memory and clock. */
#include "host.h"

#include "error.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

void *ww_host_allocate(size_t bytes) {
  void *memory = NULL;
  if (posix_memalign(&memory, WW_ALIGNMENT, bytes) != 0) {
    ww_fail(WW_ERROR_MEMORY, "the host is out of memory for %zu bytes", bytes);
    return NULL;
  }
  return memset(memory, 0, bytes);
}

void ww_host_free(void *memory) { free(memory); }

int64_t ww_host_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}
