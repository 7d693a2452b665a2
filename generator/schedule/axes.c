/* Orders the axes of a range by the sectors of memory that a warp would fetch with each of them along its lanes. In
 *
 *     b(i, j) = a(i, j) + c(j, i)
 *
 * j costs a sector for every 8 floats of a and b and for each of c, and i the other way round, so j goes first. */
#include "schedule/axes.h"

#include <inttypes.h>
#include <stdlib.h>

/* Costs are relative to an access that coalesces. */
enum {
  COST_BROADCAST = 8,
  COST_COALESCED = 16,
  COST_NEARBY = 32, /* irregular within a row, as under a remainder or a clamp */
  COST_SCATTERED = 128,
};

bool stride_coalesces(Stride stride) {
  return stride.kind == STRIDE_NONE || (stride.kind == STRIDE_CONSTANT && llabs(stride.elements) <= 1);
}

static int64_t cost_of(Stride stride) {
  if (stride.kind == STRIDE_NONE) return COST_BROADCAST;
  if (stride.kind == STRIDE_CONSTANT && llabs(stride.elements) < COST_SCATTERED / COST_COALESCED)
    return COST_COALESCED * llabs(stride.elements);
  if (stride.kind == STRIDE_IRREGULAR && stride.distance == 0 && !stride.is_gather) return COST_NEARBY;

  /* Of two axes that both cross rows, the one with the shorter stride touches fewer pages. */
  return COST_SCATTERED + (int64_t)stride.distance;
}

/* A scattered store costs more than a scattered load, which L1 may serve, and a loop repeats what is in it. */
static int64_t weight_of(const ViewAccess *access) {
  const int64_t weight = access_writes(access) ? 3 : 2;
  return access->scope && access->scope->loop ? 4 * weight : weight;
}

static bool has_known_layout(const ViewAccess *access) {
  return access->view->kind == ARG_VIEW && access->view->layout != LAYOUT_STRIDE && access->use.kind != ACCESS_ADDRESS;
}

static bool varies_with_all(const AccessTable *table, const ViewAccess *access) {
  const Iterators indices = iterator_bit((int)table->instance->ranges.count) - 1;
  return (access_varies_with(access) & indices) == indices;
}

/* The slower axes should follow the views that come from memory, however cheap it is to repeat a cached element. */
static void add_costs(Arena *arena, const AccessTable *table, bool only_large_views, int64_t costs[LIMIT_RANK]) {
  const size_t rank = table->instance->ranges.count;
  FOR_EACH (access, table->accesses)
    for (size_t axis = 0; axis < rank && has_known_layout(*access); axis++)
      if (!only_large_views || varies_with_all(table, *access))
        costs[axis] += weight_of(*access) * cost_of(access_stride(arena, *access, table->indices[axis]));
}

void order_axes(Arena *arena, const AccessTable *table, size_t axes[LIMIT_RANK]) {
  const size_t rank = table->instance->ranges.count;
  int64_t of_all[LIMIT_RANK] = {0}, of_large[LIMIT_RANK] = {0};
  if (rank > 1) add_costs(arena, table, false, of_all);
  if (rank > 2) add_costs(arena, table, true, of_large);

  /* Of equals, the last in the spec goes first, as in C's order. */
  for (size_t place = 0; place < rank; place++) {
    const int64_t *costs = place ? of_large : of_all;
    size_t best = 0;
    for (size_t axis = 0; axis < rank; axis++)
      if (costs[axis] < costs[best] || (costs[axis] == costs[best] && of_all[axis] <= of_all[best])) best = axis;
    axes[place] = best;
    of_all[best] = of_large[best] = INT64_MAX;
  }
}

static bool are_neighbours(Arena *arena, const ViewAccess *a, const ViewAccess *b, const Atom *iterator) {
  for (size_t d = 0; d < a->indices.count; d++) {
    const Form *step = form_coefficient(arena, a->indices.items[d], iterator);
    int64_t distance;
    if (step && form_is_constant(step) && llabs(step->constant) == 1 && access_distance(a, b, d, &distance) && distance)
      return true;
  }
  return false;
}

/* A loop that moves along the same dimension, as in u(z + k, y, x), reads the neighbours too. */
static bool sweeps_neighbours(Arena *arena, const ViewAccess *access, const Atom *iterator) {
  FOR_EACH (index, access->indices) {
    const Form *step = form_coefficient(arena, *index, iterator);
    if (!step || !form_is_constant(step) || llabs(step->constant) != 1) continue;
    for (const Loop *loop = access->scope ? access->scope->loop : NULL; loop; loop = loop->outer) {
      const Form *sweep = form_coefficient(arena, *index, loop->trip);
      if (sweep && form_is_constant(sweep) && llabs(sweep->constant) == 1) return true;
    }
  }
  return false;
}

bool reads_neighbours_along(Arena *arena, const AccessTable *table, const Atom *iterator) {
  enum { MOST_COMPARED = 32 }; /* with each access, so that the work stays linear */
  FOR_EACH (use, table->views) {
    const AccessList reads = use->is_read_only ? use->accesses : (AccessList){0};
    for (size_t i = 0; i < reads.count; i++) {
      if (sweeps_neighbours(arena, reads.items[i], iterator)) return true;
      for (size_t j = i + 1; j < reads.count && j <= i + MOST_COMPARED; j++)
        if (are_neighbours(arena, reads.items[i], reads.items[j], iterator)) return true;
    }
  }
  return false;
}

static const char *cure_for(Arena *arena, const ViewAccess *access, const Atom *iterator) {
  const Arg *view = access->view;
  const Form *far_end = access->indices.items[dimension_at(view, view->extents.count - 1)];
  const Form *step = view->extents.count > 1 ? form_coefficient(arena, far_end, iterator) : NULL;
  if (!step || !form_is_constant(step) || step->constant != 1 || access->is_by_pointer) return NULL;
  return arena_format(arena, "with %s, this access would coalesce",
                      view->layout == LAYOUT_LEFT ? "layout_right" : "layout_left");
}

static void explain_obstacle(Decisions *decisions, const ViewAccess *access, Stride stride, const Atom *iterator) {
  Arena *arena = decisions->arena;
  const char *name = access->view->name, *code = code_words(arena, access->use.root), *index = iterator->symbol->name;
  if (access->view->layout == LAYOUT_STRIDE)
    decide(decisions, name, "give it layout_right or layout_left", "%s coalesces only if its strides let it", code);
  else if (stride.kind == STRIDE_CONSTANT)
    decide(decisions, name, NULL, "%s does not coalesce, since it moves %" PRId64 " elements with each %s", code,
           stride.elements, index);
  else if (stride.kind == STRIDE_ACROSS)
    decide(decisions, name, cure_for(arena, access, iterator), "%s does not coalesce, since %s runs across its rows",
           code, index);
}

bool explain_coalescing(Decisions *decisions, const AccessTable *table, const Atom *iterator) {
  bool all_coalesce = true;
  FOR_EACH (use, table->views) {
    bool is_explained = false;
    FOR_EACH (access, use->accesses) {
      const Stride stride = access_stride(decisions->arena, *access, iterator);
      if (stride_coalesces(stride) && (*access)->is_exact) continue;
      all_coalesce = false;

      /* Where an irregular access goes depends on the data, so nothing is claimed of it either way. */
      if (is_explained || stride.kind == STRIDE_IRREGULAR || !(*access)->is_exact) continue;
      explain_obstacle(decisions, *access, stride, iterator);
      is_explained = true;
    }
  }
  return all_coalesce;
}
