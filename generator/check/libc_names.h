/* The names that the C library and CUDA take in every translation unit, beyond the builtins. */
#ifndef CHECK_LIBC_NAMES_H
#define CHECK_LIBC_NAMES_H

#include <stdbool.h>

/* Declared at the top level, so that only an inner scope can declare it again. */
bool is_library_name(const char *name);

/* Nothing can have such a name. */
bool is_library_macro(const char *name);

#endif
