/* Both nonbonded kernels, with their lists, against a sum over all pairs and images in double precision. */
#include "short_range.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* The force's is relative to the root mean square, and an energy's to the sum of its terms' sizes. */
static const double FORCE_TOLERANCE = 2e-5, ENERGY_TOLERANCE = 2e-6;

static const double CUBIC[3][3] = {{2.5, 0, 0}, {0, 2.5, 0}, {0, 0, 2.5}};
static const double TRICLINIC[3][3] = {{2.6, 0, 0}, {0.9, 2.5, 0}, {-0.8, 1.1, 2.4}};

static uint64_t random_state = 1;

static double uniform(double low, double high) {
  random_state = random_state * 6364136223846793005u + 1442695040888963407u;
  return low + (high - low) * ldexp((double)(random_state >> 11), -53);
}

/* The sum */

typedef struct {
  double (*forces)[3];
  PairEnergies energies, sizes;
  double virial[3][3], virial_size;
} Sum;

/* From atom j to atom i. The boxes here are no more skewed than this search allows. */
static double nearest_image(const System *system, int i, int j, double nearest[3]) {
  double reciprocal[3][3], d[3], cells[3], least = INFINITY;
  box_reciprocal(system, reciprocal);
  for (int c = 0; c < 3; c++) d[c] = system->atoms[i].x[c] - system->atoms[j].x[c];
  for (int k = 0; k < 3; k++) cells[k] = round(dot3(d, reciprocal[k]));
  for (int image = 0; image < 27; image++) {
    const int steps[3] = {image % 3 - 1, image / 3 % 3 - 1, image / 9 - 1};
    double moved[3] = {d[0], d[1], d[2]};
    for (int k = 0; k < 3; k++)
      for (int c = 0; c < 3; c++) moved[c] -= (cells[k] + steps[k]) * system->box[k][c];
    if (dot3(moved, moved) >= least) continue;
    least = dot3(moved, moved);
    memcpy(nearest, moved, sizeof moved);
  }
  return sqrt(least);
}

static void add_energies(Sum *sum, double lennard_jones, double coulomb) {
  sum->energies.lennard_jones += lennard_jones;
  sum->energies.coulomb += coulomb;
  sum->sizes.lennard_jones += fabs(lennard_jones);
  sum->sizes.coulomb += fabs(coulomb);
}

static void add_pair(const System *system, int i, int j, bool is_excluded, Sum *sum) {
  double d[3];
  const Atom *a = &system->atoms[i], *b = &system->atoms[j];
  const double r = nearest_image(system, i, j, d), beta = system->beta, qq = system->epsfac * a->q * b->q;
  if (r >= system->rc) return;
  const double gauss = M_2_SQRTPI * beta * exp(-beta * beta * r * r);
  const double c6 = sqrt(a->c6 * b->c6), c12 = sqrt(a->c12 * b->c12);
  double force = 0;
  if (!is_excluded) {
    add_energies(sum, c12 * (pow(r, -12) - pow(system->rc, -12)) - c6 * (pow(r, -6) - pow(system->rc, -6)),
                 qq * (erfc(beta * r) / r - system->ewald_shift));
    force = qq * (erfc(beta * r) / r + gauss) / r + 12 * c12 * pow(r, -13) - 6 * c6 * pow(r, -7);
  } else if (r > 0) {
    add_energies(sum, 0, -qq * erf(beta * r) / r);
    force = qq * (gauss - erf(beta * r) / r) / r;
  } else {
    add_energies(sum, 0, -qq * gauss);
  }
  for (int c = 0; r > 0 && c < 3; c++) {
    sum->forces[i][c] += force * d[c] / r;
    sum->forces[j][c] -= force * d[c] / r;
    for (int row = 0; row < 3; row++) sum->virial[row][c] += d[row] * force * d[c] / r;
  }
  sum->virial_size += fabs(force * r);
}

