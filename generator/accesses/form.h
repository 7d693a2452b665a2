/* Integers as polynomials over atoms. An atom is a value that is not taken apart: an index of the range, the number of
 * a loop's trip, an extent, or the result of an operation that is not a sum or a product. In
 *
 *     for (int c = 1; c < m; c += 2) sum += a[row(i) * m + c - 1];
 *
 * the subscript has the form {row(i)} * m + 2 * trip. It is affine in `trip`, with the coefficient 2, and irregular in
 * `i`, which it depends on through an atom. Forms are exact modulo 2^64, as addresses are. */
#ifndef ACCESSES_FORM_H
#define ACCESSES_FORM_H

#include "check/module.h"

/* A set of iterators: a bit for each index of the range, one for the thread, and one for each depth of loop. */
typedef uint64_t Iterators;

enum {
  ITERATOR_THREAD = 8,      /* after LIMIT_RANK indices; `lanes` and CUDA's index variables vary with it */
  ITERATOR_OUTER_LOOP = 9,  /* and so on inwards */
  ITERATOR_DEEP_LOOPS = 63, /* all loops from this depth on share a bit */
};

static inline Iterators iterator_bit(int iterator) { return (Iterators)1 << iterator; }

typedef enum {
  ATOM_INDEX,    /* of the range, or its lane */
  ATOM_TRIP,     /* of a loop, from 0 */
  ATOM_ARGUMENT, /* an extent or a scalar, as the launcher gave it */
  ATOM_COMPUTED, /* the same atom stands for the same operation on the same forms */
  ATOM_UNKNOWN,  /* equal to no other */
} AtomKind;

typedef struct {
  AtomKind kind;
  unsigned number; /* in the order of making */
  Iterators varies_with;
  bool is_natural;      /* from 0 to INT_MAX */
  bool is_size;         /* an extent, or an unsigned arg or element; it is taken to be less than 2^63 */
  bool is_loaded;       /* from a view, or made of such a value */
  const Symbol *symbol; /* of an index or argument, or the counter of a trip's loop if it has one */
  const Node *origin;   /* of any other */
} Atom;

enum { MOST_FACTORS = 4 };

/* The coefficient times the factors, which are sorted by number. */
typedef struct {
  int64_t coefficient;
  int degree;
  const Atom *factors[MOST_FACTORS];
} Term;

/* The terms are sorted, and none is zero or constant, so equal polynomials have equal forms. */
typedef struct {
  int64_t constant;
  LIST(Term) terms;
  Iterators varies_with;
} Form;

typedef LIST(const Form *) FormList;

const Form *form_of_constant(Arena *arena, int64_t constant);
const Form *form_of_atom(Arena *arena, const Atom *atom);

/* a + scale * b */
const Form *form_add(Arena *arena, const Form *a, int64_t scale, const Form *b);

/* NULL if the degree would be too high. */
const Form *form_multiply(Arena *arena, const Form *a, const Form *b);

bool form_is_constant(const Form *form);
bool form_equal(const Form *a, const Form *b);

/* Whether a - b is a constant, which it then stores. */
bool form_distance(const Form *a, const Form *b, int64_t *distance);

/* By how much the form grows with each step of an index or trip; NULL if it is not affine in that iterator. */
const Form *form_coefficient(Arena *arena, const Form *form, const Atom *iterator);

/* "2 * trip0 + {row(i)} * m - 1", where the number after `trip` is the loop's depth. */
const char *form_text(Arena *arena, const Form *form);

#endif
