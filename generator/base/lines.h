/* Lays out text in lines of at most 120 columns: host code, comments and the prose of `explain`. */
#ifndef BASE_LINES_H
#define BASE_LINES_H

#include "base/buffer.h"

enum { COLUMN_LIMIT = 120 };

/* Adds one line of C, broken where a reader would break it if it is too long. A line that starts with `//` is prose:
 * it may hold any text, newlines too, and all of it stays a comment. */
void add_code_line(Buffer *out, const char *line);

/* Adds `text` after `first`, and after `rest` on further lines. A newline in it starts a line. */
void add_prose(Buffer *out, const char *first, const char *rest, const char *text);

/* Without blank lines at its ends, or the indentation that its lines share. */
const char *dedented(Arena *arena, const char *text);

/* As a C string literal. */
const char *quoted(Arena *arena, const char *text);

const char *joined(Arena *arena, StringList items, const char *separator);

/* "a", "a or b", "a, b or c", where `last` is " or ". */
const char *enumerated(Arena *arena, StringList items, const char *last);

#endif
