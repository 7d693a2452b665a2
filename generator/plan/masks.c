/* Gives each collective the cheapest mask that is right, and works out which statements must then keep track of their
 * lanes. Ballots are taken over a span: the warp, or in a range of several dimensions the lanes of one index. A
 * condition that is the same in a whole span costs none. */
#include "base/lines.h"
#include "check/access.h"
#include "check/builtins.h"
#include "plan/planner.h"
#include "syntax/printer.h"

#include <stdlib.h>
#include <string.h>

const LanePlan *plan_lanes(const Node *node) {
  static const LanePlan nothing;
  return node && node->facts && node->facts->lanes ? node->facts->lanes : &nothing;
}

static LanePlan *lanes_of(Arena *arena, Node *node) {
  NodeFacts *facts = facts_of(arena, node);
  if (!facts->lanes) facts->lanes = NEW(arena, LanePlan);
  return facts->lanes;
}

static LanePlan choose_mask(const Planner *planner, const Control *control, int width) {
  const int together = control->all.proved.level, presence = planner->plan->facts->presence,
            needed = level_of_width(width);
  if (together < needed || (planner->options.ballot_masks && control->is_conditional))
    return (LanePlan){true, MASK_BALLOT, .uses_ballot = true};
  if (together >= LEVEL_WARP && presence >= LEVEL_WARP) return (LanePlan){true, .mask = MASK_FULL};
  /* A mask that the whole warp shares is quicker than one for each group. */
  const bool is_shared = together >= LEVEL_WARP && planner->instance->ranges.count < 2 &&
                         !facts_live_lanes_meet(planner->plan->facts, control);
  return (LanePlan){true, MASK_COMPUTED, .is_group = presence >= needed,
                    .uses_present = presence < needed || is_shared};
}

static const char *reason_for(const Planner *planner, const Control *control, const LanePlan *lanes, int width) {
  Arena *arena = planner->arena;
  const Bound bound = control->all.proved;
  if (lanes->mask == MASK_FULL)
    return control->is_conditional ? "each condition on the way is the same in a whole warp" : "every lane gets here";
  if (lanes->is_group) return arena_format(arena, "lanes get here in whole groups of %d", width);
  if (lanes->mask == MASK_COMPUTED)
    return planner->plan->facts->has_ragged_range ? "only lanes past the end of the range are missing"
                                                  : "only lanes past the end of the block are missing";
  if (planner->options.ballot_masks) return "--masks ballot turns the proofs off";
  return origin_words(arena, bound);
}

static void list_collective(Planner *planner, const Node *call, MaskKind mask, const char *reason) {
  PUSH(planner->arena, planner->plan->collectives, (CollectivePlan){call->at, call->text, mask, reason});
}

static void plan_call(Planner *planner, Node *call) {
  InstancePlan *plan = planner->plan;
  const NodeFacts *facts = call->facts;
  const BuiltinKind kind = call->builtin->kind;
  if (facts->is_trusted)
    PUSH(planner->arena, plan->trusted, (TrustedPromise){call->at, print_expression(planner->arena, call)});
  if (kind == BUILTIN_BLOCK_REDUCE || kind == BUILTIN_BLOCK_SCAN)
    list_collective(planner, call, MASK_FULL, "the whole block gets here");
  const bool is_collective = builtin_is_warp_collective(call->builtin);
  /* Where a block cannot meet to check its promise, each warp checks its part. */
  const Spread meeting = plan->facts->reduces ? facts->control->all : facts->control->living;
  const bool block_can_meet = !planner->instance->ranges.count && meeting.proved.level >= LEVEL_BLOCK;
  if (kind == BUILTIN_BLOCK_UNIFORM && !block_can_meet) call->facts->width = 32;
  if (!is_collective && !(facts->is_trusted && facts->width)) return;
  LanePlan *lanes = lanes_of(planner->arena, call);
  *lanes = choose_mask(planner, facts->control, facts->width);
  if (lanes->uses_ballot) plan->span = planner->instance->ranges.count > 1 ? planner->instance->lanes : 32;
  plan->helps_compiler |= lanes->mask == MASK_FULL && facts->control->all.proved.level == LEVEL_WARP;
  if (is_collective)
    list_collective(planner, call, lanes->mask, reason_for(planner, facts->control, lanes, facts->width));
}

