/* Writes a launch expression as host code whose integers act as int64_t and never trap. The bounds of every value are
 * tracked, so most expressions come out as the author wrote them; an operation that could overflow or divide by zero
 * becomes a call into <warpwright/arithmetic.h>, which records a fault. */
#ifndef LAUNCHER_ARITHMETIC_H
#define LAUNCHER_ARITHMETIC_H

#include "check/module.h"

/* How far a function can trust the variables that an expression names. */
typedef enum {
  VARIABLES_CHECKED,   /* an extent has the index type, and is not negative */
  VARIABLES_UNCHECKED, /* an extent is any int64_t */
  VARIABLES_WIDE,      /* so is every integer scalar */
} VariableTrust;

typedef struct {
  Arena *arena;
  VariableTrust trust;
  Node *(*variable)(void *context, const Symbol *symbol);     /* the value of a scalar or extent */
  Node *(*fault)(void *context);                              /* the `const char **` that takes a fault */
  const char *(*constant)(void *context, const Node *number); /* its name, or NULL */
  void *context;
} HostScope;

typedef struct {
  Node *tree;
  bool can_fault;
} HostValue;

/* A value that converts to int64_t without loss. */
HostValue host_integer(const HostScope *scope, const Node *expression);

/* A value that an int holds, or a fault. */
HostValue host_int(const HostScope *scope, const Node *expression);

/* A bool that is true where the condition is `wanted`. One that the types decide is a constant. */
HostValue host_test(const HostScope *scope, const Node *condition, bool wanted);

#endif
