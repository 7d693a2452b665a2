/* The variables that a loop carries from one trip to the next, and whether each could be split among threads. */
#ifndef ACCESSES_CARRIES_H
#define ACCESSES_CARRIES_H

#include "accesses/reductions.h"

typedef enum {
  CARRY_PRIVATE,  /* each trip sets it before it reads it, and nothing reads it after the loop */
  CARRY_FOLD,     /* sum += x */
  CARRY_FLAG,     /* it is never read, and only ever set to one constant */
  CARRY_SELECTED, /* it belongs to a Selection */
  CARRY_UNCLEAR,  /* it is written in parts or through a pointer, so that nothing is known */
  CARRY_ORDERED,  /* its value depends on the order of the trips */
} CarryKind;

typedef struct {
  const Symbol *symbol;
  CarryKind kind;
  const Node *store; /* the first in the loop; of a flag, it has the constant */
  Fold fold;
} Carry;

/* if (x > top) { top = x; at = j; }, or top = x > top ? x : top. */
typedef struct {
  const Symbol *key;
  SymbolList others;
  const Node *arm; /* that runs when a trip wins: a statement, or an expression */
  bool takes_greatest, takes_last;
} Selection;

typedef struct {
  LIST(Carry) variables; /* that are declared outside the loop and written in its body */
  LIST(Selection) selections;
} Carries;

/* `function` is the kernel's body or the helper that holds the loop. */
Carries carries_of(Arena *arena, const Node *function, const Node *loop);

/* Whether nothing after the loop can read a value that the loop has left in the variable. */
bool is_dead_after(const Node *function, const Node *loop, const Symbol *variable);

/* The variables of a function that `part` of it may write, of those that it does not declare. */
typedef struct {
  LIST(Carry) variables; /* CARRY_UNCLEAR if a pointer may reach it, and else CARRY_ORDERED */
  Map places;            /* from each symbol to its place in that list, plus one */
} Writes;

Writes writes_of(Arena *arena, const Node *function, const Node *part);

#endif
