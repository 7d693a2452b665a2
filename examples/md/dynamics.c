/* Steps are replayed from graphs, and the host waits for the device only when it builds a list or reports. A list has a
 * buffer round the cut-off, and lasts for a number of steps that follows from the atoms' speeds. */
#include "dynamics.h"

#include "graph.h"
#include "leapfrog.h"
#include "nonbonded.h"
#include "timing.h"
#include "trajectory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double BOLTZMANN = 0.00831446262; /* kJ/mol/K */

/* As shares of the cut-off: the default buffer, and a move in one step that means the system has blown up. */
static const double BUFFER = 0.15, LONGEST_MOVE = 0.25;

/* How far, as a share of its length, a bond in the file may be from the rigid shape. */
static const double SHAPE_TOLERANCE = 0.1;

enum { LONGEST_LIFETIME = 100 };

/* The device idles for some microseconds between two graphs, so most steps run in a graph of several. */
enum { SEVERAL = 5 };

typedef struct {
  const System *system;
  const Run *run;
  Forces *forces;
  Atoms *atoms;
  PairList *list;
  bool is_rigid;
  RigidShape shape;
  double least_mass;
  ww_view velocities, steps_done, blow_up, sum, fastest;
  ww_view host_sum, host_fastest; /* pinned, so that fetching them costs no wait of its own */
  Graph *one_step, *several_steps;
  int captured_growths; /* the graphs hold the list's addresses */
  int step, list_builds;
  int lifetime, steps_left; /* of the list */
} Dynamics;

/* Checks */

static double distance(const double a[3], const double b[3]) {
  const double apart[3] = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
  return length3(apart);
}

/* A rigid group's bonds, in turn, are two legs and the base. */
static Pair bond_atoms(int bond) { return (Pair){bond / 3 * 3 + (bond % 3 == 2), bond / 3 * 3 + 1 + (bond % 3 > 0)}; }
static double bond_length(const System *system, int bond) { return bond % 3 < 2 ? system->leg : system->base; }

void dynamics_check(const System *system) {
  const Atom *atoms = system->atoms;
  if (!atoms[0].mass) die("--steps needs masses: add a line such as \"masses 15.9994 1.008 1.008\" before the atoms");
  for (int bond = 0; system->leg && bond < system->natoms; bond++) {
    const Pair pair = bond_atoms(bond);
    const double length = distance(atoms[pair.i].x, atoms[pair.j].x), wanted = bond_length(system, bond);
    if (fabs(length / wanted - 1) > SHAPE_TOLERANCE)
      die("atoms %d and %d are %g apart, far from the %g of their rigid shape", pair.i, pair.j, length, wanted);
    if (bond % 3 == 2 && atoms[pair.i].mass != atoms[pair.j].mass)
      die("atoms %d and %d end the legs of a rigid group, so they must have the same mass", pair.i, pair.j);
  }
}

double dynamics_list_radius(const System *system) {
  return fmax(system->rc, fmin(system->rc * (1 + BUFFER), cell_of(system).shortest / 2));
}

/* A sum over the atoms is not finite once one of them has blown up. */
static void check_sound(const Dynamics *md, double sum) {
  if (isfinite(sum)) return;
  uint64_t first;
  download(&first, &md->blow_up);
  die("step %d: the system has blown up: atom %d moves more than %g nm in one step%s; "
      "try a lower --temperature, or a --dt below %g",
      (int)(first >> 32), (int)first, LONGEST_MOVE * md->system->rc,
      md->is_rigid ? ", or its rigid group cannot keep its shape" : "", md->run->dt);
}

/* Steps */

static void launch_leap(const Dynamics *md, int step, bool only_measures) {
  const Atoms *atoms = md->atoms;
  LAUNCH(leap, (leap_options){.MEASURE = only_measures, .RIGID = md->is_rigid}, (float)md->run->dt,
         (float)(LONGEST_MOVE * md->system->rc), md->shape, &md->steps_done, step, &atoms->slot_of, &atoms->offsets,
         &atoms->charges, &md->forces->short_range.force, reciprocal_forces(md->forces->reciprocal), &atoms->positions,
         &md->velocities, &atoms->xq, &md->blow_up, &md->sum);
}

static void launch_steps(const Dynamics *md, int steps) {
  for (int step = 1; step <= steps; step++) {
    forces_compute(md->forces, FORCES_ONLY);
    launch_leap(md, step, false);
  }
  LAUNCH(count_steps, steps, &md->steps_done);
}

