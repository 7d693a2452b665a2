/* The command line. One table of flags serves both the parser and --help. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/commands.h"

typedef int (*CommandFunction)(Arena *arena, const Options *options);

/* Returns the command to run. Returns NULL, with the exit status in `*status`, after it has printed the help, the
 * version, or what is wrong with the words. */
CommandFunction arguments_parse(Arena *arena, int count, char *const *words, Options *options, int *status);

#endif
