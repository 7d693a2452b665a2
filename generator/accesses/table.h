/* The table of a kernel's accesses to its views: a record for each x(i), each x[i], and each use of a pointer or
 * reference that can be followed back to a view, through locals and helpers. Mappings, load paths, `restrict` and
 * schedules are all chosen from it, so that none depends on how an access is spelt. The body
 *
 *     const float *row = &a(i, 0);
 *     for (int c = 0; c < m; c++) if (row[c] > 0) count(i)++;
 *
 * has two records: a read of a(i, trip0) in the loop, and an update of count(i) in the loop and under the condition. */
#ifndef ACCESSES_TABLE_H
#define ACCESSES_TABLE_H

#include "accesses/form.h"
#include "base/limits.h"
#include "check/access.h"

typedef enum {
  SCOPE_LOOP,
  SCOPE_BRANCH,     /* one side of an if, ?:, && or ||, or the body of a switch */
  SCOPE_AFTER_JUMP, /* a stretch of a block, from a label or a statement that may jump out of it up to the next */
} ScopeKind;

/* What decides whether, and how often, the code in it runs. The kernel's top level is the scope NULL. */
typedef struct Scope {
  ScopeKind kind;
  const Node *node; /* the loop or branch, the label, or the statement that may jump */
  const struct Scope *outer;
  const struct Loop *loop; /* the innermost that it is, or is in */
  bool is_else;
  const struct Scope *then; /* the first side, if this is the second */
  Iterators varies_with;    /* of its condition, and those of all the scopes round it but for jumps */
} Scope;

typedef struct Loop {
  Scope scope;
  const struct Loop *outer;
  const Atom *trip;
  unsigned jumps; /* that its body may make out of a trip */
  bool is_in_helper;

  /* A counted loop has a counter that only its own head changes: counter = begin + step * trip. */
  const Symbol *counter;
  const Form *begin, *step;
  const Node *first; /* the counter's first value */

  /* It may also run while counter < end, for an end that does not change meanwhile. Otherwise these are NULL. */
  const Form *end;
  const Node *bound;
  bool includes_bound; /* the test is counter <= bound */
} Loop;

/* A chain of calls of helpers, from the innermost outwards. */
typedef struct CallSite {
  const Node *node;
  const struct CallSite *caller;
} CallSite;

typedef struct {
  const Arg *view;
  Access use; /* ACCESS_ADDRESS means that a pointer into the view goes out of sight here; it has only a `place` */
  const Scope *scope;

  /* One for each dimension. Whatever is added to a pointer counts along the contiguous dimension, or else the last. */
  FormList indices;
  bool is_by_pointer;   /* so that index may run on into later rows */
  bool is_exact;        /* it touches that element or a part of it; after a cast of the pointer, it may touch others */
  const CallSite *call; /* NULL in the body; a node in a helper has a record for each call that is followed */
} ViewAccess;

typedef LIST(const ViewAccess *) AccessList;

/* How the kernel uses one view, or one reduction. */
typedef struct {
  const Arg *arg;
  AccessList accesses; /* in the order of execution */
  FormList extents;
  bool is_named;     /* anywhere in the body */
  bool is_pointer;   /* the body uses its bare name, so the data may have no gaps */
  bool escapes;      /* some of its accesses are not in the table */
  bool is_read_only; /* nothing writes its memory while the kernel runs */
} ViewUse;

typedef struct {
  const Instance *instance;
  LIST(ViewUse) views; /* the args that exist and are not scalars, then the shared views */
  AccessList accesses;
  LIST(const Loop *) loops; /* outer ones first */

  const Atom *indices[LIMIT_RANK]; /* of instance->ranges, with their bounds */
  const Form *begins[LIMIT_RANK], *ends[LIMIT_RANK];
  const Atom *lane;           /* or NULL */
  SymbolList changed_scalars; /* the scalar args that the body may write */

  HelperList helpers; /* all that the kernel needs, callees first */
  unsigned traits;    /* of all the builtins in it and them, as BuiltinTrait */
  bool has_opaque;    /* inline PTX, or anything from an included file */
  bool has_volatile;
} AccessTable;

const AccessTable *accesses_of(Arena *arena, const Instance *instance);

/* NULL for a scalar, or for an arg that does not exist. */
const ViewUse *view_use(const AccessTable *table, const Arg *arg);

#endif
