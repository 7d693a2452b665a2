/* The little of UTF-8 that columns, carets and JSON need. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>

static inline bool utf8_continues(char byte) { return ((unsigned char)byte & 0xc0) == 0x80; }

/* The bytes in the character that starts a NUL-terminated text, or 0 if they are not well formed. */
size_t utf8_character_size(const char *text);

#endif
