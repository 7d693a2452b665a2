/* Reads the tables of `kernel` and `variants`, for spec.c. Each function reports what is wrong and keeps the rest. */
#ifndef SPEC_VOCABULARY_H
#define SPEC_VOCABULARY_H

#include "spec/spec.h"
#include "spec/value.h"

/* Ends with NULL. */
extern const char *const kernel_fields[];

/* Reports a name that is no C identifier, or is reserved. */
bool check_name(const Reader *reader, const char *name, const char *what, Location at);

bool read_cache(const Reader *reader, const Value *value, CacheSpec *cache);

/* Fills in all but the name and place, which are set. The kernel's `variants` has been resolved already. */
void read_kernel(const Reader *reader, const Value *table, KernelSpec *kernel);
void read_variant_set(const Reader *reader, const Value *table, VariantSetSpec *set);

#endif
