/* A buffer doubles when it is full, and always keeps a NUL after its text. */
#include "base/buffer.h"

#include "base/utf8.h"

#include <stdio.h>
#include <string.h>

enum { FIRST_CAPACITY = 64 };

/* Returns where `count` more bytes and a NUL may be written. */
static char *make_room(Buffer *buffer, size_t count) {
  const size_t needed = buffer->length + count + 1;
  if (needed > buffer->capacity) {
    size_t capacity = buffer->capacity ? 2 * buffer->capacity : FIRST_CAPACITY;
    if (capacity < needed) capacity = needed;
    char *chars = arena_alloc(buffer->arena, capacity);
    if (buffer->length) memcpy(chars, buffer->chars, buffer->length);
    buffer->chars = chars;
    buffer->capacity = capacity;
  }
  return buffer->chars + buffer->length;
}

void buffer_add_bytes(Buffer *buffer, const void *bytes, size_t count) {
  char *end = make_room(buffer, count);
  if (count) memcpy(end, bytes, count);
  end[count] = '\0';
  buffer->length += count;
}

void buffer_add(Buffer *buffer, const char *text) { buffer_add_bytes(buffer, text, strlen(text)); }

void buffer_format(Buffer *buffer, const char *format, ...) {
  char brief[256];
  va_list args;
  va_start(args, format);
  const int length = vsnprintf(brief, sizeof brief, format, args);
  va_end(args);
  if (length >= 0 && (size_t)length < sizeof brief) {
    buffer_add_bytes(buffer, brief, (size_t)length);
    return;
  }
  va_start(args, format);
  buffer_add(buffer, arena_vformat(buffer->arena, format, args));
  va_end(args);
}

/* Adds the escape that C and JSON share for `c`, if there is one. */
static bool add_common_escape(Buffer *buffer, char c) {
  switch (c) {
  case '"': buffer_add(buffer, "\\\""); return true;
  case '\\': buffer_add(buffer, "\\\\"); return true;
  case '\n': buffer_add(buffer, "\\n"); return true;
  case '\r': buffer_add(buffer, "\\r"); return true;
  case '\t': buffer_add(buffer, "\\t"); return true;
  default: return false;
  }
}

static bool is_control(char c) { return (unsigned char)c < ' ' || c == 0x7f; }

void buffer_add_c_string(Buffer *buffer, const char *text) {
  buffer_add(buffer, "\"");
  for (const char *at = text; *at;) {
    const size_t size = utf8_character_size(at);
    if (size == 0 || (is_control(*at) && !strchr("\n\r\t", *at))) {
      buffer_format(buffer, "\\%03o", (unsigned char)*at);
    } else if (*at == '?' && at != text && at[-1] == '?') {
      buffer_add(buffer, "\\?"); /* or it might start a trigraph */
    } else if (!add_common_escape(buffer, *at)) {
      buffer_add_bytes(buffer, at, size);
    }
    at += size ? size : 1;
  }
  buffer_add(buffer, "\"");
}

void buffer_add_json_string(Buffer *buffer, const char *text) {
  buffer_add(buffer, "\"");
  for (const char *at = text; *at;) {
    const size_t size = utf8_character_size(at);
    if (!add_common_escape(buffer, *at)) {
      /* JSON must be UTF-8, so a stray byte is read as Latin-1. */
      if (size == 0 || is_control(*at))
        buffer_format(buffer, "\\u%04x", (unsigned char)*at);
      else
        buffer_add_bytes(buffer, at, size);
    }
    at += size ? size : 1;
  }
  buffer_add(buffer, "\"");
}

const char *buffer_text(const Buffer *buffer) { return buffer->length ? buffer->chars : ""; }
