/* The half lists that the kernels of specs/nonbonded.lua read. The two differ only in their shape. pair_search.c finds
 * the j atoms of each group, and pair_list.c packs them into batches and items. */
#ifndef MD_PAIR_LIST_H
#define MD_PAIR_LIST_H

#include "nonbonded.h"
#include "sort.h"

enum { LARGEST_GROUP = 64, LANES = 32, FAR_SHIFT = SHIFTS };

typedef struct {
  int group_size, cluster_size;
  int j_size;        /* the atoms that one word of the list names */
  int batch_size;    /* in words */
  int mirrored_size; /* within each run of so many of a group's atoms, pairs are listed both ways at half weight */
  int word_cost;     /* the work for a word, beside that for its clusters, in percent of a cluster's */
} ListShape;

/* One word of a group's list. */
typedef struct {
  unsigned word;
  unsigned clusters; /* a bit for each cluster of the group that has an atom in range */
} Partner;

typedef struct {
  Partner *at;
  size_t count, room;
} Partners;

typedef struct {
  PairItem *items;
  unsigned *words, *pairs, *exclusions;
  int item_count, batch_count, general_count;
} PairList;

/* Calls `found` once for each group, in order. Dies if two atoms coincide and do not exclude each other. */
void search_pairs(const System *system, const Cell *cell, const Sorted *sorted, const ListShape *shape, float radius,
                  void (*found)(void *context, int group, const Partners *partners), void *context);

PairList pair_list_build(const System *system, const Cell *cell, const Sorted *sorted, const ListShape *shape,
                         float radius, int multiprocessors);
void pair_list_free(PairList *list);

void add_partner(Partners *partners, Partner partner);

#endif
