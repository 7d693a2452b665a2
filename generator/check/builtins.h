/* The one table of what a body may use without declaring it: the math library, CUDA's intrinsics and variables, and
 * warpwright's collectives and atomics. Later stages go by the columns of a row, and never by the place of its kind
 * in the enum or by the form of its name. */
#ifndef CHECK_BUILTINS_H
#define CHECK_BUILTINS_H

#include "base/spelling.h"
#include "check/module.h"

/* A kind says which rule gives the uniformity of the result. */
typedef enum {
  /* Names */
  BUILTIN_CONSTANT, /* INFINITY, INT_MAX, warpSize, NULL */
  BUILTIN_THREAD_INDEX,
  BUILTIN_BLOCK_INDEX,
  BUILTIN_BLOCK_SIZE,
  BUILTIN_GRID_SIZE,

  /* Ordinary calls */
  BUILTIN_PURE,        /* the result depends on the arguments alone */
  BUILTIN_MAKE_VECTOR, /* make_float3: argument k is field k */
  BUILTIN_LOAD,        /* __ldg: reads through its first argument */
  BUILTIN_EFFECT, /* may write through its pointers, or differ between threads: sincosf, atomicAdd, clock, printf */

  /* warpwright's collectives. Each warp collective takes an optional constant width after its operands. */
  BUILTIN_WARP_REDUCE, /* warp_sum, warp_min, warp_max, warp_any, warp_all, warp_ballot */
  BUILTIN_WARP_SCAN,
  BUILTIN_WARP_MATCH,
  BUILTIN_WARP_SHUFFLE,
  BUILTIN_WARP_SHUFFLE_UP,
  BUILTIN_WARP_SHUFFLE_DOWN,
  BUILTIN_WARP_SHUFFLE_XOR,
  BUILTIN_WARP_SYNC,
  BUILTIN_WARP_UNIFORM,
  BUILTIN_WARP_LANE,
  BUILTIN_BLOCK_REDUCE, /* block_sum, block_min, block_max */
  BUILTIN_BLOCK_SCAN,
  BUILTIN_BLOCK_SYNC,
  BUILTIN_BLOCK_UNIFORM,

  /* CUDA's own synchronisation. All but the barriers take a mask first, which __syncwarp may leave out. */
  BUILTIN_RAW_BARRIER, /* __syncthreads, and its _count, _and and _or */
  BUILTIN_RAW_VOTE,    /* the same result in every lane of the mask: __ballot_sync, __any_sync, __reduce_add_sync */
  BUILTIN_RAW_SHUFFLE, /* __shfl_sync */
  BUILTIN_RAW_WARP,    /* the other shuffles, __match_any_sync, __syncwarp */

  /* The first argument is an element of an `atomic` view. */
  BUILTIN_ATOMIC, /* atomic_add, atomic_min, atomic_max, atomic_exchange */
  BUILTIN_ATOMIC_COMPARE,
  BUILTIN_ATOMIC_UPDATE, /* the second argument is a NODE_NAME whose symbol is the helper */

  /* apply/ gives rows to the calls that it writes, and no name finds those. This one is the same in a whole warp. */
  BUILTIN_WARP_STEP,
} BuiltinKind;

