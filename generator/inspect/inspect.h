/* Ways to look inside the tool, for its maintainers. No stage changes what an earlier one made, so both can wait until
 * all have run. */
#ifndef INSPECT_INSPECT_H
#define INSPECT_INSPECT_H

#include "base/buffer.h"
#include "plan/plan.h"

bool is_stage_name(const char *name);

/* Prints what a stage made of each kernel of a module without faults. */
void dump_stage(Buffer *out, const ModulePlan *plan, const char *name);

/* A number that any change to the module's trees is likely to alter. */
uint64_t module_fingerprint(const Module *module);

/* Tests what each stage promises of its result, lowering too, for a module without faults whose trees had this
 * fingerprint after check/. Returns NULL, or the first broken promise, which is a fault in the tool. */
const char *verify_module(Arena *arena, const ModulePlan *plan, uint64_t fingerprint);

/* The same for one tree of a checked or applied instance. */
const char *verify_instance(Arena *arena, const Instance *instance);

#endif
