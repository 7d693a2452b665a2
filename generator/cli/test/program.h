/* Compiles a module and its driver into a test program, in the workspace. */
#ifndef CLI_TEST_PROGRAM_H
#define CLI_TEST_PROGRAM_H

#include "cli/commands.h"

/* The words that start the program, with those of --wrapper first; or none, after saying why it could not be built.
 * The host code of a program that `is_timed` on a GPU is optimised, as a user's would be. */
StringList program_build(Arena *arena, const Options *options, const ModulePlan *plan, const char *driver,
                         bool is_timed);

#endif
