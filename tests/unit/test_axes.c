/* The order of a range's axes, fastest first. */
#include "schedule/axes.h"
#include "snippets.h"

static void orders(Snippets *snippets, const char *body, const char *wanted) {
  const Instance *instance = snippet_instance(snippets,
                                              "args = { 'const int a(p, q, r)', 'layout_left int left(p, q, r)', "
                                              "'int y(p, q, r)' }, range = { 'i < p', 'j < q', 'k < r' }",
                                              body);
  size_t axes[LIMIT_RANK];
  order_axes(snippets->arena, accesses_of(snippets->arena, instance), axes);
  const char found[] = {"ijk"[axes[0]], "ijk"[axes[1]], "ijk"[axes[2]], '\0'};
  assert_string_equal(found, wanted);
}

static void follows_the_layout(void **state) {
  orders(*state, "y(i, j, k) = 1;", "kji");
  orders(*state, "y(k, i, j) = 1;", "jik");
  orders(*state, "left(i, j, k) = 1;", "ijk");
  orders(*state, "", "kji");
}

static void sees_through_spelling(void **state) {
  orders(*state, "int row, column; row = k; column = i; y(j, row, column) = 1;", "ikj");
  orders(*state, "int *row = &y(k, j, 0); row[i] = 1;", "ijk");
}

static void weighs_accesses(void **state) {
  orders(*state, "left(i, j, k) = a(i, j, k);", "ikj");
  orders(*state, "left(i, j, k) = a(i, j, k) + a(i, j, k + 1);", "kij");
  orders(*state, "int s = 0; for (int t = 0; t < 9; t++) s += a(i, j, k + t); left(i, j, k) = s;", "kij");
}

int main(void) {
  const struct CMUnitTest tests[] = {SNIPPET_TEST(follows_the_layout), SNIPPET_TEST(sees_through_spelling),
                                     SNIPPET_TEST(weighs_accesses)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