static Sum all_pairs(const System *system) {
  Sum sum = {.forces = allocate(system->natoms, sizeof *sum.forces)};
  int next = 0;
  for (int i = 0; i < system->natoms; i++) {
    add_energies(&sum, 0, -system->epsfac * system->beta / sqrt(M_PI) * system->atoms[i].q * system->atoms[i].q);
    for (int j = i + 1; j < system->natoms; j++) {
      const bool is_excluded =
          next < system->exclusion_count && system->exclusions[next].i == i && system->exclusions[next].j == j;
      next += is_excluded;
      add_pair(system, i, j, is_excluded, &sum);
    }
  }
  return sum;
}

/* Comparing */

static void assert_virial(const ShortRange *part, const Sum *sum) {
  double virial[3][3] = {0};
  short_range_add_virial(part, virial);
  for (int k = 0; k < 9; k++)
    if (!(fabs(virial[k / 3][k % 3] - sum->virial[k / 3][k % 3]) <= FORCE_TOLERANCE * sum->virial_size))
      fail_msg("list %d: element %d of the virial is %.9g, not %.9g", part->atoms.kind, k, virial[k / 3][k % 3],
               sum->virial[k / 3][k % 3]);
}

static void assert_last_step(const ShortRange *part, const Sum *sum, Outputs outputs) {
  float3 *forces = short_range_forces(part);
  const PairEnergies energies = short_range_energies(part);
  if (outputs == WITH_VIRIAL) assert_virial(part, sum);
  double wrong = 0, all = 0;
  for (int i = 0; i < part->atoms.count; i++) {
    const double *wanted = sum->forces[i];
    const double error[3] = {forces[i].x - wanted[0], forces[i].y - wanted[1], forces[i].z - wanted[2]};
    wrong += dot3(error, error);
    all += dot3(wanted, wanted);
  }
  free(forces);
  if (!(sqrt(wrong) <= FORCE_TOLERANCE * sqrt(all)))
    fail_msg("list %d, %d atoms: the forces are off by %g of %g", part->atoms.kind, part->atoms.count, sqrt(wrong),
             sqrt(all));
  if (outputs >= WITH_ENERGY &&
      !(fabs(energies.lennard_jones - sum->energies.lennard_jones) <=
            10 * ENERGY_TOLERANCE * sum->sizes.lennard_jones &&
        fabs(energies.coulomb - sum->energies.coulomb) <= ENERGY_TOLERANCE * sum->sizes.coulomb))
    fail_msg("list %d, %d atoms: the energies are %.9g and %.9g, not %.9g and %.9g", part->atoms.kind,
             part->atoms.count, energies.lennard_jones, energies.coulomb, sum->energies.lennard_jones,
             sum->energies.coulomb);
}

static void assert_kernels_give(const System *system, double list_radius, const Sum *sum) {
  for (ListKind kind = LIST_GATHERED; kind <= LIST_CLUSTERS; kind++) {
    ShortRange part = short_range_create(system, kind, list_radius);
    for (Outputs outputs = FORCES_ONLY; outputs <= WITH_VIRIAL; outputs++) {
      short_range_step(&part, outputs);
      assert_last_step(&part, sum, outputs);
    }
    short_range_free(&part);
  }
}

static void assert_right_and_free(System system, double list_radius) {
  const Sum sum = all_pairs(&system);
  assert_kernels_give(&system, list_radius, &sum);
  free(sum.forces);
  system_free(&system);
}

/* Random systems */

typedef struct {
  int natoms;
  const double (*box)[3];
  double from, to;   /* where the atoms lie, in box vectors; both 0 for one whole box */
  double without_lj; /* the share of atoms that have none */
  double excluded;   /* the share of pairs within 0.9 of the cut-off */
} Recipe;

/* Any nearer, and one pair's force would hide the errors of all others. */
static bool is_crowded(const System *system, int i) {
  double d[3];
  for (int j = 0; j < i; j++)
    if (nearest_image(system, i, j, d) < 0.2) return true;
  return false;
}

