/* The builders give each node the type that C would, and print as a person would write. */
#include "check/make.h"
#include "snippets.h"
#include "syntax/printer.h"

static Node *variable(Arena *arena, const char *type, const char *name) {
  return make_name(arena, make_local(arena, type_builtin(type), name));
}

static void is(Arena *arena, const Node *node, const char *text, const char *type) {
  assert_string_equal(print_expression(arena, node), text);
  assert_true(type_equal(node->type, type_builtin(type)));
}

static void types_follow_c(void **state) {
  Arena *arena = ((Snippets *)*state)->arena;
  Node *c = variable(arena, "char", "c"), *u = variable(arena, "unsigned", "u"), *f = variable(arena, "float", "f");
  is(arena, make_binary(arena, c, OP_ADD, u), "c + u", "unsigned");
  is(arena, make_binary(arena, c, OP_SHIFT_LEFT, u), "c << u", "int");
  is(arena, make_binary(arena, u, OP_LESS, f), "u < f", "bool");
  is(arena, make_unary(arena, OP_NEGATE, c), "-c", "int");
  is(arena, make_unary(arena, OP_DEREFERENCE, make_unary(arena, OP_ADDRESS, f)), "*&f", "float");
  is(arena, make_conditional(arena, c, u, f), "c ? u : f", "float");
  is(arena, make_integer(arena, (int64_t)1 << 31), "2147483648", "int64_t");
  is(arena, make_coordinate(arena, "threadIdx", 1), "threadIdx.y", "unsigned");
}

static void leaves_out_what_changes_nothing(void **state) {
  Arena *arena = ((Snippets *)*state)->arena;
  Node *k = variable(arena, "int", "k"), *zero = make_integer(arena, 0), *one = make_integer(arena, 1);
  is(arena, make_sum(arena, zero, make_product(arena, k, one)), "k", "int");
  is(arena, make_difference(arena, zero, k), "0 - k", "int");
  is(arena, make_sum(arena, k, make_integer(arena, -2)), "k - 2", "int");
  is(arena, make_product(arena, make_integer(arena, 6), make_integer(arena, 7)), "42", "int");
  is(arena, make_converted(arena, type_int(), k), "k", "int");
  is(arena, make_joined(arena, NULL, OP_AND, k), "k", "int");
}

static void the_tree_decides_parentheses(void **state) {
  Arena *arena = ((Snippets *)*state)->arena;
  Node *k = variable(arena, "int", "k"), *sum = make_sum(arena, k, make_integer(arena, 1));
  is(arena, make_product(arena, sum, k), "(k + 1) * k", "int");
  is(arena, make_difference(arena, k, sum), "k - (k + 1)", "int");
  is(arena, make_converted(arena, type_int64(), sum), "(int64_t)(k + 1)", "int64_t");
}

static void builds_statements(void **state) {
  Arena *arena = ((Snippets *)*state)->arena;
  Node *block = make_block(arena, (NodeList){0});
  const Symbol *sum = append_variable(arena, block, type_int(), "sum", make_integer(arena, 0));
  Symbol *k = make_local(arena, type_int(), "k");
  Node *add = make_statement(arena, make_assignment(arena, make_name(arena, sum), OP_ADD, make_name(arena, k)));
  Node *loop = make_counted_loop(arena, k, make_integer(arena, 0), make_integer(arena, 4), add);
  append(arena, block, with_comment(arena, unrolled(arena, loop), "Four trips."));

  Buffer out = {.arena = arena};
  print_items(&out, block, (PrintStyle){0});
  assert_string_equal(buffer_text(&out),
                      "int sum = 0;\n// Four trips.\nWW_UNROLL\nfor (int k = 0; k < 4; k++) sum += k;\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {SNIPPET_TEST(types_follow_c), SNIPPET_TEST(leaves_out_what_changes_nothing),
                                     SNIPPET_TEST(the_tree_decides_parentheses), SNIPPET_TEST(builds_statements)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
