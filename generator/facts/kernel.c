/* Analyses a kernel, and lists the copies of helpers that the last trip through each call chose. */
#include "check/builtins.h"
#include "facts/analysis.h"

static void collect_helpers(Arena *arena, Map *seen, HelperList uses, HelperList *all) {
  FOR_EACH (helper, uses) {
    if (map_get_at(seen, *helper)) continue;
    map_put_at(arena, seen, *helper, *helper);
    collect_helpers(arena, seen, (*helper)->uses, all);
    PUSH(arena, *all, *helper);
  }
}

typedef struct {
  Arena *arena;
  KernelFacts *facts;
} Listing;

static void list_function(Listing *listing, FunctionFacts *function);

static void note_outlasting(KernelFacts *facts, const Node *call) {
  const int needed = level_of_width(facts->threads);
  const Control *control = call->facts->control;
  if (call->builtin->kind != BUILTIN_BLOCK_SYNC && call->builtin->kind != BUILTIN_RAW_BARRIER) return;
  call->facts->outlasts_returns =
      facts->reduces && control->all.proved.level < needed && control->living.proved.level >= needed;
  facts->has_outlasting_barrier |= call->facts->outlasts_returns;
}

static bool list_callee(Node *node, void *listing) {
  if (node->kind == NODE_CALL && node->builtin && node->facts && node->facts->control)
    note_outlasting(((Listing *)listing)->facts, node);
  if (node->facts && node->facts->callee && !node->facts->callee->is_listed)
    list_function(listing, node->facts->callee);
  return true;
}

static void list_function(Listing *listing, FunctionFacts *function) {
  function->is_listed = true;
  tree_walk(function->tree, list_callee, listing);
  PUSH(listing->arena, listing->facts->functions, function);
}

bool facts_live_lanes_meet(const KernelFacts *facts, const Control *control) {
  return !facts->reduces && control->living.proved.level >= LEVEL_WARP;
}

KernelFacts *facts_of_kernel(Arena *arena, const Instance *instance) {
  KernelFacts *facts = NEW(arena, KernelFacts);
  const int *block = instance->block;
  facts->threads = block[0] && instance->ranges.count < 2 ? block[0] * block[1] * block[2] : 32;
  FOR_EACH (arg, instance->args) facts->reduces |= (*arg)->exists && (*arg)->kind == ARG_REDUCTION;
  collect_helpers(arena, &(Map){0}, instance->uses, &facts->helpers);

  Frame frame = {.entry = {spread_uniform(), spread_uniform(), .blurred = spread_uniform()},
                 .returns.depth = DEPTH_KERNEL,
                 .depth = DEPTH_HELPER};
  Analysis analysis = {arena, instance, {.arena = arena, .count = facts->threads}, .frame = &frame};
  for (int axis = 0; axis < 3 && !instance->ranges.count; axis++) analysis.block[axis] = block[axis];
  if (block[0] && instance->ranges.count == 1) /* the mapping lays such a block out along x */
    analysis.block[0] = facts->threads, analysis.block[1] = analysis.block[2] = 1;
  frame.state.possible = frame.entry.possible = threads_all(&analysis.threads);
  number_variables(&analysis, facts->helpers);
  find_presence(&analysis, facts);
  bind_args(&analysis);

  FunctionFacts *kernel = NEW(arena, FunctionFacts);
  kernel->tree = tree_copy(arena, instance->body);
  run_statement(&analysis, kernel->tree);
  list_function(&(Listing){arena, facts}, kernel);
  return facts;
}
