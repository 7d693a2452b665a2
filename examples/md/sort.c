/* The atoms are cut in two again and again, by count, across the longest side of their bounds. Unlike a grid, that
 * follows the density, so a box that is mostly vacuum costs no more than a full one. */
#include "sort.h"

#include "support.h"

#include <math.h>
#include <stdlib.h>

static Bounds bounds_of(const Slot *slots, int count) {
  Bounds bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
  for (int i = 0; i < count; i++)
    for (int d = 0; d < 3; d++) {
      if (slots[i].x[d] < bounds.low[d]) bounds.low[d] = slots[i].x[d];
      if (slots[i].x[d] > bounds.high[d]) bounds.high[d] = slots[i].x[d];
    }
  return bounds;
}

static void swap(Slot *a, Slot *b) {
  const Slot first = *a;
  *a = *b;
  *b = first;
}

/* Quickselect: brings the `wanted` lowest along `axis` to the front. */
static void select_lowest(Slot *slots, int count, int axis, int wanted) {
  uint32_t random = 1;
  for (int first = 0, last = count - 1; first < last;) {
    random = random * 1664525 + 1013904223;
    const float pivot = slots[first + ((uint64_t)random * (last - first + 1) >> 32)].x[axis];
    int i = first, j = last;
    while (i <= j) {
      while (slots[i].x[axis] < pivot) i++;
      while (slots[j].x[axis] > pivot) j--;
      if (i <= j) swap(&slots[i++], &slots[j--]);
    }
    if (j < wanted) first = i;
    if (wanted < i) last = j;
  }
}

/* Cuts after a multiple of `size` atoms, and returns that number. Where the pieces would be cubes in an odd number of
 * layers, the cut falls between two layers and not in the middle. */
static int cut(Slot *slots, int count, Bounds bounds, int size) {
  const int pieces = (count + size - 1) / size;
  double sides[3];
  int axis = 0;
  for (int d = 0; d < 3; d++) {
    sides[d] = bounds.high[d] - bounds.low[d];
    if (sides[d] > sides[axis]) axis = d;
  }
  const double cube_side = cbrt(sides[0] * sides[1] * sides[2] / pieces);
  const double layers = fmin(fmax(round(sides[axis] / cube_side), 2), pieces);
  const int lower = (int)round(pieces * floor(layers / 2) / layers) * size;
  select_lowest(slots, count, axis, lower);
  return lower;
}

static void sort_clusters(const System *system, Slot *slots, int count, int cluster_size) {
  if (count > cluster_size) {
    const int lower = cut(slots, count, bounds_of(slots, count), cluster_size);
    sort_clusters(system, slots, lower, cluster_size);
    sort_clusters(system, slots + lower, count - lower, cluster_size);
    return;
  }
  if (count > cluster_size / 2) cut(slots, count, bounds_of(slots, count), cluster_size / 2);
  for (int i = 0, leading = 0; i < count; i++)
    if (has_lennard_jones(&system->atoms[slots[i].atom])) swap(&slots[leading++], &slots[i]);
}

static void sort_groups(const System *system, Sorted *sorted, int first, int count) {
  Slot *slots = sorted->slots + first;
  SortNode *node = &sorted->nodes[sorted->node_count++];
  *node = (SortNode){bounds_of(slots, count), (first + count - 1) / sorted->group_size + 1, 0};
  if (count <= sorted->group_size) {
    sort_clusters(system, slots, count, sorted->cluster_size);
    return;
  }
  const int lower = cut(slots, count, node->bounds, sorted->group_size);
  sort_groups(system, sorted, first, lower);
  node->second_child = sorted->node_count;
  sort_groups(system, sorted, first + lower, count - lower);
}

Sorted sort_atoms(const System *system, const Cell *cell, int group_size, int cluster_size) {
  const int groups = (system->natoms + group_size - 1) / group_size;
  Sorted sorted = {system->natoms,
                   group_size,
                   cluster_size,
                   groups,
                   .slots = allocate(system->natoms, sizeof(Slot)),
                   .nodes = allocate(2 * (size_t)groups, sizeof(SortNode))};
  /* Floats are finest near zero, so a droplet in a large box is moved there. A whole number is subtracted exactly. */
  float centre[3];
  cell_wrap(cell, system->atoms[0].x, centre);
  for (int i = 0; i < system->natoms; i++) {
    double x[3];
    for (int d = 0; d < 3; d++) x[d] = system->atoms[i].x[d] - roundf(centre[d]);
    cell_wrap(cell, x, sorted.slots[i].x);
    sorted.slots[i].atom = i;
  }
  sort_groups(system, &sorted, 0, system->natoms);
  return sorted;
}

void sorted_free(Sorted *sorted) {
  free(sorted->slots);
  free(sorted->nodes);
}

int atoms_in_group(const Sorted *sorted, int group) {
  const int rest = sorted->natoms - group * sorted->group_size;
  return rest < sorted->group_size ? rest : sorted->group_size;
}

static float distance2(const Bounds *a, const Bounds *b, const float shift_of_b[3]) {
  float sum = 0;
  for (int d = 0; d < 3; d++) {
    const float below = a->low[d] - shift_of_b[d] - b->high[d], above = b->low[d] - (a->high[d] - shift_of_b[d]);
    const float gap = below > above ? below : above;
    sum += gap > 0 ? gap * gap : 0;
  }
  return sum;
}

void visit_neighbours(const Sorted *sorted, const Cell *cell, int group, float radius,
                      void (*visit)(void *context, int other, int shift), void *context) {
  const Bounds own = bounds_of(sorted->slots + group * sorted->group_size, atoms_in_group(sorted, group));
  for (int shift = 0; shift < SHIFTS; shift++) {
    const int first_group = shift < NO_SHIFT ? group + 1 : group;
    int waiting[64], count = 1; /* a cut leaves at most two thirds on either side, so the tree is shallower than this */
    for (waiting[0] = 0; count > 0;) {
      const int index = waiting[--count];
      const SortNode *node = &sorted->nodes[index];
      if (node->end_group <= first_group || distance2(&own, &node->bounds, cell->shifts[shift]) >= radius * radius)
        continue;
      if (!node->second_child) {
        visit(context, node->end_group - 1, shift);
        continue;
      }
      waiting[count++] = node->second_child;
      waiting[count++] = index + 1;
    }
  }
}
