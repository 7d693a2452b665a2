/* Chooses, once, how many slabs and columns make the groups about as long as they are wide, and launches the sorts. */
#include "atoms.h"

#include "atom_sort.h"
#include "pair_search.h"
#include "timing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const int group_sizes[] = {[LIST_GATHERED] = 12, [LIST_CLUSTERS] = 64};

/* A key has a column and a place. Each bit makes the sorts slower, and finer places would not make groups smaller. */
enum { KEY_BITS = 32, MOST_PLACE_BITS = 24, PLACES_ALONG_A_GROUP = 8 };

/* The length along a vector of the cell that has atoms in it, from a sample of them. Vacuum counts for one cut-off. */
static double occupied_length(const System *system, const Cell *cell, int axis) {
  enum { MOST_SAMPLES = 4096, PRIME = 1000000007 };
  const int count = system->natoms < MOST_SAMPLES ? system->natoms : MOST_SAMPLES;
  double along[MOST_SAMPLES + 1];
  for (int k = 0; k < count; k++) {
    const double cells = dot3(system->atoms[(int64_t)k * PRIME % system->natoms].x, cell->reciprocal[axis]);
    along[k] = cells - floor(cells);
  }
  qsort(along, count, sizeof *along, compare_doubles);
  along[count] = along[0] + 1;
  const double edge = length3(cell->vectors[axis]);
  double length = 0;
  for (int k = 0; k < count; k++) length += fmin((along[k + 1] - along[k]) * edge, system->rc);
  return length;
}

static int rounded_between(double value, int least, int most) { return (int)fmin(fmax(round(value), least), most); }

/* The bits that it takes to tell so many things apart. */
static int bits_for(double count) { return (int)ceil(log2(count)); }

static int place_bits(const Atoms *atoms, double spacing) {
  double longest = 0;
  for (int axis = 0; axis < 3; axis++) longest = fmax(longest, length3(atoms->cell.vectors[axis]));
  const int room = KEY_BITS - bits_for(atoms->slabs * atoms->slab_columns);
  return (int)fmin(bits_for(longest / spacing), fmin(room, MOST_PLACE_BITS));
}

static void choose_cuts(Atoms *atoms, const System *system) {
  enum { MOST_COLUMNS = 1 << 16 };
  double length[3];
  for (int axis = 0; axis < 3; axis++) length[axis] = occupied_length(system, &atoms->cell, axis);
  const int most = atoms->groups < MOST_COLUMNS ? atoms->groups : MOST_COLUMNS;
  const double group_edge = cbrt(length[0] * length[1] * length[2] / atoms->groups);
  atoms->slabs = rounded_between(length[0] / group_edge, 1, most);
  const double slab_groups = (double)atoms->groups / atoms->slabs;
  atoms->slab_columns = rounded_between(sqrt(slab_groups * length[1] / length[2]), 1, most / atoms->slabs);
  /* The groups of a thin gas are wide, but may yet gather. */
  atoms->bits = place_bits(atoms, fmin(group_edge, system->rc) / PLACES_ALONG_A_GROUP);
}

/* The columns share the groups evenly. */
static void upload_cuts(Atoms *atoms) {
  const int groups = atoms->groups, columns = atoms->slabs * atoms->slab_columns;
  int *column_of = allocate(groups, sizeof(int)), *starts = allocate(3 * ((size_t)groups + 1), sizeof(int));
  int *of_slabs = starts, *of_columns = of_slabs + groups + 1, *of_groups = of_columns + groups + 1;
  of_slabs[atoms->slabs] = of_columns[columns] = of_groups[groups] = atoms->count;
  for (int group = groups - 1; group >= 0; group--) {
    const int column = column_of[group] = (int)((int64_t)group * columns / groups);
    of_slabs[column / atoms->slab_columns] = of_columns[column] = of_groups[group] = group * atoms->group_size;
  }
  atoms->column_of = device_array("column_of", ww_view_1d(NULL, WW_I32, groups), column_of);
  atoms->starts = device_array("starts", ww_view_2d(NULL, WW_I32, 3, groups + 1), starts);
  free(column_of);
  free(starts);
}

static void upload_atoms(Atoms *atoms, const System *system) {
  const int count = atoms->count;
  double3 *positions = allocate(count, sizeof *positions);
  float *charges = allocate(count, sizeof *charges);
  float2 *lj = allocate(count, sizeof *lj);
  int *order = allocate(count, sizeof *order);
  for (int i = 0; i < count; i++) {
    const Atom *atom = &system->atoms[i];
    positions[i] = (double3){atom->x[0], atom->x[1], atom->x[2]};
    charges[i] = (float)atom->q;
    lj[i] = (float2){(float)sqrt(atom->c6), (float)sqrt(atom->c12)};
    order[i] = i;
  }
  atoms->positions = device_array("positions", ww_view_1d(NULL, DOUBLE3, count), positions);
  atoms->charges = device_array("charges", ww_view_1d(NULL, WW_F32, count), charges);
  atoms->atom_lj = device_array("atom_lj", ww_view_1d(NULL, FLOAT2, count), lj);
  atoms->order = device_array("order", ww_view_1d(NULL, WW_I32, count), order);
  free(positions);
  free(charges);
  free(lj);
  free(order);
}