static void launch_one_step(void *md) { launch_steps(md, 1); }
static void launch_several_steps(void *md) { launch_steps(md, SEVERAL); }

static void capture_steps(Dynamics *md) {
  graph_destroy(md->one_step);
  graph_destroy(md->several_steps);
  md->one_step = graph_capture(launch_one_step, md);
  md->several_steps = graph_capture(launch_several_steps, md);
  md->captured_growths = md->list->growths;
}

/* The steps in which the lightest atom, with the mean kinetic energy, would cross half of the buffer. In a rigid group
 * it mostly turns on the spot, so there it may go two thirds. A mean hides a few hot atoms, so the fastest counts too,
 * and may cross all of the buffer. */
static int next_lifetime(const Dynamics *md, double kinetic, float fastest) {
  const double typical = sqrt(2 * kinetic / md->atoms->count / md->least_mass);
  const double speed = fmax(typical * (md->is_rigid ? 1.5 : 2), fastest);
  const double buffer = md->list->radius - md->list->cutoff;
  /* Atoms that are slow now may be gathering speed, so a list lasts at most twice as long as the one before it. */
  return (int)fmin(fmax(buffer / (speed * md->run->dt), 1), fmin(2 * md->lifetime, LONGEST_LIFETIME));
}

static void build_list(Dynamics *md) {
  LAUNCH(measure_speeds, (measure_speeds_options){.RIGID = md->is_rigid}, &md->velocities, &md->sum, &md->fastest);
  check(ww_view_copy(main_stream, &md->host_sum, &md->sum));
  check(ww_view_copy(main_stream, &md->host_fastest, &md->fastest));
  const bool is_sound = pair_list_build(md->list, md->atoms); /* Its wait covers the two copies. */
  const double kinetic = *(const double *)md->host_sum.data;
  const float fastest = *(const float *)md->host_fastest.data;
  check_sound(md, kinetic);
  if (!is_sound) die("step %d: %s", md->step, md->list->fault);
  md->list_builds++;
  md->steps_left = md->lifetime = next_lifetime(md, kinetic, fastest);
  if (!md->one_step || md->captured_growths != md->list->growths) capture_steps(md);
}

static void advance_to(Dynamics *md, int step) {
  while (md->step < step) {
    if (md->steps_left == 0) build_list(md);
    const int steps = md->steps_left >= SEVERAL && step - md->step >= SEVERAL ? SEVERAL : 1;
    graph_replay(steps == 1 ? md->one_step : md->several_steps);
    md->step += steps;
    md->steps_left -= steps;
  }
}

static void start_atoms(const Dynamics *md) {
  const int count = md->atoms->count;
  float *masses = allocate(count, sizeof *masses);
  for (int i = 0; i < count; i++) masses[i] = (float)md->system->atoms[i].mass;
  ww_view device_masses = device_array("masses", ww_view_1d(NULL, WW_F32, count), masses);
  ww_view momentum = device_array("momentum", ww_view_0d(NULL, DOUBLE3), NULL);
  LAUNCH(draw_velocities, md->run->seed, (float)(BOLTZMANN * md->run->temperature), &device_masses, &md->velocities,
         &momentum, &md->sum);
  LAUNCH(start_motion, (start_motion_options){.RIGID = md->is_rigid}, (float)md->run->dt, md->shape, &momentum,
         &md->sum, &md->atoms->positions, &md->velocities, &md->blow_up);
  check(ww_synchronize(main_stream));
  FREE_ARRAYS(&device_masses, &momentum);
  free(masses);
}

static Dynamics dynamics_create(const System *system, Forces *forces, const Run *run) {
  const uint64_t never = UINT64_MAX;
  double least_mass = INFINITY;
  for (int i = 0; i < system->natoms; i++) least_mass = fmin(least_mass, system->atoms[i].mass);
  check(nonbonded_prepare());
  check(pme_prepare());
  check(leapfrog_prepare());
  Dynamics md = {
      system,
      run,
      forces,
      &forces->short_range.atoms,
      &forces->short_range.list,
      .is_rigid = system->leg > 0,
      .shape = {(float)system->leg, (float)system->base},
      .least_mass = least_mass,
      .velocities = device_array("velocities", ww_view_1d(NULL, FLOAT4, system->natoms), NULL),
      .steps_done = device_array("steps_done", ww_view_0d(NULL, WW_I32), NULL),
      .blow_up = device_array("blow_up", ww_view_0d(NULL, WW_U64), &never),
      .sum = device_array("sum", ww_view_0d(NULL, WW_F64), NULL),
      .fastest = device_array("fastest", ww_view_0d(NULL, WW_F32), NULL),
      .lifetime = 1,
  };
  check(ww_view_mirror_pinned(&md.host_sum, &md.sum));
  check(ww_view_mirror_pinned(&md.host_fastest, &md.fastest));
  return md;
}

