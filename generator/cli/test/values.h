/* The values of a test block as the bytes that a kernel sees, and the comparison of such bytes with expected values. */
#ifndef CLI_TEST_VALUES_H
#define CLI_TEST_VALUES_H

#include "base/buffer.h"
#include "check/types.h"
#include "spec/test_spec.h"

enum { TEST_MAX_RANK = 8 };

/* Where the elements of a view lie. A scalar has rank 0. */
typedef struct {
  const Type *type;
  int rank;
  int64_t extent[TEST_MAX_RANK];
  int64_t stride[TEST_MAX_RANK]; /* in elements */
} Shape;

/* Of its elements, without gaps. */
double shape_bytes(const Shape *shape);

/* Stores `value` at `bytes`, or with NULL only checks it. Returns NULL, or why the value does not suit the shape. */
const char *value_store(Arena *arena, const char *name, const TestValue *value, const Shape *shape, char *bytes);

/* The bool, integer or float at `bytes`. An unsigned integer is zero-extended. */
TestValue value_load(const Type *type, const char *bytes);

/* Adds lines about the first wrong elements to `report`, and returns how many numbers are wrong. The expected value
 * has passed value_store. */
size_t value_compare(Buffer *report, const TestSpec *test, const TestEntry *expected, const Shape *shape,
                     const char *bytes);

#endif