static void place_atom(System *system, int i, Recipe recipe) {
  do {
    double along[3];
    for (int k = 0; k < 3; k++) along[k] = uniform(recipe.from, recipe.to ? recipe.to : 1);
    for (int c = 0; c < 3; c++)
      system->atoms[i].x[c] = (float)dot3(along, (double[3]){recipe.box[0][c], recipe.box[1][c], recipe.box[2][c]});
  } while (is_crowded(system, i));
}

static void exclude(System *system, int i, int j) {
  system->exclusions = reallocate(system->exclusions, system->exclusion_count + 1, sizeof(Pair));
  system->exclusions[system->exclusion_count++] = (Pair){i, j};
}

static System random_system(Recipe recipe) {
  System system = {recipe.natoms,
                   allocate(recipe.natoms, sizeof(Atom)),
                   .rc = 1,
                   .beta = 3.1234,
                   .ewald_shift = 1e-3,
                   .epsfac = 138.935,
                   .grid = {8, 8, 8}};
  memcpy(system.box, recipe.box, sizeof system.box);
  for (int i = 0; i < system.natoms; i++) {
    place_atom(&system, i, recipe);
    Atom *atom = &system.atoms[i];
    atom->q = i % 7 == 6 ? 0 : uniform(-1, 1);
    if (uniform(0, 1) >= recipe.without_lj) {
      atom->c6 = i % 5 == 3 ? 0 : uniform(1e-4, 2e-3);
      atom->c12 = i % 5 == 4 ? 0 : uniform(1e-8, 1e-7);
    }
    double d[3];
    for (int j = 0; j < i; j++)
      if (uniform(0, 1) < recipe.excluded && nearest_image(&system, i, j, d) < 0.9) exclude(&system, i, j);
  }
  system_sort_exclusions(&system);
  return system;
}

/* Tests */

static void test_any_share_of_lennard_jones(void **state) {
  (void)state;
  const double shares[] = {0, 0.3, 0.7, 1};
  for (int k = 0; k < 4; k++)
    assert_right_and_free(random_system((Recipe){450, CUBIC, .without_lj = shares[k], .excluded = 0.005}), 1);
}

static void test_none_many_and_all_exclusions(void **state) {
  (void)state;
  const double shares[] = {0, 0.3, 1};
  for (int k = 0; k < 3; k++)
    assert_right_and_free(random_system((Recipe){300, CUBIC, .without_lj = 0.5, .excluded = shares[k]}), 1);
}

static void test_triclinic_box_with_atoms_outside(void **state) {
  (void)state;
  assert_right_and_free(random_system((Recipe){500, TRICLINIC, -3, 4, 0.6, 0.01}), 1);
}

static void test_list_radius_of_half_the_box(void **state) {
  (void)state;
  assert_right_and_free(random_system((Recipe){400, CUBIC, .without_lj = 0.6, .excluded = 0.01}), 1.25);
}

/* Its faces are only 0.7 as far apart as its atoms' images. */
static void test_smallest_rhombic_dodecahedron(void **state) {
  (void)state;
  const double a = 1.415, box[3][3] = {{0, a, a}, {a, 0, a}, {a, a, 0}};
  assert_right_and_free(random_system((Recipe){200, box, .without_lj = 0.6, .excluded = 0.01}), 1);
}

static void test_skewed_vectors_of_the_same_lattice(void **state) {
  (void)state;
  System system = random_system((Recipe){200, TRICLINIC, .without_lj = 0.6, .excluded = 0.01});
  const Sum sum = all_pairs(&system);
  for (int c = 0; c < 3; c++) {
    system.box[1][c] += 17 * system.box[0][c];
    system.box[2][c] = 5 * system.box[1][c] - 3 * system.box[0][c] - system.box[2][c];
    system.box[0][c] += 2 * system.box[2][c];
  }
  assert_kernels_give(&system, 1, &sum);
  free(sum.forces);
  system_free(&system);
}

static void test_one_atom(void **state) {
  (void)state;
  assert_right_and_free(random_system((Recipe){.natoms = 1, CUBIC}), 1);
}

