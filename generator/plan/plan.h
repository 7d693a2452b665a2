/* Every decision about a module, each with its reason. lower/ and emit/ carry the plan out and decide nothing, so
 * `explain` and the comments in the output cannot disagree with the code. */
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include "facts/facts.h"
#include "plan/interface.h"

typedef enum { LOAD_PLAIN, LOAD_CACHED, LOAD_STREAMING /* stores too */ } LoadPath;
typedef enum { ATOMIC_NONE, ATOMIC_NATIVE, ATOMIC_CAS, ATOMIC_CAS128, ATOMIC_LOCK, ATOMIC_FIELDS } Protocol;

/* An arg or shared view that exists and is no scalar. */
typedef struct {
  const Arg *arg;
  bool is_indexed;     /* the body names an element */
  bool is_pointer;     /* the body uses the bare name, so the data must have no gaps */
  bool is_subscripted; /* as in name[k], and the body never moves that pointer: the index can be checked */
  bool is_written;     /* may be written, and so may not overlap another view */
  bool is_dynamic;     /* a shared view in dynamic shared memory; these lie in the order of `shared` */
  bool is_changed;     /* the body does more to an element than add to it */
  bool is_updated;     /* the body changes an element in place, or through a pointer */
  bool is_restrict;
  size_t alignment;               /* that the data and each row need */
  size_t slot_offset, slot_bytes; /* of a reduction, in each block's share of the scratch */
  LoadPath load;
  Protocol protocol;
  StringList extents, strides; /* of one that is indexed, as the kernel spells them; a stride of 1 is NULL */
} ViewPlan;

typedef enum { MASK_FULL, MASK_COMPUTED, MASK_BALLOT } MaskKind;

/* A helper's collective has an entry for each mask that its callers lead to. */
typedef struct {
  Location at;
  const char *call;
  MaskKind mask;
  const char *reason;
} CollectivePlan;

enum { JUMP_BREAK = 1 << 0, JUMP_CONTINUE = 1 << 1, JUMP_RETURN = 1 << 2 };

/* What a node, and all under it, needs to know of its warp's lanes. */
typedef struct LanePlan {
  bool has_mask; /* it is itself a collective, or an update that trades fields across lanes */
  MaskKind mask;
  bool is_group;     /* the computed mask is the whole group, and not just its lanes that exist */
  bool uses_ballot;  /* needs the lanes that are together on reaching it */
  bool uses_present; /* needs the lanes that exist */
  bool splits;       /* its own condition may part a span */
  unsigned jumps;    /* that leave it */
  bool loses_lanes;  /* and may take only a part of a span with them */
} LanePlan;

/* A __shared__ variable that is too large to be static, or that several copies of a helper share. */
typedef struct {
  const Symbol *symbol;
  size_t offset;
} DynamicVariable;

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
  PARAM_PIECE,         /* ww_piece; the runtime supplies it */
  PARAM_DATA,          /* the pointer of the view or reduction `arg` */
  PARAM_STRIDE,        /* int64_t: the stride of `arg` in `dimension`, in elements */
  PARAM_SCALAR,        /* the scalar `arg` */
  PARAM_VALUE,         /* the launch expression `value`, in the index type: an extent or a bound */
  PARAM_SHARED_OFFSET, /* int: where the dynamic shared view `arg` starts, in bytes; the first has none */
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
  StringList begins, ends; /* of each axis, as the kernel spells them */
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
  bool always_locks; /* has an arg with ATOMIC_LOCK */
  bool uses_cas128;  /* has an arg with ATOMIC_CAS128 */
  bool locks_shared; /* has a shared view with either, and so locks of its own in each block */
  bool cooperates;   /* see WW_KERNEL_COOPERATES */
  size_t static_shared, reduce_bytes;
  LIST(CollectivePlan) collectives; /* in the order of the source; block collectives too, as MASK_FULL */
  LIST(TrustedPromise) trusted;
  LIST(Decision) decisions;
  LIST(DynamicVariable) dynamic_variables;
  size_t dynamic_start; /* of the first dynamic view, after those variables */
  bool has_shared;      /* of the author's */
  int span;             /* ballots are taken in groups of this many lanes; 0 if there are none */
  bool helps_compiler;  /* values that a warp shares by the block's shape are shown to nvcc as such */
  KernelFacts *facts;
  Names names; /* that are taken inside the kernel */
} InstancePlan;

typedef struct {
  const Kernel *kernel;
  LIST(InstancePlan *) instances; /* one for each of kernel->instances */
} KernelPlan;

typedef struct {
  const Module *module;
  const ModuleInterface *interface;
  LIST(KernelPlan *) kernels;
  Names names;   /* that are taken at the top level of STEM.cu */
  Names written; /* that the author uses anywhere */
} ModulePlan;

typedef struct {
  LockStorage locks; /* for kernels that name none; LOCKS_UNSET means LOCKS_PARAM */
  bool ballot_masks; /* --masks ballot */
} PlanOptions;

/* Analyses and plans every instance that check/ found sound, and reports faulty synchronisation. */
ModulePlan *plan_module(Arena *arena, Diagnostics *diagnostics, const Module *module, PlanOptions options);

/* The plan of an arg or shared view; NULL for a scalar, or for one that does not exist. */
const ViewPlan *plan_view(const InstancePlan *plan, const Arg *arg);

/* The view in `name[k]`, or NULL for any other place. */
const Arg *subscripted_view(const Node *root);

/* Or NULL. `arg` is NULL for the parameters that the runtime supplies. */
const KernelParam *plan_param(const InstancePlan *plan, ParamKind kind, const Arg *arg);

/* The parameter that holds a scalar or an extent, or NULL. It has another name if the body hides or changes it. */
const KernelParam *plan_param_of(const InstancePlan *plan, const Symbol *symbol);

/* All zeros for a node that needs nothing. */
const LanePlan *plan_lanes(const Node *node);

Node *plan_body(const InstancePlan *plan);
int plan_threads(const InstancePlan *plan);

/* The words that `explain --json` uses. */
const char *mask_kind_name(MaskKind mask);
const char *lock_storage_name(LockStorage storage);
const char *cache_split_name(CacheSplit split); /* NULL for a percentage */
const char *protocol_name(Protocol protocol);

#endif
