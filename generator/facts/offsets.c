/* A second view of an integer, for what its low bits cannot show: a known offset in each thread, plus a rest that they
 * share and that is a multiple of some step. So `start + lane - lane` is `start` again, and in blocks of 96 threads
 * `(blockIdx.x * 96 + threadIdx.x) / 96` is the same in a block. */
#include "facts/value.h"

#include <stdlib.h>

/* The value is first + table[thread] + a rest. */
struct Offsets {
  const Table *table; /* 0 in the first thread; NULL if in all */
  Spread rest;        /* a value that keeps no table does not keep this either, since it is the value's own */
  const Node *origin;
  int64_t first;
  int64_t step;  /* of which the rest is a multiple; 0 if the rest is 0 */
  bool may_wrap; /* the sum holds only modulo the size of its type */
};

/* Products of two numbers below this cannot overflow. */
enum { LARGE = 1 << 30 };

static int64_t common_step(int64_t a, int64_t b) { return b ? common_step(b, a % b) : a; }

static int64_t offset_in(const Offsets *offsets, int thread) {
  return offsets->first + (offsets->table ? offsets->table->entries[thread] : 0);
}

static bool is_large(int64_t number) { return number >= LARGE || number <= -LARGE; }

static Offsets none_of(const Value *value) { return (Offsets){NULL, value_spread(value), .step = 1}; }

/* From the offsets of `count` threads, which is 1 or all. */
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
  if (value->offsets) offsets.first = value->offsets->first, offsets.step = value->offsets->step;
  if (value->bits != BITS_EXACT) return offsets;
  offsets = (Offsets){NULL, spread_uniform(), .origin = value->origin};
  int64_t entries[MOST_THREADS];
  const int count = value->table ? threads->count : 1;
  for (int t = 0; t < count; t++) entries[t] = value_low(value, t);
  return set_offsets(threads, &offsets, entries, count) ? offsets : none_of(value);
}

bool offsets_equal(const Offsets *a, const Offsets *b) {
  if (a == b || !a || !b) return a == b;
  return a->table == b->table && a->first == b->first && a->step == b->step && a->may_wrap == b->may_wrap &&
         spread_equal(a->rest, b->rest);
}

/* In the form in which a value keeps them. Returns `like` if it can. */
static const Offsets *kept(Arena *arena, Offsets offsets, const Offsets *like) {
  if (offsets.may_wrap || is_large(offsets.step)) offsets.step = 1;
  if (offsets.step) offsets.first = (offsets.first % offsets.step + offsets.step) % offsets.step;
  if (!offsets.table && offsets.step <= 1) return NULL;
  if (!offsets.table) offsets.rest = spread_uniform();
  return offsets_equal(&offsets, like) ? like : arena_copy(arena, &offsets, sizeof offsets);
}

const Offsets *offsets_mixed(Arena *arena, const Offsets *offsets, Spread choice) {
  if (!offsets) return NULL;
  Offsets mixed = *offsets;
  mixed.rest = spread_min(offsets->rest, choice);
  return kept(arena, mixed, offsets);
}

const Offsets *offsets_join(Threads *threads, const Value *a, const Value *b) {
  Offsets x = offsets_of(threads, a);
  const Offsets y = offsets_of(threads, b);
  if (x.table != y.table) return NULL;
  x.rest = spread_min(x.rest, y.rest);
  x.step = common_step(common_step(x.step, y.step), llabs(x.first - y.first));
  x.may_wrap |= y.may_wrap;
  return kept(threads->arena, x, a->offsets);
}

const Offsets *offsets_convert(Arena *arena, const Value *value, const Type *from, const Type *to) {
  const bool widens = to->size > from->size, is_alike = to->size == from->size && to->is_signed == from->is_signed;
  if (!value->offsets || (widens && value->offsets->may_wrap)) return NULL;
  Offsets offsets = *value->offsets;
  offsets.may_wrap |= !value->is_natural && !(widens && to->is_signed) && !is_alike;
  return kept(arena, offsets, value->offsets);
}