static void test_counts_round_the_sizes_of_clusters_and_groups(void **state) {
  (void)state;
  const int counts[] = {3, 5, 7, 9, 11, 12, 13, 63, 64, 65, 129};
  for (size_t k = 0; k < sizeof counts / sizeof *counts; k++) {
    assert_right_and_free(random_system((Recipe){counts[k], CUBIC, 0, counts[k] < 20 ? 0.25 : 0.6, 0.5, 0.1}), 1);
    if (counts[k] > 20) assert_right_and_free(random_system((Recipe){counts[k], TRICLINIC, 0, 1, 0.5, 0.1}), 1);
  }
}

static void test_droplets_and_gas_in_vacuum(void **state) {
  (void)state;
  const double huge[3][3] = {{1e4, 0, 0}, {0, 1e4, 0}, {0, 0, 1e4}}, large[3][3] = {{16, 0, 0}, {0, 16, 0}, {0, 0, 16}};
  assert_right_and_free(random_system((Recipe){300, huge, -1e-4, 1e-4, 0.5, 0.01}), 1);
  assert_right_and_free(random_system((Recipe){300, huge, 0.5 - 1e-4, 0.5 + 1e-4, 0.5, 0.01}), 1);
  assert_right_and_free(random_system((Recipe){500, large, 0, 0.5, 0.5, 0.3}), 1);
}

/* Each group is hundreds of cut-offs wide, so the squares of its atoms' positions have lost the digits that matter. */
static void test_pairs_far_from_each_other_are_all_listed(void **state) {
  (void)state;
  const double box[3][3] = {{2000, 0, 0}, {0, 2000, 0}, {0, 0, 2000}};
  System system = random_system((Recipe){600, box, .without_lj = 1});
  system.beta = 0.5;
  for (int i = 0; i < system.natoms; i++) {
    system.atoms[i].q = i % 3 > 0; /* Lone atoms make some pairs fall into two clusters. */
    if (i % 3 < 2) continue;
    memcpy(system.atoms[i].x, system.atoms[i - 1].x, sizeof system.atoms[i].x);
    system.atoms[i].x[i / 3 % 3] += 0.998;
  }
  for (ListKind kind = LIST_GATHERED; kind <= LIST_CLUSTERS; kind++) {
    ShortRange part = short_range_create(&system, kind, 1);
    short_range_step(&part, FORCES_ONLY);
    float3 *forces = short_range_forces(&part);
    for (int i = 0; i < system.natoms; i++)
      if (system.atoms[i].q) assert_true(fabs(forces[i].x + forces[i].y + forces[i].z) > 100);
    free(forces);
    short_range_free(&part);
  }
  system_free(&system);
}

static void test_excluded_atoms_at_one_position(void **state) {
  (void)state;
  enum { PILE = 15 }; /* more than a group of the gathered list */
  System system = random_system((Recipe){200, CUBIC, .without_lj = 0.3, .excluded = 0});
  for (int i = 1; i < PILE; i++) {
    memcpy(system.atoms[i].x, system.atoms[0].x, sizeof system.atoms[i].x);
    system.atoms[i].x[i % 3] += CUBIC[0][0] * (i % 2);
    for (int j = 0; j < i; j++) exclude(&system, i, j);
  }
  system_sort_exclusions(&system);
  assert_right_and_free(system, 1);
}

static void test_other_betas_and_cut_offs(void **state) {
  (void)state;
  const double cases[][2] = {{0.06, 1}, {2.3, 1.2}, {3.49, 1}, {3.51, 1}, {6, 1.1}};
  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
    System system = random_system((Recipe){200, CUBIC, .without_lj = 0.6, .excluded = 0.05});
    system.beta = cases[k][0];
    system.rc = cases[k][1];
    assert_right_and_free(system, system.rc);
  }
}

static void move_atoms(ShortRange *part, const System *system) {
  double(*positions)[3] = allocate(system->natoms, sizeof *positions);
  for (int i = 0; i < system->natoms; i++) memcpy(positions[i], system->atoms[i].x, sizeof *positions);
  FREE_ARRAYS(&part->atoms.positions);
  part->atoms.positions = device_array("positions", ww_view_1d(NULL, DOUBLE3, system->natoms), positions);
  free(positions);
}

