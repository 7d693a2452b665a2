/* Writes the code round a body that gives each reduce(op) arg its private variable, and combines them in the end. A
 * thread may take many indices. If the body only adds to the variable, one serves them all; otherwise each index starts
 * afresh, as the language promises. */
#include "lower/lowering.h"

#include <string.h>

/* The body's own copy of a scalar does not exist yet. */
static bool use_parameter(Node *node, void *plan) {
  const KernelParam *param = node->kind == NODE_NAME && node->symbol ? plan_param_of(plan, node->symbol) : NULL;
  if (param) node->text = param->name;
  return true;
}

static Node *identity_of(Lowering *lowering, const Arg *arg) {
  Arena *arena = lowering->arena;
  const char *type = spell_type(lowering, arg->type);
  const bool is_number = type_is_scalar(arg->type) && !type_is_half(arg->type) && !arg->type->is_enum;
  if (arg->identity) {
    Node *identity = tree_copy(arena, arg->identity);
    tree_walk(identity, use_parameter, lowering->plan);
    lower_symbols(lowering, identity);
    return identity;
  }
  if (arg->reduce == REDUCE_MIN || arg->reduce == REDUCE_MAX)
    return build_name(arena, "WW_%s(%s)", arg->reduce == REDUCE_MIN ? "HIGHEST" : "LOWEST", type);
  if (arg->reduce == REDUCE_PRODUCT)
    return is_number ? build_integer(arena, 1) : build_name(arena, "WW_SPREAD(%s, 1)", type);
  return build_name(arena, is_number ? "0" : "{}");
}

/* `*passed` is how it is given to another function. */
static const char *combiner_of(Lowering *lowering, const Arg *arg, const char **passed) {
  static const char *const operations[] = {"ww_sum", "ww_product", "ww_min", "ww_max"};
  if (arg->reduce != REDUCE_HELPER && !type_is_record(arg->type)) return *passed = operations[arg->reduce];
  const char *name = arg->reduce == REDUCE_HELPER ? emit_function(lowering, arg->combiner->helper, NULL)
                                                  : field_function(lowering, FIELDS_ADD, arg->type);
  FOR_EACH (other, lowering->plan->instance->args)
    if (strcmp((*other)->name, name) == 0) name = arena_format(lowering->arena, "::%s", name);
  *passed = arena_format(lowering->arena, "WW_APPLY(%s)", name);
  return name;
}

/* Returns the variable that holds the thread's whole contribution. */
static const char *declare_variables(Function *function, const ViewPlan *view, const char *combiner,
                                     ReductionCode *code) {
  Arena *arena = function->arena;
  const Arg *arg = view->arg;
  const char *type = spell_type(function->lowering, arg->type);
  const bool is_per_index = view->is_changed && function->lowering->plan->mapping.axes.count;
  const char *total = is_per_index ? names_claim(function->names, "%s_so_far", arg->name) : arg->name;
  PUSH(arena, code->before_all, build_variable(arena, type, total, identity_of(function->lowering, arg)));
  if (!is_per_index) return total;
  PUSH(arena, code->before_index, build_variable(arena, type, arg->name, identity_of(function->lowering, arg)));
  PUSH(arena, code->after_index, build_line(arena, "%s = %s(%s, %s)", total, combiner, total, arg->name));
  return total;
}

/* See reduce_on_exit.cuh. */
static ReductionCode reduce_on_exit(Function *function) {
  Arena *arena = function->arena;
  const InstancePlan *plan = function->lowering->plan;
  const char *reduction = plan_param(plan, PARAM_REDUCTION, NULL)->name;
  const int threads = plan_threads(plan);
  ReductionCode code = {0};
  NodeList of_block = {0};
  Node *of_grid = BUILD_BLOCK(arena, NULL);
  function->lowering->module->needs[HEADER_REDUCE_ON_EXIT] = true;
  PUSH(arena, code.before_all, build_line(arena, "ww_begin_counting_exits()"));
  FOR_EACH (view, plan->views) {
    if (view->arg->kind != ARG_REDUCTION) continue;
    const char *passed,
        *total = declare_variables(function, view, combiner_of(function->lowering, view->arg, &passed), &code);
    const char *arguments =
        arena_format(arena, "%s, %s, %s", reduction, plan_param(plan, PARAM_DATA, view->arg)->name, passed);
    PUSH(arena, code.after_all, build_line(arena, "WW_LEAVE_SHARE(%zu, %d, %s)", view->slot_offset, threads, total));
    PUSH(arena, of_block, build_line(arena, "WW_FOLD_SHARES(%zu, %d, %s)", view->slot_offset, threads, arguments));
    PUSH(arena, of_grid->items, build_line(arena, "WW_FOLD_PARTIALS(%zu, %s)", view->slot_offset, arguments));
  }
  PUSH(arena, code.after_all, build_line(arena, "if (!ww_is_last_of_block()) return"));
  FOR_EACH (line, of_block) PUSH(arena, code.after_all, *line);
  PUSH(arena, code.after_all, build_if(arena, build_name(arena, "ww_is_last_of_grid(%s)", reduction), of_grid));
  return code;
}

ReductionCode lower_reductions(Function *function) {
  Arena *arena = function->arena;
  const InstancePlan *plan = function->lowering->plan;
  ReductionCode code = {0};
  if (!plan->reduce_bytes) return code;
  if (plan->facts->outlasting) return reduce_on_exit(function);
  function->lowering->module->needs[HEADER_REDUCE] = true;
  const char *reduction = plan_param(plan, PARAM_REDUCTION, NULL)->name;
  Node *finish = BUILD_BLOCK(arena, NULL);
  FOR_EACH (view, plan->views) {
    if (view->arg->kind != ARG_REDUCTION) continue;
    const char *passed,
        *total = declare_variables(function, view, combiner_of(function->lowering, view->arg, &passed), &code);
    const char *result = plan_param(plan, PARAM_DATA, view->arg)->name;
    if (view->slot_bytes == plan->reduce_bytes) {
      PUSH(arena, code.after_all, build_line(arena, "ww_reduce(%s, %s, %s, %s)", reduction, result, total, passed));
      return code;
    }
    PUSH(arena, code.after_all,
         build_line(arena, "ww_reduce_block(%s, %zu, %s, %s)", reduction, view->slot_offset, total, passed));
    PUSH(arena, finish->items,
         build_line(arena, "ww_reduce_finish(%s, %zu, %s, %s)", reduction, view->slot_offset, result, passed));
  }
  PUSH(arena, code.after_all, build_if(arena, build_name(arena, "ww_reduce_is_last(%s)", reduction), finish));
  return code;
}
