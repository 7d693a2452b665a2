/* An abstract value is what the analysis knows of a value in all threads at once. It is a product of domains: the
 * uniformity of uniformity.h, the interval of interval.h, the offsets of offsets.h, and the three that follow. An
 * aggregate has an abstract value for each of its parts.
 *
 * Known bits split an integer at a bit. Below it, each thread's bits are known; above it, only their uniformity is. So
 * `blockIdx.x * 256 + threadIdx.x` has 8 known bits, which are the thread's index, under block-uniform high bits.
 * Shifted right by 5, it has 3 known bits that are equal throughout a warp, and so it is warp-uniform. Wrapping changes
 * only high bits, and changes equal ones alike, so these facts survive it. A value with all bits known is exact.
 *
 * A target is the points-to fact of a pointer. After `int *p = &cell.corner.y`, the target of p is the variable `cell`
 * with the path {corner, y}, and a store through p replaces just that part. The target of `p + k` is vague: it is
 * somewhere in `cell`, so a store there can only lower what is known of the whole.
 *
 * Peers follow the result of a vote to a lane that took part in it. `m = warp_match(key)` has PEERS_BITS, `__ffs(m)`
 * has PEERS_FROM_ONE, and `__ffs(m) - 1` has PEERS_LANE, as does `31 - __clz(m)`. A shuffle from that lane has its
 * source, so long as the lanes have not diverged since the vote. */
#ifndef FACTS_VALUE_H
#define FACTS_VALUE_H

#include "check/types.h"
#include "facts/threads.h"
#include "facts/uniformity.h"

enum {
  BITS_EXACT = 64,
  MOST_LOW_BITS = 10, /* This is enough for a thread's index. Only an exact value has more known bits. */
  MOST_PATH = 4,
};

typedef enum {
  SPACE_NONE, /* The pointer is null, or is not set yet. */
  SPACE_LOCAL,
  SPACE_READ_ONLY,
  SPACE_GLOBAL,
  SPACE_SHARED,
  SPACE_UNKNOWN,
} Space;

/* The fields after `space` serve only SPACE_LOCAL. */
typedef struct {
  Space space;
  unsigned variable;
  bool is_vague; /* It points somewhere into the part that `path` leads to, and not at just that part. */
  unsigned char depth, path[MOST_PATH];
} Target;

typedef struct Offsets Offsets;

typedef enum { PEERS_NONE, PEERS_BITS, PEERS_FROM_ONE, PEERS_FROM_TOP, PEERS_LANE } PeersForm;

typedef struct {
  PeersForm form;
  const void *region; /* This token stands for the converged lanes that voted. */
} Peers;

typedef struct Value {
  Uniformity high;    /* This is the uniformity of the bits from `bits` up. */
  int bits;           /* So many low bits are known, or BITS_EXACT if all are. */
  const Table *table; /* This holds each thread's known bits. It is NULL if they are `constant` in all. */
  int64_t constant;
  const Node *origin; /* This expression made the table differ between threads. */
  bool is_bounded;    /* Without this, `bounds` means nothing. An exact value needs none. */
  Interval bounds;
  const Offsets *offsets; /* It is NULL if nothing is known. */
  Target target;
  Peers peers;
  unsigned written;    /* In a variable, this is the clock of the last store to any part of it. */
  unsigned part_count; /* If an aggregate has no parts here, each is known only to be as uniform as `high`. */
  const struct Value **parts;
} Value;

Value value_unknown(Uniformity uniformity);
Value value_constant(int64_t constant);

/* Makes a value from the bits below `bits` in `count` threads, which is 1 or all. Any higher bits lower `high`. */
Value value_of_entries(Threads *threads, Uniformity high, int bits, int64_t *entries, int count, const Node *origin);

/* Returns the known bits in one thread. */
int64_t value_low(const Value *value, int thread);
bool value_is_constant(const Value *value);

/* These get and set the interval of an integer of `type`. */
Interval value_bounds(const Value *value, const Type *type);
void value_set_bounds(Value *value, Interval bounds, const Type *type);

/* These return the uniformity of the value, and of `value >> shift`. */
Uniformity value_uniformity(const Value *value);
Uniformity value_uniformity_above(const Value *value, int shift);

/* Returns how many of the lowest bits are known to be `bit` in every thread. */
int value_trailing(const Value *value, bool bit);

/* Returns how many parts of a `type` are followed one by one. */
unsigned type_part_count(const Type *type);
bool type_may_hold_pointer(const Type *type);
Value value_part(const Value *value, unsigned index);

/* Returns what is known of a value that is one of the two, where all threads chose alike. */
Value value_join(Threads *threads, const Value *a, const Value *b);

/* Returns a joined value as threads see it on reconverging, if their choice of path had the uniformity `choice`. */
Value value_reconverged(Arena *arena, const Value *value, Uniformity choice);

/* A stored value lies in the arena, is shared between states, and never changes. NULL stands for a variable that does
 * not exist. The functions that follow return their argument where the result would equal it. */
const Value *stored_copy(Arena *arena, const Value *value);
bool stored_equal(const Value *a, const Value *b);
const Value *stored_join(Threads *threads, const Value *a, const Value *b);
const Value *stored_reconverged(Arena *arena, const Value *value, unsigned since, Uniformity choice);

/* Applies `change` to each innermost part that was written after `since`. */
typedef Value (*ValueChange)(const Value *value, const void *context);
const Value *stored_change(Arena *arena, const Value *value, unsigned since, ValueChange change, const void *context);

/* Widens each bound of `after` that has moved since `before`; see interval_widen. */
const Value *stored_widened(Arena *arena, const Value *before, const Value *after);

/* Marks each part of `value` as written if the same part of `later` was written after `since`. */
const Value *stored_marked(Arena *arena, const Value *value, const Value *later, unsigned since);

/* These two are in arithmetic.c. The second takes integers that have been converted to `type`, as fold_binary does. */
Value value_convert(Threads *threads, const Value *value, const Type *from, const Type *to);
Value value_binary(Threads *threads, Operator op, const Type *type, const Value *a, const Value *b);

#endif
