/* Launches a build, and reads its tally. A list starts with no room, and whenever a build finds an array too small it
 * is made larger and the build is repeated. */
#include "pair_list.h"

#include "pair_search.h"
#include "timing.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Groups are cut until there are about so many items, which fills the device. */
enum { ITEMS_A_MULTIPROCESSOR = 32 };

static const int batch_words[] = {[LIST_GATHERED] = 32, [LIST_CLUSTERS] = 4};

/* Each item has a cost of its own, which shows once it has only a few batches. */
static const int most_parts[] = {[LIST_GATHERED] = 4, [LIST_CLUSTERS] = 24};

static void upload_exclusions(PairList *list, const System *system) {
  int *first = allocate((size_t)system->natoms + 1, sizeof(int));
  int *excluded = allocate(system->exclusion_count, 2 * sizeof(int));
  for (int k = 0; k < system->exclusion_count; k++) {
    first[system->exclusions[k].i]++;
    first[system->exclusions[k].j]++;
  }
  for (int i = 0; i < system->natoms; i++) first[i + 1] += first[i];
  for (int k = 0; k < system->exclusion_count; k++) {
    const Pair pair = system->exclusions[k];
    excluded[--first[pair.i]] = pair.j;
    excluded[--first[pair.j]] = pair.i;
  }
  list->first_excluded = device_array("first_excluded", ww_view_1d(NULL, WW_I32, system->natoms + 1), first);
  list->excluded = device_array("excluded", ww_view_1d(NULL, WW_I32, first[system->natoms]), excluded);
  free(first);
  free(excluded);
}

static ww_view upload_shifts(const Cell *cell) {
  float4 shifts[J_SHIFTS] = {[FAR_SHIFT] = {.x = -1e12f}};
  for (int s = 0; s < SHIFTS; s++) {
    const int a = s % 3 - 1, b = s / 3 % 3 - 1, c = s / 9 - 1;
    double shift[3];
    for (int d = 0; d < 3; d++) shift[d] = a * cell->vectors[0][d] + b * cell->vectors[1][d] + c * cell->vectors[2][d];
    shifts[s] = (float4){(float)shift[0], (float)shift[1], (float)shift[2], 0};
  }
  return device_array("shifts", ww_view_1d(NULL, FLOAT4, J_SHIFTS), shifts);
}

PairList pair_list_create(const System *system, const Atoms *atoms, double radius) {
  if (radius < system->rc) die("the list radius, %g, is below the cut-off, %g", radius, system->rc);
  if (atoms->cell.shortest < 2 * radius)
    die("the box is too small for a list radius of %g: it repeats after %g, less than twice that; try --tile", radius,
        atoms->cell.shortest);
  ww_device_info device;
  check(ww_device_describe(&device));
  const int groups = atoms->groups;
  const double wanted_parts = round((double)ITEMS_A_MULTIPROCESSOR * device.multiprocessors / groups);
  const int parts = (int)fmin(fmax(wanted_parts, 1), fmin(most_parts[atoms->kind], groups));
  PairList list = {
      (float)radius,
      (float)system->rc,
      parts,
      .shifts = upload_shifts(&atoms->cell),
      .items = device_array("items", ww_view_1d(NULL, WW_STRUCT(PairItem), (int64_t)groups * parts), NULL),
      .words = device_array("words", ww_view_2d(NULL, WW_U32, 0, batch_words[atoms->kind]), NULL),
      .pairs = device_array("pairs", ww_view_1d(NULL, WW_U32, 0), NULL),
      .exclusions = device_array("exclusions", ww_view_2d(NULL, WW_U32, 0, 32), NULL),
      .bounds = device_array("bounds", ww_view_1d(NULL, WW_STRUCT(GroupBounds), groups), NULL),
      .spans = device_array("spans", ww_view_2d(NULL, WW_VECTOR(WW_I32, 2), 3, groups), NULL),
      .excluded_range2 = device_array("excluded_range2", ww_view_1d(NULL, WW_F32, atoms->xq.extent[0]), NULL),
      .neighbour_counts = device_array("neighbour_counts", ww_view_1d(NULL, WW_I32, groups), NULL),
      .neighbours = device_array("neighbours", ww_view_2d(NULL, WW_U32, groups, 0), NULL),
      .tally = device_array("tally", ww_view_1d(NULL, WW_U64, TALLIES), NULL),
  };
  upload_exclusions(&list, system);
  return list;
}

