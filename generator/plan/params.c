/* Lists the parameters of the __global__ function: only what its code names. An extent or a bound that is more than a
 * name is computed once by the launcher, which can tell when it overflows, and passed in. */
#include "check/access.h"
#include "plan/planner.h"
#include "syntax/build.h"
#include "syntax/printer.h"

typedef struct {
  Planner *planner;
  Map named;     /* symbols that the kernel names */
  Map unsteady;  /* names that the body declares again or assigns to */
  Map spellings; /* of launch expressions that have a parameter */
  LIST(KernelParam) values;
} Params;

const KernelParam *plan_param(const InstancePlan *plan, ParamKind kind, const Arg *arg) {
  FOR_EACH (param, plan->params)
    if (param->kind == kind && param->arg == arg) return param;
  return NULL;
}

const KernelParam *plan_param_of(const InstancePlan *plan, const Symbol *symbol) {
  if (symbol->kind == SYMBOL_SCALAR) return plan_param(plan, PARAM_SCALAR, symbol->arg);
  FOR_EACH (param, plan->params)
    if (param->kind == PARAM_VALUE && param->value->kind == NODE_NAME && param->value->symbol == symbol) return param;
  return NULL;
}

static void note_name(Node *node, void *context) {
  Params *params = context;
  if (node->symbol) map_put_at(params->planner->arena, &params->named, node->symbol, node);
  if (node->kind == NODE_DECLARATOR && node->text) map_put(params->planner->arena, &params->unsteady, node->text, node);
  if (node->specifiers && node->specifiers->defines && node->specifiers->name)
    map_put(params->planner->arena, &params->unsteady, node->specifiers->name, node);
}

static void note_store(const Access *access, void *context) {
  Params *params = context;
  const Node *root = access->root;
  if (root->kind == NODE_NAME && root->symbol->kind == SYMBOL_SCALAR && !root->symbol->type->is_const &&
      access->kind != ACCESS_READ && access->kind != ACCESS_BORROW)
    map_put(params->planner->arena, &params->unsteady, root->text, root);
}

static const char *name_of(Params *params, const Symbol *symbol) {
  Arena *arena = params->planner->arena;
  map_put_at(arena, &params->named, symbol, symbol);
  if (!map_get(&params->unsteady, symbol->name)) return symbol->name;
  if (!map_get(&params->spellings, symbol->name))
    map_put(arena, &params->spellings, symbol->name,
            names_claim(&params->planner->plan->names, "%s_given", symbol->name));
  return map_get(&params->spellings, symbol->name);
}

/* A constant, a parameter of the index type or narrower, or a new parameter called `stem`. */
static const char *spell(Params *params, const Node *value, const char *stem) {
  Arena *arena = params->planner->arena;
  const Type *index = params->planner->instance->index_type;
  if (value->is_constant) return build_integer(arena, value->constant)->text;
  if (value->kind == NODE_NAME && value->symbol && value->type->is_signed && value->type->size <= index->size)
    return name_of(params, value->symbol);
  const char *key = arena_format(arena, "(%s)", print_expression(arena, value));
  if (!map_get(&params->spellings, key)) {
    const char *name = names_claim(&params->planner->plan->names, "%s", stem);
    map_put(arena, &params->spellings, key, name);
    PUSH(arena, params->values, (KernelParam){PARAM_VALUE, name, .value = value});
  }
  return map_get(&params->spellings, key);
}

static void spell_bounds(Params *params) {
  Arena *arena = params->planner->arena;
  Mapping *mapping = &params->planner->plan->mapping;
  FOR_EACH (axis, mapping->axes) {
    PUSH(arena, mapping->begins, spell(params, (*axis)->begin, arena_format(arena, "%s_begin", (*axis)->index->name)));
    PUSH(arena, mapping->ends, spell(params, (*axis)->end, arena_format(arena, "%s_end", (*axis)->index->name)));
  }
}

static void add_param(Params *params, KernelParam param) {
  PUSH(params->planner->arena, params->planner->plan->params, param);
}