static bool plan_node(Node *node, void *planner) {
  if (node->kind == NODE_CALL && node->builtin && node->facts && node->facts->control) plan_call(planner, node);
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
  if (!access->root->facts || planner->instance->ranges.count > 1) return;
  const LanePlan lanes = choose_mask(planner, access->root->facts->control, 32);
  if (lanes.mask == MASK_BALLOT) return;
  *lanes_of(planner->arena, access->root) = lanes;
  planner->plan->cooperates = true;
  decide(planner, view->name, NULL,
         "where a whole warp adds together, its lanes trade fields, so that each element takes one request");
}

static void note_child(LanePlan *lanes, const LanePlan *child) {
  lanes->uses_ballot |= child->uses_ballot;
  lanes->uses_present |= child->uses_present;
  lanes->jumps |= child->jumps;
  lanes->loses_lanes |= child->loses_lanes;
}

static bool has_condition(const Node *node) {
  if (node->kind == NODE_BINARY) return node->op == OP_AND || node->op == OP_OR;
  return node->kind == NODE_CONDITIONAL || node->kind == NODE_IF || node->kind == NODE_SWITCH ||
         (tree_is_loop(node) && node->condition);
}

/* A ballot in its condition would keep a loop from being unrolled, so there --masks ballot leaves a proof alone. */
static bool splits_span(const Planner *planner, const Node *node) {
  const int level = node->facts->split.proved.level;
  const Trivia *trivia = tree_is_loop(node) ? node->trivia : NULL;
  const bool is_unrolled = trivia && trivia->pragma && !trivia->pragma_count && level == LEVEL_BLOCK;
  return planner->options.ballot_masks ? !is_unrolled : level < level_of_width(planner->plan->span);
}

static const LanePlan *summarise(Planner *planner, Node *node) {
  if (!node) return plan_lanes(NULL);
  LanePlan lanes = *plan_lanes(node);
  for (size_t i = 0; i < COUNT_OF(node->child); i++) note_child(&lanes, summarise(planner, node->child[i]));
  FOR_EACH (item, node->items) note_child(&lanes, summarise(planner, *item));
  if (node->facts && node->facts->callee) note_child(&lanes, plan_lanes(node->facts->callee->tree));
  if (has_condition(node) && node->facts && !node->condition->is_constant) lanes.splits = splits_span(planner, node);
  if (tree_is_jump(node))
    lanes.jumps = node->kind == NODE_BREAK ? JUMP_BREAK : node->kind == NODE_CONTINUE ? JUMP_CONTINUE : JUMP_RETURN;
  lanes.jumps &= node->kind == NODE_FUNCTION ? 0
                 : tree_is_loop(node)        ? JUMP_RETURN
                 : node->kind == NODE_SWITCH ? ~(unsigned)JUMP_BREAK
                                             : ~0U;
  lanes.loses_lanes = lanes.jumps && (lanes.loses_lanes || lanes.splits);
  if (lanes.uses_ballot || lanes.uses_present || lanes.jumps || lanes.splits) *lanes_of(planner->arena, node) = lanes;
  return plan_lanes(node);
}

static int compare_collectives(const void *left, const void *right) {
  const CollectivePlan *a = left, *b = right;
  const int places = location_compare(a->at, b->at), calls = strcmp(a->call, b->call);
  return places               ? places
         : calls              ? calls
         : a->mask != b->mask ? (int)a->mask - (int)b->mask
                              : strcmp(a->reason, b->reason);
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
    const bool could_promise = strstr(collective->reason, " may ") && !strstr(collective->reason, " between groups ");
    decide(planner, "masks", could_promise ? "if it is the same in a whole warp, say so with warp_uniform" : NULL,
           "%s for %s, since %s", mask_kind_name(collective->mask),
           enumerated(arena, *(StringList *)map_get(&calls_of_reason, collective->reason), " and "),
           collective->reason);
  }
  FOR_EACH (promise, planner->plan->trusted)
    decide(planner, "trusted", NULL, "`%s`, which the CPU back end and WW_CHECKED builds check", promise->text);
}

void plan_masks(Planner *planner) {
  InstancePlan *plan = planner->plan;
  FOR_EACH (function, plan->facts->functions) tree_walk((*function)->tree, plan_node, planner);
  access_walk(plan_body(plan), plan_trade, planner);
  FOR_EACH (function, plan->facts->functions) summarise(planner, (*function)->tree);
  plan->helps_compiler &= !planner->options.ballot_masks;
  plan->collectives.count =
      sort_uniquely(plan->collectives.items, plan->collectives.count, sizeof(CollectivePlan), compare_collectives);
  plan->trusted.count =
      sort_uniquely(plan->trusted.items, plan->trusted.count, sizeof(TrustedPromise), compare_promises);
  explain_masks(planner);
}
