/* The offsets domain, an affine form with a congruence. It writes an integer as a known offset for each thread, plus a
 * base that is uniform at some level and is a multiple of a known step. It shows what known bits cannot: that a
 * thread's index cancels, as in `start + lane - lane`, and what comes of a divisor that is no power of two.
 *
 * In blocks of 96 threads, `i = blockIdx.x * 96 + threadIdx.x` has the offsets 0 to 95, and a block-uniform base with
 * the step 96. So `i % 96` is the offset itself, and `i / 96` is base / 96 + offset / 96, which is block-uniform.
 *
 * Once an operation may have wrapped, the form holds only modulo the size of the type. Offsets still cancel then, so
 * `i - threadIdx.x` stays block-uniform, but quotients, remainders and comparisons gain nothing from them. */
#ifndef FACTS_OFFSETS_H
#define FACTS_OFFSETS_H

#include "facts/value.h"

bool offsets_equal(const Offsets *a, const Offsets *b);

/* These two do for offsets what value_join and value_reconverged do for values. */
const Offsets *offsets_join(Threads *threads, const Value *a, const Value *b);
const Offsets *offsets_reconverged(Arena *arena, const Offsets *offsets, Uniformity choice);

/* Follows a conversion between integer types, which `may_wrap` unless the new type holds every value that can occur. */
const Offsets *offsets_convert(Arena *arena, const Offsets *offsets, bool widens, bool may_wrap);

/* Returns the offsets that a value would have if nothing had wrapped. They can serve `likely`, but no proof. */
const Offsets *offsets_unwrapped(Arena *arena, const Offsets *offsets);

/* Adds to `result`, which is `a op b`, what the offsets of the operands show. */
void offsets_refine(Threads *threads, Operator op, const Type *type, const Value *a, const Value *b, bool may_wrap,
                    Value *result);

#endif
