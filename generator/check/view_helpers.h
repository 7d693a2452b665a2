/* Helpers that take views, and the slices that they are given. What `v(k) += x` means depends on the traits of the
 * view, and schedules rearrange only the kernel's own body, so such a helper never becomes a function. It is checked
 * once for each set of traits, and then written out at each call:
 *
 *     rows(i) = total(a(i, _));   ->   double sum = 0;
 *                                      for (int k = 0; k < m; k++) sum += a(i, k);
 *                                      rows(i) = sum;
 *
 * No stage after check/ meets a view parameter or a slice. */
#ifndef CHECK_VIEW_HELPERS_H
#define CHECK_VIEW_HELPERS_H

#include "check/checker.h"
#include "syntax/names.h"

/* What a call tells its helper about the views that it passes. */
typedef struct ViewBinding {
  const Type *index_type;
  const unsigned *traits; /* for each parameter */
} ViewBinding;

/* view_parameters.c */

bool takes_views(const Node *function);
/* `pointer` is the type that the view's bare name has. */
Symbol *declare_view_parameter(Checker *checker, const Node *declarator, const Type *pointer, size_t index);
/* Once all parameters are declared. */
void check_parameter_extents(Checker *checker, const Node *function);

/* Whether an unchecked index is the `_` of a slice, and no name of the author's. */
bool is_free_index(Checker *checker, const Node *index);
/* A `_` makes `element` a slice. */
const Type *check_view_index(Checker *checker, Node *element, Node *index);
void refuse_loose_slice(Checker *checker, const Node *slice);
bool is_slice(const Node *node);
/* A named array or a row of one, such as tile[i], passes for a view too. */
bool is_array_view(const Node *node);
/* The type of the elements of a checked view, slice or such array; NULL for any other expression. */
const Type *viewed_type(const Node *node);
/* The extents that it has left. */
NodeList extents_left(Arena *arena, const Node *view);
/* Why a checked argument cannot be given to that parameter, if a view or a slice is involved; else NULL. */
const char *view_obstacle(Checker *checker, const Node *argument, const Symbol *parameter);
/* The instance of `function` for the views of this call; NULL after an error. */
Symbol *bind_views(Checker *checker, const Node *call, const Symbol *function);
/* For a checked body whose calls have been written out. */
void refuse_loose_views(Checker *checker, Node *body);

/* view_calls.c */

/* Writes out the calls in one body, of a kernel or of a helper. */
typedef struct {
  Checker *checker;
  Arena *arena;
  Names names;     /* that a new variable cannot have */
  Map numbers;     /* from a stem to how many of its numbered names are known to be taken */
  Map changed;     /* has each scalar arg that the body may write */
  Map given;       /* from some of those to a variable with the launcher's value */
  NodeList firsts; /* the declarations of those variables */
  Map addressed;   /* has each place whose address is taken */
  Node *result;    /* the latest declaration that only keeps what a helper returns; or NULL */
  size_t nodes;    /* written so far */
} Writer;

/* False if the body has faults, so that calls may remain. `earlier_errors` were counted before it was checked. */
bool write_out_view_calls(Checker *checker, Node *body, size_t earlier_errors);

/* view_copies.c */

/* Takes and returns the first free one of STEM, STEM_2, and so on. */
const char *claim_numbered(Writer *writer, const char *stem);
/* Appends its declaration to `block`. `init` may be NULL. */
Symbol *add_variable(Writer *writer, Node *block, const Type *type, const char *name, Node *init, Location at);
/* Whether a checked expression has one value wherever its names are in scope. */
bool is_fixed(const Node *node);

/* Appends the helper's statements to `block`. Gives the expression for its result, or NULL if that is not wanted. */
Node *write_out_call(Writer *writer, const Node *call, bool wants_result, Node *block);
/* Drops the tests of extents that surely pass, and reports those that surely fail. */
void settle_extents(Checker *checker, Node *body);

/* early_returns.c */

/* Makes each `return` in `body` a store to `result`, which may be NULL, and skips what would not have run. If that
 * needs a variable, it is called `flag` and declared in `before`. */
void remove_returns(Writer *writer, Node *body, const Symbol *result, const char *flag, Node *before);

#endif
