/* Which statements count as folding into a variable. */
#include "accesses/reductions.h"
#include "snippets.h"

enum { NO_FOLD = -1 };

/* The kind of fold into `v`, which has this type. */
static int fold_in(Snippets *snippets, const char *type, const char *statements) {
  const Instance *instance = snippet_instance(snippets, "args = { 'const float x(n)', 'int k' }, range = 'i < n'",
                                              arena_format(snippets->arena, "%s v = 0; { %s }", type, statements));
  const NodeList items = instance->body->items;
  Fold fold;
  return find_fold(items.items[1], items.items[0]->items.items[0]->symbol, &fold) ? (int)fold.kind : NO_FOLD;
}

static void finds_each_spelling(void **state) {
  assert_int_equal(fold_in(*state, "float", "v += x(i); v -= 1; v = x(i) + v + 2; v = fmaf(x(i), 2, v);"), FOLD_SUM);
  assert_int_equal(fold_in(*state, "int", "v++; if (k) --v;"), FOLD_SUM);
  assert_int_equal(fold_in(*state, "float", "v *= x(i); v = 2 * v;"), FOLD_PRODUCT);
  assert_int_equal(fold_in(*state, "float", "v = fmaxf(x(i), v);"), FOLD_MAX);
  assert_int_equal(fold_in(*state, "int", "if (k > v) v = k; v = v < k ? k : v; v = v > k ? v : k;"), FOLD_MAX);
  assert_int_equal(fold_in(*state, "int", "if (v >= k) { v = k; } v = min(v, k);"), FOLD_MIN);
  assert_int_equal(fold_in(*state, "unsigned", "v ^= k; v = v ^ 1;"), FOLD_XOR);
  assert_int_equal(fold_in(*state, "bool", "v |= k > 0;"), FOLD_OR);
}

static void refuses_what_depends_on_order(void **state) {
  static const char *const cases[][2] = {
      {"float", "v = x(i) - v;"},
      {"float", "v += v;"},
      {"float", "v = v * 2 + x(i);"},
      {"float", "v = fmaf(v, 2, x(i));"},
      {"float", "v += 1; v *= 2;"},
      {"float", "v += 1; k = v;"},
      {"float", "k = v += 1;"},
      {"float", "if (x(i) > v) v = x(i);"},
      {"int", "v += x(i);"},
      {"int", "if (k > v) v = i;"},
      {"int", "if (k++ > v) v = k++;"},
      {"short", "v = max(v, k);"},
      {"bool", "v |= k;"},
      {"int", "k++;"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    if (fold_in(*state, cases[i][0], cases[i][1]) != NO_FOLD) FAIL_WITH("%s is taken for a fold", cases[i][1]);
}

static bool contributes(Snippets *snippets, const char *body) {
  const Instance *instance = snippet_instance(snippets, "args = { 'reduce(max) int top' }, range = 'i < 9'", body);
  return only_contributes(instance->body, instance->args.items[0]);
}

static void contributes_only_with_the_args_operation(void **state) {
  assert_true(contributes(*state, "top = max(top, i);"));
  assert_false(contributes(*state, "top = min(top, i);"));
  assert_false(contributes(*state, "top = i;"));
}

int main(void) {
  const struct CMUnitTest tests[] = {SNIPPET_TEST(finds_each_spelling), SNIPPET_TEST(refuses_what_depends_on_order),
                                     SNIPPET_TEST(contributes_only_with_the_args_operation)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
