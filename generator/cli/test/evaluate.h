/* Launch expressions under a test's values, as a launcher computes them: integers in 64 bits. */
#ifndef CLI_TEST_EVALUATE_H
#define CLI_TEST_EVALUATE_H

#include "base/map.h"
#include "check/module.h"

/* `values` maps the name of a scalar to its bytes, and that of an extent to its int64_t. False if the expression has a
 * name that is not there. A division by zero gives 0, and is left for the launcher to refuse. */
bool evaluate_integer(const Map *values, const Node *expression, int64_t *result);

/* If `expression` is a sum, difference or product with one extent that has no value yet, gives that extent the value
 * for which the expression comes to `result`, and returns true. */
bool evaluate_solve(Arena *arena, Map *values, const Node *expression, int64_t result);

#endif
