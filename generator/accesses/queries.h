/* What can be told from the table of accesses: how an access moves through memory, and when it is sure to happen. */
#ifndef ACCESSES_QUERIES_H
#define ACCESSES_QUERIES_H

#include "accesses/table.h"

typedef enum {
  STRIDE_NONE,      /* the same element each time */
  STRIDE_CONSTANT,  /* `elements` further along the contiguous dimension */
  STRIDE_ACROSS,    /* a whole row or more, or any amount that is only known at the launch */
  STRIDE_IRREGULAR, /* as by a gather or a remainder */
} StrideKind;

/* How far an access moves with each step of an iterator. */
typedef struct {
  StrideKind kind;
  int64_t elements;
  size_t distance; /* from the contiguous dimension to the furthest one that moves */
  bool is_gather;  /* it is irregular because an index is loaded from memory */
} Stride;

Stride access_stride(Arena *arena, const ViewAccess *access, const Atom *iterator);

/* Whether successive steps touch successive elements. */
bool stride_is_unit(Stride stride);

/* The dimension of a view that is `distance` steps from the contiguous one. */
size_t dimension_at(const Arg *view, size_t distance);

Iterators access_varies_with(const ViewAccess *access);

bool access_reads(const ViewAccess *access);
bool access_writes(const ViewAccess *access);

/* The builtin operation with which an update or an atomic call combines its operand into the place. */
bool access_combines(const Access *access, ReduceOp *operation);

/* Whether `inner` is `outer` or lies in it. Everything lies in NULL. */
bool scope_is_within(const Scope *inner, const Scope *outer);

/* Whether each run of `scope` makes at least one of these accesses. */
bool some_access_is_certain(AccessList accesses, const Scope *scope);

/* Whether the element exists for all values of the iterators, even those for which a condition skips the access. */
bool access_is_in_bounds(Arena *arena, const AccessTable *table, const ViewAccess *access);

/* Whether the two are of one view, and lie a constant distance apart along `dimension` alone. It stores a - b. */
bool access_distance(const ViewAccess *a, const ViewAccess *b, size_t dimension, int64_t *distance);
bool accesses_coincide(const ViewAccess *a, const ViewAccess *b);

/* Whether two steps of the iterator, with all outer ones equal, never make it touch the same element. */
bool access_is_injective(Arena *arena, const ViewAccess *access, const Atom *iterator);

/* Whether two trips of a loop, or two indices, never make the two accesses touch one element. */
bool accesses_keep_apart(Arena *arena, const ViewAccess *a, const ViewAccess *b, const Atom *iterator);

/* The node in the kernel's own body through which the access happens: its place, or the call of a helper. */
const Node *access_site(const ViewAccess *access);

/* Whether all of them fold into their places with one builtin operation, which it stores, and use no result. */
bool accesses_only_combine(AccessList accesses, ReduceOp *operation);

/* The number of its trips, if its step is 1; else NULL. */
const Form *trip_count(Arena *arena, const Loop *loop);

#endif
