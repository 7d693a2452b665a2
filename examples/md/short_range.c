/* Checks the system, copies the sorted atoms and their list to the device, and launches the kernel for that list. */
#include "short_range.h"

#include "pair_list.h"
#include "timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const ListShape shapes[] = {
    [LIST_GATHERED] =
        {.group_size = 12, .cluster_size = 6, .j_size = 1, .batch_size = 32, .mirrored_size = 12, .word_cost = 25},
    [LIST_CLUSTERS] =
        {.group_size = 64, .cluster_size = 8, .j_size = 4, .batch_size = 4, .mirrored_size = 8, .word_cost = 120},
};

/* Padding is out of everything's range: empty slots lie this far apart along y, and empty words along x. */
static const float FAR_AWAY = 1e12f;

static void check_system(const System *system, const Cell *cell) {
  const int most_atoms = (int)(UINT32_MAX / J_ATOM) - LARGEST_GROUP;
  if (system->natoms > most_atoms) die("a pair list takes at most %d atoms, not %d", most_atoms, system->natoms);
  /* The kernels compute an excluded pair only within the cut-off, and must find it so after rounding too. */
  for (int k = 0; k < system->exclusion_count; k++) {
    const Pair pair = system->exclusions[k];
    if (!cell_has_within(cell, system->atoms[pair.i].x, system->atoms[pair.j].x, system->rc * (1 - 1e-5)))
      die("atoms %d and %d exclude each other, but are not within the cut-off of %g", pair.i, pair.j, system->rc);
  }
}

static void upload_atoms(ShortRange *part, const System *system, const Cell *cell, const Sorted *sorted) {
  const int slots = sorted->group_count * sorted->group_size;
  float4 *xq = allocate(slots, sizeof(float4)), shifts[J_SHIFTS] = {[FAR_SHIFT] = {.x = -FAR_AWAY}};
  float2 *lj = allocate(slots, sizeof(float2));
  part->atom_in_slot = allocate(system->natoms, sizeof(int));
  for (int i = 0; i < system->natoms; i++) {
    const Slot slot = sorted->slots[i];
    const Atom *atom = &system->atoms[slot.atom];
    part->atom_in_slot[i] = slot.atom;
    xq[i] = (float4){slot.x[0], slot.x[1], slot.x[2], (float)atom->q};
    lj[i] = (float2){(float)sqrt(atom->c6), (float)sqrt(atom->c12)};
  }
  for (int i = system->natoms; i < slots; i++) xq[i].y = FAR_AWAY * (float)(slots - i);
  for (int s = 0; s < SHIFTS; s++) shifts[s] = (float4){cell->shifts[s][0], cell->shifts[s][1], cell->shifts[s][2], 0};

  part->xq = device_array("xq", ww_view_1d(NULL, FLOAT4, slots), xq);
  part->lj = device_array("lj", ww_view_1d(NULL, WW_VECTOR(WW_F32, 2), slots), lj);
  part->shifts = device_array("shifts", ww_view_1d(NULL, FLOAT4, J_SHIFTS), shifts);
  part->force = device_array("force", ww_view_1d(NULL, FLOAT4, slots), NULL);
  part->energies = device_array("energies", ww_view_0d(NULL, WW_VECTOR(WW_F64, 2)), NULL);
  free(xq);
  free(lj);
}

static void upload_list(ShortRange *part, const PairList *list, int batch_size) {
  part->items = device_array("items", ww_view_1d(NULL, WW_STRUCT(PairItem), list->item_count), list->items);
  part->words = device_array("words", ww_view_2d(NULL, WW_U32, list->batch_count, batch_size), list->words);
  part->pairs = device_array("pairs", ww_view_1d(NULL, WW_U32, list->batch_count), list->pairs);
  part->exclusions = device_array("exclusions", ww_view_2d(NULL, WW_U32, list->general_count, LANES), list->exclusions);
}

