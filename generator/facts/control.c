/* Where threads part and meet again. A state with no possible threads is dead: it is still run through, so that every
 * node gets its facts, but it adds no values to a meeting. It does bring its partings, since the jump that killed it is
 * what parted its threads from the others. */
#include "facts/analysis.h"

NodeFacts *facts_of(Arena *arena, Node *node) {
  if (node->facts) return node->facts;
  node->facts = NEW(arena, NodeFacts);
  node->facts->split = spread_uniform();
  return node->facts;
}

Control control_here(const Analysis *analysis) {
  const Frame *frame = analysis->frame;
  Control control = frame->entry;
  control.possible = frame->state.possible;
  for (const Parting *parting = frame->state.partings; parting; parting = parting->outer) {
    control.all = spread_min(parting->spread, control.all);
    control.blurred = spread_min(parting->blurred, control.blurred);
    if (parting->depth != DEPTH_KERNEL) control.living = spread_min(parting->spread, control.living);
    control.is_conditional = true;
  }
  return control;
}

void note_control(Analysis *analysis, Node *node) {
  NodeFacts *facts = facts_of(analysis->arena, node);
  if (!facts->control) facts->control = NEW(analysis->arena, Control);
  *facts->control = control_here(analysis);
}

static bool is_alike(const Parting *a, const Parting *b) {
  return a->depth == b->depth && spread_equal(a->spread, b->spread) && spread_equal(a->blurred, b->blurred);
}

static const Parting *partings_join(Arena *arena, const Parting *a, const Parting *b) {
  if (a == b || !a || !b) return a ? a : b;
  if (b->depth > a->depth) return partings_join(arena, b, a);
  Parting joined = *a;
  if (a->depth == b->depth) {
    joined.spread = spread_min(a->spread, b->spread);
    joined.blurred = spread_min(a->blurred, b->blurred);
    b = b->outer;
  }
  joined.outer = partings_join(arena, a->outer, b);
  return joined.outer == a->outer && is_alike(&joined, a) ? a : arena_copy(arena, &joined, sizeof joined);
}

static void part(Analysis *analysis, Parting parting) {
  State *state = &analysis->frame->state;
  if (!state->partings || state->partings->depth < parting.depth) parting.outer = state->partings;
  state->partings =
      partings_join(analysis->arena, state->partings, arena_copy(analysis->arena, &parting, sizeof parting));
}

State state_join(Analysis *analysis, const State *a, const State *b) {
  const bool a_is_dead = threads_none(&a->possible), b_is_dead = threads_none(&b->possible);
  State joined = a_is_dead && !b_is_dead ? *b : *a;
  joined.partings = partings_join(analysis->arena, a->partings, b->partings);
  if (a_is_dead || b_is_dead) return joined;
  threads_add_all(&joined.possible, &b->possible);
  for (size_t i = 0; i < COUNT_OF(joined.variables); i++)
    joined.variables[i] = kept_join(&analysis->threads, a->variables[i], b->variables[i]);
  return joined;
}

bool state_equal(const State *a, const State *b) {
  const Parting *left = a->partings, *right = b->partings;
  for (; left != right; left = left->outer, right = right->outer)
    if (!left || !right || !is_alike(left, right)) return false;
  return threads_equal(&a->possible, &b->possible) && kept_equal(a->variables[0], b->variables[0]) &&
         kept_equal(a->variables[1], b->variables[1]);
}

Meeting open_meeting(Analysis *analysis) {
  Frame *frame = analysis->frame;
  analysis->last_fork = ++analysis->clock;
  return (Meeting){++frame->depth, analysis->clock, .in_scope = {frame->state.variables[0], frame->state.variables[1]}};
}

/* Ends the partings from `depth` on, and returns the least of them. */
static Spread end_partings(State *state, int depth) {
  Spread spread = spread_uniform();
  for (; state->partings && state->partings->depth >= depth; state->partings = state->partings->outer)
    spread = spread_min(state->partings->spread, spread);
  return spread;
}

void arrive(Analysis *analysis, Meeting *meeting, const State *state) {
  meeting->state = meeting->is_reached ? state_join(analysis, &meeting->state, state) : *state;
  meeting->is_reached = true;
  analysis->last_fork = analysis->clock;
}

Spread close_meeting(Analysis *analysis, Meeting *meeting, bool has_several_ways) {
  State *state = &analysis->frame->state;
  *state = meeting->state;
  analysis->frame->depth = meeting->depth - 1;
  const Spread spread = end_partings(state, meeting->depth);
  if (!has_several_ways) return spread_uniform();
  for (size_t i = 0; i < COUNT_OF(state->variables); i++)
    state->variables[i] = kept_mixed(analysis->arena, state->variables[i], meeting->since, spread);
  return spread;
}

void jump(Analysis *analysis, Meeting *meeting) {
  State *state = &analysis->frame->state;
  if (threads_none(&state->possible)) return;
  State leaving = *state;
  const Spread spread = end_partings(&leaving, meeting->depth);
  part(analysis, (Parting){meeting->depth, spread, spread, NULL});
  leaving.partings = state->partings;
  end_partings(&leaving, meeting->depth + 1);
  for (size_t i = 0; i < COUNT_OF(leaving.variables); i++)
    leaving.variables[i] = variables_within(analysis, leaving.variables[i], meeting->in_scope[i]);
  arrive(analysis, meeting, &leaving);
  state->possible = (ThreadSet){0};
}

static void keep_threads(const Analysis *analysis, ThreadSet *set, const Value *test, bool wanted) {
  if (value_is_constant(test) && (test->constant != 0) != wanted) *set = (ThreadSet){0};
  if (test->bits != BITS_EXACT || !test->table) return;
  for (int t = 0; t < analysis->threads.count; t++)
    if ((value_low(test, t) != 0) != wanted) threads_remove(set, t);
}

State split(Analysis *analysis, Node *node, const Value *test, const Meeting *meeting) {
  State *state = &analysis->frame->state;
  ThreadSet others = state->possible;
  keep_threads(analysis, &others, test, false);
  keep_threads(analysis, &state->possible, test, true);
  Spread spread = threads_none(&others) || threads_none(&state->possible) ? spread_uniform() : value_spread(test);
  spread.proved.branch = spread.likely.branch = node->condition;
  facts_of(analysis->arena, node)->split = spread;
  const bool is_sharp = test->bits == BITS_EXACT && !tree_is_loop(node);
  part(analysis, (Parting){meeting->depth, spread, is_sharp ? spread_uniform() : spread, NULL});
  analysis->last_fork = analysis->clock;
  State rest = *state;
  rest.possible = others;
  return rest;
}