/* x * x_factor + y * y_factor */
static bool weighted_sum(Threads *threads, const Offsets *x, int64_t x_factor, const Offsets *y, int64_t y_factor,
                         Offsets *sum) {
  *sum = (Offsets){NULL,
                   spread_min(x->rest, y->rest),
                   x->table ? x->origin : y->origin,
                   0,
                   common_step(x->step * llabs(x_factor), y->step * llabs(y_factor)),
                   x->may_wrap || y->may_wrap};
  int64_t entries[MOST_THREADS];
  const int count = x->table || y->table ? threads->count : 1;
  for (int t = 0; t < count; t++) entries[t] = offset_in(x, t) * x_factor + offset_in(y, t) * y_factor;
  return set_offsets(threads, sum, entries, count);
}

static void raise_to(Value *value, Spread spread) {
  if (spread.proved.level > value->high.proved.level) value->high.proved = spread.proved;
  if (spread.likely.level > value->high.likely.level) value->high.likely = spread.likely;
}

/* Rounded down. The step must be a multiple of `divisor`. */
static bool divide_offsets(Threads *threads, const Offsets *x, int64_t divisor, Offsets *quotient) {
  *quotient = (Offsets){NULL, x->rest, x->origin, .step = x->step / divisor};
  int64_t entries[MOST_THREADS];
  const int count = x->table ? threads->count : 1;
  for (int t = 0; t < count; t++) entries[t] = (offset_in(x, t) - (offset_in(x, t) < 0 ? divisor - 1 : 0)) / divisor;
  return set_offsets(threads, quotient, entries, count);
}

static Spread spread_of(const Offsets *x) {
  return x->table ? spread_min(x->rest, spread_at(table_level(x->table, 0), x->origin)) : x->rest;
}

static void refine_linear(Threads *threads, const Type *type, const Offsets *x, int64_t x_factor, const Offsets *y,
                          int64_t y_factor, Value *result) {
  Offsets sum;
  if (is_large(x_factor) || !weighted_sum(threads, x, x_factor, y, y_factor, &sum)) return;
  sum.may_wrap |= !type->is_signed && !result->is_natural;
  if (!sum.table) raise_to(result, sum.rest);
  result->offsets = kept(threads->arena, sum, NULL);
}

/* a < b just where (a - b) / step, rounded down, is negative. */
static void refine_less(Threads *threads, const Offsets *x, const Offsets *y, Value *result) {
  Offsets difference, quotient;
  if (!weighted_sum(threads, x, 1, y, -1, &difference) || difference.may_wrap || !difference.step) return;
  if (divide_offsets(threads, &difference, difference.step, &quotient)) raise_to(result, spread_of(&quotient));
}

static void refine_quotient(Threads *threads, const Offsets *x, int64_t divisor, Value *result) {
  Offsets quotient;
  if (!divide_offsets(threads, x, divisor, &quotient)) return;
  raise_to(result, spread_of(&quotient));
  result->offsets = kept(threads->arena, quotient, NULL);
}

static void refine_remainder(Threads *threads, const Offsets *x, int64_t divisor, Value *result) {
  int64_t entries[MOST_THREADS];
  for (int t = 0; t < threads->count; t++) entries[t] = (offset_in(x, t) % divisor + divisor) % divisor;
  *result = value_of_entries(threads, spread_uniform(), BITS_EXACT, entries, threads->count, x->origin);
}

void offsets_refine(Threads *threads, Operator op, const Type *type, const Value *a, const Value *b, Value *result) {
  if (result->bits == BITS_EXACT) return;
  const Offsets x = offsets_of(threads, a), y = offsets_of(threads, b), zero = {.rest = spread_uniform()};
  const int64_t constant = value_is_constant(b) ? b->constant : -1;
  switch (op) {
  case OP_ADD:
  case OP_SUBTRACT: refine_linear(threads, type, &x, 1, &y, op == OP_ADD ? 1 : -1, result); break;
  case OP_MULTIPLY:
    if (value_is_constant(b)) refine_linear(threads, type, &x, b->constant, &zero, 0, result);
    if (value_is_constant(a)) refine_linear(threads, type, &y, a->constant, &zero, 0, result);
    break;
  case OP_LESS:
  case OP_GREATER_EQUAL: refine_less(threads, &x, &y, result); break;
  case OP_GREATER:
  case OP_LESS_EQUAL: refine_less(threads, &y, &x, result); break;
  case OP_DIVIDE:
  case OP_REMAINDER:
    if (constant <= 0 || is_large(constant) || (type->is_signed && !a->is_natural)) break;
    if (x.table && !x.may_wrap && x.step % constant == 0)
      (op == OP_DIVIDE ? refine_quotient : refine_remainder)(threads, &x, constant, result);
    break;
  default: break;
  }
}
