/* What the two halves of the printer share. Everything here goes on one line. */
#ifndef SYNTAX_PRINT_EXPRESSION_H
#define SYNTAX_PRINT_EXPRESSION_H

#include "syntax/operators.h"
#include "syntax/printer.h"

/* In parentheses if it binds more loosely than `loosest`. */
void add_expression(Buffer *out, const Node *expression, Precedence loosest);

/* Up to the brace of a struct or enum that they define. */
void add_specifiers(Buffer *out, const Specifiers *specifiers);

/* The braces and members that they define, if any. */
void add_members(Buffer *out, const Specifiers *specifiers);

/* The declarators of a declaration, after a space. */
void add_declarators(Buffer *out, const Node *declaration);

/* `name`, which may be NULL, with its stars and brackets. */
void add_declarator(Buffer *out, const char *name, const Derived *derived);

/* Without its semicolon. */
void add_declaration(Buffer *out, const Node *declaration);

#endif
