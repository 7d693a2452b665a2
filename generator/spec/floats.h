/* Tells the constants that are whole numbers apart: 2.0 and 1 / 0.25 are floats, as in C, but 64 / 2 and 2^10 are not.
 */
#ifndef SPEC_FLOATS_H
#define SPEC_FLOATS_H

#include "spec/sandbox.h"

/* Sets the `notation` of the whole numbers among the defines, options and variants that the script declared. */
void floats_find(const Script *script, const Evaluation *evaluation);

#endif
