/* Every decision about a module, each with its reason. lower/ and emit/ carry the plan out and decide nothing, so
 * `explain` and the comments in the output cannot disagree with the code. */
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include "check/module.h"

typedef enum { LOAD_PLAIN, LOAD_CACHED, LOAD_STREAMING } LoadPath;
typedef enum { ATOMIC_NONE, ATOMIC_NATIVE, ATOMIC_CAS, ATOMIC_CAS128, ATOMIC_LOCK, ATOMIC_FIELDS } Protocol;

/* An arg or shared view that exists and is no scalar. */
typedef struct {
  const Arg *arg;
  bool is_indexed;  /* the body names an element */
  bool is_pointer;  /* the body uses the bare name, so the data must have no gaps */
  bool is_written;  /* may be written, and so may not overlap another view */
  bool is_dynamic;  /* a shared view in dynamic shared memory; these lie in the order of `shared` */
  size_t alignment; /* that the data and each row need */
  LoadPath load;
  Protocol protocol;
} ViewPlan;

typedef enum { MASK_FULL, MASK_COMPUTED, MASK_BALLOT } MaskKind;

/* A helper's collective has an entry for each mask that its callers lead to. */
typedef struct {
  Location at;
  const char *call;
  MaskKind mask;
  const char *reason;
} CollectivePlan;

/* A promise that could not be proved. */
typedef struct {
  Location at;
  const char *text; /* "warp_uniform(x(t))" */
} TrustedPromise;

/* A decision in words, without line numbers: "cache", "L1 is preferred, since the kernel has no shared memory". */
typedef struct {
  const char *topic; /* "mapping", "cache", "locks", "masks", or the name of a view */
  const char *text;
  const char *hint; /* how to get something faster, for `explain` alone; or NULL */
} Decision;

typedef enum {
  PARAM_LOCKS,         /* ww_locks; the runtime supplies it */
  PARAM_REDUCTION,     /* ww_reduction; the runtime supplies it */
  PARAM_DATA,          /* the pointer of the view or reduction `arg` */
  PARAM_STRIDE,        /* int64_t: the stride of `arg` in `dimension`, in elements */
  PARAM_SCALAR,        /* the scalar `arg` */
  PARAM_VALUE,         /* the launch expression `value`, in the index type: an extent or a bound */
  PARAM_SHARED_OFFSET, /* int: where the dynamic shared view `arg` starts, in bytes; the first, at 0, has none */
} ParamKind;

/* A parameter of the __global__ function. */
typedef struct {
  ParamKind kind;
  const char *name; /* in the kernel */
  const Arg *arg;
  int dimension;
  const Node *value;
} KernelParam;

typedef enum { SPLIT_L1, SPLIT_FIT, SPLIT_SHARED, SPLIT_PERCENT } CacheSplit;

/* How a range's indices are given to threads; see ww_launch_range. */
typedef struct {
  LIST(const Range *) axes; /* fastest first; empty for a grid */
  int block[3];             /* all at least 1 */
  bool open_block;          /* the code works with other sizes too */
  int planes;
} Mapping;

typedef struct {
  const Instance *instance;
  const char *function_name; /* of the __global__ function, which has C++ linkage and is static */
  Mapping mapping;
  LIST(ViewPlan) views; /* the args, then the shared views */
  LIST(KernelParam) params;
  CacheSplit cache;
  int cache_percent;
  LockStorage locks; /* LOCKS_UNSET for a kernel that needs none */
  bool always_locks; /* has a view with ATOMIC_LOCK */
  bool uses_cas128;  /* has a view with ATOMIC_CAS128 */
  bool cooperates;   /* see WW_KERNEL_COOPERATES */
  size_t static_shared, reduce_bytes;
  LIST(CollectivePlan) collectives; /* in the order of the source; block collectives too, as MASK_FULL */
  LIST(TrustedPromise) trusted;
  LIST(Decision) decisions;
  struct KernelFacts *facts; /* for lower/ */
  struct MaskPlan *masks;    /* for lower/ */
} InstancePlan;

typedef struct {
  const Kernel *kernel;
  LIST(InstancePlan *) instances; /* one for each of kernel->instances */
} KernelPlan;

typedef struct {
  const Module *module;
  LIST(KernelPlan *) kernels;
} ModulePlan;

typedef struct {
  LockStorage locks; /* for kernels that name none; LOCKS_UNSET means LOCKS_PARAM */
  bool ballot_masks; /* --masks ballot */
} PlanOptions;

/* Analyses and plans every instance that check/ found sound, and reports faulty synchronisation. */
ModulePlan *plan_module(Arena *arena, Diagnostics *diagnostics, const Module *module, PlanOptions options);

/* The plan of an arg or shared view; NULL for a scalar, or for one that does not exist. */
const ViewPlan *plan_view(const InstancePlan *plan, const Arg *arg);

/* The words that `explain --json` uses. */
const char *mask_kind_name(MaskKind mask);
const char *protocol_name(Protocol protocol);

#endif
