/* A module's tuning file, NAME.tuning.lua: what `warpwright tune` measured, and the dispatch that follows from it. */
#ifndef SPEC_TUNING_H
#define SPEC_TUNING_H

#include "spec/spec.h"

/* If the module has a tuning file, adds it to the dependencies and fills in `tuning` of the sets and kernels. */
void tuning_load(Arena *arena, Diagnostics *diagnostics, ModuleSpec *module);

#endif
