/* Text that grows at its end. Start one with `Buffer out = {.arena = arena}`. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/arena.h"

typedef struct {
  Arena *arena;
  char *chars;
  size_t length, capacity;
} Buffer;

void buffer_add_bytes(Buffer *buffer, const void *bytes, size_t count);
void buffer_add(Buffer *buffer, const char *text);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds `text` in quotes, escaped so that it stays one string. */
void buffer_add_c_string(Buffer *buffer, const char *text);
void buffer_add_json_string(Buffer *buffer, const char *text);

/* NUL-terminated, and "" for an empty buffer. */
const char *buffer_text(const Buffer *buffer);

#endif
