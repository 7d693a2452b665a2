/* Runs a checked body of integers, pointers and structs for one index at a time, and reports each access to a view.
 * Views have no ends here, so that an access out of bounds can be seen too. */
#ifndef TESTS_PROPERTY_INTERPRETER_H
#define TESTS_PROPERTY_INTERPRETER_H

#include "check/access.h"

#include <setjmp.h>

/* A number, or the address of a word. Each integer and each pointer takes one word. */
typedef struct Value {
  int64_t number; /* or the words from the start of the variable, or of the row */
  struct Value *variable;
  const Arg *view;
  int64_t row; /* the index of the dimension that is not contiguous */
} Value;

typedef struct {
  const Node *loop;
  int64_t trip;
  bool is_testing; /* its condition is being evaluated */
} RunningLoop;

typedef struct Machine Machine;
struct Machine {
  Arena *arena;
  Map variables; /* from a symbol to its address */
  Map written;   /* the words of views that have been stored to */
  int64_t thread;
  LIST(RunningLoop) loops; /* outer ones first */
  LIST(const Node *) calls;
  Value result;
  int fuel;
  jmp_buf abandon;

  void (*on_access)(Machine *machine, const Node *root, Value address);
  void (*on_test)(Machine *machine, bool goes_on); /* of the innermost loop */
  void *observer;
};

void machine_set(Machine *machine, const Symbol *symbol, int64_t number);
int64_t machine_get(Machine *machine, const Symbol *symbol);
int64_t machine_compute(Machine *machine, const Node *launch_expression);

int64_t words_of(const Type *type);

/* The words from the start of the view, if it has no gaps. */
int64_t flat_offset(Machine *machine, Value address);

/* False if it was abandoned, since it ran for too long or did what C leaves undefined. */
bool machine_run(Machine *machine, const Node *body);

#endif