ShortRange short_range_create(const System *system, ListKind kind, double list_radius) {
  if (list_radius < system->rc) die("the list radius, %g, is below the cut-off, %g", list_radius, system->rc);
  const Cell cell = cell_of(system, list_radius);
  check_system(system, &cell);

  const ListShape *shape = &shapes[kind];
  ShortRange part = {kind,
                     (float)system->beta,
                     (float)system->rc,
                     (float)system->epsfac,
                     (float)system->ewald_shift,
                     .natoms = system->natoms};
  ww_device_info device;
  check(ww_device_describe(&device));
  const clock_t start = clock();
  Sorted sorted = sort_atoms(system, &cell, shape->group_size, shape->cluster_size);
  PairList list = pair_list_build(system, &cell, &sorted, shape, (float)list_radius, device.multiprocessors);
  part.build_seconds = (double)(clock() - start) / CLOCKS_PER_SEC;

  upload_atoms(&part, system, &cell, &sorted);
  upload_list(&part, &list, shape->batch_size);
  pair_list_free(&list);
  sorted_free(&sorted);
  return part;
}

void short_range_free(ShortRange *part) {
  ww_view *views[] = {&part->xq,    &part->lj,    &part->shifts, &part->force,     &part->energies,
                      &part->items, &part->words, &part->pairs,  &part->exclusions};
  for (size_t k = 0; k < sizeof views / sizeof *views; k++) check(ww_view_free(views[k]));
  free(part->atom_in_slot);
}

static void launch(const ShortRange *p, bool with_energy, float prune_radius, const ww_view *pruned) {
  clear("clear_f_sr", &p->force);
  if (with_energy) clear("clear_e_sr", &p->energies);
  if (p->kind == LIST_GATHERED)
    LAUNCH(nonbonded_gathered, (nonbonded_gathered_options){.ENERGY = with_energy}, p->beta, p->cutoff, p->epsfac,
           p->ewald_shift, &p->xq, &p->lj, &p->shifts, &p->items, &p->words, &p->pairs, &p->exclusions, &p->force,
           &p->energies);
  else
    LAUNCH(nonbonded_clusters, (nonbonded_clusters_options){.ENERGY = with_energy, .PRUNE = pruned != NULL}, p->beta,
           p->cutoff, p->epsfac, p->ewald_shift, &p->xq, &p->lj, &p->shifts, &p->items, &p->words, &p->pairs,
           &p->exclusions, &p->force, &p->energies, prune_radius, pruned);
}

void short_range_step(const ShortRange *part, bool with_energy) { launch(part, with_energy, 0, NULL); }

void short_range_step_and_prune(ShortRange *part, bool with_energy, float radius) {
  if (part->kind != LIST_CLUSTERS) die("only a list of clusters can be pruned");
  const ww_view pruned = device_array("pairs", ww_view_1d(NULL, WW_U32, part->pairs.extent[0]), NULL);
  launch(part, with_energy, radius, &pruned);
  check(ww_synchronize(NULL));
  check(ww_view_free(&part->pairs));
  part->pairs = pruned;
}

PairEnergies short_range_read(const ShortRange *part, float3 *forces) {
  float4 *sorted = allocate(part->force.extent[0], sizeof(float4));
  download(sorted, &part->force);
  for (int i = 0; i < part->natoms; i++) {
    if (!isfinite(sorted[i].x + sorted[i].y + sorted[i].z))
      die("the force on atom %d overflows: another atom is too near it, or its parameters are too large",
          part->atom_in_slot[i]);
    forces[part->atom_in_slot[i]] = (float3){sorted[i].x, sorted[i].y, sorted[i].z};
  }
  free(sorted);
  double2 energies;
  download(&energies, &part->energies);
  if (!isfinite(energies.x + energies.y)) die("the short-range energy overflows");
  return (PairEnergies){energies.x, energies.y};
}

static double bytes(const ww_view *view) { return (double)ww_view_count(view) * (double)ww_type_size(view->type); }

void short_range_report(const ShortRange *part) {
  const double size = bytes(&part->items) + bytes(&part->words) + bytes(&part->pairs) + bytes(&part->exclusions);
  printf("list_seconds %.3f\nlist_bytes_per_atom %.1f\n", part->build_seconds, size / part->natoms);
}