typedef enum {
  BUILTIN_IS_FUNCTION = 1 << 0,
  BUILTIN_HAS_EFFECTS = 1 << 1,     /* a call cannot be dropped, repeated or moved */
  BUILTIN_IS_IMPURE = 1 << 2,       /* those effects reach further than the places that its arguments point at */
  BUILTIN_READS_MEMORY = 1 << 3,    /* through a pointer */
  BUILTIN_WRITES_POINTERS = 1 << 4, /* through each argument whose parameter does not point at const */
  BUILTIN_ORDERS_MEMORY = 1 << 5,   /* so that one thread may see what another has written */
  BUILTIN_MAY_WAIT = 1 << 6,        /* for another thread, at least in a loop: on the CPU it needs a fiber */
  BUILTIN_SEES_WARP = 1 << 7,       /* it can tell which threads share a warp */
  BUILTIN_SEES_BLOCK = 1 << 8,      /* it can tell the shape of the block or the grid */
  BUILTIN_GETS_MASK = 1 << 9,       /* a warp collective, whose mask the generator works out */
  BUILTIN_TAKES_MASK = 1 << 10,     /* a raw call, whose first argument is the author's mask */
  BUILTIN_NEEDS_BLOCK = 1 << 11,    /* every thread of the block must call it */
  BUILTIN_USES_SCRATCH = 1 << 12,   /* in shared memory */
  BUILTIN_IS_SHUFFLE = 1 << 13,     /* its second operand picks the source lane */
  BUILTIN_IS_PROMISE = 1 << 14,
  BUILTIN_IS_ATOMIC = 1 << 15, /* its first argument is an element of an `atomic` view */
  BUILTIN_IS_RAW_ATOMIC = 1 << 16,
  BUILTIN_PROMOTES = 1 << 17,    /* it applies the integer promotions to its operand */
  BUILTIN_NAMES_LANES = 1 << 18, /* its result has a bit for some of the lanes that call it together */
  BUILTIN_SUMS = 1 << 19,        /* each of these three combines its operands, or what its threads bring */
  BUILTIN_TAKES_LEAST = 1 << 20,
  BUILTIN_TAKES_GREATEST = 1 << 21,
  BUILTIN_IS_OWN = 1 << 22, /* it is warpwright's, and not CUDA's */

  /* Methods that apply/ calls with elements of views by reference. These two move packs that start at the first. */
  BUILTIN_LOADS_PACKS = 1 << 23,
  BUILTIN_STORES_PACKS = 1 << 24,
  BUILTIN_BORROWS = 1 << 25, /* it only looks at their addresses */

  BUILTIN_DRAWS = 1 << 26,      /* its argument is the next word of a random_state; see draws.h */
  BUILTIN_IS_ON_HOST = 1 << 27, /* a launcher has it too, so a launch expression may call it */
  BUILTIN_IS_ADDED = 1 << 28,   /* authors write it without its ww_; see added_names.c */

  BUILTIN_MOVES_PACKS = BUILTIN_LOADS_PACKS | BUILTIN_STORES_PACKS,
  BUILTIN_SEES_MAPPING = BUILTIN_SEES_WARP | BUILTIN_SEES_BLOCK,
} BuiltinTrait;

/* The types for which CUDA has a function, where those are fewer than its signature says. overloads.c lists them. */
typedef enum {
  OVERLOADS_ALL,
  OVERLOADS_CACHED_ACCESS,
  OVERLOADS_ATOMIC_ADD,
  OVERLOADS_SCOPED_ADD,
  OVERLOADS_ATOMIC_SUB,
  OVERLOADS_ATOMIC_EXCHANGE,
  OVERLOADS_ATOMIC_CAS,
  OVERLOADS_SCOPED_CAS,
  OVERLOADS_ATOMIC_INTEGER,
  OVERLOADS_REDUCE,
  OVERLOADS_MATCH,
  OVERLOADS_DOT,
  OVERLOADS_STORED_REAL,
} BuiltinOverloads;

/* A name's signature is its type, and for an integer constant its value: "int = 32". A function's is
 * "result(parameter, ...)", where `?` marks a parameter as optional and these words stand for several types:
 *   real    float if every such argument is a float, else double
 *   complex complex_float if every such argument is that or a float, else complex_double; `real` follows it
 *   number  the usual arithmetic conversions of all such arguments
 *   addend  a scalar or vector, after the integer promotions
 *   word    a scalar after the integer promotions, or a half2 or bfloat162
 *   small   half or bfloat16; the first argument that is one, or a pair of them, decides
 *   pair    two of those
 *   T       any type; the first argument that has it decides
 *   width   a constant power of two up to 32 */
typedef struct Builtin {
  const char *name;
  BuiltinKind kind;
  const char *signature;
  unsigned traits; /* of BuiltinTrait */
  int operands;    /* of a warp collective or promise, before its optional width */
  BuiltinOverloads overloads;
} Builtin;

const Builtin *builtin_find(const char *name);

/* The whole table. */
const Builtin *builtin_table(size_t *count);

void builtin_offer_names(Speller *speller);

/* Whether it has any of these traits. */
bool builtin_has(const Builtin *builtin, unsigned traits);

/* Whether it sums, or takes a least or greatest value; it then stores which. */
bool builtin_combines(const Builtin *builtin, ReduceOp *operation);

#endif
