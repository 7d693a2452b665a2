/* Once no vector can be shortened by the other two, the shortest is the shortest of the lattice, and the cell is at
 * least 0.7 times that wide. So a radius that sees no atom twice also stays within the neighbouring cells. */
#include "cell.h"

#include "support.h"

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

Cell cell_of(const System *system, double radius) {
  System reduced = *system;
  reduce_lattice(reduced.box);
  double shortest = INFINITY;
  for (int k = 0; k < 3; k++) shortest = fmin(shortest, sqrt(dot3(reduced.box[k], reduced.box[k])));
  if (shortest < 2 * radius)
    die("the box is too small for a list radius of %g: it repeats after %g, less than twice that; try --tile", radius,
        shortest);

  Cell cell;
  memcpy(cell.vectors, reduced.box, sizeof cell.vectors);
  box_reciprocal(&reduced, cell.reciprocal);
  for (int s = 0; s < SHIFTS; s++) {
    const int a = s % 3 - 1, b = s / 3 % 3 - 1, c = s / 9 - 1;
    for (int d = 0; d < 3; d++)
      cell.shifts[s][d] = (float)(a * cell.vectors[0][d] + b * cell.vectors[1][d] + c * cell.vectors[2][d]);
  }
  return cell;
}

void cell_wrap(const Cell *cell, const double x[3], float wrapped[3]) {
  double inside[3] = {x[0], x[1], x[2]};
  for (int k = 0; k < 3; k++) {
    const double cells = round(dot3(x, cell->reciprocal[k]));
    for (int d = 0; d < 3; d++) inside[d] -= cells * cell->vectors[k][d];
  }
  for (int d = 0; d < 3; d++) wrapped[d] = (float)inside[d];
}

bool cell_has_within(const Cell *cell, const double a[3], const double b[3], double radius) {
  float apart[3];
  cell_wrap(cell, (double[3]){a[0] - b[0], a[1] - b[1], a[2] - b[2]}, apart);
  for (int k = 0; k < SHIFTS; k++) {
    const float *shift = cell->shifts[(NO_SHIFT + k) % SHIFTS];
    const double d[3] = {apart[0] + shift[0], apart[1] + shift[1], apart[2] + shift[2]};
    if (dot3(d, d) < radius * radius) return true;
  }
  return false;
}
