/* What the files of lower/ share. Each function of a kernel passes through masks.c, then accesses.c, then symbols.c;
 * each leaves the types and facts that the next one reads. */
#ifndef LOWER_LOWERING_H
#define LOWER_LOWERING_H

#include "base/buffer.h"
#include "check/access.h"
#include "lower/lower.h"
#include "syntax/build.h"

enum { WARP = 1 << LEVEL_WARP };

typedef enum {
  HEADER_HALF,
  HEADER_COLLECTIVES,
  HEADER_ATOMICS,
  HEADER_REDUCE,
  HEADER_REDUCE_ON_EXIT,
  HEADER_COUNT
} Header;

typedef struct {
  ModulePlan *plan;
  bool needs[HEADER_COUNT];
  Map shared_sites; /* the places in helpers that any kernel points at shared memory */
  Map emitted;      /* from the text of a helper to what it is called in the output */
} ModuleLowering;

/* One instance of a kernel. */
typedef struct {
  Arena *arena;
  ModuleLowering *module;
  InstancePlan *plan;
  LoweredKernel *kernel;
  Map functions;        /* from a FunctionFacts, or a Helper that has none, to its name in the output */
  Map type_names;       /* from the name of a type in `helpers` to its name in the output */
  bool has_raw_meeting; /* a barrier or a call with the author's own mask */
  bool reads_block_size;
} Lowering;

/* The kernel's body or a helper. */
typedef struct {
  Lowering *lowering;
  Arena *arena;
  Names *names;
  Map counts;          /* of the names that have been made from each stem */
  const char *present; /* the variable that holds the lanes that exist, if they are needed */
  bool returns_exit;   /* a `return` ends the thread */
} Function;

/* lower.c */

/* STEM, then STEM2 and so on. */
const char *fresh_name(Function *function, const char *stem);
/* Makes an expression into another of the same type, in place. */
void become(Node *node, const Node *replacement);
/* node becomes name(node) */
void wrap_in_call(Arena *arena, Node *node, const char *name);
/* A statement of any C, without its semicolon. */
Node *build_line(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
/* Puts a blank line before it. */
Node *set_apart(Arena *arena, Node *statement);
void lower_code(Function *function, Node *tree, const char *mask);

/* masks.c: `mask` holds the lanes that enter together; it is NULL if no ballot needs them. */
void lower_masks(Function *function, Node *tree, const char *mask);

/* switches.c: rewrites a switch as a chain of `if` statements, in which lanes that fall through meet those that enter.
 */
void unfold_switch(Function *function, Node *statement, NodeList *declarations);

/* collectives.c */
void lower_call(Function *function, Node *call, const char *mask);
void lower_declarator(Function *function, Node *declarator);
Node *mask_argument(const Function *function, const Node *node, const char *mask);

/* accesses.c */
void note_shared_sites(Arena *arena, ModuleLowering *module, const InstancePlan *plan);
void lower_accesses(Function *function, Node *tree);

/* atomics.c: false for a plain access to an `accumulate` view in shared memory, which it leaves alone. */
bool lower_atomic_access(Function *function, const Access *access, const ViewPlan *view);

/* fields.c: the name of a function over a struct's fields, which is emitted if it is new. */
typedef enum { FIELDS_ADD, FIELDS_SUBTRACT, FIELDS_ACCUMULATE, FIELDS_SAME } FieldFunction;
const char *field_function(Lowering *lowering, FieldFunction kind, const Type *type);

/* shared.c */
void lower_shared_variables(Function *function, Node *tree);
void declare_shared_views(Function *function, NodeList *statements);

/* symbols.c */
void lower_symbols(Lowering *lowering, Node *tree);
const char *spell_type(const Lowering *lowering, const Type *type);

/* helpers.c: each emits the helper, unless the output has its like already. `facts` may be NULL. */
const char *emit_function(Lowering *lowering, const Helper *helper, FunctionFacts *facts);
void emit_declaration(Lowering *lowering, const Helper *helper);
/* STEM or the like: a name at the top level that hides nothing and that nothing hides. */
const char *claim_global(Lowering *lowering, const char *stem);

/* mapping.c: adds the code that gives a thread its indices, and returns the blocks that need the body. */
NodeList open_mapping(Function *function, Node *kernel_block);

/* reductions.c */
typedef struct {
  NodeList before_all, before_index, after_index, after_all;
} ReductionCode;
ReductionCode lower_reductions(Function *function);

/* kernel.c */
void lower_kernel(Lowering *lowering);

#endif
