/* The host's half of STEM.cu, as trees: the variant sets, a descriptor for each body, and the functions that STEM.h
 * declares. */
#ifndef LAUNCHER_LAUNCHER_H
#define LAUNCHER_LAUNCHER_H

#include "lower/lower.h"

/* Declarations and functions, in the order of the file. */
NodeList launchers_of(Arena *arena, const ModulePlan *plan, const LoweredModule *lowered);

/* "spread, variant tiled, ENERGY = true" */
const char *instance_title(Arena *arena, const Instance *instance);

/* The same, with its schedule unless that is "plain". */
const char *body_title(Arena *arena, const BodyPlan *plan);

#endif
