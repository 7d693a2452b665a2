/* Chooses how a range's indices are given to threads. Of several, the one that most often runs along the contiguous
 * dimension of a view goes to adjacent lanes. */
#include "base/limits.h"
#include "base/lines.h"
#include "check/builtins.h"
#include "plan/planner.h"

enum {
  DEFAULT_BLOCK = 256,
  REDUCING_BLOCK = 512, /* fewer blocks leave fewer partial results */
  STENCIL_PLANES = 4,   /* a thread that takes several planes finds the neighbours of each already loaded */
};

typedef struct {
  const Instance *instance;
  int64_t scores[LIMIT_RANK];
  bool has_neighbours[LIMIT_RANK]; /* a const view is read at an offset from it */
  int64_t weight;
  bool is_offset;
  Arena *arena;
  Map axes_of_local; /* from a local's symbol to the axes that its first value is made from, as bits */
  unsigned axes;     /* that the expression in hand is made from */
} Usage;

size_t dimension_from_fastest(const Arg *view, size_t distance) {
  return view->layout == LAYOUT_LEFT ? distance : view->extents.count - 1 - distance;
}

static bool find_axes(Node *node, void *context) {
  Usage *usage = context;
  if (node->kind != NODE_NAME || !node->symbol) return node->kind != NODE_ELEMENT;
  for (size_t axis = 0; axis < usage->instance->ranges.count; axis++)
    if (node->symbol == usage->instance->ranges.items[axis].index) usage->axes |= 1U << axis;
  const unsigned *inherited = map_get_at(&usage->axes_of_local, node->symbol);
  if (inherited) usage->axes |= *inherited;
  return true;
}

static unsigned axes_in(Usage *usage, Node *expression) {
  usage->axes = 0;
  tree_walk(expression, find_axes, usage);
  return usage->axes;
}

static void score_index(Usage *usage, Node *index) {
  const unsigned axes = axes_in(usage, index);
  for (size_t axis = 0; axis < usage->instance->ranges.count; axis++) {
    if (!(axes >> axis & 1)) continue;
    usage->scores[axis] += usage->weight;
    usage->has_neighbours[axis] |= usage->is_offset;
  }
}

static bool score_element(Node *node, void *context) {
  Usage *usage = context;
  if (node->kind == NODE_DECLARATOR && node->symbol && axes_in(usage, node->init))
    map_put_at(usage->arena, &usage->axes_of_local, node->symbol,
               arena_copy(usage->arena, &usage->axes, sizeof usage->axes));
  if (node->kind != NODE_ELEMENT || node->symbol->arg->layout == LAYOUT_STRIDE) return true;
  const Arg *view = node->symbol->arg;
  for (size_t distance = 0; distance < node->items.count; distance++) {
    Node *index = node->items.items[dimension_from_fastest(view, distance)];
    /* A scattered store costs more than a scattered load, which L1 may serve. */
    usage->weight = (int64_t)(view->traits & TRAIT_CONST ? 2 : 3) << 4 * (LIMIT_RANK - distance);
    usage->is_offset =
        (view->traits & TRAIT_CONST) && index->kind == NODE_BINARY && (index->op == OP_ADD || index->op == OP_SUBTRACT);
    score_index(usage, index);
  }
  return true;
}

static void order_axes(Planner *planner) {
  Mapping *mapping = &planner->plan->mapping;
  const Instance *instance = planner->instance;
  Usage usage = {instance, .arena = planner->arena};
  tree_walk(instance->body, score_element, &usage);
  while (mapping->axes.count < instance->ranges.count) {
    size_t best = 0;
    for (size_t axis = 0; axis < instance->ranges.count; axis++)
      if (usage.scores[axis] >= usage.scores[best]) best = axis;
    usage.scores[best] = -1;
    PUSH(planner->arena, mapping->axes, &instance->ranges.items[best]);
    if (mapping->axes.count == 3 && instance->ranges.count == 3 && usage.has_neighbours[best])
      mapping->planes = STENCIL_PLANES;
  }
}

static void explain_range(Planner *planner) {
  Arena *arena = planner->arena;
  const Mapping *mapping = &planner->plan->mapping;
  const int lanes = planner->instance->lanes;
  const char *fastest = mapping->axes.items[0]->index->name,
             *hint = mapping->open_block ? "`warpwright tune` tries other block sizes" : NULL;
  const char *takers = lanes > 1 ? arena_format(arena, "%d adjacent lanes", lanes) : "one thread";
  if (mapping->axes.count == 1)
    decide(planner, "mapping", hint, "%s for each %s, in blocks of %d", takers, fastest, plan_threads(planner->plan));
  else
    decide(planner, "mapping", hint, "%s for each index, in blocks of %d; %s varies fastest, so that accesses coalesce",
           takers, plan_threads(planner->plan), fastest);
  if (mapping->planes > 1)
    decide(planner, "mapping", NULL, "a thread takes %d values of %s, since they read each other's neighbours",
           mapping->planes, mapping->axes.items[2]->index->name);
}

static bool reduces(const Instance *instance) {
  FOR_EACH (arg, instance->args)
    if ((*arg)->exists && (*arg)->kind == ARG_REDUCTION) return true;
  return false;
}

void plan_mapping(Planner *planner) {
  const int *given = planner->instance->block;
  const size_t rank = planner->instance->ranges.count;
  Mapping *mapping = &planner->plan->mapping;
  *mapping = (Mapping){.block = {given[0], given[1], given[2]}, .planes = 1};
  if (!rank) {
    decide(planner, "mapping", NULL, "the spec's own grid, in blocks of %d", plan_threads(planner->plan));
    return;
  }
  if (!given[0])
    *mapping = (Mapping){.block = {reduces(planner->instance) ? REDUCING_BLOCK : DEFAULT_BLOCK, 1, 1},
                         .open_block = !planner->instance->min_blocks,
                         .planes = 1};
  for (size_t axis = 2; axis >= (rank > 1 ? 2 : 1); axis--) {
    mapping->block[axis - 1] *= mapping->block[axis];
    mapping->block[axis] = 1;
  }
  order_axes(planner);
  explain_range(planner);
}
