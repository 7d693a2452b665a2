/* The last step: the text of a module's two files, and its explanation. Both only read the plan. */
#ifndef EMIT_EMIT_H
#define EMIT_EMIT_H

#include "base/buffer.h"
#include "plan/plan.h"

typedef struct {
  const char *source; /* STEM.cu */
  const char *header; /* STEM.h */
} ModuleText;

/* Lowers the plan's trees in place, so call it once for a plan. */
ModuleText emit_module(Arena *arena, ModulePlan *plan, bool line_directives);

/* What ptxas reports for one kernel on one architecture. */
typedef struct {
  const char *function; /* an InstancePlan's function_name */
  int registers, spilled_bytes, stack_bytes, shared_bytes;
  int occupancy_percent;
} KernelResources;
typedef LIST(KernelResources) ResourceList;

/* `resources` may be empty. */
void explain_text(Buffer *out, const ModulePlan *plan, ResourceList resources);
void explain_json(Buffer *out, const ModulePlan *plan, ResourceList resources);

#endif
