/* Applies a plan to the trees: the result is the device code of a module, ready for the printer. */
#ifndef LOWER_LOWER_H
#define LOWER_LOWER_H

#include "plan/plan.h"

/* The symbol from which a kernel with LOCKS_DEVICE or LOCKS_CONSTANT reads the lock array. emit/ declares it. */
const char *lock_symbol(LockStorage storage);

/* #define name(parameters) body */
typedef struct {
  const char *name;
  StringList parameters;
  StringList terms; /* the body is name[the sum of these]; a long one breaks between them */
} Accessor;

typedef struct {
  const InstancePlan *plan;
  NodeList helpers;         /* functions, constants and types that this is the first kernel to need; callees first */
  LIST(Accessor) accessors; /* defined before the kernel and undefined after it */
  const char *attributes;   /* "__launch_bounds__(64, 16)", or NULL */
  StringList parameters;    /* the declaration of each of plan->params: "const int *__restrict__ idx" */
  Node *body;               /* a block */
} LoweredKernel;

typedef struct {
  StringList headers;            /* of the runtime, such as "warpwright/kernel.cuh" */
  LIST(LoweredKernel *) kernels; /* every instance of every kernel, in the plan's order */
} LoweredModule;

/* Rewrites the plan's trees in place, so call it once for a plan, and only if no pass reported an error. */
LoweredModule *lower_module(Arena *arena, ModulePlan *plan);

#endif
