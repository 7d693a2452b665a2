/* Sorts the atoms into compact groups of compact clusters, and finds the groups near a group. Both lists use it. */
#ifndef MD_SORT_H
#define MD_SORT_H

#include "cell.h"

typedef struct {
  float x[3];
  int atom; /* its index in the system */
} Slot;

typedef struct {
  float low[3], high[3];
} Bounds;

/* A node of the tree of cuts. Its first child follows it. */
typedef struct {
  Bounds bounds;
  int end_group;
  int second_child; /* 0 in a leaf, which is one group */
} SortNode;

typedef struct {
  int natoms, group_size, cluster_size, group_count;
  Slot *slots; /* within a cluster, the atoms with Lennard-Jones come first */
  SortNode *nodes;
  int node_count;
} Sorted;

Sorted sort_atoms(const System *system, const Cell *cell, int group_size, int cluster_size);
void sorted_free(Sorted *sorted);

/* Only the last group can have fewer than group_size. */
int atoms_in_group(const Sorted *sorted, int group);

/* Calls `visit` for each image of a group that may be within `radius` of `group`. Over all groups, each pair is visited
 * once: from the earlier group. */
void visit_neighbours(const Sorted *sorted, const Cell *cell, int group, float radius,
                      void (*visit)(void *context, int other, int shift), void *context);

static inline bool has_lennard_jones(const Atom *atom) { return atom->c6 != 0 || atom->c12 != 0; }

#endif
