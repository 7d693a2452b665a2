/* Runs the parts of the planner on each instance. */
#include "check/builtins.h"
#include "plan/planner.h"

#include <string.h>

const char *mask_kind_name(MaskKind mask) { return (const char *[]){"full", "computed", "ballot"}[mask]; }

const char *lock_storage_name(LockStorage storage) {
  return (const char *[]){"none", "param", "device", "constant"}[storage];
}

const char *protocol_name(Protocol protocol) {
  return (const char *[]){"none", "native", "cas", "cas128", "lock", "fields"}[protocol];
}

const char *cache_split_name(CacheSplit split) { return (const char *[]){"l1", "fit", "shared", NULL}[split]; }

Node *plan_body(const InstancePlan *plan) {
  return plan->facts->functions.items[plan->facts->functions.count - 1]->tree;
}

int plan_threads(const InstancePlan *plan) {
  return plan->mapping.block[0] * plan->mapping.block[1] * plan->mapping.block[2];
}

void decide(Planner *planner, const char *topic, const char *hint, const char *format, ...) {
  va_list args;
  va_start(args, format);
  const char *text = arena_vformat(planner->arena, format, args);
  va_end(args);
  const char *key = arena_format(planner->arena, "%s %s", topic, text);
  if (map_get(&planner->decided, key)) return;
  map_put(planner->arena, &planner->decided, key, key);
  PUSH(planner->arena, planner->plan->decisions, (Decision){topic, text, hint});
}

void walk_code(Planner *planner, bool (*visit)(Node *node, void *context), void *context) {
  tree_walk(planner->instance->body, visit, context);
  FOR_EACH (helper, planner->plan->facts->helpers) tree_walk((*helper)->tree, visit, context);
}

/* A thread that might wait for another needs a fiber on the CPU. */
static bool note_cooperation(Node *node, void *context) {
  InstancePlan *plan = context;
  const bool is_call = node->kind == NODE_CALL;
  if (is_call && node->builtin)
    plan->cooperates |= node->builtin->kind > BUILTIN_MAKE_VECTOR && node->builtin->kind != BUILTIN_WARP_LANE;
  else
    plan->cooperates |= (is_call && !(node->symbol && node->symbol->kind == SYMBOL_FUNCTION)) ||
                        (node->type && node->type->is_volatile);
  return true;
}

/* A barrier, a fence or code that is out of sight may let one thread see what another has written. */
static bool note_ordering(Node *node, void *context) {
  Planner *planner = context;
  if (node->kind == NODE_ASM) planner->shares_writes = true;
  if (node->kind != NODE_CALL) return true;
  const Builtin *builtin = node->builtin;
  if (!builtin)
    planner->shares_writes |= !node->symbol || node->symbol->kind != SYMBOL_FUNCTION;
  else
    planner->shares_writes |= builtin_is_block_wide(builtin) || builtin->kind == BUILTIN_WARP_SYNC ||
                              builtin->kind == BUILTIN_RAW_WARP || builtin->kind == BUILTIN_EFFECT;
  return true;
}

static void take_name(Node *node, void *names) {
  if (node->text && (node->kind == NODE_NAME || node->kind == NODE_DECLARATOR || node->kind == NODE_CALL ||
                     node->kind == NODE_FUNCTION))
    names_take(names, node->text);
  if (node->specifiers && node->specifiers->name) names_take(names, node->specifiers->name);
}

static void take_written_names(const Instance *instance, HelperList helpers, Names *names) {
  FOR_EACH (arg, instance->args) names_take(names, (*arg)->name);
  FOR_EACH (arg, instance->shared) names_take(names, (*arg)->name);
  FOR_EACH (extent, instance->extents) names_take(names, (*extent)->name);
  FOR_EACH (range, instance->ranges) names_take(names, range->index->name);
  if (instance->lane) names_take(names, instance->lane->name);
  tree_walk_all(instance->body, take_name, names);
  FOR_EACH (helper, helpers) tree_walk_all((*helper)->tree, take_name, names);
}

static InstancePlan *plan_instance(Planner planner, ModulePlan *module, const Instance *instance) {
  InstancePlan *plan = NEW(planner.arena, InstancePlan);
  *plan = (InstancePlan){instance, .facts = facts_of_kernel(planner.arena, instance),
                         .names = {planner.arena, .outer = &module->interface->names}};
  planner.instance = instance;
  planner.plan = plan;
  take_written_names(instance, plan->facts->helpers, &plan->names);
  take_written_names(instance, plan->facts->helpers, &module->written);
  check_synchronisation(&planner);
  walk_code(&planner, note_cooperation, plan);
  walk_code(&planner, note_ordering, &planner);
  plan_mapping(&planner);
  plan_views(&planner);
  plan_masks(&planner);
  plan_locks(&planner);
  plan_shared(&planner);
  plan_params(&planner);
  return plan;
}

static const char *claim_function_name(ModulePlan *plan, const Instance *instance) {
  const char *name = names_claim(&plan->written, "%s_kernel", instance->name);
  names_take(&plan->names, name);
  return name;
}

/* Launchers do not choose among architectures, so each kernel keeps only its class for sm_90. */
static void keep_one_architecture(Kernel *kernel) {
  size_t kept = 0;
  FOR_EACH (instance, kernel->instances)
    if ((*instance)->arch_from <= 900 && (!(*instance)->arch_to || (*instance)->arch_to > 900))
      kernel->instances.items[kept++] = *instance;
  kernel->instances.count = kept;
}

ModulePlan *plan_module(Arena *arena, Diagnostics *diagnostics, const Module *module, PlanOptions options) {
  FOR_EACH (kernel, module->kernels) keep_one_architecture(*kernel);
  ModulePlan *plan = NEW(arena, ModulePlan);
  plan->module = module;
  /* The interface is only defined for a sound module, and the plan of any other is only made for its diagnostics. */
  plan->interface = diag_error_count(diagnostics) ? NEW(arena, ModuleInterface) : interface_of(arena, module);
  plan->names = (Names){arena, .outer = &plan->interface->names};
  plan->written = (Names){arena, .outer = &plan->names};
  FOR_EACH (kernel, module->kernels) {
    KernelPlan *kernel_plan = arena_copy(arena, &(KernelPlan){.kernel = *kernel}, sizeof(KernelPlan));
    FOR_EACH (instance, (*kernel)->instances)
      PUSH(arena, kernel_plan->instances,
           plan_instance((Planner){arena, diagnostics, .options = options}, plan, *instance));
    PUSH(arena, plan->kernels, kernel_plan);
  }
  FOR_EACH (kernel, plan->kernels)
    FOR_EACH (instance, (*kernel)->instances)
      (*instance)->function_name = claim_function_name(plan, (*instance)->instance);
  return plan;
}