/* Shared views have no gaps. */
static const char *packed_stride(Arena *arena, const ViewPlan *view, size_t dimension) {
  const char *product = NULL;
  for (size_t distance = 0; dimension_from_fastest(view->arg, distance) != dimension; distance++) {
    const char *extent = view->extents.items[dimension_from_fastest(view->arg, distance)];
    product = product ? arena_format(arena, "%s * %s", product, extent) : extent;
  }
  return product;
}

static void spell_shape(Params *params, ViewPlan *view) {
  Arena *arena = params->planner->arena;
  const Arg *arg = view->arg;
  const size_t rank = arg->extents.count;
  for (size_t d = 0; d < rank; d++)
    PUSH(arena, view->extents, spell(params, arg->extents.items[d], arena_format(arena, "%s_extent%zu", arg->name, d)));
  for (size_t d = 0; d < rank && view->is_indexed; d++) {
    const char *stride = arg->kind == ARG_SHARED ? packed_stride(arena, view, d) : NULL;
    if (arg->kind != ARG_SHARED && (arg->layout == LAYOUT_STRIDE || d != dimension_from_fastest(arg, 0))) {
      stride = names_claim(&params->planner->plan->names, "%s_stride%zu", arg->name, d);
      add_param(params, (KernelParam){PARAM_STRIDE, stride, arg, (int)d, NULL});
    }
    PUSH(arena, view->strides, stride);
  }
}

static void add_view_params(Params *params) {
  InstancePlan *plan = params->planner->plan;
  bool follows_dynamic = false;
  FOR_EACH (view, plan->views) {
    const Arg *arg = view->arg;
    if (arg->kind == ARG_REDUCTION)
      add_param(params, (KernelParam){PARAM_DATA, names_claim(&plan->names, "%s_result", arg->name), .arg = arg});
    if (arg->kind == ARG_VIEW && (view->is_indexed || view->is_pointer))
      add_param(params, (KernelParam){PARAM_DATA, arg->name, .arg = arg});
    if (view->is_dynamic && follows_dynamic)
      add_param(params,
                (KernelParam){PARAM_SHARED_OFFSET, names_claim(&plan->names, "%s_offset", arg->name), .arg = arg});
    follows_dynamic |= view->is_dynamic;
    if (view->is_indexed || view->is_subscripted || arg->kind == ARG_SHARED) spell_shape(params, view);
  }
}

void plan_params(Planner *planner) {
  InstancePlan *plan = planner->plan;
  Params params = {.planner = planner};
  tree_walk_all(plan_body(plan), note_name, &params);
  FOR_EACH (arg, planner->instance->args) tree_walk_all((*arg)->identity, note_name, &params);
  access_walk(plan_body(plan), note_store, &params);
  if (plan->locks == LOCKS_PARAM)
    add_param(&params, (KernelParam){PARAM_LOCKS, .name = names_claim(&plan->names, "locks")});
  if (plan->reduce_bytes)
    add_param(&params, (KernelParam){PARAM_REDUCTION, .name = names_claim(&plan->names, "reduction")});
  if (!plan->reduce_bytes && plan->mapping.axes.count > 1)
    add_param(&params, (KernelParam){PARAM_PIECE, .name = names_claim(&plan->names, "piece")});
  spell_bounds(&params);
  add_view_params(&params);
  FOR_EACH (arg, planner->instance->args)
    if ((*arg)->kind == ARG_SCALAR && map_get_at(&params.named, (*arg)->symbol))
      add_param(&params, (KernelParam){PARAM_SCALAR, name_of(&params, (*arg)->symbol), .arg = *arg});
  FOR_EACH (extent, planner->instance->extents)
    if (map_get_at(&params.named, *extent))
      add_param(&params, (KernelParam){PARAM_VALUE, name_of(&params, *extent),
                                       .value = (*extent)->arg->extents.items[(*extent)->dimension]});
  FOR_EACH (value, params.values) add_param(&params, *value);
}
