/* Nearness is the number of insertions, deletions, replacements and swaps of neighbours, ignoring case. A name is
 * near if about a third of it, or less, must change. Ties go to the first in the alphabet, so that the order of the
 * offers does not matter. */
#include "base/spelling.h"

#include <string.h>

enum { LONGEST_COMPARED = 64 };

static bool same_letter(char a, char b) {
  const bool is_letter = (a | 0x20) >= 'a' && (a | 0x20) <= 'z';
  return is_letter ? (a | 0x20) == (b | 0x20) : a == b;
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* Gives up with more than `allowed` once the distance must be more. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length, size_t allowed) {
  size_t rows[3][LONGEST_COMPARED + 1];
  for (size_t j = 0; j <= b_length; j++) rows[0][j] = j;
  for (size_t i = 1; i <= a_length; i++) {
    size_t *row = rows[i % 3];
    const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
    size_t least = row[0] = i;
    for (size_t j = 1; j <= b_length; j++) {
      row[j] = smaller(smaller(above[j], row[j - 1]) + 1, above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
        row[j] = smaller(row[j], two_above[j - 2] + 1);
      least = smaller(least, row[j]);
    }
    if (least > allowed) return least;
  }
  return rows[a_length % 3][b_length];
}

void speller_offer(Speller *speller, const char *candidate) {
  const size_t wrong_length = strlen(speller->wrong), length = strlen(candidate);
  const size_t shorter = smaller(wrong_length, length), longer = wrong_length + length - shorter;
  const size_t allowed = (longer + 1) / 3;
  if (longer > LONGEST_COMPARED || longer - shorter > allowed || strcmp(candidate, speller->wrong) == 0) return;
  const size_t distance = edit_distance(speller->wrong, wrong_length, candidate, length, allowed);
  if (distance > allowed) return;
  if (!speller->best || distance < speller->distance ||
      (distance == speller->distance && strcmp(candidate, speller->best) < 0)) {
    speller->best = candidate;
    speller->distance = distance;
  }
}

const char *speller_hint(Arena *arena, const Speller *speller) {
  return speller->best ? arena_format(arena, "; did you mean '%s'?", speller->best) : "";
}
