/* Writes specs whose kernels reach their views in many ways, and hold only the C that interpreter.h runs. */
#ifndef TESTS_PROPERTY_RANDOM_NESTS_H
#define TESTS_PROPERTY_RANDOM_NESTS_H

#include "base/arena.h"

/* A spec of one kernel over `i` and `j`, with the scalar `given`. */
const char *random_spec(Arena *arena, unsigned seed);

#endif
