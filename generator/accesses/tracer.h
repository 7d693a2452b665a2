/* What the files that fill the table share. They run through the kernel once, in the order of execution, with a form
 * in place of each value, and enter a helper wherever it may touch a view or compute an index. */
#ifndef ACCESSES_TRACER_H
#define ACCESSES_TRACER_H

#include "accesses/locals.h"
#include "accesses/table.h"

/* A place in a view. */
typedef struct {
  const Arg *view; /* NULL for any other place */
  FormList indices;
  bool is_by_pointer, is_exact;
} Address;

/* A value that is no integer has a form too, which only tells what it varies with. */
typedef struct {
  const Form *form;
  Address address; /* of a pointer or reference */
} Traced;

/* A call of a helper that is being followed. */
typedef struct {
  const Node *function;
  const CallSite *site;
  const Loop *outer_loop; /* the innermost of its callers' */
  Traced result;
  bool has_returned; /* a return has been met, so any later one is not the only way out */
} Call;

typedef struct {
  Arena *arena;
  AccessTable *table;
  Locals locals;
  Map values;    /* from the symbol of a variable that is followed to its Traced */
  Map computed;  /* from a key to the form of its atom */
  Map versions;  /* from the symbol of any other variable to what was last read from it */
  Map uses;      /* from an Arg to its ViewUse */
  Map functions; /* has each Helper whose result is fixed by the values of its arguments */
  unsigned atom_count;
  const Scope *scope;
  Call *call;         /* NULL in the kernel's body */
  size_t helper_work; /* the nodes that have been traced inside helpers */
  bool is_silent;     /* it is only looking ahead, and records no access */
} Tracer;

/* atoms.c */

const Atom *new_atom(Tracer *tracer, Atom atom);

/* A value that may differ at every step of every iterator that is under way. */
const Form *unknown_form(Tracer *tracer, const Node *origin);

/* The result of `origin`, which is fixed by `operation` and the operands. */
const Form *computed_form(Tracer *tracer, const Node *origin, const char *operation, FormList operands);
const Form *loaded_form(Tracer *tracer, const Node *origin, const Address *address);

/* Each takes its operands as they are, and converts them as C does. */
const Form *converted_form(Tracer *tracer, const Node *origin, const Form *form, const Type *from, const Type *to);
const Form *binary_form(Tracer *tracer, const Node *origin, Operator op, const Form *left, const Type *left_type,
                        const Form *right, const Type *right_type);

/* variables.c */

Traced read_variable(Tracer *tracer, const Node *name);

/* For its declaration, or a store to the whole of it. */
void write_variable(Tracer *tracer, const Node *at, const Symbol *symbol, Traced value);

/* Until it is called with NULL, the variable has this value, however it is written. */
void pin_variable(Tracer *tracer, const Symbol *symbol, const Form *form);

/* expressions.c */

Traced trace(Tracer *tracer, const Node *node);
Traced trace_as(Tracer *tracer, const Node *node, const Type *type);

/* For a value that goes where a pointer cannot be followed. */
const Form *trace_plain(Tracer *tracer, const Node *node);

/* What a reference is bound to. */
Traced trace_binding(Tracer *tracer, const Node *node);

void escape(Tracer *tracer, const Node *at, const Address *address);

/* statements.c: gives the jumps that may leave it. */
unsigned trace_statement(Tracer *tracer, const Node *node);

/* Gives the new scope. For an `else`, `then` is the scope of the first side. */
const Scope *enter_branch(Tracer *tracer, const Node *node, const Form *condition, const Scope *then);

#endif
