/* Preloaded into the tool by test_writes.sh. FAULT_AT=N picks its Nth write or rename of a file. That call then kills
 * the process if FAULT_KILLS is set, and otherwise fails as on a full disk. A write gets half done first. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_picked(void) {
  static int calls;
  return ++calls == atoi(getenv("FAULT_AT"));
}

static int fault(void) {
  if (getenv("FAULT_KILLS")) raise(SIGKILL);
  errno = ENOSPC;
  return -1;
}

ssize_t write(int file, const void *bytes, size_t count) {
  if (file <= STDERR_FILENO || !is_picked()) return syscall(SYS_write, file, bytes, count);
  syscall(SYS_write, file, bytes, count / 2);
  return fault();
}

int rename(const char *from, const char *to) { return is_picked() ? fault() : renameat(AT_FDCWD, from, AT_FDCWD, to); }
