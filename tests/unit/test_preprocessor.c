/* Macros and conditions follow C's rules, and tokens know which of a kernel's constants made them. */
#include "base/buffer.h"
#include "snippets.h"

#include <string.h>

static void expands_to(Snippets *snippets, const char *text, const char *wanted) {
  assert_string_equal(snippet_tokens(snippets, snippet_preprocessed(snippets, text)), wanted);
  assert_string_equal(snippet_messages(snippets), "");
}

static void is_refused(Snippets *snippets, const char *text, const char *message) {
  snippet_preprocessed(snippets, text);
  const char *messages = snippet_messages(snippets);
  if (!strstr(messages, message)) FAIL_WITH("wanted \"%s\", but got \"%s\"", message, messages);
}

static void rescans_but_never_recurses(void **state) {
  expands_to(*state, "#define a b\n#define b a + 1\na b", "a + 1 b + 1");
  expands_to(*state, "#define f(x) x * g\n#define g(x) f(x)\nf(2)(9)", "2 * 9 * g");
  expands_to(*state, "#define f(x) (x)\nf + f\n(f(1))", "f + ( ( 1 ) )");
  expands_to(*state, "#define f (x)\nf(1)\n#undef f\nf", "( x ) ( 1 ) f");
}

static void pastes_and_quotes_unexpanded_arguments(void **state) {
  expands_to(*state, "#define N 4\n#define cat(a, b) a##b\n#define join(a, b) cat(a, b)\ncat(x, N) join(x, N)",
             "xN x4");
  expands_to(*state, "#define cat(a, b, c) a##b##c\ncat(, 1, 2) cat(1, , ) cat(, , ) cat(<, <, =)", "12 1 <<=");
  expands_to(*state, "#define N 4\n#define quote(x) #x\nquote(N  + \"a\")", "\"N + \\\"a\\\"\"");
}

static void takes_any_number_of_arguments(void **state) {
  expands_to(*state, "#define p(f, ...) g(f, ##__VA_ARGS__)\np(1) p(1, (2, 3), 4)", "g ( 1 ) g ( 1 , ( 2 , 3 ) , 4 )");
  expands_to(*state, "#define p(rest...) [rest]\np() p(1, 2)", "[ ] [ 1 , 2 ]");
}

static void computes_conditions_in_64_bits(void **state) {
  static const char *const truths[] = {"1 << 40 > 1 << 20",
                                       "-1 > 0u",
                                       "-7 / 2 == -3 && -7 % 2 == -1",
                                       "-8 >> 1 == -4",
                                       "1 || 1 / 0",
                                       "!UNKNOWN",
                                       "'a' == 97",
                                       "(0 ? 1 : 2) == 2",
                                       "true",
                                       "defined D && !defined(E)"};
  for (size_t i = 0; i < COUNT_OF(truths); i++)
    expands_to(*state, arena_format(((Snippets *)*state)->arena, "#define D\n#if %s\nyes\n#endif", truths[i]), "yes");
  expands_to(*state, "#if 0\n#if 1 / 0\n#what @\n#endif\n#elif 1\na\n#elif 1 / 0\nb\n#else\nc\n#endif", "a");
}

static void keeps_only_the_pragmas_of_loops(void **state) {
  expands_to(*state, "#define N 4\n#pragma once\n#pragma unroll N\na _Pragma(\"unroll N\") b", "unroll 4 a unroll 4 b");
}

static void records_the_constants_behind_a_token(void **state) {
  Snippets *snippets = *state;
  Macros *macros = macros_new(snippets->arena, NULL);
  macros_define_constant(macros, "A", snippet_text(snippets, "1"));
  macros_watch(macros, "A");
  macros_watch(macros, "B");
  const Text *text = snippet_text(snippets, "#define VIA A\nplain VIA\n#ifndef B\nguarded\n#endif");
  const TokenList tokens = preprocess(snippets->arena, snippets->diagnostics, macros, text);
  assert_int_equal(tokens_dependencies(snippets->arena, &tokens.items[0], 1).count, 0);
  assert_string_equal(tokens_dependencies(snippets->arena, &tokens.items[1], 1).items[0], "A");
  assert_string_equal(tokens_dependencies(snippets->arena, &tokens.items[2], 1).items[0], "B");
}

static void points_at_faults(void **state) {
  is_refused(*state, "#define f(a) a\n  f(1, 2)", "t:2:3: error: the macro 'f' takes 1 argument, not 2");
  is_refused(*state, "#define f(a) a\nf(1", "t:2:1: error: the call of the macro 'f' lacks its ')'");
  is_refused(*state, "#define f(a) a##+\nf(x)", "which is not one token");
  is_refused(*state, "#if 1\n#else\n#else\n#endif", "t:3:2: error: #else after #else");
  is_refused(*state, "a\n #ifdef A", "t:2:3: error: this #if lacks its #endif");
}

static void refuses_runaway_macros(void **state) {
  Buffer doubling = {.arena = ((Snippets *)*state)->arena}, chain = doubling;
  for (int i = 0; i < 60; i++) buffer_format(&doubling, "#define m%d m%d m%d\n", i, i + 1, i + 1);
  for (int i = 0; i < 300; i++) buffer_format(&chain, "#define m%d m%d +\n", i, i + 1);
  buffer_add(&doubling, "m0");
  buffer_add(&chain, "m0");
  is_refused(*state, buffer_text(&doubling), "more than the limit");
  is_refused(*state, buffer_text(&chain), "deeper than the limit");
}

int main(void) {
  const struct CMUnitTest tests[] = {SNIPPET_TEST(rescans_but_never_recurses),
                                     SNIPPET_TEST(pastes_and_quotes_unexpanded_arguments),
                                     SNIPPET_TEST(takes_any_number_of_arguments),
                                     SNIPPET_TEST(computes_conditions_in_64_bits),
                                     SNIPPET_TEST(keeps_only_the_pragmas_of_loops),
                                     SNIPPET_TEST(records_the_constants_behind_a_token),
                                     SNIPPET_TEST(points_at_faults),
                                     SNIPPET_TEST(refuses_runaway_macros)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
