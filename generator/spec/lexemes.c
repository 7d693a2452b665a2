/* The rules are those of section 3.1 of Lua's manual. A quoted string that is not closed ends with its line, and a long
 * one with the text. */
#include "spec/lexemes.h"

#include <ctype.h>
#include <string.h>

#define BLANKS " \t\n\r\f\v"

bool is_name_character(char c) { return isalnum((unsigned char)c) || c == '_'; }

/* The length of the long bracket that opens or closes at `at`, or 0. */
static size_t bracket_at(const char *at, char bracket) {
  if (*at != bracket) return 0;
  const size_t level = strspn(at + 1, "=");
  return at[1 + level] == bracket ? level + 2 : 0;
}

static Lexeme long_lexeme(LexemeKind kind, const char *start, const char *opening) {
  const size_t length = bracket_at(opening, '[');
  for (const char *close = strchr(opening, ']'); close; close = strchr(close + 1, ']'))
    if (bracket_at(close, ']') == length) return (Lexeme){kind, start, close + length, length};
  return (Lexeme){kind, start, start + strlen(start), 0};
}

static const char *past_quoted(const char *at) {
  const char quote = *at++;
  while (*at && *at != quote && *at != '\n') {
    if (at[0] == '\\' && at[1] == 'z')
      at += 2 + strspn(at + 2, BLANKS);
    else
      at += at[0] == '\\' && at[1] ? 2 : 1;
  }
  return at + (*at == quote);
}

static const char *past_number(const char *at) {
  const char exponent = at[0] == '0' && tolower((unsigned char)at[1]) == 'x' ? 'p' : 'e';
  while (is_name_character(*at) || *at == '.') {
    const bool has_sign = tolower((unsigned char)*at) == exponent && (at[1] == '+' || at[1] == '-');
    at += has_sign ? 2 : 1;
  }
  return at;
}

static const char *past_symbol(const char *at) {
  if (at[0] == '.') return at + strspn(at, ".");
  return at + (strchr("=~<>", at[0]) && at[1] == '=' ? 2 : 1);
}

Lexeme lexeme_from(const char *at) {
  at += strspn(at, BLANKS);
  if (!*at) return (Lexeme){LEXEME_END, at, at, 0};
  if (at[0] == '-' && at[1] == '-') {
    if (bracket_at(at + 2, '[')) return long_lexeme(LEXEME_COMMENT, at, at + 2);
    return (Lexeme){LEXEME_COMMENT, at, at + strcspn(at, "\n"), 0};
  }
  if (bracket_at(at, '[')) return long_lexeme(LEXEME_LONG_STRING, at, at);
  if (*at == '"' || *at == '\'') return (Lexeme){LEXEME_QUOTED, at, past_quoted(at), 0};
  if (isdigit((unsigned char)at[*at == '.'])) return (Lexeme){LEXEME_NUMBER, at, past_number(at), 0};
  if (!is_name_character(*at)) return (Lexeme){LEXEME_SYMBOL, at, past_symbol(at), 0};
  Lexeme name = {LEXEME_NAME, at, at, 0};
  while (is_name_character(*name.end)) name.end++;
  return name;
}

Lexeme lexeme_of_code_from(const char *at) {
  Lexeme lexeme = lexeme_from(at);
  while (lexeme.kind == LEXEME_COMMENT) lexeme = lexeme_from(lexeme.end);
  return lexeme;
}

bool lexeme_is(Lexeme lexeme, const char *choices) {
  const size_t length = (size_t)(lexeme.end - lexeme.start);
  for (const char *choice = choices; *choice; choice += *choice == ' ') {
    const size_t choice_length = strcspn(choice, " ");
    if (choice_length == length && memcmp(choice, lexeme.start, length) == 0) return true;
    choice += choice_length;
  }
  return false;
}
