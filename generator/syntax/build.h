/* Short ways to make the nodes that passes add to a tree. They have no location and no type. */
#ifndef SYNTAX_BUILD_H
#define SYNTAX_BUILD_H

#include "syntax/tree.h"

/* The text may be any C that needs no parentheses round it. */
Node *build_name(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
Node *build_integer(Arena *arena, int64_t value);
Node *build_unary(Arena *arena, Operator op, Node *operand);
Node *build_binary(Arena *arena, Node *left, Operator op, Node *right);
Node *build_assign(Arena *arena, Node *left, Operator op, Node *right);
Node *build_cast(Arena *arena, const char *type, Node *operand);

/* NULL arguments and statements are left out. */
#define BUILD_CALL(arena, name, ...)                                                                                   \
  build_list(arena, NODE_CALL, name, (Node *[]){__VA_ARGS__}, sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *))
#define BUILD_BLOCK(arena, ...)                                                                                        \
  build_list(arena, NODE_BLOCK, NULL, (Node *[]){__VA_ARGS__}, sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *))
Node *build_list(Arena *arena, NodeKind kind, const char *text, Node *const *items, size_t count);

Node *build_statement(Arena *arena, Node *expression);
Node *build_if(Arena *arena, Node *condition, Node *then);
/* `type name = init;` where `init` may be NULL. */
Node *build_variable(Arena *arena, const char *type, const char *name, Node *init);

/* A new node with the contents of `node` but not its comments, for wrapping `node` in place. */
Node *build_moved(Arena *arena, const Node *node);

void list_prepend(Arena *arena, NodeList *list, Node *first);

#endif
