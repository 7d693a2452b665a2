/* Nodes that the front end adds to a tree before it is checked. They have no location and no type; the later stages
 * use check/make.h. */
#ifndef SYNTAX_BUILD_H
#define SYNTAX_BUILD_H

#include "syntax/tree.h"

Node *build_integer(Arena *arena, int64_t value);
Node *build_binary(Arena *arena, Node *left, Operator op, Node *right);
Node *build_cast(Arena *arena, const char *type, Node *operand);

/* `type name;` */
Node *build_variable(Arena *arena, const char *type, const char *name);

#endif
