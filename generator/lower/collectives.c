/* Turns the language's collectives and promises into calls of collectives.cuh, with the masks that the plan chose, and
 * hands masks on to the helpers that need them. */
#include "check/builtins.h"
#include "lower/lowering.h"

#include <string.h>

static Node *computed_mask(const Function *function, const Node *node) {
  Arena *arena = function->arena;
  const LanePlan *lanes = plan_lanes(node);
  const NodeFacts *facts = node->facts;
  const InstancePlan *plan = function->lowering->plan;
  const bool all_meet = plan->mapping.planes == 1 && facts_live_lanes_meet(plan->facts, facts->control);
  if (all_meet && lanes->is_group) return build_name(arena, "WW_LIVE_GROUPS");
  const bool warp_meets = facts->control->all.proved.level >= LEVEL_WARP && plan->mapping.axes.count < 2;
  if (lanes->is_group && warp_meets) return build_name(arena, "ww_whole_groups{%s}", function->present);
  if (lanes->is_group) return build_name(arena, "ww_group(%d)", facts->width);
  if (!warp_meets) return build_name(arena, "(%s & ww_group(%d))", function->present, facts->width);
  return build_name(arena, all_meet ? "ww_live_lanes{%s}" : "%s", function->present);
}

Node *mask_argument(const Function *function, const Node *node, const char *mask) {
  const MaskKind kind = plan_lanes(node)->mask;
  if (kind == MASK_COMPUTED) return computed_mask(function, node);
  return build_name(function->arena, "%s", kind == MASK_FULL ? "WW_FULL_WARP" : mask);
}

static size_t operand_count(BuiltinKind kind) {
  return kind == BUILTIN_WARP_SYNC ? 0 : kind >= BUILTIN_WARP_SHUFFLE && kind <= BUILTIN_WARP_SHUFFLE_XOR ? 2 : 1;
}

/* The header's templates take the type of their argument as it is. */
static void promote_operand(Arena *arena, Node *call) {
  Node **operand = &call->items.items[0];
  const Type *type = (*operand)->type;
  if (!type_is_integer(type) || (type->size >= sizeof(int) && !type->is_enum) ||
      !strstr(call->builtin->signature, "addend"))
    return;
  *operand = build_cast(arena, "int", *operand);
}

static void lower_warp_call(Function *function, Node *call, const char *mask) {
  Arena *arena = function->arena;
  const BuiltinKind kind = call->builtin->kind;
  const int width = call->facts && call->facts->width ? call->facts->width : WARP;
  call->items.count = operand_count(kind);
  if (kind <= BUILTIN_WARP_MATCH) promote_operand(arena, call);
  list_prepend(arena, &call->items, mask_argument(function, call, mask));
  if (width != WARP) PUSH(arena, call->items, build_integer(arena, width));
}

/* A promise that is proved leaves only its value. Returns whether a call remains. */
static bool lower_promise(Function *function, Node *call, const char *mask) {
  if (!call->facts || !call->facts->is_trusted) {
    become(call, call->items.items[0]);
    return false;
  }
  if (plan_lanes(call)->has_mask) {
    lower_warp_call(function, call, mask);
    if (call->builtin->kind == BUILTIN_BLOCK_UNIFORM) call->text = "block_uniform_in_warp";
  }
  return true;
}

static void lower_builtin(Function *function, Node *call, const char *mask) {
  Lowering *lowering = function->lowering;
  const BuiltinKind kind = call->builtin->kind;
  lowering->has_raw_meeting |= kind == BUILTIN_BLOCK_SYNC || (kind >= BUILTIN_RAW_BARRIER && kind <= BUILTIN_RAW_WARP);
  if (lowering->plan->facts->outlasting && (kind == BUILTIN_BLOCK_SYNC || kind == BUILTIN_RAW_BARRIER)) {
    const char *stem = kind == BUILTIN_BLOCK_SYNC ? "syncthreads" : call->text + strlen("__");
    call->text = arena_format(function->arena, "ww_live_%s", stem);
    return;
  }
  if (kind < BUILTIN_WARP_REDUCE || kind > BUILTIN_BLOCK_UNIFORM) return;
  if (builtin_is_warp_collective(call->builtin)) lower_warp_call(function, call, mask);
  if ((kind == BUILTIN_WARP_UNIFORM || kind == BUILTIN_BLOCK_UNIFORM) && !lower_promise(function, call, mask)) return;
  if (kind == BUILTIN_BLOCK_REDUCE || kind == BUILTIN_BLOCK_SCAN) {
    promote_operand(function->arena, call);
    PUSH(function->arena, call->items, build_integer(function->arena, plan_threads(lowering->plan)));
  }
  call->text = kind == BUILTIN_WARP_LANE ? "ww_lane" : arena_format(function->arena, "ww_%s", call->text);
  lowering->module->needs[HEADER_COLLECTIVES] |= kind != BUILTIN_WARP_LANE && kind != BUILTIN_BLOCK_SYNC;
}

void lower_call(Function *function, Node *call, const char *mask) {
  Arena *arena = function->arena;
  if (call->builtin) {
    lower_builtin(function, call, mask);
    return;
  }
  function->lowering->has_raw_meeting |= call->symbol && call->symbol->kind == SYMBOL_OPAQUE;
  if (!call->facts || !call->facts->callee) return;
  const LanePlan *callee = plan_lanes(call->facts->callee->tree);
  if (callee->uses_ballot) PUSH(arena, call->items, build_name(arena, "%s", mask));
  if (callee->uses_present) PUSH(arena, call->items, build_name(arena, "%s", function->present));
}

void lower_declarator(Function *function, Node *declarator) {
  const InstancePlan *plan = function->lowering->plan;
  const NodeFacts *facts = declarator->facts;
  if (!facts || !facts->is_hidden_uniform || !plan->helps_compiler || declarator->symbol->is_reference) return;
  if (facts->control->all.proved.level < LEVEL_WARP || plan->facts->presence < LEVEL_WARP ||
      declarator->init->kind == NODE_BRACES)
    return;
  if (!declarator->init->type || declarator->init->type->kind != TYPE_INTEGER) return;
  wrap_in_call(function->arena, declarator->init, "ww_known_uniform");
}
