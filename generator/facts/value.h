/* What the analysis knows of a value. An integer is split at a bit: below it, each thread's bits are known; above it,
 * only how far they are shared. So blockIdx.x * 256 + threadIdx.x is "the thread's index, under bits that the block
 * shares", and dividing it by 32 is seen to give something that a warp shares. Other values have no known bits. */
#ifndef FACTS_VALUE_H
#define FACTS_VALUE_H

#include "check/types.h"
#include "facts/spread.h"
#include "facts/threads.h"

enum {
  BITS_EXACT = 64,
  MOST_LOW_BITS = 10, /* of a value that is not exact: enough for a thread's index */
  MOST_PATH = 4,
};

typedef enum {
  SPACE_NONE, /* a null pointer, or one that is not set yet */
  SPACE_LOCAL,
  SPACE_READ_ONLY,
  SPACE_GLOBAL,
  SPACE_SHARED,
  SPACE_UNKNOWN,
} Space;

/* What a pointer points at. The other fields are for SPACE_LOCAL. */
typedef struct {
  Space space;
  unsigned variable;
  bool is_vague; /* somewhere in the part that `path` leads to; otherwise just that part */
  unsigned char depth, path[MOST_PATH];
} Target;

typedef struct Offsets Offsets;

/* How a value names lanes that a vote found together; see rosters.c. */
typedef enum { ROSTER_NONE, ROSTER_BITS, ROSTER_FROM_ONE, ROSTER_FROM_TOP, ROSTER_LANE } RosterForm;

typedef struct {
  RosterForm form;
  const void *company; /* stands for the threads that voted */
} Roster;

typedef struct Value {
  Spread high;        /* of the bits from `bits` up */
  int bits;           /* BITS_EXACT if all are known */
  const Table *table; /* the bits below, in each thread; or NULL if all have `constant` */
  int64_t constant;
  const Node *origin;     /* of the table */
  bool is_natural;        /* built from indices and extents, and so not negative as an int */
  int added;              /* to such a value, as constants, which may be taken off again */
  const Offsets *offsets; /* or NULL; see offsets.c */
  Target target;
  Roster roster;
  unsigned written;    /* in a variable: when it, or any part of it, was last stored */
  unsigned part_count; /* the fields or elements of an aggregate. With none, each is unknown as far as `high` */
  const struct Value **parts;
} Value;

Value value_unknown(Spread spread);
Value value_constant(int64_t constant);

/* From the bits below `bits` in `count` threads, which is 1 or all. Any higher bits there lower `high`. */
Value value_of_entries(Threads *threads, Spread high, int bits, int64_t *entries, int count, const Node *origin);

int64_t value_low(const Value *value, int thread);
bool value_is_constant(const Value *value);

Spread value_spread(const Value *value);
/* Of value >> shift. */
Spread value_spread_above(const Value *value, int shift);

/* How many of its lowest bits are known to be `bit`. */
int value_trailing(const Value *value, bool bit);

/* How many parts of a `type` are followed one by one. */
unsigned type_part_count(const Type *type);
Value value_part(const Value *value, unsigned index);

/* Either of the two, chosen alike in all threads. */
Value value_join(Threads *threads, const Value *a, const Value *b);

/* The same for values that are kept, where NULL stands for a variable that does not exist. Returns `a` if it can. */
const Value *kept_join(Threads *threads, const Value *a, const Value *b);
bool kept_equal(const Value *a, const Value *b);
const Value *kept_copy(Arena *arena, const Value *value);

/* With `change` applied to each of its innermost parts that was written after `since`. */
typedef Value (*ValueChange)(const Value *value, const void *context);
const Value *kept_change(Arena *arena, const Value *value, unsigned since, ValueChange change, const void *context);

/* `value`, with each part marked as written if its like in `later` was, after `since`. */
const Value *kept_marked(Arena *arena, const Value *value, const Value *later, unsigned since);

/* As threads see it that come together again after a choice that was only the same as far as `choice`. */
Value value_mixed(Arena *arena, const Value *value, Spread choice);
const Value *kept_mixed(Arena *arena, const Value *value, unsigned since, Spread choice);

/* offsets.c */
bool offsets_equal(const Offsets *a, const Offsets *b);
const Offsets *offsets_mixed(Arena *arena, const Offsets *offsets, Spread choice);
const Offsets *offsets_join(Threads *threads, const Value *a, const Value *b);
/* For a conversion between integers of at least 32 bits. */
const Offsets *offsets_convert(Arena *arena, const Value *value, const Type *from, const Type *to);
/* Adds to `result`, which is `a op b`, what their offsets show. */
void offsets_refine(Threads *threads, Operator op, const Type *type, const Value *a, const Value *b, Value *result);

/* arithmetic.c */
Value value_convert(Threads *threads, const Value *value, const Type *from, const Type *to);
/* For integers that have been converted to `type`, as fold_binary wants them. */
Value value_binary(Threads *threads, Operator op, const Type *type, const Value *a, const Value *b);

#endif
