/* The reciprocal part is a chain of short kernels, so its stream is the urgent one. The short-range kernel then takes
 * whatever room they leave. */
#include "forces.h"

#include "graph.h"
#include "timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Forces forces_create(const System *system, ListKind kind, double list_radius) {
  Forces forces = {short_range_create(system, kind, list_radius), .second_stream = urgent_stream_create()};
  const ww_view atoms = atoms_filled_slots(&forces.short_range.atoms);
  forces.reciprocal = reciprocal_create(system, pme_path_select(system->natoms), &atoms);
  check(ww_event_create(&forces.forked));
  check(ww_event_create(&forces.joined));
  return forces;
}

void forces_free(Forces *forces) {
  reciprocal_destroy(forces->reciprocal);
  short_range_free(&forces->short_range);
  check(ww_event_destroy(forces->forked));
  check(ww_event_destroy(forces->joined));
  check(ww_stream_destroy(forces->second_stream));
}

void forces_compute(const Forces *forces, Outputs outputs) {
  check(ww_event_record(main_stream, forces->forked));
  check(ww_stream_wait(forces->second_stream, forces->forked));
  reciprocal_step(forces->reciprocal, forces->second_stream, outputs);
  check(ww_event_record(forces->second_stream, forces->joined));
  short_range_step(&forces->short_range, outputs);
  check(ww_stream_wait(main_stream, forces->joined));
}

Energies forces_energies(const Forces *forces) {
  const PairEnergies pairs = short_range_energies(&forces->short_range);
  const double reciprocal = reciprocal_energy(forces->reciprocal);
  return (Energies){pairs.lennard_jones, pairs.coulomb, reciprocal, pairs.lennard_jones + pairs.coulomb + reciprocal};
}

void forces_virial(const Forces *forces, double virial[3][3]) {
  memset(virial, 0, 3 * sizeof *virial);
  short_range_add_virial(&forces->short_range, virial);
  reciprocal_add_virial(forces->reciprocal, virial);
}

void forces_write(const Forces *forces, const char *path) {
  const Atoms *atoms = &forces->short_range.atoms;
  float3 *f_sr = short_range_forces(&forces->short_range);
  float3 *f_rec = atoms_unsorted(atoms, reciprocal_forces(forces->reciprocal));
  for (int i = 0; i < atoms->count; i++)
    if (!isfinite(f_rec[i].x + f_rec[i].y + f_rec[i].z)) reciprocal_overflow();
  if (path) {
    FILE *file = fopen(path, "w");
    for (int i = 0; file && i < atoms->count; i++)
      fprintf(file, "%.9g %.9g %.9g %.9g %.9g %.9g\n", f_sr[i].x, f_sr[i].y, f_sr[i].z, f_rec[i].x, f_rec[i].y,
              f_rec[i].z);
    if (!file || ferror(file) || fclose(file)) cannot_write(path);
  }
  free(f_sr);
  free(f_rec);
}

typedef struct {
  Forces *forces;
  Outputs outputs;
} Timed;

static void build_list(void *context) {
  ShortRange *part = &((Timed *)context)->forces->short_range;
  if (!pair_list_build(&part->list, &part->atoms)) die("%s", part->list.fault);
}

static void compute_in_turn(void *context) {
  const Timed *timed = context;
  short_range_step(&timed->forces->short_range, timed->outputs);
  reciprocal_step(timed->forces->reciprocal, main_stream, timed->outputs);
}

void forces_time(Forces *forces, Outputs outputs) {
  Timed timed = {forces, outputs};
  const ShortRange *part = &forces->short_range;
  printf("list_seconds %.6f\n", median_wall_seconds(build_list, &timed));
  printf("list_bytes_per_atom %.1f\n", pair_list_bytes(&part->list) / part->atoms.count);
  reciprocal_report(forces->reciprocal);
  time_parts("list builds", build_list, &timed);
  time_parts("steps", compute_in_turn, &timed);
}
