/* Finds the known name that is nearest to a misspelt one. Start with `Speller speller = {.wrong = name}`. */
#ifndef BASE_SPELLING_H
#define BASE_SPELLING_H

#include "base/arena.h"

typedef struct {
  const char *wrong;
  const char *best;
  size_t distance;
} Speller;

void speller_offer(Speller *speller, const char *candidate);

/* "; did you mean 'NAME'?", or "" when nothing offered was near. */
const char *speller_hint(Arena *arena, const Speller *speller);

#endif
