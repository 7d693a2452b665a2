/* Packs each group's words into batches that need the same arithmetic, and cuts the batches into items, one for each
 * block of a launch. */
#include "pair_list.h"

#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Where a batch has single atoms, all its lanes compute the same clusters, so those count as a need too. */
enum { CLUSTER_SETS = 3, NEEDS = PAIR_KINDS * CLUSTER_SETS };

/* Items are sorted only within runs of this many, so that those which run together still share atoms in the cache. */
enum { SORTED_RUN = 32000 };

typedef struct {
  const System *system;
  const Sorted *sorted;
  const ListShape *shape;
  PairList list; /* with one item for each group */
  int batch_room, general_room;
  bool *has_lj;            /* for each slot */
  int *first_excluded;     /* for each slot, where its part of `excluded` starts */
  int *excluded;           /* slots */
  uint64_t *excluded_from; /* for each slot, a bit for each atom of the current group that excludes it */
  Partners waiting[NEEDS]; /* the current group's words, the most demanding first */
} Packer;

static void index_exclusions(Packer *packer, size_t slots) {
  const System *system = packer->system;
  int *slot_of = allocate(system->natoms, sizeof(int)), *first = allocate(slots + 1, sizeof(int));
  for (int slot = 0; slot < system->natoms; slot++) slot_of[packer->sorted->slots[slot].atom] = slot;
  const Pair *end = system->exclusions + system->exclusion_count;
  for (const Pair *pair = system->exclusions; pair != end; pair++) {
    first[slot_of[pair->i]]++;
    first[slot_of[pair->j]]++;
  }
  for (size_t slot = 0; slot < slots; slot++) first[slot + 1] += first[slot];
  packer->excluded = allocate(first[slots], sizeof(int));
  for (const Pair *pair = system->exclusions; pair != end; pair++) {
    packer->excluded[--first[slot_of[pair->i]]] = slot_of[pair->j];
    packer->excluded[--first[slot_of[pair->j]]] = slot_of[pair->i];
  }
  packer->first_excluded = first;
  free(slot_of);
}

/* Doing it again undoes it. Every slot excludes itself, an empty one too. */
static void toggle_exclusions(Packer *packer, int group) {
  for (int i = 0; i < packer->shape->group_size; i++) {
    const int slot = group * packer->shape->group_size + i;
    packer->excluded_from[slot] ^= 1ull << i;
    for (int k = packer->first_excluded[slot]; k < packer->first_excluded[slot + 1]; k++)
      packer->excluded_from[packer->excluded[k]] ^= 1ull << i;
  }
}

static bool has_single_atoms(const ListShape *shape) { return shape->j_size == 1; }

/* The bits of the group's clusters whose atom at `place` has Lennard-Jones. */
static unsigned clusters_with_lj(const Packer *packer, int group, int place) {
  const ListShape *shape = packer->shape;
  unsigned clusters = 0;
  for (int i = place, c = 0; i < shape->group_size; i += shape->cluster_size, c++)
    clusters |= (unsigned)packer->has_lj[group * shape->group_size + i] << c;
  return clusters;
}

static bool has_exclusions(const Packer *packer, Partner partner) {
  const ListShape *shape = packer->shape;
  uint64_t from = 0;
  for (int j = 0; j < shape->j_size; j++) from |= packer->excluded_from[partner.word / J_ATOM + j];
  for (; from; from &= from - 1)
    if (partner.clusters >> __builtin_ctzll(from) / shape->cluster_size & 1) return true;
  return false;
}

static void sort_by_need(Packer *packer, int group, const Partners *partners) {
  const ListShape *shape = packer->shape;
  const unsigned with_lj = clusters_with_lj(packer, group, 0);
  const unsigned with_more_lj =
      has_single_atoms(shape) ? clusters_with_lj(packer, group, shape->cluster_size / 2) : ~0u;
  for (size_t k = 0; k < partners->count; k++) {
    const Partner partner = partners->at[k];
    const unsigned first = partner.word / J_ATOM;
    PairKind kind = PAIRS_CHARGES;
    if (packer->has_lj[first] && (partner.clusters & with_lj))
      kind = partner.clusters & with_more_lj ? PAIRS_LJ : PAIRS_LEADING_LJ;
    if (has_exclusions(packer, partner)) kind = PAIRS_GENERAL;
    const unsigned set = has_single_atoms(shape) ? CLUSTER_SETS - partner.clusters : 0;
    add_partner(&packer->waiting[kind * CLUSTER_SETS + set], partner);
  }
}

