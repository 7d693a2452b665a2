/* Such a string ends inside two subscripts. What follows it is then read as Lua, which mostly fails somewhere else, but
 * may succeed, as it does for `a[b[i]] --k;`. So the strings are examined whatever Lua makes of the file. Prose such as
 * "[0, n)" opens no subscript, and code that is put together from pieces closes its subscripts in a later string. */
#include "spec/brackets.h"

#include "spec/lexemes.h"

#include <string.h>

/* In a file that is valid Lua, a bracket beside a blank or before punctuation may be prose. */
static bool opens_subscript(const char *bracket, bool is_valid_lua) {
  if (!is_valid_lua || bracket[1] == '[') return true;
  const bool follows_operand = is_name_character(bracket[-1]) || strchr("])[", bracket[-1]);
  return follows_operand && !strchr(" \n.,]", bracket[1]);
}

/* How many subscripts are open at the end of the text. None spans a statement, or a parenthesis that closes round it.
 */
static int open_subscripts(const char *start, const char *end, bool is_valid_lua) {
  int open = 0, closed = 0;
  for (const char *at = end; at-- != start && *at != ';';) {
    if (*at == ']' || *at == ')')
      closed++;
    else if ((*at == '[' || *at == '(') && closed)
      closed--;
    else if (*at == '[')
      open += opens_subscript(at, is_valid_lua);
  }
  return open;
}

static bool closes_a_subscript(Lexeme lexeme) {
  if (lexeme.kind != LEXEME_QUOTED && lexeme.kind != LEXEME_LONG_STRING) return false;
  int open = 0;
  for (const char *at = lexeme.start + lexeme.bracket; at != lexeme.end - lexeme.bracket; at++) {
    if (*at == ']' && !open) return true;
    if (*at == '[' || *at == '(') open++;
    if ((*at == ']' || *at == ')') && open) open--;
  }
  return false;
}

static bool has_long_opening(const char *start, const char *end) {
  for (const char *at = start; at + 1 < end; at++)
    if (at[0] == '[' && at[1] == '[') return true;
  return false;
}

static bool ends_early(Lexeme lexeme, bool is_valid_lua) {
  if (lexeme.bracket != strlen("]]")) return false;
  const char *start = strchr(lexeme.start, '[') + lexeme.bracket, *end = lexeme.end - lexeme.bracket;
  const int open = open_subscripts(start, end, is_valid_lua);
  if (lexeme.kind == LEXEME_COMMENT) return !is_valid_lua && (open >= 2 || has_long_opening(start, end));
  /* In [[x = a[i]]], the string ends one bracket too soon. */
  return open >= 2 || (open == 1 && *lexeme.end == ']' && !is_valid_lua);
}

EarlyEnd early_end_find(const Source *source, bool is_valid_lua) {
  EarlyEnd found = {0};
  for (Lexeme each = lexeme_from(source->chars); each.kind != LEXEME_END; each = lexeme_from(each.end)) {
    if (found.closing.source && closes_a_subscript(each)) found = (EarlyEnd){0};
    if (found.closing.source || !ends_early(each, is_valid_lua)) continue;
    found.opening = (Location){source, (size_t)(each.start - source->chars)};
    found.closing = (Location){source, (size_t)(each.end - source->chars) - each.bracket};
    const bool may_be_a_piece = is_valid_lua || lexeme_is(lexeme_of_code_from(each.end), "..");
    if (!may_be_a_piece) break;
  }
  return found;
}

void early_end_report(Diagnostics *diagnostics, EarlyEnd end) {
  const bool is_comment = end.opening.source->chars[end.opening.offset] == '-';
  diag_error(diagnostics, end.closing, "this ]] ends the Lua %s that starts on line %d; %s",
             is_comment ? "comment" : "string", location_line(end.opening),
             is_comment ? "write it as --[=[ ... ]=]"
                        : "write that as [=[ ... ]=], or put a space between the brackets");
}
