/* Code is broken greedily: of the places that fit, the one that is least deep in brackets and binds most loosely.
 * Prose is broken between words, after losing whatever could end a comment or hide what follows it. */
#include "base/lines.h"

#include "base/strings.h"
#include "base/utf8.h"

#include <ctype.h>
#include <string.h>

enum {
  DEEPEST_ALIGNMENT = 60, /* past this, a continued line is indented, not lined up with its bracket */
  TRACKED_BRACKETS = 32,
};

const char *quoted(Arena *arena, const char *text) {
  Buffer out = {.arena = arena};
  buffer_add_c_string(&out, text);
  return buffer_text(&out);
}

static const char *join(Arena *arena, StringList items, const char *separator, const char *last) {
  Buffer out = {.arena = arena};
  for (size_t i = 0; i < items.count; i++) {
    if (i > 0) buffer_add(&out, i + 1 < items.count ? separator : last);
    buffer_add(&out, items.items[i]);
  }
  return buffer_text(&out);
}

const char *joined(Arena *arena, StringList items, const char *separator) {
  return join(arena, items, separator, separator);
}

const char *enumerated(Arena *arena, StringList items, const char *last) { return join(arena, items, ", ", last); }

/* Prose */

/* The marks that reorder text on a screen, U+202A to U+202E and U+2066 to U+2069. Compilers warn of them. */
static bool is_direction_mark(const unsigned char *at) {
  return at[0] == 0xe2 &&
         ((at[1] == 0x80 && at[2] >= 0xaa && at[2] <= 0xae) || (at[1] == 0x81 && at[2] >= 0xa6 && at[2] <= 0xa9));
}

static const char *printable(Arena *arena, const char *text) {
  Buffer out = {.arena = arena};
  while (*text) {
    const size_t length = utf8_character_size(text);
    const unsigned char byte = (unsigned char)*text;
    if (length == 0 || is_direction_mark((const unsigned char *)text))
      buffer_add(&out, "?");
    else if ((byte < ' ' && byte != '\n') || byte == 0x7f)
      buffer_add(&out, " ");
    else
      buffer_add_bytes(&out, text, length);
    text += length ? length : 1;
  }
  return buffer_text(&out);
}

static size_t without_trailing_spaces(const char *text, size_t length) {
  while (length > 0 && text[length - 1] == ' ') length--;
  return length;
}

/* Whether a compiler would join the next line to this one: it ends in a backslash, or the trigraph for one. */
static bool splices(const char *text, size_t length) {
  return (length >= 1 && text[length - 1] == '\\') || (length >= 3 && memcmp(text + length - 3, "?\?/", 3) == 0);
}

/* How much of `text` goes on a line with `room` bytes: whole words, or whole characters of an overlong one. */
static size_t fitting_words(const char *text, size_t length, size_t room) {
  if (length <= room) return length;
  const size_t indent = strspn(text, " ");
  for (size_t end = room; end > indent; end--)
    if (text[end] == ' ') return end;
  while (utf8_continues(text[room])) room--;
  return room;
}

static void add_prose_line(Buffer *out, const char *prefix, const char *rest, const char *text, size_t length) {
  static const char stopper[] = " //";
  const bool is_comment = strstr(prefix, "//");
  length = without_trailing_spaces(text, length);
  if (length == 0) buffer_format(out, "%.*s\n", (int)without_trailing_spaces(prefix, strlen(prefix)), prefix);
  for (const char *end = text + length; text < end; prefix = rest) {
    const size_t margin = strlen(prefix) < DEEPEST_ALIGNMENT ? strlen(prefix) : DEEPEST_ALIGNMENT;
    size_t taken = fitting_words(text, (size_t)(end - text), COLUMN_LIMIT - margin);
    if (is_comment && splices(text, without_trailing_spaces(text, taken)))
      taken = fitting_words(text, (size_t)(end - text), COLUMN_LIMIT - margin - strlen(stopper));
    const size_t shown = without_trailing_spaces(text, taken);
    buffer_format(out, "%s%.*s%s\n", prefix, (int)shown, text, is_comment && splices(text, shown) ? stopper : "");
    for (text += taken; text < end && *text == ' ';) text++;
  }
}

void add_prose(Buffer *out, const char *first, const char *rest, const char *text) {
  text = printable(out->arena, text);
  for (const char *prefix = first;; prefix = rest) {
    const size_t length = strcspn(text, "\n");
    add_prose_line(out, prefix, rest, text, length);
    if (!text[length]) return;
    text += length + 1;
  }
}

const char *dedented(Arena *arena, const char *text) {
  static const char blanks[] = " \t\r\n";
  size_t length = strlen(text);
  while (length > 0 && strchr(blanks, text[length - 1])) length--;
  text = arena_string(arena, text, length);

  /* A first line that follows the opening quote has no indentation to share. */
  const char *first = text + strspn(text, blanks);
  size_t shared = first > text && first[-1] != '\n' ? 0 : SIZE_MAX;
  if (shared == 0)
    for (const char *at = first; at > text && at[-1] != '\n'; at--) shared++;
  for (const char *at = strchr(first, '\n'); at; at = strchr(at + 1, '\n')) {
    const size_t indent = strspn(at + 1, " \t");
    if (!strchr(blanks, at[1 + indent]) && indent < shared) shared = indent;
  }

  Buffer out = {.arena = arena};
  for (const char *line = first; *line;) {
    const size_t end = strcspn(line, "\n") + (strchr(line, '\n') != NULL);
    const size_t indent = strspn(line, " \t") < shared ? strspn(line, " \t") : shared;
    buffer_add_bytes(&out, line + indent, end - indent);
    line += end;
  }
  return buffer_text(&out);
}

