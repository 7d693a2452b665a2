/* Children are started with posix_spawn, and a captured one writes to a pipe that is drained before it is awaited. */
#include "base/process.h"

#include "base/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): unistd.h has it only under _GNU_SOURCE */

enum { WATCH_NANOSECONDS = 2000000 };

static _Atomic pid_t running_child;

void process_stop_child(void) {
  const pid_t child = running_child;
  if (child) kill(child, SIGTERM);
}

double process_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool mentions(const StringList *settings, const char *variable) {
  const size_t length = strcspn(variable, "=");
  FOR_EACH (setting, *settings)
    if (strcspn(*setting, "=") == length && strncmp(*setting, variable, length) == 0) return true;
  return false;
}

static char *const *child_environment(Arena *arena, const StringList *settings) {
  StringList variables = {0};
  for (char **variable = environ; *variable; variable++)
    if (!mentions(settings, *variable)) PUSH(arena, variables, *variable);
  FOR_EACH (setting, *settings)
    if (strchr(*setting, '=')) PUSH(arena, variables, *setting);
  PUSH(arena, variables, NULL);
  return (char *const *)variables.items;
}

/* Returns 0 or an errno. `channel` is the pipe of a captured child. */
static int start(Arena *arena, const Command *command, const int channel[2], pid_t *child) {
  char **arguments = NEW_ARRAY(arena, char *, command->arguments.count + 1);
  for (size_t i = 0; i < command->arguments.count; i++) arguments[i] = (char *)command->arguments.items[i];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (command->capture) {
    posix_spawn_file_actions_adddup2(&actions, channel[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, channel[1], STDERR_FILENO);
    posix_spawn_file_actions_addclose(&actions, channel[0]);
    posix_spawn_file_actions_addclose(&actions, channel[1]);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  char *const *environment = child_environment(arena, &command->environment);
  const int error = arguments[0] ? posix_spawnp(child, arguments[0], &actions, NULL, arguments, environment) : ENOENT;
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

static const char *drain(Arena *arena, int descriptor) {
  Buffer output = {.arena = arena};
  char piece[1 << 14];
  for (ssize_t count; (count = read(descriptor, piece, sizeof piece)) != 0;) {
    if (count > 0)
      buffer_add_bytes(&output, piece, (size_t)count);
    else if (errno != EINTR)
      break;
  }
  return buffer_text(&output);
}

/* Leaves the child to be awaited. */
static bool is_running(pid_t child) {
  siginfo_t change = {0};
  return waitid(P_PID, (id_t)child, &change, WEXITED | WNOHANG | WNOWAIT) == 0 && change.si_pid == 0;
}

static void watch(const Command *command, pid_t child) {
  while (is_running(child)) {
    if (!command->watch(command->context)) {
      kill(child, SIGKILL);
      return;
    }
    nanosleep(&(struct timespec){.tv_nsec = WATCH_NANOSECONDS}, NULL);
  }
}

static void await(Arena *arena, pid_t child, ProcessResult *result) {
  int status;
  while (waitpid(child, &status, 0) < 0) {
    if (errno == EINTR) continue;
    result->failure = arena_format(arena, "could not be awaited: %s", strerror(errno));
    return;
  }
  if (WIFSIGNALED(status)) {
    result->signal = WTERMSIG(status);
    result->failure = arena_format(arena, "was ended by signal %d (%s)", result->signal, strsignal(result->signal));
    return;
  }
  result->status = WEXITSTATUS(status);
  result->succeeded = result->status == 0;
  if (!result->succeeded) result->failure = arena_format(arena, "exited with status %d", result->status);
}

ProcessResult process_run(Arena *arena, const Command *command) {
  ProcessResult result = {.status = -1, .output = ""};
  int channel[2] = {-1, -1};
  pid_t child = 0;
  fflush(NULL); /* so that our output comes before the child's */
  const int error = command->capture && pipe(channel) != 0 ? errno : start(arena, command, channel, &child);
  if (!error) running_child = child;
  if (channel[0] >= 0) {
    close(channel[1]);
    result.output = drain(arena, channel[0]);
    close(channel[0]);
  }
  if (error) {
    result.failure = arena_format(arena, "could not be started: %s", strerror(error));
    return result;
  }
  if (command->watch) watch(command, child);
  await(arena, child, &result);
  running_child = 0;
  return result;
}
