/* Puts one __global__ function together: its parameters, the macros that index its views, and round the author's body
 * the shared memory, the mapping and the reductions. */
#include "base/lines.h"
#include "lower/lowering.h"

#include <stdlib.h>
#include <string.h>

static const char *pointer_type(const Lowering *lowering, const Arg *arg) {
  const bool is_volatile = arg->kind == ARG_VIEW && arg->symbol->type->element->is_volatile;
  return arena_format(lowering->arena, "%s%s%s *", arg->traits & TRAIT_CONST ? "const " : "",
                      is_volatile ? "volatile " : "", spell_type(lowering, arg->type));
}

static const char *parameter_type(const Lowering *lowering, const KernelParam *param) {
  switch (param->kind) {
  case PARAM_LOCKS: return "ww_locks";
  case PARAM_REDUCTION: return "ww_reduction";
  case PARAM_PIECE: return "ww_piece";
  case PARAM_STRIDE: return "int64_t";
  case PARAM_SCALAR: return spell_type(lowering, param->arg->type);
  case PARAM_VALUE: return lowering->plan->instance->spec->wide_index ? "int64_t" : "int";
  case PARAM_SHARED_OFFSET: return "int";
  default:
    return arena_format(lowering->arena, "%s%s", pointer_type(lowering, param->arg),
                        plan_view(lowering->plan, param->arg)->is_restrict ? "__restrict__" : "");
  }
}

static void add_accessors(Lowering *lowering) {
  Arena *arena = lowering->arena;
  FOR_EACH (view, lowering->plan->views) {
    if (!view->is_indexed) continue;
    Accessor accessor = {.name = view->arg->name};
    Names names = {arena, .outer = &lowering->plan->names};
    for (size_t d = 0; d < view->extents.count; d++) {
      const char *index = names_claim(&names, "i%zu", d), *stride = view->strides.items[d];
      PUSH(arena, accessor.parameters, index);
      PUSH(arena, accessor.terms,
           arena_format(arena, "WW_INDEX(%s, %zu, %s, %s)%s%s", accessor.name, d, index, view->extents.items[d],
                        stride ? " * " : "", stride ? stride : ""));
    }
    if (!accessor.terms.count) PUSH(arena, accessor.terms, "0");
    PUSH(arena, lowering->kernel->accessors, accessor);
  }
}

/* ptxas warns of more blocks than the target holds, so a bound past what sm_75 holds is cut down for each. */
static const char *second_bound(Arena *arena, const InstancePlan *plan) {
  enum { FEWEST_BLOCKS = 16, FEWEST_WARPS = 32 };
  const int blocks = plan->instance->min_blocks, threads = plan_threads(plan);
  if (!blocks) return "";
  if (blocks <= FEWEST_BLOCKS && blocks * ((threads + WARP - 1) / WARP) <= FEWEST_WARPS)
    return arena_format(arena, ", %d", blocks);
  return arena_format(arena, ", WW_IF_THEY_FIT(%d, %d)", blocks, threads);
}

static void add_signature(Lowering *lowering) {
  Arena *arena = lowering->arena;
  const InstancePlan *plan = lowering->plan;
  FOR_EACH (param, plan->params)
    PUSH(arena, lowering->kernel->parameters,
         parameter_declaration(arena, parameter_type(lowering, param), param->name));
  if (!plan->mapping.open_block)
    lowering->kernel->attributes =
        arena_format(arena, "__launch_bounds__(%d%s)", plan_threads(plan), second_bound(arena, plan));
}

static void add_all(Arena *arena, Node *block, NodeList statements) {
  FOR_EACH (statement, statements) PUSH(arena, block->items, *statement);
}

static void add_assumptions(const Lowering *lowering, Node *block) {
  Arena *arena = lowering->arena;
  const InstancePlan *plan = lowering->plan;
  const int *size = plan->mapping.block;
  if (lowering->reads_block_size && !plan->mapping.axes.count)
    PUSH(arena, block->items, build_line(arena, "WW_ASSUME_BLOCK(%d, %d, %d)", size[0], size[1], size[2]));
  FOR_EACH (param, plan->params) {
    const Arg *arg = param->arg;
    if (param->kind != PARAM_DATA || arg->kind != ARG_VIEW || arg->alignment <= arg->type->alignment ||
        arg->symbol->type->element->is_volatile)
      continue;
    PUSH(arena, block->items, build_line(arena, "WW_ASSUME_ALIGNED(%s, %zu)", arg->name, arg->alignment));
  }
}

/* Where the body changes or hides a scalar or an extent, the parameter has another name and each index gets a copy. */
static void add_copies(const Lowering *lowering, Node *block) {
  Arena *arena = lowering->arena;
  FOR_EACH (param, lowering->plan->params) {
    const bool is_extent = param->kind == PARAM_VALUE && param->value->kind == NODE_NAME && param->value->symbol &&
                           param->value->symbol->kind == SYMBOL_EXTENT;
    const char *own = param->kind == PARAM_SCALAR ? param->arg->name : is_extent ? param->value->symbol->name : NULL;
    if (own && strcmp(own, param->name) != 0)
      PUSH(arena, block->items,
           build_variable(arena,
                          arena_format(arena, "%s%s", is_extent ? "const " : "", parameter_type(lowering, param)), own,
                          build_name(arena, "%s", param->name)));
  }
}

