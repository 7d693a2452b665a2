/* Runs other programs. No shell is involved, so an argument stays one argument whatever it holds. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include "base/arena.h"

typedef struct {
  StringList arguments;   /* the first is the program, sought in PATH if it has no slash */
  StringList environment; /* "NAME=VALUE" is set for the child, and a bare "NAME" is unset */
  bool capture;           /* collect stdout and stderr together, and give the child no input */
  /* If set, it is called every few milliseconds while the child runs, and the child is killed when it returns false.
   * It does not combine with `capture`. */
  bool (*watch)(void *context);
  void *context;
} Command;

typedef struct {
  bool succeeded;
  int status;          /* the exit status, or -1 if it did not exit */
  int signal;          /* that ended it, or 0 */
  const char *failure; /* "could not be started: ...", "exited with status 3", ...; NULL if it succeeded */
  const char *output;  /* "" unless captured */
} ProcessResult;

/* Waits for the child to end. */
ProcessResult process_run(Arena *arena, const Command *command);

/* Sends SIGTERM to the child that is running, if there is one. A signal handler may call this. */
void process_stop_child(void);

/* Seconds on a clock that only goes forwards. */
double process_clock(void);

#endif
