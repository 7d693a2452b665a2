/* The `args` and `shared` of a kernel, and the launch expressions that they and its other fields hold. */
#ifndef CHECK_ARGS_H
#define CHECK_ARGS_H

#include "check/checker.h"

/* Declares them, and the extents that they bind. */
void check_args(Checker *checker, Macros *macros);

/* Refuses what a launcher cannot compute. `what` names it in a message. */
void check_launch_expression(Checker *checker, Node *node, const char *what, bool is_condition);

/* On one line. */
const char *text_as_written(Arena *arena, const Text *text);

#endif