/* A thin gas gathers into a drop, far outside the box, so the list that was made for the gas is much too small. */
static void test_list_that_outgrows_its_memory(void **state) {
  (void)state;
  const double box[3][3] = {{12, 0, 0}, {3, 12, 0}, {-2, 4, 12}};
  System drop = random_system((Recipe){400, box, 4.4, 4.6, 0.6, 0}), gas = random_system((Recipe){.natoms = 400, box});
  const Sum sum = all_pairs(&drop);
  for (int i = 0; i < gas.natoms; i++) {
    Atom atom = drop.atoms[i];
    memcpy(atom.x, gas.atoms[i].x, sizeof atom.x);
    gas.atoms[i] = atom;
  }
  for (ListKind kind = LIST_GATHERED; kind <= LIST_CLUSTERS; kind++) {
    ShortRange part = short_range_create(&gas, kind, 1);
    const int growths = part.list.growths;
    move_atoms(&part, &drop);
    assert_true(pair_list_build(&part.list, &part.atoms));
    assert_true(part.list.growths > growths);
    short_range_step(&part, WITH_ENERGY);
    assert_last_step(&part, &sum, WITH_ENERGY);
    short_range_free(&part);
  }
  free(sum.forces);
  system_free(&drop);
  system_free(&gas);
}

static int cluster_pairs(const ShortRange *part) {
  unsigned *pairs = downloaded(&part->list.pairs);
  int count = 0;
  for (int batch = 0; batch < part->list.pairs.extent[0]; batch++) count += __builtin_popcount(pairs[batch]);
  free(pairs);
  return count;
}

static void test_pruned_list_against_unpruned(void **state) {
  (void)state;
  const double box[3][3] = {{4, 0, 0}, {0.5, 3.5, 0}, {0, 0, 3}};
  System system = random_system((Recipe){900, box, .without_lj = 0.6, .excluded = 0.01});
  const Sum sum = all_pairs(&system);
  for (Outputs outputs = FORCES_ONLY; outputs <= WITH_ENERGY; outputs++) {
    ShortRange part = short_range_create(&system, LIST_CLUSTERS, 1.4);
    const int unpruned = cluster_pairs(&part);
    short_range_step_and_prune(&part, outputs, 1.401f);
    assert_int_equal(cluster_pairs(&part), unpruned);
    short_range_step_and_prune(&part, outputs, 1);
    assert_last_step(&part, &sum, outputs);
    assert_in_range(cluster_pairs(&part), 1, unpruned * 3 / 4);
    short_range_step(&part, outputs);
    assert_last_step(&part, &sum, outputs);
    short_range_free(&part);
  }
  free(sum.forces);
  system_free(&system);
}

int main(void) {
  ww_device_info device;
  if (ww_device_describe(&device) == WW_ERROR_NO_DEVICE) {
    printf("skipped: %s\n", ww_error_message());
    return 77;
  }
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_any_share_of_lennard_jones),
      cmocka_unit_test(test_none_many_and_all_exclusions),
      cmocka_unit_test(test_triclinic_box_with_atoms_outside),
      cmocka_unit_test(test_list_radius_of_half_the_box),
      cmocka_unit_test(test_smallest_rhombic_dodecahedron),
      cmocka_unit_test(test_skewed_vectors_of_the_same_lattice),
      cmocka_unit_test(test_one_atom),
      cmocka_unit_test(test_counts_round_the_sizes_of_clusters_and_groups),
      cmocka_unit_test(test_droplets_and_gas_in_vacuum),
      cmocka_unit_test(test_pairs_far_from_each_other_are_all_listed),
      cmocka_unit_test(test_excluded_atoms_at_one_position),
      cmocka_unit_test(test_other_betas_and_cut_offs),
      cmocka_unit_test(test_list_that_outgrows_its_memory),
      cmocka_unit_test(test_pruned_list_against_unpruned),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
