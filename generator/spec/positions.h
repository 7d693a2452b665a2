/* Finds where a Lua string or key was written. Lua keeps no positions, so the files are scanned for their literals, and
 * a string is matched to them by content. Start with `Positions positions = {.arena = arena}`. */
#ifndef SPEC_POSITIONS_H
#define SPEC_POSITIONS_H

#include "base/map.h"
#include "base/source.h"

typedef struct {
  Arena *arena;
  LIST(struct Piece) pieces;        /* the lines of every string literal, and the names, in the order of the files */
  Map literals, lines, keys, names; /* from a text to the pieces where it starts */
  Map files;                        /* from a Source to its pieces and tables */
} Positions;

void positions_add_file(Positions *positions, const Source *source);

/* Each takes the match that is most likely meant by code at `anchor`, or gives `anchor` if there is none. */
Location positions_find_key(const Positions *positions, const char *key, Location anchor);
Location positions_find_name(const Positions *positions, const char *name, Location anchor);
void positions_find_text(const Positions *positions, Text *text, Location anchor);

#endif
