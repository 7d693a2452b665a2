/* What is known of one instance of a kernel: which threads reach each call together, how far each condition parts
 * them, and where each access goes. Helpers act as if inlined, so one has a copy for each way in which it is called. */
#ifndef FACTS_FACTS_H
#define FACTS_FACTS_H

#include "check/module.h"
#include "facts/value.h"

/* Who is at a point of the code. At level n, of each group of 2^n lanes either all that exist are here, or none. */
typedef struct {
  Spread all;
  Spread living;       /* the same, if threads that have returned from the kernel do not count */
  ThreadSet possible;  /* no other thread is ever here; none in dead code */
  Spread blurred;      /* at this level, either just the possible threads of a group are here, or none */
  bool is_conditional; /* some condition decides whether it is reached, however uniform */
} Control;

typedef struct FunctionFacts FunctionFacts;

typedef struct NodeFacts {
  Spread split;           /* of a branch, loop, switch, ?:, && or ||: how far its condition is the same */
  Space space;            /* of the root of a place */
  Control *control;       /* of a declarator, an update of an element, or a call that threads make together */
  int width;              /* of a warp collective or warp_uniform */
  const Value *argument;  /* the source of a shuffle, or the mask of a raw call */
  bool has_source;        /* a shuffle from a lane that a vote has shown to be here */
  bool is_trusted;        /* a promise that is not proved */
  bool is_hidden_uniform; /* a declarator whose value a warp shares only because of the block's shape */
  FunctionFacts *callee;
  struct LoopMemory *loop;
  struct LanePlan *lanes; /* filled in by plan/ */
} NodeFacts;

struct FunctionFacts {
  const Helper *helper; /* NULL for the kernel */
  Node *tree;           /* a copy of the helper's function, or of the kernel's body */
  bool is_listed;
};

typedef struct KernelFacts {
  LIST(FunctionFacts *) functions; /* callees first, so the kernel is the last */
  HelperList helpers;              /* all that it needs, called or not */
  int threads;                     /* in the tables and sets: the block's, or one warp's if its size is open */
  int presence;                    /* the level at which a group's lanes all exist, or none of them; at most a warp */
  bool has_ragged_range;           /* lanes may be missing because the range ends */
  bool reduces;                    /* so a thread that returns, or has no index, cannot exit */
  const Node *outlasting; /* in a grid that reduces: a barrier or raw call that returned threads would hold up */
  size_t share_bytes;     /* that a block then needs to reduce as its threads exit */
} KernelFacts;

KernelFacts *facts_of_kernel(Arena *arena, const Instance *instance);

/* Whether every lane of a warp that has not exited is at `control`, if any is, where a thread takes one index. */
bool facts_live_lanes_meet(const KernelFacts *facts, const Control *control);

/* Made on first use. */
NodeFacts *facts_of(Arena *arena, Node *node);

#endif
