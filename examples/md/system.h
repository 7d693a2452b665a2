/* A periodic box of atoms, in nm, elementary charges, g/mol and kJ/mol. docs/md.md defines its file and energies. */
#ifndef MD_SYSTEM_H
#define MD_SYSTEM_H

#include <math.h>
#include <stdbool.h>

enum { MOST_ATOMS = 100000000, SMALLEST_GRID = 8, LARGEST_GRID = 32768, MOST_GRID_POINTS = 1 << 30 };

typedef struct {
  double x[3]; /* may lie outside the box */
  double q;
  double c6, c12; /* a pair's are the geometric means */
  double mass;    /* 0 if the file gives none */
} Atom;

/* Two different atoms that exclude each other. */
typedef struct {
  int i, j;
} Pair;

typedef struct {
  int natoms;
  Atom *atoms;
  int exclusion_count;
  Pair *exclusions; /* each pair once, with i < j, sorted */

  double box[3][3]; /* the rows are the lattice vectors: any three that span a volume */
  double rc;
  double beta;
  double ewald_shift;
  double epsfac;
  int grid[3];
  double leg, base; /* the sides of the rigid triangle that each three atoms make; 0 if atoms are free */
} System;

/* Dies at the first fault, and names its line. Rigid groups that a face of the box splits are made whole. */
System system_read(const char *path);

/* A box of molten salt, the same on every run. */
System system_example(void);

/* Reads "A,B,C". Returns false unless those are three counts from 1 up. */
bool system_parse_tiles(const char *text, int tiles[3]);

/* Repeats the box and the grid. The tiles follow one another, each with its atoms in the original order. */
void system_tile(System *system, const int tiles[3]);

/* Brings `exclusions`, filled with any pairs of different atoms, into the stated form. */
void system_sort_exclusions(System *system);

void system_free(System *system);

double box_volume(const System *system);

/* The rows of `reciprocal` are the reciprocal vectors: x . reciprocal[d] is x's coordinate along box[d], in boxes. */
void box_reciprocal(const System *system, double reciprocal[3][3]);

static inline double dot3(const double a[3], const double b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
static inline double length3(const double a[3]) { return sqrt(dot3(a, a)); }

#endif
