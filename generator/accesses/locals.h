/* Where each variable of a function is written, which decides how closely its value can be followed. */
#ifndef ACCESSES_LOCALS_H
#define ACCESSES_LOCALS_H

#include "check/access.h"

/* Nodes are numbered in the order of execution. These are the numbers of what a loop repeats: first <= n < end. */
typedef struct {
  size_t first, end;
} Span;

typedef struct {
  const Node *block;   /* that declares it */
  LIST(size_t) stores; /* the numbers of the nodes that write it, or declare it */
  bool is_exposed;     /* a pointer or reference may write it unseen */
  bool is_scattered;   /* it is written other than whole and by a statement of its own block */
  bool is_reassigned;  /* after its declaration, other than by += and its like */
  bool is_changed;     /* after its declaration, in any way */
} Local;

/* Start one with the arena. */
typedef struct {
  Arena *arena;
  Map uses;      /* from the outermost node of each place to its Access */
  Map handed_on; /* the places whose stores give a reference to them, as in `const int &r = ++x` */
  Map locals;    /* from a symbol to its Local */
  Map spans;     /* from a loop to its Span */
  size_t count;
} Locals;

/* Adds a kernel's body or a helper, unless it is there already. */
void locals_survey(Locals *locals, const Node *function);

Local *local_of(Locals *locals, const Symbol *symbol);

/* How many of its stores come before the node numbered `end`. */
size_t stores_before(const Local *local, size_t end);
size_t stores_within(const Local *local, const Span *span);

#endif