static bool can_stand_in(int need, int other) {
  return other > need && (need % CLUSTER_SETS == 0 || need % CLUSTER_SETS == other % CLUSTER_SETS);
}

static int take(Partners *from, size_t most, Partner *to) {
  const size_t count = from->count < most ? from->count : most;
  from->count -= count;
  if (count) memcpy(to, from->at + from->count, count * sizeof(Partner));
  return (int)count;
}

/* Room that is left goes first to words that would otherwise need a partly filled batch of their own. */
static int fill_batch(Packer *packer, int need, Partner batch[]) {
  const size_t size = packer->shape->batch_size;
  size_t count = take(&packer->waiting[need], size, batch);
  for (int other = need; other < NEEDS && count < size; other++) {
    const size_t odd = packer->waiting[other].count % size;
    if (can_stand_in(need, other) && count + odd <= size) count += take(&packer->waiting[other], odd, batch + count);
  }
  for (int other = need; other < NEEDS && count < size; other++)
    if (can_stand_in(need, other)) count += take(&packer->waiting[other], size - count, batch + count);
  return (int)count;
}

static unsigned exclusions_of_lane(const Packer *packer, const unsigned words[], int lane) {
  const ListShape *shape = packer->shape;
  if (has_single_atoms(shape)) return (unsigned)packer->excluded_from[words[lane] / J_ATOM];
  unsigned bits = 0;
  for (int h = 0; h < shape->batch_size; h++) {
    const uint64_t from = packer->excluded_from[words[h] / J_ATOM + lane % shape->j_size] >> lane / shape->j_size;
    for (int c = 0; c < 8; c++) bits |= (unsigned)(from >> c * shape->cluster_size & 1) << (8 * h + c);
  }
  return bits;
}

static void add_batch(Packer *packer, int group, int need) {
  const ListShape *shape = packer->shape;
  PairList *list = &packer->list;
  if (list->batch_count == packer->batch_room) {
    if (list->batch_count > INT32_MAX / 2) die("the pair list is too long");
    packer->batch_room += packer->batch_room / 2 + 1024;
    list->words = reallocate(list->words, packer->batch_room, shape->batch_size * sizeof(unsigned));
    list->pairs = reallocate(list->pairs, packer->batch_room, sizeof(unsigned));
  }
  Partner batch[LANES];
  for (int k = fill_batch(packer, need, batch); k < shape->batch_size; k++) {
    const unsigned slot = group * shape->group_size + k * shape->j_size % shape->group_size;
    batch[k] = (Partner){slot * J_ATOM + FAR_SHIFT, 0};
  }

  unsigned *words = list->words + (size_t)list->batch_count * shape->batch_size, pairs = 0;
  for (int k = 0; k < shape->batch_size; k++) {
    words[k] = batch[k].word;
    pairs |= batch[k].clusters << (has_single_atoms(shape) ? 0 : 8 * k);
  }
  list->pairs[list->batch_count++] = pairs;
  if (need / CLUSTER_SETS != PAIRS_GENERAL) return;

  if (list->general_count == packer->general_room) {
    packer->general_room += packer->general_room / 2 + 1024;
    list->exclusions = reallocate(list->exclusions, packer->general_room, LANES * sizeof(unsigned));
  }
  unsigned *exclusions = list->exclusions + (size_t)list->general_count++ * LANES;
  for (int lane = 0; lane < LANES; lane++) exclusions[lane] = exclusions_of_lane(packer, words, lane);
}

static void pack_group(void *context, int group, const Partners *partners) {
  Packer *packer = context;
  PairList *list = &packer->list;
  PairItem *item = &list->items[list->item_count++];
  *item = (PairItem){.first = list->batch_count, .exclusions = list->general_count, .group = group};
  toggle_exclusions(packer, group);
  sort_by_need(packer, group, partners);
  for (int need = 0; need < NEEDS; need++) {
    while (packer->waiting[need].count) add_batch(packer, group, need);
    item->end[need / CLUSTER_SETS] = list->batch_count;
  }
  toggle_exclusions(packer, group);
}

