/* What the table of accesses and its queries find. tests/property/accesses shows that they claim no more than is true;
 * these show that they claim enough. */
#include "accesses/queries.h"
#include "base/lines.h"
#include "snippets.h"

static const AccessTable *table_of(Snippets *snippets, const char *body) {
  const char *lua = arena_format(
      snippets->arena,
      "helpers 'int at(const int *p, int k) { return p[k]; } int next(int k) { return k + 1; }'\n"
      "kernel 'k' { args = { 'const int x(n)', 'const int a(n, m)', 'int y(n)' }, range = 'i < n', body = [=[ %s ]=] }",
      body);
  return accesses_of(snippets->arena, snippet_module(snippets, lua)->kernels.items[0]->instances.items[0]);
}

static void records(Snippets *snippets, const char *body, const char *wanted) {
  Arena *arena = snippets->arena;
  const AccessTable *table = table_of(snippets, body);
  StringList found = {0};
  FOR_EACH (access, table->accesses) {
    StringList indices = {0};
    FOR_EACH (index, (*access)->indices) PUSH(arena, indices, form_text(arena, *index));
    PUSH(arena, found,
         arena_format(arena, "%s%s(%s)", access_writes(*access) ? "=" : "", (*access)->view->name,
                      (*access)->is_exact ? joined(arena, indices, ", ") : "?"));
  }
  assert_string_equal(joined(arena, found, " "), wanted);
}

static void follows_locals_pointers_and_helpers(void **state) {
  records(*state, "int k; k = i; k += 2; y[k] = x(k - 2);", "x(i) =y(i + 2)");
  records(*state, "const int *row = &a(i, 1); int &to = y(i); to = row[2];", "a(i, 3) =y(i)");
  records(*state, "y(next(i)) = at(x + 1, 2 * i);", "x(2 * i + 1) =y(i + 1)");
  records(*state, "for (int c = 1; c < m; c += 2) y(i) += a[i * m + c];", "a(0, m * i + 2 * trip0 + 1) =y(i)");
  records(*state, "y(x(i)) = 1;", "x(i) =y({x(i)})");
}

static void admits_what_it_cannot_follow(void **state) {
  records(*state, "y(i - 1u) = 1;", "=y({i - 1u})");
  records(*state, "((char *)y)[i] = 1;", "=y(?)");
  assert_true(table_of(*state, "int *p = i ? y : y + 1; *p = 1;")->views.items[2].escapes);
  assert_false(table_of(*state, "int *p = y + 1; *p = 1;")->views.items[2].escapes);
}

static Stride stride_of(Snippets *snippets, const char *read) {
  const AccessTable *table = table_of(snippets, arena_format(snippets->arena, "y(i) = %s;", read));
  return access_stride(snippets->arena, table->accesses.items[table->accesses.count - 2], table->indices[0]);
}

static void tells_strides(void **state) {
  assert_true(stride_is_unit(stride_of(*state, "a(0, i + 1)")));
  assert_int_equal(stride_of(*state, "x(n - 3 * i)").elements, -3);
  assert_int_equal(stride_of(*state, "x(m)").kind, STRIDE_NONE);
  assert_int_equal(stride_of(*state, "a(i, 0)").kind, STRIDE_ACROSS);
  assert_int_equal(stride_of(*state, "a[i * m]").kind, STRIDE_ACROSS);
  assert_int_equal(stride_of(*state, "x(i % 4)").kind, STRIDE_IRREGULAR);
  assert_false(stride_of(*state, "x(i % 4)").is_gather);
  assert_true(stride_of(*state, "x(x(i))").is_gather);
}

static bool first_is_in_bounds(Snippets *snippets, const char *body) {
  const AccessTable *table = table_of(snippets, body);
  return access_is_in_bounds(snippets->arena, table, table->accesses.items[0]);
}

static void tells_bounds(void **state) {
  assert_true(first_is_in_bounds(*state, "y(n - 1 - i) = 1;"));
  assert_false(first_is_in_bounds(*state, "if (i) y(i - 1) = 1;"));
  assert_true(first_is_in_bounds(*state, "for (size_t c = 1; c < m; c++) y(i) += a(i, c - 1);"));
  assert_true(first_is_in_bounds(*state, "for (int k = i; k < n; k++) y(i) += x(k);"));
  assert_false(first_is_in_bounds(*state, "for (int c = 0; c <= m; c++) y(i) += a(i, c);"));
  assert_true(first_is_in_bounds(*state, "for (int c = 0; c < m - 3; c++) y(i) += a(i, c);"));
  assert_false(first_is_in_bounds(*state, "for (size_t c = 0; c < m - 3; c++) y(i) += a(i, c);"));
}

static bool first_is_injective(Snippets *snippets, const char *body) {
  const AccessTable *table = table_of(snippets, body);
  return access_is_injective(snippets->arena, table->accesses.items[0], table->indices[0]);
}

static void tells_injections(void **state) {
  assert_true(first_is_injective(*state, "y(2 * i + m) = 1;"));
  assert_true(first_is_injective(*state, "for (int c = 0; c < m; c++) y(0) += a(i, c);"));
  assert_false(first_is_injective(*state, "y(i * m) = 1;"));
  assert_false(first_is_injective(*state, "for (int c = 0; c < m; c++) y(i + c) = 1;"));
}

static bool write_is_certain(Snippets *snippets, const char *body) {
  return some_access_is_certain(table_of(snippets, body)->views.items[2].accesses, NULL);
}

static void tells_certainty(void **state) {
  assert_true(write_is_certain(*state, "if (i) y(i) = 1; else if (m) y(i) = 2; else y(i) = 3;"));
  assert_true(write_is_certain(*state, "for (int c = 0; c < m; c++) if (x(c)) break; y(i) = 1;"));
  assert_false(write_is_certain(*state, "if (i) y(i) = 1;"));
  assert_false(write_is_certain(*state, "if (!i) return; y(i) = 1;"));
  assert_false(write_is_certain(*state, "for (int c = 0; c < m; c++) y(i) = 1;"));
}

static void tells_distances(void **state) {
  const AccessList found =
      table_of(*state, "const int k = x(i); y(i) = a(k, 1) + a(x(i), 3) + a(k, 1);")->views.items[1].accesses;
  int64_t distance = 0;
  assert_true(access_distance(found.items[1], found.items[0], 1, &distance));
  assert_int_equal(distance, 2);
  assert_false(access_distance(found.items[1], found.items[0], 0, &distance));
  assert_true(accesses_coincide(found.items[0], found.items[2]));
  assert_false(accesses_coincide(found.items[0], found.items[1]));
}

int main(void) {
  const struct CMUnitTest tests[] = {SNIPPET_TEST(follows_locals_pointers_and_helpers),
                                     SNIPPET_TEST(admits_what_it_cannot_follow),
                                     SNIPPET_TEST(tells_strides),
                                     SNIPPET_TEST(tells_bounds),
                                     SNIPPET_TEST(tells_injections),
                                     SNIPPET_TEST(tells_certainty),
                                     SNIPPET_TEST(tells_distances)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
