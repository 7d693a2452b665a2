/* Checks that a test names only kernels, args, options, extents and variants that exist. */
#ifndef CLI_TEST_NAMES_H
#define CLI_TEST_NAMES_H

#include "base/map.h"
#include "check/module.h"

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  const Module *module;
  Map kernels; /* by name */
} TestNames;

TestNames test_names_of(Arena *arena, Diagnostics *diagnostics, const Module *module);

/* Reports each wrong name with the nearest spelling, and returns whether there was none. */
bool test_names_check(const TestNames *names, const TestSpec *test);

/* The same for all of the module's test and bench blocks. */
void check_names_in_tests(Arena *arena, Diagnostics *diagnostics, const Module *module);

#endif