void pair_list_free(PairList *list) {
  FREE_ARRAYS(&list->shifts, &list->items, &list->words, &list->pairs, &list->exclusions, &list->first_excluded,
              &list->excluded, &list->bounds, &list->spans, &list->excluded_range2, &list->neighbour_counts,
              &list->neighbours, &list->tally);
}

static void search(const PairList *list, const Atoms *atoms) {
  const Cell *cell = &atoms->cell;
  double edges = 0;
  for (int axis = 0; axis < 3; axis++) edges += length3(cell->vectors[axis]);
  const float slack = (float)(2 * FLT_EPSILON * edges); /* the most that rounding adds to a distance */
  const float radius = list->radius + slack;
  int reach[3];
  for (int axis = 0; axis < 3; axis++) {
    const double cells = radius * length3(cell->reciprocal[axis]);
    reach[axis] = (int)ldexp(fmin(cells, 2), atoms->bits) + 1;
  }

  clear("clear_tally", &list->tally);
  LAUNCH(bound_groups, atoms->group_size, atoms->bits, &atoms->xq, &atoms->order, &atoms->places, &atoms->keys,
         &atoms->starts, &list->bounds, &list->spans, &list->neighbour_counts);
  LAUNCH(bound_exclusions, list->cutoff, slack, &atoms->xq, &list->shifts, &atoms->order, &atoms->slot_of,
         &list->first_excluded, &list->excluded, &list->excluded_range2, &list->tally);
  LAUNCH(find_neighbours, radius, (int3){reach[0], reach[1], reach[2]}, atoms->bits, atoms->group_size, atoms->slabs,
         atoms->slab_columns, &list->spans, &atoms->starts, &atoms->column_of, &list->bounds, &list->shifts,
         &list->neighbour_counts, &list->neighbours);
  LAUNCH(pack_words, (pack_words_options){.GATHERED = atoms->kind == LIST_GATHERED}, radius, list->parts, &atoms->xq,
         &atoms->lj, &list->excluded_range2, &list->shifts, &atoms->order, &atoms->slot_of, &list->first_excluded,
         &list->excluded, &list->neighbour_counts, &list->neighbours, &list->items, &list->words, &list->pairs,
         &list->exclusions, &list->tally);
}

/* Gives a dimension of `array` room for `needed` and a quarter more, if it has too little. The contents are lost. */
static bool grow(ww_view *array, int dimension, uint64_t needed) {
  if (needed <= (uint64_t)array->extent[dimension]) return false;
  if (needed > INT32_MAX / 2) die("the pair list is too long");
  ww_view larger = {.type = array->type, .rank = array->rank, .extent = {array->extent[0], array->extent[1]}};
  larger.extent[dimension] = (int64_t)(needed + needed / 4);
  const char *label = array->label;
  FREE_ARRAYS(array);
  *array = device_array(label, larger, NULL);
  return true;
}

static bool grow_to(PairList *list, const uint64_t tally[TALLIES]) {
  bool has_grown = grow(&list->neighbours, 1, tally[TALLY_NEIGHBOURS]);
  has_grown |= grow(&list->words, 0, tally[TALLY_BATCHES]);
  has_grown |= grow(&list->pairs, 0, tally[TALLY_BATCHES]);
  has_grown |= grow(&list->exclusions, 0, tally[TALLY_GENERAL_BATCHES]);
  list->growths += has_grown;
  return has_grown;
}

bool pair_list_build(PairList *list, Atoms *atoms) {
  uint64_t tally[TALLIES];
  atoms_sort(atoms);
  do {
    search(list, atoms);
    TIMED("read_tally", download(tally, &list->tally));
  } while (grow_to(list, tally));

  const uint64_t distant = tally[TALLY_DISTANT_PAIR], coincident = tally[TALLY_COINCIDENT_PAIR];
  if (distant)
    snprintf(list->fault, sizeof list->fault,
             "atoms %d and %d exclude each other, but are not within the cut-off of %g", (int)(distant >> 32),
             (int)distant, list->cutoff);
  else if (coincident)
    snprintf(list->fault, sizeof list->fault, "atoms %d and %d are at the same position, and do not exclude each other",
             (int)(coincident >> 32), (int)coincident);
  return !distant && !coincident;
}

double pair_list_bytes(const PairList *list) {
  return array_bytes(&list->items) + array_bytes(&list->words) + array_bytes(&list->pairs) +
         array_bytes(&list->exclusions);
}
