/* Of equal literals, the one meant is the first after the anchor in the same table constructor, or else the last before
 * it. A string that Lua put together is matched line by line; a line that no literal has is matched by its two ends,
 * which finds the text round what `..`, format or gsub put in. */
#include "spec/positions.h"

#include "base/buffer.h"
#include "spec/lexemes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { NEARBY_PIECES = 400, SHORTEST_MATCH = 3 };

typedef struct Piece {
  const char *chars; /* a line of a string, without the blanks at its ends; "" for a name */
  size_t length;
  Location at;
  const size_t *offsets; /* of each character and of the end, if its string has escapes */
} Piece;

typedef LIST(size_t) Indices;

typedef struct {
  size_t first_piece, end_piece;
  Indices table_ends; /* the offsets at which its outermost table constructors end */
} ScannedFile;

static void add_to(Positions *positions, Map *map, const char *text) {
  Indices *indices = map_get(map, text);
  if (!indices) map_put(positions->arena, map, text, indices = NEW(positions->arena, Indices));
  PUSH(positions->arena, *indices, positions->pieces.count);
}

/* Returns the first character that is no blank, and shortens `length` to what lies between the blanks. */
static const char *trim(const char *line, size_t *length) {
  while (*length && isspace((unsigned char)*line)) line++, --*length;
  while (*length && isspace((unsigned char)line[*length - 1])) --*length;
  return line;
}

/* `offsets` has the place of each character; without it they follow one another from `at`. */
static void add_literal(Positions *positions, const char *text, Location at, const size_t *offsets) {
  if (text[strspn(text, " \t\n")]) add_to(positions, &positions->literals, text);
  for (const char *line = text; *line; line += *line == '\n') {
    size_t length = strcspn(line, "\n");
    const char *next = line + length, *start = trim(line, &length);
    line = next;
    if (!length) continue;
    const char *chars = arena_string(positions->arena, start, length);
    add_to(positions, &positions->lines, chars);
    const size_t *own = offsets ? offsets + (start - text) : NULL;
    const Location place = {at.source, own ? *own : at.offset + (size_t)(start - text)};
    PUSH(positions->arena, positions->pieces, (Piece){chars, length, place, own});
  }
}

static const char *scan_digits(const char *at, const char *digits, size_t most, int base, char *byte) {
  char number[4] = "";
  for (size_t i = 0; i < most && *at && strchr(digits, *at); i++) number[i] = *at++;
  *byte = (char)strtol(number, NULL, base);
  return at;
}

/* Reads one character or escape as Lua does. `byte` is 0 if it stands for none, or for none that code can hold. */
static const char *scan_character(const char *at, char *byte) {
  static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
  *byte = *at++;
  if (*byte != '\\' || !*at) return at;
  if (isdigit((unsigned char)*at)) return scan_digits(at, "0123456789", 3, 10, byte);
  if (*at == 'x') return scan_digits(at + 1, "0123456789abcdefABCDEF", 2, 16, byte);
  if (*at == 'z') return *byte = 0, at + 1 + strspn(at + 1, " \t\n");
  const char *letter = strchr(letters, *at);
  *byte = letter ? meanings[letter - letters] : *at;
  return at + 1;
}

static void scan_quoted(Positions *positions, const Source *source, const char *at) {
  const char quote = *at++;
  const Location start = {source, (size_t)(at - source->chars)};
  const size_t plain = strcspn(at, (const char[]){quote, '\\', '\0'});
  if (at[plain] == quote) {
    add_literal(positions, arena_string(positions->arena, at, plain), start, NULL);
    return;
  }
  Buffer text = {.arena = positions->arena};
  Indices offsets = {0};
  while (*at && *at != quote) {
    const size_t offset = (size_t)(at - source->chars);
    char byte;
    at = scan_character(at, &byte);
    if (!byte) continue;
    PUSH(positions->arena, offsets, offset);
    buffer_add_bytes(&text, &byte, 1);
  }
  PUSH(positions->arena, offsets, (size_t)(at - source->chars));
  add_literal(positions, buffer_text(&text), start, offsets.items);
}

