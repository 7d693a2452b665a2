/* Tokens, their places and comments, and the values of literals. */
#include "snippets.h"

static TokenList lexed(Snippets *snippets, const char *chars) {
  return lex(snippets->arena, snippet_text(snippets, chars));
}

static void takes_the_longest_token(void **state) {
  assert_string_equal(snippet_tokens(*state, lexed(*state, "a+++b>>=c->d...::e##f")),
                      "a ++ + b >>= c -> d ... :: e ## f");
  assert_string_equal(snippet_tokens(*state, lexed(*state, "1e+5f-1'000u+0x1p-2-x.y")),
                      "1e+5f - 1000u + 0x1p-2 - x . y");
}

static void tells_kinds_apart(void **state) {
  static const struct {
    const char *text;
    TokenKind kind;
  } rows[] = {{"_x9", TOKEN_NAME},        {"0b101", TOKEN_INTEGER},      {"017ull", TOKEN_INTEGER},
              {"0xe", TOKEN_INTEGER},     {"1.", TOKEN_FLOAT},           {".5F", TOKEN_FLOAT},
              {"'\\''", TOKEN_CHARACTER}, {"\"a\\\"//\"", TOKEN_STRING}, {"09", TOKEN_INVALID},
              {"1f", TOKEN_INVALID},      {"1.2.3", TOKEN_INVALID},      {"1lul", TOKEN_INVALID},
              {"/*", TOKEN_INVALID},      {"\xc3\x97", TOKEN_INVALID}};
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    const TokenList tokens = lexed(*state, rows[i].text);
    assert_string_equal(tokens.items[0].text, rows[i].text);
    assert_int_equal(tokens.items[0].kind, rows[i].kind);
    assert_int_equal(tokens.items[1].kind, TOKEN_END);
  }
}

static void counts_columns_in_characters(void **state) {
  const TokenList tokens = lexed(*state, "a\n/* \xc3\xa9 */ b \\\n c");
  assert_int_equal(location_line(tokens.items[1].at), 2);
  assert_int_equal(location_column(tokens.items[1].at), 9);
  assert_true(tokens.items[1].starts_line);
  assert_false(tokens.items[2].starts_line);
}

static void gives_each_comment_to_its_token(void **state) {
  const TokenList tokens = lexed(*state, "a // of a\n\n\n/* of b */\nb");
  assert_string_equal(tokens.items[0].comments->after, "// of a");
  const StringList before = tokens.items[1].comments->before;
  assert_int_equal(before.count, 2);
  assert_string_equal(before.items[0], "");
  assert_string_equal(before.items[1], "/* of b */");
}

static void reads_literals(void **state) {
  (void)state;
  static const struct {
    const char *text;
    int64_t value;
  } rows[] = {{"010", 8},    {"0XfF", 255},   {"0b11", 3},     {"18446744073709551615u", -1},
              {"'\\n'", 10}, {"'\\377'", -1}, {"'\\x41'", 65}, {"true", 1}};
  IntegerLiteral literal;
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    assert_true(integer_literal(rows[i].text, &literal));
    assert_int_equal(literal.value, rows[i].value);
  }
  assert_false(integer_literal("18446744073709551616", &literal));
  assert_false(integer_literal("'ab'", &literal));
  assert_int_equal(string_literal_length("\"a\\\"\\x41\" \"b\\1011\\\\\""), 7);
}

int main(void) {
  const struct CMUnitTest tests[] = {SNIPPET_TEST(takes_the_longest_token), SNIPPET_TEST(tells_kinds_apart),
                                     SNIPPET_TEST(counts_columns_in_characters),
                                     SNIPPET_TEST(gives_each_comment_to_its_token), SNIPPET_TEST(reads_literals)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
