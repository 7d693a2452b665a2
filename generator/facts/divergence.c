/* This file tracks where threads diverge and reconverge; analysis.h defines both. A state with no possible threads
 * is dead. Dead code is still run through, so that every node gets its facts, but it adds no values at a
 * reconvergence. It does bring its divergences, since the jump that killed it is what separated its threads from the
 * others. */
#include "facts/analysis.h"

NodeFacts *facts_of(Analysis *analysis, const Node *node) {
  NodeFacts *facts = map_get_at(analysis->nodes, node);
  if (facts) return facts;
  facts = NEW(analysis->arena, NodeFacts);
  facts->branch = fully_uniform();
  map_put_at(analysis->arena, analysis->nodes, node, facts);
  return facts;
}

Convergence convergence_here(const Analysis *analysis) {
  const Frame *frame = analysis->frame;
  Convergence convergence = frame->entry;
  convergence.possible = frame->state.possible;
  for (const Divergence *divergence = frame->state.divergences; divergence; divergence = divergence->outer) {
    convergence.among_all = uniformity_min(divergence->among_all, convergence.among_all);
    convergence.among_possible = uniformity_min(divergence->among_possible, convergence.among_possible);
    if (divergence->depth != DEPTH_KERNEL)
      convergence.among_live = uniformity_min(divergence->among_all, convergence.among_live);
    convergence.is_conditional = true;
  }
  return convergence;
}

void note_convergence(Analysis *analysis, Node *node) {
  NodeFacts *facts = facts_of(analysis, node);
  if (!facts->convergence) facts->convergence = NEW(analysis->arena, Convergence);
  *facts->convergence = convergence_here(analysis);
}

static bool is_alike(const Divergence *a, const Divergence *b) {
  return a->depth == b->depth && uniformity_equal(a->among_all, b->among_all) &&
         uniformity_equal(a->among_possible, b->among_possible);
}

static const Divergence *divergences_join(Arena *arena, const Divergence *a, const Divergence *b) {
  if (a == b || !a || !b) return a ? a : b;
  if (b->depth > a->depth) return divergences_join(arena, b, a);
  Divergence joined = *a;
  if (a->depth == b->depth) {
    joined.among_all = uniformity_min(a->among_all, b->among_all);
    joined.among_possible = uniformity_min(a->among_possible, b->among_possible);
    b = b->outer;
  }
  joined.outer = divergences_join(arena, a->outer, b);
  return joined.outer == a->outer && is_alike(&joined, a) ? a : arena_copy(arena, &joined, sizeof joined);
}

static void add_divergence(Analysis *analysis, Divergence divergence) {
  State *state = &analysis->frame->state;
  if (!state->divergences || state->divergences->depth < divergence.depth) divergence.outer = state->divergences;
  state->divergences = divergences_join(analysis->arena, state->divergences,
                                        arena_copy(analysis->arena, &divergence, sizeof divergence));
}

State state_join(Analysis *analysis, const State *a, const State *b) {
  const bool a_is_dead = threads_none(&a->possible), b_is_dead = threads_none(&b->possible);
  State joined = a_is_dead && !b_is_dead ? *b : *a;
  joined.divergences = divergences_join(analysis->arena, a->divergences, b->divergences);
  if (a_is_dead || b_is_dead) return joined;
  threads_add_all(&joined.possible, &b->possible);
  for (size_t i = 0; i < COUNT_OF(joined.variables); i++)
    joined.variables[i] = stored_join(&analysis->threads, a->variables[i], b->variables[i]);
  return joined;
}

bool state_equal(const State *a, const State *b) {
  const Divergence *left = a->divergences, *right = b->divergences;
  for (; left != right; left = left->outer, right = right->outer)
    if (!left || !right || !is_alike(left, right)) return false;
  return threads_equal(&a->possible, &b->possible) && stored_equal(a->variables[0], b->variables[0]) &&
         stored_equal(a->variables[1], b->variables[1]);
}

Reconvergence open_reconvergence(Analysis *analysis) {
  Frame *frame = analysis->frame;
  analysis->last_fork = ++analysis->clock;
  return (Reconvergence){++frame->depth, analysis->clock,
                         .in_scope = {frame->state.variables[0], frame->state.variables[1]}};
}

/* Ends the divergences at `depth` and deeper, and returns the least uniformity among them. */
static Uniformity end_divergences(State *state, int depth) {
  Uniformity uniformity = fully_uniform();
  for (; state->divergences && state->divergences->depth >= depth; state->divergences = state->divergences->outer)
    uniformity = uniformity_min(state->divergences->among_all, uniformity);
  return uniformity;
}

void arrive(Analysis *analysis, Reconvergence *point, const State *state) {
  point->state = point->is_reached ? state_join(analysis, &point->state, state) : *state;
  point->is_reached = true;
  analysis->last_fork = analysis->clock;
}

Uniformity reconverge(Analysis *analysis, Reconvergence *point, bool has_several_paths) {
  State *state = &analysis->frame->state;
  *state = point->state;
  analysis->frame->depth = point->depth - 1;
  const Uniformity uniformity = end_divergences(state, point->depth);
  if (!has_several_paths) return fully_uniform();
  for (size_t i = 0; i < COUNT_OF(state->variables); i++)
    state->variables[i] = stored_reconverged(analysis->arena, state->variables[i], point->since, uniformity);
  return uniformity;
}

void jump(Analysis *analysis, Reconvergence *point) {
  State *state = &analysis->frame->state;
  if (threads_none(&state->possible)) return;
  State leaving = *state;
  const Uniformity uniformity = end_divergences(&leaving, point->depth);
  add_divergence(analysis, (Divergence){point->depth, uniformity, uniformity, NULL});
  leaving.divergences = state->divergences;
  end_divergences(&leaving, point->depth + 1);
  for (size_t i = 0; i < COUNT_OF(leaving.variables); i++)
    leaving.variables[i] = variables_within(analysis, leaving.variables[i], point->in_scope[i]);
  arrive(analysis, point, &leaving);
  state->possible = (ThreadSet){0};
}

static void keep_threads(const Analysis *analysis, ThreadSet *set, const Value *test, bool wanted) {
  if (value_is_constant(test) && (test->constant != 0) != wanted) *set = (ThreadSet){0};
  if (test->bits != BITS_EXACT || !test->table) return;
  for (int t = 0; t < analysis->threads.count; t++)
    if ((value_low(test, t) != 0) != wanted) threads_remove(set, t);
}

State diverge(Analysis *analysis, Node *node, const Value *test, const Reconvergence *point) {
  State *state = &analysis->frame->state;
  ThreadSet others = state->possible;
  keep_threads(analysis, &others, test, false);
  keep_threads(analysis, &state->possible, test, true);
  Uniformity uniformity =
      threads_none(&others) || threads_none(&state->possible) ? fully_uniform() : value_uniformity(test);
  uniformity.proved.branch = uniformity.likely.branch = node->condition;
  facts_of(analysis, node)->branch = uniformity;
  const bool is_known_by_thread = test->bits == BITS_EXACT && !tree_is_loop(node);
  add_divergence(analysis,
                 (Divergence){point->depth, uniformity, is_known_by_thread ? fully_uniform() : uniformity, NULL});
  analysis->last_fork = analysis->clock;
  State rest = *state;
  rest.possible = others;
  return rest;
}
