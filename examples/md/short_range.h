/* The short-range part of a step: Lennard-Jones and real-space Ewald forces, from the kernels of specs/nonbonded.lua.
 */
#ifndef MD_SHORT_RANGE_H
#define MD_SHORT_RANGE_H

#include "support.h"
#include "system.h"

typedef enum { LIST_GATHERED, LIST_CLUSTERS } ListKind;

typedef struct {
  double lennard_jones, coulomb;
} PairEnergies;

typedef struct {
  ListKind kind;
  float beta, cutoff, epsfac, ewald_shift;
  int natoms;
  int *atom_in_slot;
  ww_view xq, lj, shifts, force, energies; /* atoms are in the order of their slots */
  ww_view items, words, pairs, exclusions; /* the list */
  double build_seconds;
} ShortRange;

/* Sorts the atoms and builds their list. Dies, with the reason, if the kernels could not give the right answer. */
ShortRange short_range_create(const System *system, ListKind kind, double list_radius);
void short_range_free(ShortRange *part);

void short_range_step(const ShortRange *part, bool with_energy);

/* A step of the cluster kernel that also drops from the list the pairs of clusters that are not within `radius`. */
void short_range_step_and_prune(ShortRange *part, bool with_energy, float radius);

/* The last step's forces, in the system's order, and the energies of the last step that had them. */
PairEnergies short_range_read(const ShortRange *part, float3 *forces);

/* Prints the time that the list took to build, and its size. */
void short_range_report(const ShortRange *part);

#endif
