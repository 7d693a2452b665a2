/* This file computes with the offsets domain, which offsets.h defines. */
#include "facts/offsets.h"

#include <stdlib.h>

/* The value is first + table[thread] + base. */
struct Offsets {
  const Table *table; /* Its first entry is 0. It is NULL if all would be. */
  Uniformity base;    /* A stored form with no table leaves this out, since it is the value's own. */
  const Node *origin;
  int64_t first;
  int64_t step;  /* The base is a multiple of this, or is 0 if this is. */
  bool may_wrap; /* The form holds only modulo the size of its type. */
};

/* Products of two numbers below this cannot overflow. */
enum { LARGE = 1 << 30 };

static int64_t common_step(int64_t a, int64_t b) { return b ? common_step(b, a % b) : a; }

static int64_t offset_in(const Offsets *offsets, int thread) {
  return offsets->first + (offsets->table ? offsets->table->entries[thread] : 0);
}

static bool is_large(int64_t number) { return number >= LARGE || number <= -LARGE; }

static Offsets none_of(const Value *value) { return (Offsets){NULL, value_uniformity(value), .step = 1}; }

/* Takes the offsets of `count` threads, which is 1 or all. Returns false if they cannot be kept. */
static bool set_offsets(Threads *threads, Offsets *offsets, int64_t *entries, int count) {
  bool differ = false;
  for (int t = 0; t < count; t++) {
    if (is_large(entries[t])) return false;
    if (t == 0) offsets->first = entries[0];
    entries[t] -= offsets->first;
    differ |= entries[t] != 0;
  }
  offsets->table = differ ? table_of(threads, entries) : NULL;
  return !differ || offsets->table;
}

static Offsets offsets_of(Threads *threads, const Value *value) {
  if (value->offsets && value->offsets->table) return *value->offsets;
  Offsets offsets = none_of(value);
  if (value->offsets) {
    offsets.first = value->offsets->first;
    offsets.step = value->offsets->step;
    offsets.may_wrap = value->offsets->may_wrap;
  }
  if (value->bits != BITS_EXACT) return offsets;
  offsets = (Offsets){NULL, fully_uniform(), .origin = value->origin};
  int64_t entries[MOST_THREADS];
  const int count = value->table ? threads->count : 1;
  for (int t = 0; t < count; t++) entries[t] = value_low(value, t);
  return set_offsets(threads, &offsets, entries, count) ? offsets : none_of(value);
}

bool offsets_equal(const Offsets *a, const Offsets *b) {
  if (a == b || !a || !b) return a == b;
  return a->table == b->table && a->first == b->first && a->step == b->step && a->may_wrap == b->may_wrap &&
         uniformity_equal(a->base, b->base);
}

/* Puts the offsets into the normal form in which a value holds them. Returns `like` if that is equal. */
static const Offsets *stored(Arena *arena, Offsets offsets, const Offsets *like) {
  if (is_large(offsets.step)) offsets.step = 1;
  if (offsets.step) offsets.first = (offsets.first % offsets.step + offsets.step) % offsets.step;
  if (!offsets.table && offsets.step <= 1) return NULL;
  if (!offsets.table) offsets.base = fully_uniform();
  return offsets_equal(&offsets, like) ? like : arena_copy(arena, &offsets, sizeof offsets);
}

const Offsets *offsets_reconverged(Arena *arena, const Offsets *offsets, Uniformity choice) {
  if (!offsets) return NULL;
  Offsets lowered = *offsets;
  lowered.base = uniformity_min(offsets->base, choice);
  return stored(arena, lowered, offsets);
}

const Offsets *offsets_join(Threads *threads, const Value *a, const Value *b) {
  Offsets x = offsets_of(threads, a);
  const Offsets y = offsets_of(threads, b);
  if (x.table != y.table) return NULL;
  x.base = uniformity_min(x.base, y.base);
  x.step = common_step(common_step(x.step, y.step), llabs(x.first - y.first));
  x.may_wrap |= y.may_wrap;
  return stored(threads->arena, x, a->offsets);
}

const Offsets *offsets_convert(Arena *arena, const Offsets *offsets, bool widens, bool may_wrap) {
  /* A sum that holds modulo 2^32 need not hold modulo 2^64. */
  if (!offsets || (widens && offsets->may_wrap)) return NULL;
  Offsets converted = *offsets;
  converted.may_wrap |= may_wrap;
  return stored(arena, converted, offsets);
}

const Offsets *offsets_unwrapped(Arena *arena, const Offsets *offsets) {
  if (!offsets) return NULL;
  Offsets unwrapped = *offsets;
  unwrapped.may_wrap = false;
  return stored(arena, unwrapped, offsets);
}