static bool redeclares_outer_name(Arena *arena, const Instance *instance, const Node *body) {
  Names declared = {.arena = arena};
  FOR_EACH (item, body->items)
    if ((*item)->kind == NODE_DECLARATION) names_take_declared(&declared, *item);
  bool found = instance->lane && names_has(&declared, instance->lane->name);
  FOR_EACH (arg, instance->args) found |= names_has(&declared, (*arg)->name);
  FOR_EACH (arg, instance->shared) found |= names_has(&declared, (*arg)->name);
  FOR_EACH (extent, instance->extents) found |= names_has(&declared, (*extent)->name);
  FOR_EACH (range, instance->ranges) found |= names_has(&declared, range->index->name);
  return found;
}

/* A `return` that must not end the thread. */
typedef struct {
  Function *function;
  bool can_continue; /* the innermost loop is the mapping's, and nothing follows the body in it */
  const char **label;
} Returns;

static bool redirect_return(Node *node, void *context) {
  const Returns *returns = context;
  if (tree_is_loop(node) && returns->can_continue) {
    tree_walk(node, redirect_return, &(Returns){returns->function, false, returns->label});
    return false;
  }
  if (node->kind != NODE_RETURN) return true;
  if (!returns->can_continue && !*returns->label) *returns->label = names_claim(returns->function->names, "done");
  Node jump = {returns->can_continue ? NODE_CONTINUE : NODE_GOTO, .at = node->at, .text = *returns->label};
  Arena *arena = returns->function->arena;
  tree_replace(node, node->operand
                         ? BUILD_BLOCK(arena, build_statement(arena, node->operand), build_moved(arena, &jump))
                         : &jump);
  return false;
}

static void add_closing_comments(Arena *arena, Node *block, const Node *body) {
  Trivia comments = {.before = body->trivia ? body->trivia->closing : (StringList){0}};
  while (comments.before.count && !*comments.before.items[comments.before.count - 1]) comments.before.count--;
  Node *holder = tree_new(arena, NODE_EMPTY, (Location){0});
  holder->trivia = arena_copy(arena, &comments, sizeof comments);
  PUSH(arena, block->items, holder);
}

static void add_body(Function *function, Node *block, Node *body, NodeList epilogue) {
  Arena *arena = function->arena;
  const InstancePlan *plan = function->lowering->plan;
  const char *label = NULL;
  if (!function->returns_exit)
    tree_walk(body, redirect_return, &(Returns){function, plan->mapping.axes.count && !epilogue.count, &label});
  if (label || redeclares_outer_name(arena, plan->instance, body)) {
    PUSH(arena, block->items, body);
  } else {
    if (block->items.count && body->items.count) set_apart(arena, body->items.items[0]);
    add_all(arena, block, body->items);
    add_closing_comments(arena, block, body);
  }
  if (label) PUSH(arena, block->items, arena_copy(arena, &(Node){NODE_LABEL, .text = label}, sizeof(Node)));
  add_all(arena, block, epilogue);
}

/* The lanes that start together, over which the first ballots are taken. It may need a declaration. */
static const char *first_mask(Function *function, const Node *body, NodeList *declarations) {
  const InstancePlan *plan = function->lowering->plan;
  const LanePlan *lanes = plan_lanes(body);
  const bool span_may_be_short = lanes->uses_ballot && plan->facts->presence < level_of_width(plan->span);
  if (lanes->uses_present || span_may_be_short) function->present = fresh_name(function, "present");
  function->lowering->module->needs[HEADER_COLLECTIVES] |= function->present != NULL;
  if (!lanes->uses_ballot) return NULL;
  if (plan->span == WARP) return span_may_be_short ? function->present : "WW_FULL_WARP";
  const char *group = arena_format(function->arena, "ww_group(%d)", plan->span);
  if (!span_may_be_short) return group;
  const char *mask = fresh_name(function, "group_mask");
  PUSH(function->arena, *declarations,
       build_line(function->arena, "const unsigned %s = %s & %s", mask, function->present, group));
  return mask;
}

static int compare_places(const void *left, const void *right) {
  return location_compare((*(Helper *const *)left)->tree->at, (*(Helper *const *)right)->tree->at);
}

/* In the author's order, as far as each comes after what it needs. */
static void emit_declarations(Lowering *lowering) {
  const HelperList needed = lowering->plan->facts->helpers;
  if (!needed.count) return;
  Helper **sorted = arena_copy(lowering->arena, needed.items, needed.count * sizeof *needed.items);
  qsort(sorted, needed.count, sizeof *sorted, compare_places);
  for (size_t i = 0; i < needed.count; i++) emit_declaration(lowering, sorted[i]);
}

void lower_kernel(Lowering *lowering) {
  Arena *arena = lowering->arena;
  InstancePlan *plan = lowering->plan;
  Function function = {lowering, arena, &plan->names, .returns_exit = !plan->reduce_bytes && plan->mapping.planes == 1};
  Node *body = plan_body(plan), *outer = BUILD_BLOCK(arena, NULL);
  NodeList mask_declarations = {0};
  *lowering->kernel = (LoweredKernel){plan, .body = outer};
  emit_declarations(lowering);
  lower_code(&function, body, first_mask(&function, body, &mask_declarations));
  const ReductionCode reductions = lower_reductions(&function);

  add_assumptions(lowering, outer);
  declare_shared_views(&function, &outer->items);
  add_all(arena, outer, reductions.before_all);
  const NodeList blocks = open_mapping(&function, outer);
  FOR_EACH (block, blocks) {
    add_all(arena, *block, mask_declarations);
    add_copies(lowering, *block);
    add_all(arena, *block, reductions.before_index);
    add_body(&function, *block, tree_copy(arena, body), reductions.after_index);
  }
  add_all(arena, outer, reductions.after_all);
  if (lowering->has_raw_meeting) PUSH(arena, outer->items, build_line(arena, "WW_KERNEL_END"));
  add_signature(lowering);
  add_accessors(lowering);
}
