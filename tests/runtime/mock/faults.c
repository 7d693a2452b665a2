/* The linker sends the runtime's allocations through here. */
#include "faults.h"

#include <errno.h>
#include <stddef.h>
#include <sys/mman.h>

struct faults faults;
_Thread_local bool faults_suspended;

bool call_fails(const char *name) {
  if (faults_suspended || ++faults.calls != faults.failing) return false;
  faults.failed = name;
  return true;
}

int __real_posix_memalign(void **memory, size_t alignment, size_t bytes);
void *__real_mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset);
void __real_ww_host_free(void *memory);

int __wrap_posix_memalign(void **memory, size_t alignment, size_t bytes) {
  const int error = call_fails("posix_memalign") ? ENOMEM : __real_posix_memalign(memory, alignment, bytes);
  faults.live += error == 0;
  return error;
}

void *__wrap_mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset) {
  return call_fails("mmap") ? MAP_FAILED : __real_mmap(address, bytes, protection, flags, file, offset);
}

void __wrap_ww_host_free(void *memory) {
  faults.live -= memory != NULL;
  __real_ww_host_free(memory);
}
