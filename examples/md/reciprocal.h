/* The reciprocal part of the Ewald sum, by the kernels of specs/pme.lua. */
#ifndef MD_RECIPROCAL_H
#define MD_RECIPROCAL_H

#include "pme.h"
#include "system.h"

typedef struct Reciprocal Reciprocal;

/* `variant` is what pme_path_select gave. */
Reciprocal *reciprocal_create(const System *system, pme_path_variant variant);
void reciprocal_destroy(Reciprocal *pme);

/* Launches a whole step, from clearing the grid to the forces. */
void reciprocal_step(Reciprocal *pme, bool with_energy);

/* After a step with energy: fills in each atom's force, and returns the energy, with the term for a net charge. */
double reciprocal_read(const Reciprocal *pme, float3 *forces);

/* Prints the variant, and the device memory that it takes beyond the grids. */
void reciprocal_report(const Reciprocal *pme);

#endif
