/* How the commands speak to a person. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "base/arena.h"

#include <stdio.h>

/* True on a terminal, unless NO_COLOR is set or TERM is "dumb". */
bool wants_colour(FILE *stream);

/* Prints "warpwright: error: ..." and a newline on stderr, for a fault that has no place in a spec. */
void print_error(const char *format, ...) PRINTF_LIKE(1, 2);
void print_warning(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
