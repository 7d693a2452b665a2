/* Constructors of nodes. */
#include "syntax/build.h"

#include <inttypes.h>

static Node *make(Arena *arena, Node contents) { return arena_copy(arena, &contents, sizeof contents); }

Node *build_integer(Arena *arena, int64_t value) {
  const char *text = value == INT64_MIN   ? "INT64_MIN"
                     : value == INT32_MIN ? "INT32_MIN"
                                          : arena_format(arena, "%" PRId64, value);
  return make(arena, (Node){NODE_INTEGER, .text = text, .is_constant = true, .constant = value});
}

Node *build_binary(Arena *arena, Node *left, Operator op, Node *right) {
  return make(arena, (Node){NODE_BINARY, op, .left = left, .right = right});
}

static Specifiers *named_type(Arena *arena, const char *type) {
  return arena_copy(arena, &(Specifiers){.name = type}, sizeof(Specifiers));
}

Node *build_cast(Arena *arena, const char *type, Node *operand) {
  return make(arena, (Node){NODE_CAST, .operand = operand, .specifiers = named_type(arena, type)});
}

Node *build_variable(Arena *arena, const char *type, const char *name) {
  Node *declaration = make(arena, (Node){NODE_DECLARATION, .specifiers = named_type(arena, type)});
  PUSH(arena, declaration->items, make(arena, (Node){NODE_DECLARATOR, .text = name}));
  return declaration;
}
