/* The periodic cell in which the pair lists work: the box's lattice, with vectors as short as they can be, centred on
 * the origin. Two atoms in it are near each other only under the 27 shifts by -1, 0 or 1 of each vector. */
#ifndef MD_CELL_H
#define MD_CELL_H

#include "system.h"

#include <stdbool.h>

/* Shift SHIFTS - 1 - s is the opposite of shift s. */
enum { SHIFTS = 27, NO_SHIFT = 13 };

typedef struct {
  double vectors[3][3];
  double reciprocal[3][3];
  float shifts[SHIFTS][3];
} Cell;

/* Dies if an atom could have two images of another within `radius`. */
Cell cell_of(const System *system, double radius);

void cell_wrap(const Cell *cell, const double x[3], float wrapped[3]);

/* Whether an image of `a` is within `radius` of `b`. */
bool cell_has_within(const Cell *cell, const double a[3], const double b[3], double radius);

#endif
