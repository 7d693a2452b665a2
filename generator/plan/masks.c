/* Gives each collective the cheapest mask that is right, and works out which statements must then keep track of their
 * lanes. Ballots are taken over a span: the warp, or in a range of several dimensions the lanes of one index. A
 * condition that is the same in a whole span costs none. */
#include "base/lines.h"
#include "check/access.h"
#include "check/builtins.h"
#include "plan/planner.h"

#include <stdlib.h>
#include <string.h>

const LanePlan *plan_lanes(const BodyPlan *plan, const Node *node) {
  static const LanePlan nothing;
  const LanePlan *lanes = tree_note(&plan->lanes, node);
  return lanes ? lanes : &nothing;
}

static void set_lanes(Planner *planner, const Node *node, LanePlan lanes) {
  map_put_at(planner->arena, &planner->plan->lanes, node, arena_copy(planner->arena, &lanes, sizeof lanes));
}

static LanePlan choose_mask(const Planner *planner, const Convergence *convergence, int width) {
  const int together = convergence->among_all.proved.level, presence = planner->facts->presence,
            needed = level_of_width(width);
  if (together < needed || (planner->options.ballot_masks && convergence->is_conditional))
    return (LanePlan){true, MASK_BALLOT, width, .uses_ballot = true};
  if (together >= LEVEL_WARP && presence >= LEVEL_WARP) return (LanePlan){true, MASK_FULL, .width = width};
  /* A mask that the whole warp shares is quicker than one for each group. */
  const bool is_shared = together >= LEVEL_WARP && planner->instance->ranges.count < 2 &&
                         !facts_live_lanes_meet(planner->facts, convergence);
  return (LanePlan){true, MASK_COMPUTED, width, .is_group = presence >= needed,
                    .uses_present = presence < needed || is_shared};
}

static const char *reason_for(const Planner *planner, const Convergence *convergence, const LanePlan *lanes) {
  Arena *arena = planner->arena;
  const UniformityLevel uniformity = convergence->among_all.proved;
  if (lanes->mask == MASK_FULL)
    return convergence->is_conditional ? "each condition on the way is the same in a whole warp"
                                       : "every lane gets here";
  if (lanes->is_group) return arena_format(arena, "lanes get here in whole groups of %d", lanes->width);
  if (lanes->mask == MASK_COMPUTED)
    return planner->facts->has_ragged_range ? "only lanes past the end of the range are missing"
                                            : "only lanes past the end of the block are missing";
  if (planner->options.ballot_masks) return "--masks ballot turns the proofs off";
  return origin_words(arena, uniformity);
}

/* The lanes over which a call needs a mask; 0 if it needs none. */
static int width_of(const Planner *planner, const Node *call, const NodeFacts *facts) {
  if (builtin_has(call->builtin, BUILTIN_GETS_MASK)) return facts->width;
  if (!facts->is_trusted) return 0;
  if (call->builtin->kind == BUILTIN_WARP_UNIFORM) return facts->width;

  /* Where a block cannot meet to check its promise, each warp checks its part. */
  const Uniformity meeting = planner->facts->reduces ? facts->convergence->among_all : facts->convergence->among_live;
  return !planner->instance->ranges.count && meeting.proved.level >= LEVEL_BLOCK ? 0 : 32;
}

static bool plan_call(Node *call, void *context) {
  Planner *planner = context;
  BodyPlan *plan = planner->plan;
  const Convergence *convergence = facts_of_collective(planner->facts, call);
  if (!convergence) return true;
  const NodeFacts *facts = facts_at(planner->facts, call);
  if (facts->is_trusted)
    PUSH(planner->arena, plan->trusted, (TrustedPromise){call->at, text_as_in_spec(planner->arena, call)});
  if (call->builtin->kind == BUILTIN_BLOCK_REDUCE || call->builtin->kind == BUILTIN_BLOCK_SCAN)
    PUSH(planner->arena, plan->collectives,
         (CollectivePlan){call->at, call->text, MASK_FULL, "the whole block gets here", false});

  const int width = width_of(planner, call, facts);
  if (!width) return true;
  const LanePlan lanes = choose_mask(planner, convergence, width);
  set_lanes(planner, call, lanes);
  if (lanes.uses_ballot) plan->span = planner->instance->ranges.count > 1 ? planner->instance->lanes : 32;
  plan->helps_compiler |= lanes.mask == MASK_FULL && convergence->among_all.proved.level == LEVEL_WARP;
  if (!builtin_has(call->builtin, BUILTIN_GETS_MASK)) return true;

  const bool is_unproved = lanes.mask == MASK_BALLOT && !planner->options.ballot_masks;
  PUSH(planner->arena, plan->collectives,
       (CollectivePlan){call->at, call->text, lanes.mask, reason_for(planner, convergence, &lanes),
                        is_unproved && could_be_promised(convergence->among_all.proved)});
  return true;
}

/* One vector add does better than trading, where there is one. */
static bool gains_from_trading(const Type *type) {
  enum { MOST_FIELDS = 8 };
  const Type *scalar = type_sole_scalar(type);
  if (!scalar || scalar->size < sizeof(int) || type_field_count(type) < 2 || type_field_count(type) > MOST_FIELDS)
    return false;
  return !(scalar->kind == TYPE_FLOAT && scalar->size == sizeof(float) && type->alignment >= type->size);
}

static void plan_trade(const Access *access, void *context) {
  Planner *planner = context;
  const Arg *view = element_view(access->root);
  if (!view || view->kind == ARG_SHARED || !(view->traits & TRAIT_ACCUMULATE) ||
      !gains_from_trading(access->place->type))
    return;
  const NodeFacts *facts = facts_at(planner->facts, access->root);
  if (!facts || planner->instance->ranges.count > 1) return;
  const LanePlan lanes = choose_mask(planner, facts->convergence, 32);
  if (lanes.mask == MASK_BALLOT) return;
  set_lanes(planner, access->root, lanes);
  planner->plan->cooperates = true;
  decide(planner->decisions, view->name, NULL,
         "where a whole warp adds together, its lanes trade fields, so that each element takes one request");
}

