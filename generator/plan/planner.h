/* What the files of the planner share. Each fills in one part of an InstancePlan, and adds its decisions in words. */
#ifndef PLAN_PLANNER_H
#define PLAN_PLANNER_H

#include "plan/plan.h"

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  PlanOptions options;
  const Instance *instance;
  InstancePlan *plan;
  Map decided;
  bool shares_writes; /* its threads may pass data to each other through a view */
} Planner;

/* In the order in which they run. */
void check_synchronisation(Planner *planner);
void plan_mapping(Planner *planner);
void plan_views(Planner *planner);
void plan_protocol(Planner *planner, ViewPlan *view);
void plan_locks(Planner *planner);
void plan_masks(Planner *planner);
void plan_shared(Planner *planner);
void plan_params(Planner *planner);

/* `hint` may be NULL. A decision that is already there is not repeated. */
void decide(Planner *planner, const char *topic, const char *hint, const char *format, ...) PRINTF_LIKE(4, 5);

/* Visits the kernel's body and each helper that it needs, once. */
void walk_code(Planner *planner, bool (*visit)(Node *node, void *context), void *context);

/* The dimension of a view that is `distance` steps from the contiguous one. */
size_t dimension_from_fastest(const Arg *view, size_t distance);

/* words.c */
/* In backquotes, and cut short if it is long. */
const char *code_words(Arena *arena, const Node *node);
/* "`threadIdx.x` differs between lanes" */
const char *origin_words(Arena *arena, Bound bound);

#endif
