/* Compiles a module and its driver into a test program, in the workspace. */
#ifndef CLI_TEST_PROGRAM_H
#define CLI_TEST_PROGRAM_H

#include "cli/commands.h"

/* The words that start the program, with those of --wrapper first; or none, after saying why it could not be built.
 * This lowers the plan. */
StringList program_build(Arena *arena, const Options *options, const ModulePlan *plan, const char *driver);

#endif