Atoms atoms_create(const System *system, ListKind kind) {
  const int count = system->natoms, size = group_sizes[kind], groups = (count + size - 1) / size;
  const int most_atoms = (int)(UINT32_MAX / J_ATOM) - group_sizes[LIST_CLUSTERS];
  if (count > most_atoms) die("a pair list takes at most %d atoms, not %d", most_atoms, count);
  Atoms atoms = {
      count,
      kind,
      cell_of(system),
      size,
      groups,
      .offsets = device_array("offsets", ww_view_1d(NULL, DOUBLE3, count), NULL),
      .places = device_array("places", ww_view_1d(NULL, WW_VECTOR(WW_I32, 3), count), NULL),
      .slot_of = device_array("slot_of", ww_view_1d(NULL, WW_I32, count), NULL),
      .spare_order = device_array("spare_order", ww_view_1d(NULL, WW_I32, count), NULL),
      .keys = device_array("keys", ww_view_2d(NULL, WW_U32, 3, count), NULL),
      .xq = device_array("xq", ww_view_1d(NULL, FLOAT4, (int64_t)groups * size), NULL),
      .lj = device_array("lj", ww_view_1d(NULL, FLOAT2, (int64_t)groups * size), NULL),
  };
  upload_atoms(&atoms, system);
  choose_cuts(&atoms, system);
  upload_cuts(&atoms);
  return atoms;
}

void atoms_free(Atoms *atoms) {
  FREE_ARRAYS(&atoms->positions, &atoms->offsets, &atoms->places, &atoms->charges, &atoms->atom_lj, &atoms->slot_of,
              &atoms->order, &atoms->spare_order, &atoms->keys, &atoms->xq, &atoms->lj, &atoms->column_of,
              &atoms->starts);
}

static void sort_runs(Atoms *atoms, ClusterOrder by, int size) {
  const ww_view unsorted = atoms->order;
  atoms->order = atoms->spare_order;
  atoms->spare_order = unsorted;
  LAUNCH(sort_clusters, by, size, &atoms->places, &atoms->atom_lj, &unsorted, &atoms->order);
}

void atoms_sort(Atoms *atoms) {
  PeriodicCell cell;
  memcpy(&cell.centre, atoms->cell.centre, sizeof cell.centre);
  memcpy(cell.vectors, atoms->cell.vectors, sizeof cell.vectors);
  memcpy(cell.reciprocal, atoms->cell.reciprocal, sizeof cell.reciprocal);
  LAUNCH(wrap_atoms, cell, atoms->bits, &atoms->positions, &atoms->offsets, &atoms->places);
  const int pieces[3] = {1, atoms->slabs, atoms->slabs * atoms->slab_columns};
  for (int axis = 0; axis < 3; axis++) {
    ww_view keys;
    check(ww_view_pick(&keys, &atoms->keys, 0, axis));
    LAUNCH(sort_keys, axis, atoms->bits, atoms->group_size, atoms->slab_columns, &atoms->column_of, &atoms->order,
           &atoms->places, &keys);
    const int bits = bits_for(pieces[axis]) + atoms->bits;
    TIMED("ww_view_sort_bits", check(ww_view_sort_bits(main_stream, &keys, &atoms->order, bits)));
  }

  /* A group is now in order along the third axis, so its halves are compact. That makes two clusters of 6, and
   * halving twice more makes 8 of 8. */
  if (atoms->kind == LIST_CLUSTERS) {
    sort_runs(atoms, BY_SECOND_AXIS, 32);
    sort_runs(atoms, BY_FIRST_AXIS, 16);
  }
  sort_runs(atoms, BY_LENNARD_JONES, atoms->kind == LIST_CLUSTERS ? 8 : 6);
  LAUNCH(fill_slots, &atoms->order, &atoms->positions, &atoms->offsets, &atoms->charges, &atoms->atom_lj,
         &atoms->slot_of, &atoms->xq, &atoms->lj);
}

ww_view atoms_filled_slots(const Atoms *atoms) { return ww_view_1d(atoms->xq.data, FLOAT4, atoms->count); }

float3 *atoms_unsorted(const Atoms *atoms, const ww_view *by_slot) {
  const size_t size = ww_type_size(by_slot->type);
  char *sorted = downloaded(by_slot);
  int *order = downloaded(&atoms->order);
  float3 *unsorted = allocate(atoms->count, sizeof *unsorted);
  for (int slot = 0; slot < atoms->count; slot++) memcpy(&unsorted[order[slot]], sorted + slot * size, sizeof(float3));
  free(sorted);
  free(order);
  return unsorted;
}
