/* A decision in words. It is written where the decision is made, beside the data that carries it out, and `explain` and
 * the comments in the output both print it. It holds no line number, so it changes only when the code does. */
#ifndef SCHEDULE_DECISION_H
#define SCHEDULE_DECISION_H

#include "syntax/tree.h"

typedef struct {
  const char *topic; /* "mapping", "cache", "locks", "masks", or the name of a view */
  const char *text;  /* "L1 is preferred, since the kernel asks for no shared memory" */
  const char *hint;  /* how to get something faster, for `explain` alone; or NULL */
  bool is_of_launch; /* it shows in the kernel's descriptor, and not in its code */
} Decision;

/* Start one with the arena. */
typedef struct {
  Arena *arena;
  LIST(Decision) list;
  Map seen;
} Decisions;

/* `hint` may be NULL. A decision that is there already is not repeated. */
void decide(Decisions *decisions, const char *topic, const char *hint, const char *format, ...) PRINTF_LIKE(4, 5);
void decide_launch(Decisions *decisions, const char *topic, const char *hint, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* What came from a macro has the macro's name. */
const char *text_as_in_spec(Arena *arena, const Node *expression);

/* In backquotes, and cut short if it is long. */
const char *code_words(Arena *arena, const Node *node);

#endif