/* Computes x * x_factor + y * y_factor. */
static bool weighted_sum(Threads *threads, const Offsets *x, int64_t x_factor, const Offsets *y, int64_t y_factor,
                         Offsets *sum) {
  *sum = (Offsets){NULL,
                   uniformity_min(x->base, y->base),
                   x->table ? x->origin : y->origin,
                   0,
                   common_step(x->step * llabs(x_factor), y->step * llabs(y_factor)),
                   x->may_wrap || y->may_wrap};
  int64_t entries[MOST_THREADS];
  const int count = x->table || y->table ? threads->count : 1;
  for (int t = 0; t < count; t++) entries[t] = offset_in(x, t) * x_factor + offset_in(y, t) * y_factor;
  return set_offsets(threads, sum, entries, count);
}

static void raise_to(Value *value, Uniformity uniformity) {
  if (uniformity.proved.level > value->high.proved.level) value->high.proved = uniformity.proved;
  if (uniformity.likely.level > value->high.likely.level) value->high.likely = uniformity.likely;
}

/* Divides, rounding down. The step must be a multiple of `divisor`. */
static bool divide_offsets(Threads *threads, const Offsets *x, int64_t divisor, Offsets *quotient) {
  *quotient = (Offsets){NULL, x->base, x->origin, .step = x->step / divisor};
  int64_t entries[MOST_THREADS];
  const int count = x->table ? threads->count : 1;
  for (int t = 0; t < count; t++) entries[t] = (offset_in(x, t) - (offset_in(x, t) < 0 ? divisor - 1 : 0)) / divisor;
  return set_offsets(threads, quotient, entries, count);
}

static Uniformity uniformity_of(const Offsets *x) {
  return x->table ? uniformity_min(x->base, uniformity_at(table_level(x->table, 0), x->origin)) : x->base;
}

static void refine_linear(Threads *threads, const Offsets *x, int64_t x_factor, const Offsets *y, int64_t y_factor,
                          bool may_wrap, Value *result) {
  Offsets sum;
  if (is_large(x_factor) || !weighted_sum(threads, x, x_factor, y, y_factor, &sum)) return;
  sum.may_wrap |= may_wrap;
  if (!sum.table) raise_to(result, sum.base);
  result->offsets = stored(threads->arena, sum, NULL);
}

/* The test a < b holds just where (a - b) / step, rounded down, is negative. */
static void refine_less(Threads *threads, const Offsets *x, const Offsets *y, Value *result) {
  Offsets difference, quotient;
  if (!weighted_sum(threads, x, 1, y, -1, &difference) || difference.may_wrap || !difference.step) return;
  if (divide_offsets(threads, &difference, difference.step, &quotient)) raise_to(result, uniformity_of(&quotient));
}

static void refine_quotient(Threads *threads, const Offsets *x, int64_t divisor, Value *result) {
  Offsets quotient;
  if (!divide_offsets(threads, x, divisor, &quotient)) return;
  raise_to(result, uniformity_of(&quotient));
  result->offsets = stored(threads->arena, quotient, NULL);
}

static void refine_remainder(Threads *threads, const Offsets *x, int64_t divisor, Value *result) {
  int64_t entries[MOST_THREADS];
  for (int t = 0; t < threads->count; t++) entries[t] = (offset_in(x, t) % divisor + divisor) % divisor;
  *result = value_of_entries(threads, fully_uniform(), BITS_EXACT, entries, threads->count, x->origin);
}

/* An `unsigned long` of 2^63 or more is held as a negative number, so its offsets do not show its magnitude. */
static Offsets offsets_in_type(Threads *threads, const Value *value, const Type *type) {
  Offsets offsets = offsets_of(threads, value);
  if (!type->is_signed && value_bounds(value, type).least < 0) offsets.may_wrap = true;
  return offsets;
}

static void refine_division(Threads *threads, Operator op, const Offsets *x, int64_t divisor, Value *result) {
  if (divisor <= 0 || is_large(divisor) || !x->table || x->may_wrap || x->step % divisor != 0) return;
  if (op == OP_DIVIDE)
    refine_quotient(threads, x, divisor, result);
  else
    refine_remainder(threads, x, divisor, result);
}

void offsets_refine(Threads *threads, Operator op, const Type *type, const Value *a, const Value *b, bool may_wrap,
                    Value *result) {
  const Offsets x = offsets_in_type(threads, a, type), y = offsets_in_type(threads, b, type);
  const Offsets zero = {.base = fully_uniform()};
  switch (op) {
  case OP_ADD:
  case OP_SUBTRACT: refine_linear(threads, &x, 1, &y, op == OP_ADD ? 1 : -1, may_wrap, result); break;
  case OP_MULTIPLY:
    if (value_is_constant(b)) refine_linear(threads, &x, b->constant, &zero, 0, may_wrap, result);
    if (value_is_constant(a)) refine_linear(threads, &y, a->constant, &zero, 0, may_wrap, result);
    break;
  case OP_LESS:
  case OP_GREATER_EQUAL: refine_less(threads, &x, &y, result); break;
  case OP_GREATER:
  case OP_LESS_EQUAL: refine_less(threads, &y, &x, result); break;
  case OP_DIVIDE:
  case OP_REMAINDER:
    if (value_is_constant(b) && value_bounds(a, type).least >= 0) refine_division(threads, op, &x, b->constant, result);
    break;
  default: break;
  }
}
