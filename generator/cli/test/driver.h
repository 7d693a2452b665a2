/* The code that makes a module into a test program: a main function, and one function for each launcher and selector
 * that takes its arguments as an array. See warpwright/test.h. */
#ifndef CLI_TEST_DRIVER_H
#define CLI_TEST_DRIVER_H

#include "cli/test/run.h"

/* C++, to follow the module's source. Sets the type_index of the runs' views. */
const char *driver_text(Arena *arena, const ModuleContract *contract, RunList runs);

/* The place in the driver's table of the function that makes this call. */
size_t driver_function(const ModuleContract *contract, const TestCall *call);

#endif
