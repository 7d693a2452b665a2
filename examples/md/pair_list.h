/* The half list that the kernels of specs/nonbonded.lua read, built on the device by specs/pair_search.lua. */
#ifndef MD_PAIR_LIST_H
#define MD_PAIR_LIST_H

#include "atoms.h"

typedef struct {
  float radius, cutoff;
  int parts;   /* the items that each group is cut into */
  int growths; /* how often the list has moved to larger arrays */
  char fault[128];

  ww_view shifts, items, words, pairs, exclusions;                             /* the list */
  ww_view first_excluded, excluded;                                            /* by atom */
  ww_view bounds, spans, excluded_range2, neighbour_counts, neighbours, tally; /* for a build */
} PairList;

/* An empty list. Dies if the radius suits neither the cut-off nor the box. */
PairList pair_list_create(const System *system, const Atoms *atoms, double radius);
void pair_list_free(PairList *list);

/* Sorts the atoms, lists their pairs, and waits for that. Returns false, with the reason in `fault`, if the kernels
 * could not give the right answer for these positions. */
bool pair_list_build(PairList *list, Atoms *atoms);

double pair_list_bytes(const PairList *list);

#endif
