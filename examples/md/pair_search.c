/* Measures every distance between each two groups that are near each other, so the list needs no pruning, and gives
 * their pairs to the group for which they are less work. */
#include "pair_list.h"
#include "support.h"

#include <stdlib.h>

/* Two atoms this near are at one position, as far as wrapping them in single precision can tell. */
static const float COINCIDENT = 1e-5f;

typedef struct {
  const System *system;
  const Cell *cell;
  const Sorted *sorted;
  const ListShape *shape;
  float radius;
  float *x[3];                         /* the sorted coordinates, laid out so that the compiler can vectorise */
  unsigned cluster_bit[LARGEST_GROUP]; /* for each atom of a group */
  Partners *partners;                  /* for each group */
  int group;
} Search;

void add_partner(Partners *partners, Partner partner) {
  if (partners->count == partners->room) {
    partners->room = 2 * partners->room + 64;
    partners->at = reallocate(partners->at, partners->room, sizeof(Partner));
  }
  partners->at[partners->count++] = partner;
}

static int compare_pairs(const void *left, const void *right) {
  const Pair *a = left, *b = right;
  return a->i != b->i ? a->i - b->i : a->j - b->j;
}

static void refuse_unless_excluded(const Search *search, int slot_i, int slot_j) {
  const int a = search->sorted->slots[slot_i].atom, b = search->sorted->slots[slot_j].atom;
  const Pair pair = {a < b ? a : b, a < b ? b : a};
  const System *system = search->system;
  if (a != b && !(system->exclusion_count &&
                  bsearch(&pair, system->exclusions, system->exclusion_count, sizeof pair, compare_pairs)))
    die("atoms %d and %d are at the same position, and do not exclude each other", pair.i, pair.j);
}

/* Finds, for each atom of either group, the clusters of the other group that are in its range. */
static void measure(const Search *search, int other, int shift, unsigned of_own[], unsigned of_other[]) {
  const int first_i = search->group * search->shape->group_size,
            count_i = atoms_in_group(search->sorted, search->group);
  const int first_j = other * search->shape->group_size, count_j = atoms_in_group(search->sorted, other);
  const float *x = search->x[0] + first_j, *y = search->x[1] + first_j, *z = search->x[2] + first_j;
  const float *moved = search->cell->shifts[shift], radius2 = search->radius * search->radius;
  for (int i = 0; i < count_i; i++) {
    const float *own = search->sorted->slots[first_i + i].x;
    const float xi = own[0] - moved[0], yi = own[1] - moved[1], zi = own[2] - moved[2];
    const unsigned own_bit = search->cluster_bit[i];
    unsigned in_range = 0, coincide = 0;
    float r2[LARGEST_GROUP];
    for (int j = 0; j < count_j; j++) {
      r2[j] = (xi - x[j]) * (xi - x[j]) + (yi - y[j]) * (yi - y[j]) + (zi - z[j]) * (zi - z[j]);
      const unsigned is_near = -(unsigned)(r2[j] < radius2);
      of_other[j] |= is_near & own_bit;
      in_range |= is_near & search->cluster_bit[j];
      coincide |= -(unsigned)(r2[j] < COINCIDENT * COINCIDENT);
    }
    of_own[i] = in_range;
    for (int j = 0; coincide && j < count_j; j++)
      if (r2[j] < COINCIDENT * COINCIDENT) refuse_unless_excluded(search, first_i + i, first_j + j);
  }
}

/* Gives the first atom of each word the clusters of all its atoms, and returns the work for those words. */
static int merge_into_words(const ListShape *shape, unsigned clusters[]) {
  int cost = 0;
  for (int j = 0; j < shape->group_size; j += shape->j_size) {
    for (int k = 1; k < shape->j_size; k++) clusters[j] |= clusters[j + k];
    cost += (clusters[j] ? shape->word_cost : 0) + 100 * __builtin_popcount(clusters[j]);
  }
  return cost;
}

static void add_words(Search *search, int group, int other, unsigned flags, const unsigned clusters[]) {
  const ListShape *shape = search->shape;
  for (int j = 0; j < shape->group_size; j += shape->j_size)
    if (clusters[j])
      add_partner(&search->partners[group],
                  (Partner){(unsigned)(other * shape->group_size + j) * J_ATOM + flags, clusters[j]});
}

/* A group with itself. Pairs within a mirrored run count half each way; the others go to the earlier cluster. */
static void add_own_words(Search *search, unsigned clusters[]) {
  const ListShape *shape = search->shape;
  const int run = shape->mirrored_size / shape->cluster_size;
  unsigned mirrored[LARGEST_GROUP] = {0};
  for (int j = 0; j < shape->group_size; j += shape->j_size) {
    const int first = j / shape->mirrored_size * run;
    mirrored[j] = clusters[j] & ((1u << run) - 1) << first;
    clusters[j] &= (1u << first) - 1;
  }
  add_words(search, search->group, search->group, J_HALF_WEIGHT + NO_SHIFT, mirrored);
  add_words(search, search->group, search->group, NO_SHIFT, clusters);
}

static void add_neighbour(void *context, int other, int shift) {
  Search *search = context;
  unsigned of_own[LARGEST_GROUP] = {0}, of_other[LARGEST_GROUP] = {0};
  measure(search, other, shift, of_own, of_other);
  const int cost_there = merge_into_words(search->shape, of_own), cost_here = merge_into_words(search->shape, of_other);
  if (other == search->group && shift == NO_SHIFT)
    add_own_words(search, of_other);
  else if (cost_here < cost_there + (search->group + other) % 2)
    add_words(search, search->group, other, shift, of_other);
  else
    add_words(search, other, search->group, SHIFTS - 1 - shift, of_own);
}

void search_pairs(const System *system, const Cell *cell, const Sorted *sorted, const ListShape *shape, float radius,
                  void (*found)(void *context, int group, const Partners *partners), void *context) {
  Search search = {system, cell, sorted, shape, radius, .partners = allocate(sorted->group_count, sizeof(Partners))};
  for (int d = 0; d < 3; d++) {
    search.x[d] = allocate(sorted->natoms, sizeof(float));
    for (int i = 0; i < sorted->natoms; i++) search.x[d][i] = sorted->slots[i].x[d];
  }
  for (int i = 0; i < shape->group_size; i++) search.cluster_bit[i] = 1u << i / shape->cluster_size;

  /* A group hands pairs only to later ones, so its own list is complete after its turn. */
  for (; search.group < sorted->group_count; search.group++) {
    visit_neighbours(sorted, cell, search.group, radius, add_neighbour, &search);
    found(context, search.group, &search.partners[search.group]);
    free(search.partners[search.group].at);
  }
  for (int d = 0; d < 3; d++) free(search.x[d]);
  free(search.partners);
}
