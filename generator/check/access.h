/* How a checked tree uses memory. A place is an expression that names an object: a variable, a view's element, what a
 * pointer points at, or a field or array element of one of those. */
#ifndef CHECK_ACCESS_H
#define CHECK_ACCESS_H

#include "check/module.h"

typedef enum {
  ACCESS_READ,
  ACCESS_WRITE,   /* = */
  ACCESS_UPDATE,  /* += and the like, ++, -- */
  ACCESS_BORROW,  /* passed to a const reference parameter */
  ACCESS_ADDRESS, /* &, an array that becomes a pointer, or any other reference */
  ACCESS_ATOMIC,  /* the first argument of atomic_add and the like */
} AccessKind;

typedef struct {
  AccessKind kind;
  Node *place, *root; /* `root` is the variable, element or dereference that `place` is a part of */
  Node *user;         /* the assignment, operator or call that writes or updates it */
  bool is_discarded;  /* the value of `user` is not used */
} Access;

/* Visits each outermost place, after those inside it and after the other operands of its user. So `visit` may rewrite
 * the place and its user. Where a reference or pointer is taken to the result of a store, as in `const int &r = ++x`,
 * the place is visited twice: as ACCESS_ADDRESS, and then for the store. */
void access_walk(Node *node, void (*visit)(const Access *access, void *context), void *context);

/* NULL if `node` is no place. */
Node *place_root(const Node *node);

/* Whether C++ takes the expression for an lvalue, so that a const reference binds to its object and not to a copy. That
 * holds of places, and of `++x`, `x = y`, `(e, x)`, `c ? x : y`, `{x}` and their parts. Only places can be written. */
bool names_object(const Node *node);

/* The arg of the view that `root` is an element of, or NULL. */
const Arg *element_view(const Node *root);

/* The declarator of a helper's parameter. */
const Node *helper_parameter(const Helper *helper, size_t index);

/* Whether evaluating it might do more than give a value. */
bool has_effects(const Node *expression);

#endif