static void scan_long_string(Positions *positions, const Source *source, Lexeme string) {
  const char *at = string.start + string.bracket;
  at += *at == '\n';
  add_literal(positions, arena_string(positions->arena, at, (size_t)(string.end - at) - string.bracket),
              (Location){source, (size_t)(at - source->chars)}, NULL);
}

static void scan_name(Positions *positions, const Source *source, Lexeme name) {
  const char *after = name.end + strspn(name.end, " \t");
  if (!*after || !strchr("=\"'[({", *after)) return;
  add_to(positions, *after == '=' ? &positions->keys : &positions->names,
         arena_string(positions->arena, name.start, (size_t)(name.end - name.start)));
  PUSH(positions->arena, positions->pieces, (Piece){"", 0, {source, (size_t)(name.start - source->chars)}, NULL});
}

void positions_add_file(Positions *positions, const Source *source) {
  ScannedFile *file = NEW(positions->arena, ScannedFile);
  file->first_piece = positions->pieces.count;
  size_t depth = 0;
  for (Lexeme each = lexeme_from(source->chars); each.kind != LEXEME_END; each = lexeme_from(each.end)) {
    if (each.kind == LEXEME_LONG_STRING) scan_long_string(positions, source, each);
    if (each.kind == LEXEME_QUOTED) scan_quoted(positions, source, each.start);
    if (each.kind == LEXEME_NAME) scan_name(positions, source, each);
    depth += *each.start == '{';
    if (*each.start == '}' && depth && !--depth)
      PUSH(positions->arena, file->table_ends, (size_t)(each.start - source->chars));
  }
  file->end_piece = positions->pieces.count;
  map_put_at(positions->arena, &positions->files, source, file);
}

