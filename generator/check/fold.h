/* Integer arithmetic exactly as the device does it, for everything that computes with constants. A value is held in
 * an int64_t: sign-extended for a signed type, zero-extended for an unsigned one. */
#ifndef CHECK_FOLD_H
#define CHECK_FOLD_H

#include "check/types.h"
#include "syntax/tree.h"

/* `value` converted to an integer type or bool. */
int64_t fold_convert(const Type *type, int64_t value);

/* The type in which `op` computes with numbers of these types. */
const Type *fold_type(Operator op, const Type *left, const Type *right);

/* `left op right` for an arithmetic, bitwise or comparing operator, with both already converted to `type` (for a
 * shift, only the left). False where C leaves it undefined: a zero divisor, or a shift count out of range. */
bool fold_binary(Operator op, const Type *type, int64_t left, int64_t right, int64_t *result);

#endif
