/* Files as the author wrote them, and places in them. A Text is a string that came out of Lua, together with where
 * each of its pieces stands in a file, so that a diagnostic can point inside it. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/arena.h"

typedef struct {
  const char *path;
  const char *chars; /* without a BOM, and with "\n" for every line end */
  size_t length;
  LIST(size_t) line_starts;
} Source;

/* A zeroed location is nowhere. */
typedef struct {
  const Source *source;
  size_t offset;
} Location;

/* The characters of a Text from `start` up to the next span. */
typedef struct {
  size_t start;
  Location at;
  bool verbatim; /* they follow one another in the file; otherwise all of them map to `at` */
} TextSpan;

/* `chars` is NULL for a field that the spec left out. */
typedef struct {
  const char *chars;
  size_t length;
  LIST(TextSpan) spans;
} Text;

typedef LIST(Text) TextList;

const Source *source_new(Arena *arena, const char *path, const char *bytes, size_t length);

/* Both count from 1, and are 0 for nowhere. Columns count characters, not bytes. */
int location_line(Location at);
int location_column(Location at);

/* As for qsort: by path, and then by place in the file. */
int location_compare(Location a, Location b);

/* A text that stands in no file: all of it maps to `at`. */
Text text_made_up(Arena *arena, const char *chars, Location at);
Location text_location(const Text *text, size_t index);

#endif
