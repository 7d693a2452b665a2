/* Computes the forces and energies of a periodic box of atoms with generated kernels. The same source links against
 * either back end. It is no MD engine: the atoms never move. */
#include "reciprocal.h"
#include "short_range.h"
#include "support.h"
#include "system.h"
#include "timing.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char usage[] = "usage: md [FILE] [OPTION...]\n"
                            "Prints the energies of the system in FILE, or of a box of molten salt.\n"
                            "  --tile A,B,C    repeat the box and the grid\n"
                            "  --forces OUT    write each atom's short-range and reciprocal force\n"
                            "  --list KIND     the pair list: gathered (default) or clusters\n"
                            "  --rlist R       the radius of the list (default: the cut-off)\n"
                            "  --time          print each kernel's median time over 100 steps\n"
                            "  --energy        let the timed steps compute energies too\n";

typedef struct {
  const char *input;
  const char *forces;
  int tiles[3];
  ListKind list;
  double list_radius; /* 0 for the cut-off */
  bool time;
  bool time_energy;
} Options;

typedef struct {
  ShortRange short_range;
  Reciprocal *reciprocal;
  bool with_energy;
} Step;

static _Noreturn void refuse_usage(const char *rule, const char *given) {
  if (rule) fprintf(stderr, "md: %s, not \"%s\"\n", rule, given);
  fputs(usage, stderr);
  exit(2);
}

static double parse_radius(const char *text) {
  char *end;
  const double radius = strtod(text, &end);
  if (*end || !isfinite(radius) || radius <= 0) refuse_usage("--rlist takes a positive number", text);
  return radius;
}

static bool is_same_file(const char *a, const char *b) {
  struct stat x, y;
  return a && b && !stat(a, &x) && !stat(b, &y) && S_ISREG(x.st_mode) && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

static Options parse_options(int argc, char **argv) {
  static const struct option flags[] = {
      {"tile", required_argument, NULL, 'T'}, {"forces", required_argument, NULL, 'f'},
      {"list", required_argument, NULL, 'l'}, {"rlist", required_argument, NULL, 'r'},
      {"time", no_argument, NULL, 't'},       {"energy", no_argument, NULL, 'e'},
      {"help", no_argument, NULL, 'h'},       {0}};
  Options options = {.tiles = {1, 1, 1}};
  for (int flag; (flag = getopt_long(argc, argv, "h", flags, NULL)) != -1;) {
    switch (flag) {
    case 'T':
      if (!system_parse_tiles(optarg, options.tiles)) refuse_usage("--tile takes three counts, as in 4,3,3", optarg);
      break;
    case 'f': options.forces = optarg; break;
    case 'l':
      options.list = strcmp(optarg, "clusters") == 0 ? LIST_CLUSTERS : LIST_GATHERED;
      if (options.list == LIST_GATHERED && strcmp(optarg, "gathered") != 0)
        refuse_usage("--list is gathered or clusters", optarg);
      break;
    case 'r': options.list_radius = parse_radius(optarg); break;
    case 't': options.time = true; break;
    case 'e': options.time_energy = true; break;
    case 'h': fputs(usage, stdout); exit(EXIT_SUCCESS);
    default: refuse_usage(NULL, NULL);
    }
  }
  if (argc - optind > 1) refuse_usage("there is one FILE at most", argv[optind + 1]);
  options.input = argv[optind];
  if (is_same_file(options.input, options.forces)) die("--forces would overwrite the input, %s", options.input);
  return options;
}

static void run_step(void *context) {
  const Step *step = context;
  short_range_step(&step->short_range, step->with_energy);
  reciprocal_step(step->reciprocal, step->with_energy);
}

static void write_forces(const char *path, int natoms, const float3 *f_sr, const float3 *f_rec) {
  FILE *file = fopen(path, "w");
  for (int i = 0; file && i < natoms; i++)
    fprintf(file, "%.9g %.9g %.9g %.9g %.9g %.9g\n", f_sr[i].x, f_sr[i].y, f_sr[i].z, f_rec[i].x, f_rec[i].y,
            f_rec[i].z);
  if (!file || ferror(file) || fclose(file)) die("cannot write %s: %s", path, strerror(errno));
}

int main(int argc, char **argv) {
  const Options options = parse_options(argc, argv);
  System system = options.input ? system_read(options.input) : system_example();
  system_tile(&system, options.tiles);
  printf("natoms %d\ngrid %d %d %d\n", system.natoms, system.grid[0], system.grid[1], system.grid[2]);

  const double list_radius = options.list_radius ? options.list_radius : system.rc;
  Step step = {.short_range = short_range_create(&system, options.list, list_radius),
               .reciprocal = reciprocal_create(&system, pme_path_select(system.natoms)),
               .with_energy = true};
  run_step(&step);

  float3 *f_sr = allocate(system.natoms, sizeof(float3)), *f_rec = allocate(system.natoms, sizeof(float3));
  const PairEnergies e_sr = short_range_read(&step.short_range, f_sr);
  const double e_rec = reciprocal_read(step.reciprocal, f_rec);
  printf("e_lj %.9g\ne_coul_sr %.9g\ne_rec %.9g\ne_total %.9g\n", e_sr.lennard_jones, e_sr.coulomb, e_rec,
         e_sr.lennard_jones + e_sr.coulomb + e_rec);
  if (options.forces) write_forces(options.forces, system.natoms, f_sr, f_rec);
  free(f_sr);
  free(f_rec);

  step.with_energy = options.time_energy;
  if (options.time) {
    short_range_report(&step.short_range);
    reciprocal_report(step.reciprocal);
    time_steps(run_step, &step);
  }

  short_range_free(&step.short_range);
  reciprocal_destroy(step.reciprocal);
  system_free(&system);
  return EXIT_SUCCESS;
}
