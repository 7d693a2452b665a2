/* The tool's entry. Passes recurse as deep as base/limits.h lets code nest, so the command runs on a thread with a
 * stack of its own, of which only the part that is used takes memory. */
#include "cli/arguments.h"
#include "cli/terminal.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

enum { STACK_BYTES = 512 << 20 };

typedef struct {
  int count;
  char **words;
  int status;
} Invocation;

static void *run(void *context) {
  Invocation *invocation = context;
  Arena *arena = arena_new();
  Options options = {0};
  const CommandFunction command =
      arguments_parse(arena, invocation->count, invocation->words, &options, &invocation->status);
  if (command) invocation->status = command(arena, &options);
  arena_free(arena);
  return NULL;
}

int main(int argc, char **argv) {
  Invocation invocation = {argc - 1, argv + 1, STATUS_FAULT};
  signal(SIGXFSZ, SIG_IGN); /* a write past the limit on a file's size then fails as one to a full disk does */
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  const int error = pthread_create(&thread, &attributes, run, &invocation);
  pthread_attr_destroy(&attributes);
  if (error)
    print_error("cannot reserve a stack: %s", strerror(error));
  else
    pthread_join(thread, NULL);
  if (fflush(stdout) == 0 && !ferror(stdout)) return invocation.status;
  print_error("cannot write the output: %s", strerror(errno));
  return STATUS_FAULT;
}