typedef struct {
  PairItem item;
  double cost;
} Job;

static double batch_cost(const PairList *list, const PairItem *item, int batch) {
  static const double cluster_cost[PAIR_KINDS] = {1.35, 1.27, 1.14, 1};
  int kind = 0;
  while (batch >= item->end[kind]) kind++;
  return cluster_cost[kind] * __builtin_popcount(list->pairs[batch]);
}

static double item_cost(const PairList *list, const PairItem *item) {
  double cost = 0;
  for (int batch = item->first; batch < item->end[PAIR_KINDS - 1]; batch++) cost += batch_cost(list, item, batch);
  return cost;
}

/* Takes about 1 / `parts` of the work off the front of `rest`. */
static Job take_share(const PairList *list, PairItem *rest, double parts) {
  const double share = item_cost(list, rest) / parts;
  Job job = {*rest, 0};
  do {
    job.cost += batch_cost(list, rest, rest->first++);
    rest->exclusions++;
  } while (rest->first < rest->end[PAIR_KINDS - 1] && job.cost + batch_cost(list, rest, rest->first) / 2 < share);
  for (int kind = 0; kind < PAIR_KINDS; kind++)
    if (job.item.end[kind] > rest->first) job.item.end[kind] = rest->first;
  return job;
}

static int compare_jobs(const void *left, const void *right) {
  const Job *a = left, *b = right;
  return a->cost != b->cost ? (a->cost < b->cost) - (a->cost > b->cost) : a->item.first - b->item.first;
}

/* Splits items until there are about `wanted`, and puts the largest first, so that the device is full to the end. */
static void balance_items(PairList *list, int wanted) {
  double total = 0;
  for (int k = 0; k < list->item_count; k++) total += item_cost(list, &list->items[k]);
  Job *jobs = allocate((size_t)list->item_count + wanted + 1, sizeof(Job));
  int count = 0;
  for (int k = 0; k < list->item_count; k++) {
    PairItem rest = list->items[k];
    for (int parts = (int)fmax(round(item_cost(list, &rest) / total * wanted), 1);
         rest.first < rest.end[PAIR_KINDS - 1]; parts--)
      jobs[count++] = take_share(list, &rest, parts);
  }
  /* The runs count from the end, where it matters most that small items are plenty. */
  for (int end = count; end > 0; end -= SORTED_RUN) {
    const int first = end > SORTED_RUN ? end - SORTED_RUN : 0;
    qsort(jobs + first, end - first, sizeof(Job), compare_jobs);
  }
  list->items = reallocate(list->items, count, sizeof(PairItem));
  list->item_count = count;
  for (int k = 0; k < count; k++) list->items[k] = jobs[k].item;
  free(jobs);
}

/* More items even out the load, but each has a cost of its own, which shows once they have only a few batches. */
static int wanted_items(const PairList *list, int multiprocessors) {
  return (int)fmin(fmax(list->batch_count / 5.0, 12 * multiprocessors), 32 * multiprocessors);
}

PairList pair_list_build(const System *system, const Cell *cell, const Sorted *sorted, const ListShape *shape,
                         float radius, int multiprocessors) {
  const size_t slots = (size_t)sorted->group_count * shape->group_size;
  Packer packer = {system,
                   sorted,
                   shape,
                   .list.items = allocate(sorted->group_count, sizeof(PairItem)),
                   .has_lj = allocate(slots, sizeof(bool)),
                   .excluded_from = allocate(slots, sizeof(uint64_t))};
  for (int slot = 0; slot < system->natoms; slot++)
    packer.has_lj[slot] = has_lennard_jones(&system->atoms[sorted->slots[slot].atom]);
  index_exclusions(&packer, slots);
  search_pairs(system, cell, sorted, shape, radius, pack_group, &packer);

  balance_items(&packer.list, wanted_items(&packer.list, multiprocessors));

  for (int need = 0; need < NEEDS; need++) free(packer.waiting[need].at);
  free(packer.has_lj);
  free(packer.first_excluded);
  free(packer.excluded);
  free(packer.excluded_from);
  return packer.list;
}

void pair_list_free(PairList *list) {
  free(list->items);
  free(list->words);
  free(list->pairs);
  free(list->exclusions);
}
