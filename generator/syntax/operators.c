/* The one table of operators. It is searched by ranges of the Operator enum, which lists them by kind. */
#include "syntax/operators.h"

#include <string.h>

static const struct {
  const char *spelling;
  Precedence precedence;
} operators[] = {
    [OP_NONE] = {"", PRECEDENCE_ASSIGN},
    [OP_ADD] = {"+", PRECEDENCE_SUM},
    [OP_SUBTRACT] = {"-", PRECEDENCE_SUM},
    [OP_MULTIPLY] = {"*", PRECEDENCE_PRODUCT},
    [OP_DIVIDE] = {"/", PRECEDENCE_PRODUCT},
    [OP_REMAINDER] = {"%", PRECEDENCE_PRODUCT},
    [OP_SHIFT_LEFT] = {"<<", PRECEDENCE_SHIFT},
    [OP_SHIFT_RIGHT] = {">>", PRECEDENCE_SHIFT},
    [OP_BIT_AND] = {"&", PRECEDENCE_BIT_AND},
    [OP_BIT_OR] = {"|", PRECEDENCE_BIT_OR},
    [OP_BIT_XOR] = {"^", PRECEDENCE_BIT_XOR},
    [OP_LESS] = {"<", PRECEDENCE_RELATION},
    [OP_LESS_EQUAL] = {"<=", PRECEDENCE_RELATION},
    [OP_GREATER] = {">", PRECEDENCE_RELATION},
    [OP_GREATER_EQUAL] = {">=", PRECEDENCE_RELATION},
    [OP_EQUAL] = {"==", PRECEDENCE_EQUALITY},
    [OP_NOT_EQUAL] = {"!=", PRECEDENCE_EQUALITY},
    [OP_AND] = {"&&", PRECEDENCE_AND},
    [OP_OR] = {"||", PRECEDENCE_OR},
    [OP_COMMA] = {",", PRECEDENCE_COMMA},
    [OP_PLUS] = {"+", PRECEDENCE_PREFIX},
    [OP_NEGATE] = {"-", PRECEDENCE_PREFIX},
    [OP_NOT] = {"!", PRECEDENCE_PREFIX},
    [OP_COMPLEMENT] = {"~", PRECEDENCE_PREFIX},
    [OP_ADDRESS] = {"&", PRECEDENCE_PREFIX},
    [OP_DEREFERENCE] = {"*", PRECEDENCE_PREFIX},
    [OP_PRE_INCREMENT] = {"++", PRECEDENCE_PREFIX},
    [OP_PRE_DECREMENT] = {"--", PRECEDENCE_PREFIX},
    [OP_POST_INCREMENT] = {"++", PRECEDENCE_POSTFIX},
    [OP_POST_DECREMENT] = {"--", PRECEDENCE_POSTFIX},
    [OP_ARROW] = {"->", PRECEDENCE_POSTFIX},
};

const char *operator_spelling(Operator op) { return operators[op].spelling; }

Precedence operator_precedence(Operator op) { return operators[op].precedence; }

static Operator find(const char *spelling, size_t length, Operator first, Operator last) {
  for (Operator op = first; op <= last; op++) {
    const char *known = operators[op].spelling;
    if (known[0] == spelling[0] && strlen(known) == length && memcmp(known, spelling, length) == 0) return op;
  }
  return OP_NONE;
}

Operator binary_operator(const char *spelling) { return find(spelling, strlen(spelling), OP_ADD, OP_COMMA); }

Operator prefix_operator(const char *spelling) { return find(spelling, strlen(spelling), OP_PLUS, OP_PRE_DECREMENT); }

Operator compound_operator(const char *spelling) {
  const size_t length = strlen(spelling);
  return length > 1 && spelling[length - 1] == '=' ? find(spelling, length - 1, OP_ADD, OP_BIT_XOR) : OP_NONE;
}

bool is_operator_name(const char *name) { return strpbrk(name, "+-*/%<>=!&|^~,") != NULL; }
