/* Well-formed sequences are those of the Unicode standard: none is overlong, a surrogate, or above U+10FFFF. */
#include "base/utf8.h"

size_t utf8_character_size(const char *text) {
  const unsigned char first = (unsigned char)text[0];
  if (first < 0x80) return 1;
  if (first < 0xc2 || first > 0xf4) return 0;
  const size_t size = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
  for (size_t i = 1; i < size; i++)
    if (!utf8_continues(text[i])) return 0;
  const unsigned char second = (unsigned char)text[1];
  const bool overlong = (first == 0xe0 && second < 0xa0) || (first == 0xf0 && second < 0x90);
  const bool unassignable = (first == 0xed && second > 0x9f) || (first == 0xf4 && second > 0x8f);
  return overlong || unassignable ? 0 : size;
}
