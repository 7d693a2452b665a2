/* Once no vector can be shortened by the other two, the shortest is the shortest of the lattice, and the cell is at
 * least 0.7 times that wide. So a radius that sees no atom twice also stays within the neighbouring cells. */
#include "cell.h"

#include <math.h>
#include <string.h>

/* Takes m a + n b from v, if that shortens it by more than rounding could. */
static bool shorten(double v[3], double m, const double a[3], double n, const double b[3]) {
  double rest[3];
  for (int d = 0; d < 3; d++) rest[d] = v[d] - m * a[d] - n * b[d];
  if (!(dot3(rest, rest) < dot3(v, v) * (1 - 1e-12))) return false;
  memcpy(v, rest, sizeof rest);
  return true;
}

static void reduce_lattice(double vectors[3][3]) {
  for (bool changed = true; changed;) {
    changed = false;
    for (int k = 0; k < 3; k++) {
      double *v = vectors[k];
      const double *a = vectors[(k + 1) % 3], *b = vectors[(k + 2) % 3];
      const double aa = dot3(a, a), ab = dot3(a, b), bb = dot3(b, b), area2 = aa * bb - ab * ab;
      changed |= shorten(v, round(dot3(v, a) / aa), a, 0, b);
      changed |= shorten(v, 0, a, round(dot3(v, b) / bb), b);
      const double va = dot3(v, a), vb = dot3(v, b);
      changed |= shorten(v, round((va * bb - vb * ab) / area2), a, round((vb * aa - va * ab) / area2), b);
      for (int signs = 0; signs < 4; signs++) changed |= shorten(v, signs & 1 ? -1 : 1, a, signs & 2 ? -1 : 1, b);
    }
  }
}

/* Floats are finest near zero, so a droplet that lies far out in a large box is moved there. It goes by whole cells of
 * the PME grid, which leaves the mesh sum as it is. */
static void find_centre(const System *system, Cell *cell) {
  const double near_enough = 16;
  double x[3], reciprocal[3][3];
  memcpy(x, system->atoms[0].x, sizeof x);
  cell_bring_near(cell, x, cell->centre);
  if (length3(x) < near_enough) return;
  box_reciprocal(system, reciprocal);
  for (int k = 0; k < 3; k++) {
    const double boxes = round(dot3(x, reciprocal[k]) * system->grid[k]) / system->grid[k];
    for (int d = 0; d < 3; d++) cell->centre[d] += boxes * system->box[k][d];
  }
}

Cell cell_of(const System *system) {
  System reduced = *system;
  reduce_lattice(reduced.box);
  Cell cell = {.shortest = INFINITY};
  for (int k = 0; k < 3; k++) cell.shortest = fmin(cell.shortest, length3(reduced.box[k]));
  memcpy(cell.vectors, reduced.box, sizeof cell.vectors);
  box_reciprocal(&reduced, cell.reciprocal);
  find_centre(system, &cell);
  return cell;
}

void cell_bring_near(const Cell *cell, double x[3], const double near[3]) {
  const double apart[3] = {x[0] - near[0], x[1] - near[1], x[2] - near[2]};
  for (int k = 0; k < 3; k++) {
    const double cells = round(dot3(apart, cell->reciprocal[k]));
    for (int d = 0; d < 3; d++) x[d] -= cells * cell->vectors[k][d];
  }
}
