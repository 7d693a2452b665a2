/* The passes that every command runs on a spec. */
#ifndef CLI_PIPELINE_H
#define CLI_PIPELINE_H

#include "cli/commands.h"

/* Loads, checks and plans the spec at `path`, and prints its diagnostics. Returns NULL if any was an error. The spec
 * itself is plan->module->spec. */
const ModulePlan *pipeline_plan(Arena *arena, const Options *options, const char *path);

#endif