/* An entry under a heading, which is indented after its slashes, hangs further when it goes on. */
static void add_comment(Buffer *out, const char *line) {
  const size_t slashes_end = strspn(line, " ") + 2;
  const size_t spaces = strspn(line + slashes_end, " ");
  const char *first = arena_string(out->arena, line, slashes_end + spaces);
  add_prose(out, first, spaces > 1 ? arena_format(out->arena, "%s  ", first) : first, line + slashes_end + spaces);
}

/* Code */

/* What is open at some point of a line. */
typedef struct {
  size_t depth;
  size_t columns[TRACKED_BRACKETS]; /* after each open bracket */
  size_t templates;                 /* of those brackets, the ones that are a < */
  bool in_string;
} Nesting;

typedef struct {
  const char *at; /* the space that becomes the line's end */
  size_t cost;
  Nesting nesting;
} Break;

enum { COST_OF_BRACKET = 20, COST_OF_ASSIGNMENT = 50, COST_OF_LAST_RESORT = 1000, COST_OF_SPLIT_STRING = 2000 };

static bool follows(const char *start, const char *at, const char *word) {
  const size_t length = strlen(word);
  return (size_t)(at - start) >= length && memcmp(at - length, word, length) == 0;
}

/* The cost of a break at the space `at`; SIZE_MAX where there should be none. */
static size_t break_cost(const char *start, const char *at, const Nesting *nesting) {
  static const char *const loosest_first[] = {";", ",", " :", " ?", " ||", " &&", " ==", " !=", " +", " -", " *", " /"};
  if (nesting->in_string) return COST_OF_SPLIT_STRING;
  if (nesting->depth == 0 && starts_with(at, " return ")) return 0;
  for (size_t i = 0; i < COUNT_OF(loosest_first); i++)
    if (follows(start, at, loosest_first[i])) return nesting->depth * COST_OF_BRACKET + i + 1;
  return nesting->depth == 0 && follows(start, at, "=") ? COST_OF_ASSIGNMENT : COST_OF_LAST_RESORT;
}

/* Steps over one character of `text`, or an escape in a string, which stands at `column`. Operators have spaces round
 * them, so a < or > that follows a word belongs to a template. */
static const char *advance(Nesting *nesting, const char *text, const char *at, size_t column) {
  if (*at == '\'' && !nesting->in_string) {
    const char *end = strchr(at + (at[1] == '\\' && at[2] ? 3 : 1), '\'');
    return end ? end + 1 : at + 1;
  }
  if (*at == '"') nesting->in_string = !nesting->in_string;
  if (nesting->in_string) return at + (*at == '\\' && at[1] ? 2 : 1);
  const bool follows_word = at > text && isalnum((unsigned char)at[-1]);
  const bool opens_template = *at == '<' && follows_word;
  const bool closes_template = *at == '>' && nesting->templates && at > text && !strchr(" -", at[-1]);
  nesting->templates = nesting->templates + opens_template - closes_template;
  if (strchr("([{", *at) || opens_template) {
    if (nesting->depth < TRACKED_BRACKETS) nesting->columns[nesting->depth] = column + 1;
    nesting->depth++;
  }
  if ((strchr(")]}", *at) || closes_template) && nesting->depth > 0) nesting->depth--;
  return at + 1;
}

/* The best break in `text`, which starts at `column`; if none fits, the first. `at` is NULL if there is none at all. */
static Break find_break(const char *text, size_t column, size_t limit, Nesting nesting) {
  Break best = {.cost = SIZE_MAX};
  for (const char *at = text + strspn(text, " "); *at; at = advance(&nesting, text, at, column + (size_t)(at - text))) {
    const size_t width = column + (size_t)(at - text) + (nesting.in_string ? strlen(" \"") : 0);
    if (width > limit && best.at) break;
    if (*at != ' ') continue;
    const size_t cost = break_cost(text, at, &nesting);
    if (cost <= best.cost) best = (Break){at, cost, nesting};
  }
  return best;
}

/* A bracket that opens too far right leaves no room under it, so the line hangs from the one round it. */
static size_t continued_column(const Break *chosen, size_t indent) {
  const size_t depth = chosen->nesting.depth;
  if (chosen->cost == 0) return indent + 2;
  for (size_t level = depth <= TRACKED_BRACKETS ? depth : 0; level > 0; level--) {
    const size_t column = chosen->nesting.columns[level - 1] + (level < depth ? 4 : 0);
    if (column <= DEEPEST_ALIGNMENT) return column;
  }
  return indent + 4;
}

void add_code_line(Buffer *out, const char *line) {
  size_t indent = strspn(line, " ");
  if (starts_with(line + indent, "//")) {
    add_comment(out, line);
    return;
  }
  const bool is_macro = starts_with(line, "#define ");
  const char *line_end = is_macro ? " \\" : "";
  const char *end = line + strlen(line);
  Nesting nesting = {0};
  size_t column = 0;
  while (column + (size_t)(end - line) > COLUMN_LIMIT && (is_macro || *line != '#')) {
    const Break chosen = find_break(line, column, COLUMN_LIMIT - strlen(line_end), nesting);
    if (!chosen.at) break;
    nesting = chosen.nesting;
    column = continued_column(&chosen, indent);
    if (chosen.cost == 0) indent = column;
    buffer_format(out, "%.*s%s%s\n%*s%s", (int)(chosen.at - line), line, nesting.in_string ? " \"" : "", line_end,
                  (int)column, "", nesting.in_string ? "\"" : "");
    column += nesting.in_string;
    line = chosen.at + 1;
  }
  buffer_add(out, line);
  buffer_add(out, "\n");
}
