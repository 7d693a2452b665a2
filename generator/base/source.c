/* A source is cleaned once, as it is read, so that nothing later meets a BOM or a carriage return. Lines and spans
 * are found by bisection. */
#include "base/source.h"

#include "base/utf8.h"

#include <string.h>

const Source *source_new(Arena *arena, const char *path, const char *bytes, size_t length) {
  static const char bom[] = "\xef\xbb\xbf";
  const size_t bom_size = sizeof bom - 1;
  Source *source = NEW(arena, Source);
  char *chars = arena_alloc(arena, length + 1);
  source->path = path;
  source->chars = chars;
  PUSH(arena, source->line_starts, 0);
  for (size_t i = length >= bom_size && memcmp(bytes, bom, bom_size) == 0 ? bom_size : 0; i < length; i++) {
    char c = bytes[i];
    if (c == '\r' && i + 1 < length && bytes[i + 1] == '\n') continue;
    if (c == '\r') c = '\n';
    chars[source->length++] = c;
    if (c == '\n') PUSH(arena, source->line_starts, source->length);
  }
  return source;
}

int location_line(Location at) {
  if (!at.source) return 0;
  size_t low = 0, high = at.source->line_starts.count;
  while (high - low > 1) {
    const size_t middle = low + (high - low) / 2;
    if (at.source->line_starts.items[middle] <= at.offset)
      low = middle;
    else
      high = middle;
  }
  return (int)low + 1;
}

int location_column(Location at) {
  if (!at.source) return 0;
  int column = 1;
  for (size_t i = at.source->line_starts.items[location_line(at) - 1]; i < at.offset && i < at.source->length; i++)
    column += !utf8_continues(at.source->chars[i]);
  return column;
}

int location_compare(Location a, Location b) {
  const int files = strcmp(a.source ? a.source->path : "", b.source ? b.source->path : "");
  return files ? files : (a.offset > b.offset) - (a.offset < b.offset);
}

Text text_made_up(Arena *arena, const char *chars, Location at) {
  Text text = {.chars = chars, .length = strlen(chars)};
  PUSH(arena, text.spans, (TextSpan){.at = at});
  return text;
}

Location text_location(const Text *text, size_t index) {
  if (text->spans.count == 0) return (Location){0};
  size_t low = 0, high = text->spans.count;
  while (high - low > 1) {
    const size_t middle = low + (high - low) / 2;
    if (text->spans.items[middle].start <= index)
      low = middle;
    else
      high = middle;
  }
  const TextSpan *span = &text->spans.items[low];
  Location at = span->at;
  if (span->verbatim && index > span->start) at.offset += index - span->start;
  return at;
}
