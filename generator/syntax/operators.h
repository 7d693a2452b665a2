/* How each operator is spelt and how tightly it binds, for the parser, the printer and #if. */
#ifndef SYNTAX_OPERATORS_H
#define SYNTAX_OPERATORS_H

#include "syntax/tree.h"

typedef enum {
  PRECEDENCE_COMMA,
  PRECEDENCE_ASSIGN,
  PRECEDENCE_CONDITIONAL,
  PRECEDENCE_OR,
  PRECEDENCE_AND,
  PRECEDENCE_BIT_OR,
  PRECEDENCE_BIT_XOR,
  PRECEDENCE_BIT_AND,
  PRECEDENCE_EQUALITY,
  PRECEDENCE_RELATION,
  PRECEDENCE_SHIFT,
  PRECEDENCE_SUM,
  PRECEDENCE_PRODUCT,
  PRECEDENCE_PREFIX,
  PRECEDENCE_POSTFIX,
} Precedence;

Precedence operator_precedence(Operator op);

/* Each gives OP_NONE for a spelling that is no such operator. */
Operator binary_operator(const char *spelling);
Operator prefix_operator(const char *spelling);
/* The OP_ADD of "+=". */
Operator compound_operator(const char *spelling);

/* Whether a function's name is "operator+" or the like. */
bool is_operator_name(const char *name);

#endif
