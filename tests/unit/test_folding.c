/* The checker gives a constant expression the value and size that this file's own compiler gives it. */
#include "check/checker.h"
#include "snippets.h"

#include <limits.h>

/* The expressions are about just these conversions. */
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wparentheses"
#pragma GCC diagnostic ignored "-Wtype-limits"

static const Node *checked(Snippets *snippets, const char *text) {
  ModuleScope module = {snippets->arena, snippets->diagnostics, .spec = &(ModuleSpec){0}};
  Macros *macros = predefined_macros(snippets->arena, snippets->diagnostics);
  Checker checker = {snippets->arena, snippets->diagnostics, &module, .macros = macros};
  const ParseOptions options = parse_options(&checker);
  Node *node = parse_expression(
      &options, preprocess(snippets->arena, snippets->diagnostics, macros, snippet_text(snippets, text)));
  check_expression(&checker, node);
  assert_string_equal(snippet_messages(snippets), "");
  return node;
}

/* A comparison is an int in C and a bool in C++, so the unary plus makes them agree. */
#define ROW(...)                                                                                                       \
  { "+(" #__VA_ARGS__ ")", (int64_t)(__VA_ARGS__), sizeof(+(__VA_ARGS__)) }

static void agrees_with_the_compiler(void **state) {
  /* NOLINTBEGIN(bugprone-*, misc-redundant-expression) */
  /* clang-format off */
  static const struct {
    const char *text;
    int64_t value;
    size_t size;
  } rows[] = {
      ROW(-7 / 2), ROW(-7 % 2), ROW(-7 / 2u), ROW(-7 / 2ul), ROW(1u - 2), ROW(1u - 2l), ROW(-1 < 0u), ROW(-1l < 0u),
      ROW(-1ll < 0ul), ROW(-8 >> 1), ROW(-8u >> 1), ROW(1u << 31), ROW(1 << 3l), ROW(~0u), ROW(~0l), ROW(-0x80000000),
      ROW(-2147483648), ROW(0xffffffff + 1), ROW(4294967295 + 1), ROW((signed char)200), ROW((unsigned char)-1 + 1),
      ROW((short)70000 * 2), ROW((uint32_t)-1 * 3), ROW(1 ? -1 : 0u), ROW(0 ? 1l : 2), ROW(2 && 3), ROW(!5 || 0),
      ROW(5 & 3 | 8 ^ 1), ROW('a' + 010), ROW((int)3.0), ROW(sizeof(long) - 9), ROW(sizeof "abc"), ROW(INT_MIN + 1),
      ROW(UINT_MAX / 2), ROW(ULONG_MAX >> 1), ROW(UINT64_C(1) << 63),
  };
  /* clang-format on */
  /* NOLINTEND(bugprone-*, misc-redundant-expression) */
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    const Node *node = checked(*state, rows[i].text);
    if (!node->is_constant || node->constant != rows[i].value || node->type->size != rows[i].size)
      FAIL_WITH("%s gave %lld in %zu bytes", rows[i].text, (long long)node->constant, node->type->size);
  }
}

static void leaves_undefined_results_alone(void **state) {
  static const char *const texts[] = {"1 / 0", "1 % 0", "1 << 32", "1 >> -1", "1l << 64", "(int)1e30"};
  for (size_t i = 0; i < COUNT_OF(texts); i++) assert_false(checked(*state, texts[i])->is_constant);
}

static void wraps_as_the_device_does(void **state) {
  assert_int_equal(checked(*state, "INT_MAX + 1")->constant, INT_MIN);
  assert_int_equal(checked(*state, "LONG_MIN / -1")->constant, LONG_MIN);
  assert_int_equal(checked(*state, "min(-1, 1u)")->constant, 1);
}

static void names_the_whole_expansion_of_a_macro(void **state) {
  static const char definitions[] = "#define N 12\n#define ALIAS N\n#define TWO 1 + 1\n#define AREA (N * N)\n"
                                    "#define SUM(a, b) a + b\n#define APPLY(f, x) f(x)\n#define ID(x) x\n"
                                    "#define PAIR 1, 2\n#define OPEN 1 + ID\n#define VIA SUM(N, 1)\n"
                                    "#define PICK (N > 1 ? 3 : 4)\n#define HALF 0.5f\n";
  static const char *const rows[][2] = {
      {"N", "N"},        {"(N)", "N"},       {"ALIAS", "ALIAS"}, {"TWO", "TWO"},   {"AREA", "AREA"},
      {"ID(N)", "N"},    {"VIA", "VIA"},     {"PICK", "PICK"},   {"HALF", "HALF"}, {"N ? TWO : 0", "TWO"},
      {"3 * TWO", ""},   {"TWO * 3", ""},    {"-N", ""},         {"OPEN(2)", ""},  {"APPLY(SUM, PAIR)", ""},
      {"SUM(1, 2)", ""}, {"CUDART_PI_F", ""}};
  Arena *arena = ((Snippets *)*state)->arena;
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    const Node *node = checked(*state, arena_format(arena, "%s%s", definitions, rows[i][0]));
    assert_string_equal(node->macro ? node->macro : "", rows[i][1]);
  }
  assert_string_equal(checked(*state, "#define N 12\nN + 1")->left->macro, "N");
  assert_null(checked(*state, "#define TWO 1 + 1\n0.5 * TWO")->right->macro);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SNIPPET_TEST(agrees_with_the_compiler), SNIPPET_TEST(leaves_undefined_results_alone),
      SNIPPET_TEST(wraps_as_the_device_does), SNIPPET_TEST(names_the_whole_expansion_of_a_macro)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