/* How many of the ascending `indices` are below `bound`. */
static size_t count_below(const Indices *indices, size_t bound) {
  size_t low = 0;
  for (size_t high = indices->count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (indices->items[middle] < bound)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static size_t first_piece_from(const Positions *positions, Location anchor) {
  const ScannedFile *file = map_get_at(&positions->files, anchor.source);
  size_t low = file->first_piece;
  for (size_t high = file->end_piece; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (positions->pieces.items[middle].at.offset < anchor.offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static const Piece *choose(const Positions *positions, const Indices *candidates, Location anchor) {
  if (!candidates) return NULL;
  const ScannedFile *file = map_get_at(&positions->files, anchor.source);
  const size_t before = count_below(candidates, first_piece_from(positions, anchor));
  const size_t table = count_below(&file->table_ends, anchor.offset);
  const Piece *later = before < candidates->count ? &positions->pieces.items[candidates->items[before]] : NULL;
  const Piece *earlier = before ? &positions->pieces.items[candidates->items[before - 1]] : NULL;
  if (later && later->at.source == anchor.source &&
      (table == file->table_ends.count || later->at.offset < file->table_ends.items[table]))
    return later;
  return earlier && (!later || earlier->at.source == anchor.source) ? earlier : later;
}

Location positions_find_key(const Positions *positions, const char *key, Location anchor) {
  const Piece *piece = choose(positions, map_get(&positions->keys, key), anchor);
  if (!piece) piece = choose(positions, map_get(&positions->literals, key), anchor);
  return piece ? piece->at : anchor;
}

Location positions_find_name(const Positions *positions, const char *name, Location anchor) {
  const Piece *piece = choose(positions, map_get(&positions->names, name), anchor);
  return piece && piece->at.source == anchor.source && location_line(piece->at) == location_line(anchor) ? piece->at
                                                                                                         : anchor;
}

static size_t shared_end(const Piece *piece, const char *line, size_t length, bool is_tail) {
  size_t count = 0;
  while (count < length && count < piece->length &&
         (is_tail ? line[length - 1 - count] == piece->chars[piece->length - 1 - count]
                  : line[count] == piece->chars[count]))
    count++;
  return count;
}

/* The piece near `anchor` that shares the most with one end of `line`. */
static const Piece *best_partial(const Positions *positions, const char *line, size_t length, bool is_tail,
                                 Location anchor, size_t *shared) {
  const size_t centre = first_piece_from(positions, anchor);
  const Piece *best = NULL;
  *shared = SHORTEST_MATCH - 1;
  for (size_t step = 0; step < NEARBY_PIECES; step++) {
    const size_t index = step % 2 ? centre - 1 - step / 2 : centre + step / 2;
    if (index >= positions->pieces.count) continue;
    const size_t count = shared_end(&positions->pieces.items[index], line, length, is_tail);
    if (count <= *shared) continue;
    best = &positions->pieces.items[index];
    *shared = count;
  }
  if (!best) *shared = 0;
  return best;
}

static Location place_in(const Piece *piece, size_t index) {
  return (Location){piece->at.source, piece->offsets ? piece->offsets[index] : piece->at.offset + index};
}

/* The text has, at `start`, the characters of `piece` from `first` up to `end`. A new span follows each escape. */
static void add_spans(const Positions *positions, Text *text, size_t start, const Piece *piece, size_t first,
                      size_t end) {
  PUSH(positions->arena, text->spans, (TextSpan){start, place_in(piece, first), true});
  for (size_t i = first + 1; piece->offsets && i < end; i++)
    if (piece->offsets[i] != piece->offsets[i - 1] + 1)
      PUSH(positions->arena, text->spans, (TextSpan){start + i - first, place_in(piece, i), true});
}

static const Piece *add_partial_spans(const Positions *positions, Text *text, size_t start, size_t length,
                                      Location anchor) {
  const char *line = text->chars + start;
  size_t head_length, tail_length;
  const Piece *head = best_partial(positions, line, length, false, anchor, &head_length);
  const Piece *tail =
      best_partial(positions, line + head_length, length - head_length, true, head ? head->at : anchor, &tail_length);
  const size_t tail_first = tail ? tail->length - tail_length : 0;
  const Location middle = head ? place_in(head, head_length) : tail ? place_in(tail, tail_first) : anchor;
  if (head) add_spans(positions, text, start, head, 0, head_length);
  PUSH(positions->arena, text->spans, (TextSpan){start + head_length, middle, false});
  if (tail) add_spans(positions, text, start + length - tail_length, tail, tail_first, tail->length);
  return tail ? tail : head;
}

void positions_find_text(const Positions *positions, Text *text, Location anchor) {
  const Piece *expected = choose(positions, map_get(&positions->literals, text->chars), anchor);
  const Piece *const end = positions->pieces.items + positions->pieces.count;
  size_t last = 0;
  for (const char *line = text->chars; *line; line += *line == '\n') {
    size_t length = strcspn(line, "\n");
    const char *next = line + length, *start = trim(line, &length);
    line = next;
    if (!length) continue;
    const Piece *piece = expected;
    if (!piece || piece == end || piece->length != length || memcmp(piece->chars, start, length) != 0)
      piece = choose(positions, map_get(&positions->lines, arena_string(positions->arena, start, length)), anchor);
    const size_t index = (size_t)(start - text->chars);
    if (piece) add_spans(positions, text, index, piece, 0, length);
    if (!piece) piece = add_partial_spans(positions, text, index, length, anchor);
    if (piece) anchor = piece->at;
    expected = piece ? piece + 1 : NULL;
    last = index + length;
  }
  /* The end of the text is just after its last character, whatever blanks follow. */
  PUSH(positions->arena, text->spans, (TextSpan){last, text->spans.count ? text_location(text, last) : anchor, false});
}
