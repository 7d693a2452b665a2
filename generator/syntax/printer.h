/* Turns a tree into C as a careful person would lay it out: two-space indents, lines of at most 120 columns, the
 * author's comments and blank lines, and only the parentheses and braces that meaning or clarity needs. It reads
 * nothing that check/ fills in. */
#ifndef SYNTAX_PRINTER_H
#define SYNTAX_PRINTER_H

#include "base/buffer.h"
#include "syntax/tree.h"

typedef struct {
  int depth;            /* levels of indentation */
  bool line_directives; /* #line before each statement that has a location */
  const char *guard;    /* the condition of an #if round a function's statements, or NULL */
} PrintStyle;

const char *specifier_spelling(Specifier flag);

/* On one line, however long. */
const char *print_expression(Arena *arena, const Node *expression);

/* Whole lines. Takes a statement, a declaration or a function. */
void print_statement(Buffer *out, const Node *statement, PrintStyle style);

/* Whole lines: the items of a block, without its braces. */
void print_items(Buffer *out, const Node *block, PrintStyle style);

#endif