static void note_child(LanePlan *lanes, LanePlan child) {
  lanes->uses_ballot |= child.uses_ballot;
  lanes->uses_present |= child.uses_present;
  lanes->jumps |= child.jumps;
  lanes->loses_lanes |= child.loses_lanes;
}

/* A ballot in its condition would keep a loop from being unrolled, so there --masks ballot leaves a proof alone. */
static bool diverges_in_span(const Planner *planner, const Node *node, const NodeFacts *facts) {
  const int level = facts->branch.proved.level;
  const Trivia *trivia = tree_is_loop(node) ? node->trivia : NULL;
  const bool is_unrolled =
      trivia && (trivia->hint || (trivia->pragma && !trivia->pragma_count)) && level == LEVEL_BLOCK;
  return planner->options.ballot_masks ? !is_unrolled : level < level_of_width(planner->plan->span);
}

/* The jumps that go on past the end of a node. */
static unsigned jumps_through(const Node *node) {
  if (node->kind == NODE_FUNCTION) return 0;
  if (tree_is_loop(node)) return JUMP_RETURN;
  return node->kind == NODE_SWITCH ? ~(unsigned)JUMP_BREAK : ~0U;
}

static LanePlan summarise(Planner *planner, const Node *node) {
  if (!node) return (LanePlan){0};
  const NodeFacts *facts = map_get_at(&planner->facts->nodes, node);
  const LanePlan *own = map_get_at(&planner->plan->lanes, node);
  LanePlan lanes = own ? *own : (LanePlan){.jumps = jump_of(node)};
  for (size_t i = 0; i < COUNT_OF(node->child); i++) note_child(&lanes, summarise(planner, node->child[i]));
  FOR_EACH (item, node->items) note_child(&lanes, summarise(planner, *item));
  if (facts && facts->callee) note_child(&lanes, *plan_lanes(planner->plan, facts->callee->tree));

  if (facts && tree_has_condition(node) && !node->condition->is_constant)
    lanes.diverges = diverges_in_span(planner, node, facts);
  lanes.jumps &= jumps_through(node);
  lanes.loses_lanes = lanes.jumps && (lanes.loses_lanes || lanes.diverges);
  if (lanes.uses_ballot || lanes.uses_present || lanes.jumps || lanes.diverges) set_lanes(planner, node, lanes);
  return lanes;
}

static int compare_collectives(const void *left, const void *right) {
  const CollectivePlan *a = left, *b = right;
  const int places = location_compare(a->at, b->at), calls = strcmp(a->call, b->call);
  if (places || calls) return places ? places : calls;
  return a->mask != b->mask ? (int)a->mask - (int)b->mask : strcmp(a->reason, b->reason);
}

static int compare_promises(const void *left, const void *right) {
  const TrustedPromise *a = left, *b = right;
  const int places = location_compare(a->at, b->at);
  return places ? places : strcmp(a->text, b->text);
}

/* Sorts, and drops the repeats that copies of a helper give. Returns the new count. */
static size_t sort_uniquely(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  if (!count) return 0;
  qsort(items, count, size, compare);
  char *last = items;
  for (size_t i = 1; i < count; i++)
    if (compare(last, (char *)items + i * size) != 0) memmove(last += size, (char *)items + i * size, size);
  return (size_t)(last - (char *)items) / size + 1;
}

/* Collectives with one reason share a decision. */
static void explain_masks(Planner *planner) {
  Arena *arena = planner->arena;
  Map calls_of_reason = {0}, seen = {0};
  FOR_EACH (collective, planner->plan->collectives) {
    StringList *calls = map_get(&calls_of_reason, collective->reason);
    if (!calls) map_put(arena, &calls_of_reason, collective->reason, calls = NEW(arena, StringList));
    const char *key = arena_format(arena, "%s %s", collective->call, collective->reason);
    if (!map_get(&seen, key)) PUSH(arena, *calls, collective->call);
    map_put(arena, &seen, key, key);
  }
  FOR_EACH (collective, planner->plan->collectives) {
    decide(planner->decisions, "masks",
           collective->could_be_promised ? "if it is the same in a whole warp, say so with warp_uniform" : NULL,
           "%s for %s, since %s", mask_kind_name(collective->mask),
           enumerated(arena, *(StringList *)map_get(&calls_of_reason, collective->reason), " and "),
           collective->reason);
  }
  FOR_EACH (promise, planner->plan->trusted)
    decide(planner->decisions, "trusted", NULL, "`%s`, which the CPU back end and WW_CHECKED builds check",
           promise->text);
}

void plan_masks(Planner *planner) {
  BodyPlan *plan = planner->plan;
  FOR_EACH (function, plan->facts->functions) tree_walk((*function)->tree, plan_call, planner);
  access_walk(facts_body(plan->facts), plan_trade, planner);
  FOR_EACH (function, plan->facts->functions) summarise(planner, (*function)->tree);
  plan->helps_compiler &= !planner->options.ballot_masks;
  plan->collectives.count =
      sort_uniquely(plan->collectives.items, plan->collectives.count, sizeof(CollectivePlan), compare_collectives);
  plan->trusted.count =
      sort_uniquely(plan->trusted.items, plan->trusted.count, sizeof(TrustedPromise), compare_promises);
  explain_masks(planner);

  /* The meetings of teams are no collectives of the author's. */
  if (plan->body->teams) plan->collectives.count = 0;
}