/* Reports */

/* The sums from which a straight line is fitted to energy against time. */
typedef struct {
  double count, t, tt, e, te;
} Fit;

static void add_point(Fit *fit, double t, double e) {
  *fit = (Fit){fit->count + 1, fit->t + t, fit->tt + t * t, fit->e + e, fit->te + t * e};
}

static double slope(Fit fit) { return (fit.count * fit.te - fit.t * fit.e) / (fit.count * fit.tt - fit.t * fit.t); }

/* Shows the progress, and returns the total energy an atom. */
static double report(const Dynamics *md) {
  const int natoms = md->atoms->count;
  forces_compute(md->forces, WITH_ENERGY);
  launch_leap(md, 1, true);
  double kinetic;
  download(&kinetic, &md->sum);
  check_sound(md, kinetic);
  const double energy = kinetic + forces_energies(md->forces).total;
  const double degrees_of_freedom = fmax((md->is_rigid ? 2.0 : 3.0) * natoms - 3, 1);
  fprintf(stderr, "step %d of %d: %g ps, %.1f K, %.9g kJ/mol\n", md->step, md->run->steps, md->step * md->run->dt,
          2 * kinetic / (degrees_of_freedom * BOLTZMANN), energy);
  return energy / natoms;
}

static double worst_bond_error(const Dynamics *md) {
  double(*x)[3] = downloaded(&md->atoms->positions), worst = 0;
  for (int bond = 0; bond < md->atoms->count; bond++) {
    const Pair pair = bond_atoms(bond);
    worst = fmax(worst, fabs(distance(x[pair.i], x[pair.j]) - bond_length(md->system, bond)));
  }
  free(x);
  return worst;
}

/* Compares the last report's short-range forces with those from a new list, in relative root mean square. */
static double list_error(Dynamics *md) {
  float3 *running = short_range_forces(&md->forces->short_range);
  if (!pair_list_build(md->list, md->atoms)) die("step %d: %s", md->step, md->list->fault);
  forces_compute(md->forces, FORCES_ONLY);
  float3 *fresh = short_range_forces(&md->forces->short_range);
  double wrong = 0, all = 0;
  for (int i = 0; i < md->atoms->count; i++) {
    const double f[3] = {fresh[i].x, fresh[i].y, fresh[i].z};
    const double error[3] = {running[i].x - f[0], running[i].y - f[1], running[i].z - f[2]};
    wrong += dot3(error, error);
    all += dot3(f, f);
  }
  free(running);
  free(fresh);
  return wrong ? sqrt(wrong / fmax(all, wrong)) : 0;
}

void dynamics_run(const System *system, Forces *forces, const Run *run) {
  Dynamics md = dynamics_create(system, forces, run);
  Trajectory trajectory = {.path = run->trajectory, .system = system};
  start_atoms(&md);
  build_list(&md);

  const int reports = run->reports < run->steps ? run->reports : run->steps;
  Fit fit = {0};
  double seconds = 0;
  for (int64_t k = 0; k <= reports; k++) {
    const double start = wall_seconds();
    advance_to(&md, (int)(run->steps * k / reports));
    const double energy = report(&md);
    if (k > 0) seconds += wall_seconds() - start;
    /* The method's own error in the energy jumps once, as random velocities settle in. That is no drift. */
    if (k > 0 || reports == 1) add_point(&fit, md.step * run->dt, energy);
    trajectory_add_frame(&trajectory, &md.atoms->positions, md.step * run->dt);
  }
  trajectory_close(&trajectory);

  const double error = list_error(&md);
  printf("drift %.3g\nus_per_step %.1f\nlist_builds %d\nlist_error %.3g\n", slope(fit), 1e6 * seconds / run->steps,
         md.list_builds, error);
  if (md.is_rigid) printf("bond_error %.3g\n", worst_bond_error(&md));
  graph_destroy(md.one_step);
  graph_destroy(md.several_steps);
  FREE_ARRAYS(&md.velocities, &md.steps_done, &md.blow_up, &md.sum, &md.fastest, &md.host_sum, &md.host_fastest);
}
