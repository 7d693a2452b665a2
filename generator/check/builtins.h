/* The one table of what a body may use without declaring it: the math library, CUDA's intrinsics and variables, and
 * warpwright's collectives and atomics. Later passes go by a builtin's kind, never by its name. */
#ifndef CHECK_BUILTINS_H
#define CHECK_BUILTINS_H

#include "base/spelling.h"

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
  BUILTIN_ATOMIC,        /* atomic_add, atomic_min, atomic_max, atomic_exchange, atomic_compare_exchange */
  BUILTIN_ATOMIC_UPDATE, /* the second argument is a NODE_NAME whose symbol is the helper */
} BuiltinKind;

/* A name's signature is its type, and for an integer constant its value: "int = 32". A function's is
 * "result(parameter, ...)", where `?` marks a parameter as optional and these words stand for several types:
 *   real    float if every such argument is a float, else double
 *   number  the usual arithmetic conversions of all such arguments
 *   addend  a scalar or vector, after the integer promotions
 *   word    a scalar after the integer promotions, or a half2
 *   T       any type; the first argument that has it decides
 *   width   a constant power of two up to 32 */
typedef struct Builtin {
  const char *name;
  BuiltinKind kind;
  const char *signature;
} Builtin;

const Builtin *builtin_find(const char *name);

/* The whole table. */
const Builtin *builtin_table(size_t *count);

void builtin_offer_names(Speller *speller);

bool builtin_is_function(const Builtin *builtin);

/* Acts over lanes of a warp and takes no mask: warp_sum up to warp_sync. */
bool builtin_is_warp_collective(const Builtin *builtin);

/* Needs every thread of the block: a barrier or a block collective. */
bool builtin_is_block_wide(const Builtin *builtin);

#endif
