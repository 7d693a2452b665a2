/* Constructors of nodes. */
#include "syntax/build.h"

#include <inttypes.h>
#include <string.h>

static Node *make(Arena *arena, Node contents) { return arena_copy(arena, &contents, sizeof contents); }

Node *build_name(Arena *arena, const char *format, ...) {
  va_list args;
  va_start(args, format);
  Node *node = make(arena, (Node){NODE_NAME, .text = arena_vformat(arena, format, args)});
  va_end(args);
  return node;
}

Node *build_integer(Arena *arena, int64_t value) {
  const char *text = value == INT64_MIN   ? "INT64_MIN"
                     : value == INT32_MIN ? "INT32_MIN"
                                          : arena_format(arena, "%" PRId64, value);
  return make(arena, (Node){NODE_INTEGER, .text = text, .is_constant = true, .constant = value});
}

Node *build_unary(Arena *arena, Operator op, Node *operand) {
  return make(arena, (Node){NODE_UNARY, op, .operand = operand});
}

Node *build_binary(Arena *arena, Node *left, Operator op, Node *right) {
  return make(arena, (Node){NODE_BINARY, op, .left = left, .right = right});
}

Node *build_assign(Arena *arena, Node *left, Operator op, Node *right) {
  return make(arena, (Node){NODE_ASSIGN, op, .left = left, .right = right});
}

static Specifiers *named_type(Arena *arena, const char *type) {
  return arena_copy(arena, &(Specifiers){.name = type}, sizeof(Specifiers));
}

Node *build_cast(Arena *arena, const char *type, Node *operand) {
  return make(arena, (Node){NODE_CAST, .operand = operand, .specifiers = named_type(arena, type)});
}

Node *build_list(Arena *arena, NodeKind kind, const char *text, Node *const *items, size_t count) {
  Node *node = make(arena, (Node){kind, .text = text});
  for (size_t i = 0; i < count; i++)
    if (items[i]) PUSH(arena, node->items, items[i]);
  return node;
}

Node *build_statement(Arena *arena, Node *expression) {
  return make(arena, (Node){NODE_EXPRESSION, .operand = expression});
}

Node *build_if(Arena *arena, Node *condition, Node *then) {
  return make(arena, (Node){NODE_IF, .condition = condition, .then = then});
}

Node *build_variable(Arena *arena, const char *type, const char *name, Node *init) {
  Node *declaration = make(arena, (Node){NODE_DECLARATION, .specifiers = named_type(arena, type)});
  PUSH(arena, declaration->items, make(arena, (Node){NODE_DECLARATOR, .text = name, .init = init}));
  return declaration;
}

Node *build_moved(Arena *arena, const Node *node) {
  Node *moved = make(arena, *node);
  moved->trivia = NULL;
  moved->parenthesized = false;
  return moved;
}

void list_prepend(Arena *arena, NodeList *list, Node *first) {
  PUSH(arena, *list, first);
  memmove(list->items + 1, list->items, (list->count - 1) * sizeof *list->items);
  list->items[0] = first;
}
