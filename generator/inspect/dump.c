/* Prints the result of one stage as text: trees as C, and tables a record to a line. */
#include "base/lines.h"
#include "inspect/inspect.h"
#include "launcher/launcher.h"
#include "syntax/printer.h"

#include <string.h>

static void dump_instance(Buffer *out, const Instance *instance, HelperList helpers) {
  Arena *arena = out->arena;
  FOR_EACH (value, instance->launch_values)
    buffer_format(out, "launch value %s%s%s\n", (*value)->name, (*value)->value ? " = " : "",
                  (*value)->value ? print_expression(arena, (*value)->value) : "");
  FOR_EACH (range, instance->ranges)
    buffer_format(out, "range %s <= %s < %s\n", print_expression(arena, range->begin), range->index->name,
                  print_expression(arena, range->end));
  FOR_EACH (helper, helpers) print_statement(out, (*helper)->tree, (PrintStyle){0});
  print_statement(out, instance->body, (PrintStyle){0});
}

static void dump_check(Buffer *out, const InstancePlan *plan) {
  dump_instance(out, plan->instance, plan->accesses->helpers);
}

/* Accesses */

static void add_scopes(Buffer *out, const Scope *scope) {
  if (!scope) return;
  add_scopes(out, scope->outer);
  const char *word = scope->kind == SCOPE_LOOP ? "loop" : "past jump";
  if (scope->kind == SCOPE_BRANCH) word = scope->is_else ? "else" : "if";
  buffer_format(out, ", %s at %d", word, location_line(scope->node->at));
}

static void dump_access(Buffer *out, const ViewAccess *access) {
  static const char *const kinds[] = {
      [ACCESS_READ] = "read",     [ACCESS_WRITE] = "write",    [ACCESS_UPDATE] = "update",
      [ACCESS_BORROW] = "borrow", [ACCESS_ADDRESS] = "escape", [ACCESS_ATOMIC] = "atomic"};
  StringList indices = {0};
  FOR_EACH (index, access->indices) PUSH(out->arena, indices, form_text(out->arena, *index));
  const Location at = access->use.place->at;
  buffer_format(out, "%d:%d %s %s(%s)", location_line(at), location_column(at), kinds[access->use.kind],
                access->view->name, access->is_exact ? joined(out->arena, indices, ", ") : "?");
  if (access->is_by_pointer) buffer_add(out, " by pointer");
  add_scopes(out, access->scope);
  buffer_add(out, "\n");
}

static void dump_accesses(Buffer *out, const InstancePlan *plan) {
  Arena *arena = out->arena;
  FOR_EACH (each, plan->accesses->loops) {
    const Loop *loop = *each;
    buffer_format(out, "loop at %d: %s", location_line(loop->scope.node->at),
                  form_text(arena, form_of_atom(arena, loop->trip)));
    if (loop->counter)
      buffer_format(out, ", %s from %s by %s", loop->counter->name, form_text(arena, loop->begin),
                    form_text(arena, loop->step));
    if (loop->end) buffer_format(out, " up to %s", form_text(arena, loop->end));
    buffer_add(out, "\n");
  }
  FOR_EACH (access, plan->accesses->accesses) dump_access(out, *access);
}

/* The stages that each schedule has for itself */

static void dump_schedule(Buffer *out, const BodyPlan *plan) {
  const Schedule *schedule = plan->body->schedule;
  StringList axes = {0};
  FOR_EACH (range, plan->body->source->ranges)
    PUSH(out->arena, axes, plan->body->source->ranges.items[schedule->axes[axes.count]].index->name);
  buffer_format(out, "axes %s\nplanes %d\nblock %d x %d x %d, %s\n",
                axes.count ? joined(out->arena, axes, ", ") : "none", schedule->planes, schedule->block[0],
                schedule->block[1], schedule->block[2], schedule->is_block_open ? "open" : "fixed");
}

static void dump_apply(Buffer *out, const BodyPlan *plan) {
  dump_instance(out, plan->instance, plan->accesses->helpers);
}

typedef struct {
  Buffer *out;
  const BodyPlan *plan;
} Listing;

static const char *level_name(Arena *arena, int level) {
  if (level >= LEVEL_WARP) return level == LEVEL_WARP ? "warp" : "block";
  return level == LEVEL_LANE ? "lane" : arena_format(arena, "%d lanes", 1 << level);
}

static bool list_facts(Node *node, void *context) {
  const Listing *listing = context;
  Arena *arena = listing->out->arena;
  const NodeFacts *facts = facts_at(listing->plan->facts, node);
  if (facts && tree_has_condition(node))
    buffer_format(listing->out, "%d:%d %s is the same in: %s\n", location_line(node->at), location_column(node->at),
                  code_words(arena, node->condition), level_name(arena, facts->branch.proved.level));
  if (facts && facts->convergence && node->kind == NODE_CALL)
    buffer_format(listing->out, "%d:%d %s is reached by: %s\n", location_line(node->at), location_column(node->at),
                  node->text, level_name(arena, facts->convergence->among_all.proved.level));
  return true;
}

static void dump_facts(Buffer *out, const BodyPlan *plan) {
  FOR_EACH (function, plan->facts->functions) {
    buffer_format(out, "in %s:\n", (*function)->helper ? (*function)->tree->text : "the body");
    tree_walk((*function)->tree, list_facts, &(Listing){out, plan});
  }
}

static void dump_plan(Buffer *out, const BodyPlan *plan) {
  static const char *const paths[] = {[LOAD_PLAIN] = "plain", [LOAD_CACHED] = "cached", [LOAD_STREAMING] = "streaming"};
  FOR_EACH (view, plan->views)
    buffer_format(out, "view %s: %s loads, protocol %s%s%s\n", view->arg->name, paths[view->load],
                  protocol_name(view->protocol), view->is_restrict ? ", restrict" : "",
                  view->is_dynamic ? ", dynamic" : "");
  FOR_EACH (collective, plan->collectives)
    buffer_format(out, "%d:%d %s: %s\n", location_line(collective->at), location_column(collective->at),
                  collective->call, mask_kind_name(collective->mask));
  StringList params = {0};
  FOR_EACH (param, plan->params)
    if (param->kind != PARAM_POINTER) PUSH(out->arena, params, param->symbol->name);
  buffer_format(out, "parameters %s\nlocks %s\n", joined(out->arena, params, ", "), lock_storage_name(plan->locks));
}

static void dump_lower(Buffer *out, const ModulePlan *plan) {
  const LoweredModule *lowered = lower_module(out->arena, plan, false);
  FOR_EACH (constant, lowered->constants) print_statement(out, *constant, (PrintStyle){0});
  FOR_EACH (kernel, lowered->kernels) {
    FOR_EACH (helper, (*kernel)->helpers) print_statement(out, (*helper)->tree, (PrintStyle){0});
    print_statement(out, (*kernel)->function, (PrintStyle){0});
  }
}

/* A stage has a result for each instance, for each of its bodies, or for the module. */
static const struct Stage {
  const char *name;
  void (*of_instance)(Buffer *out, const InstancePlan *plan);
  void (*of_body)(Buffer *out, const BodyPlan *plan);
  void (*of_module)(Buffer *out, const ModulePlan *plan);
} stages[] = {{"check", .of_instance = dump_check},   {"accesses", .of_instance = dump_accesses},
              {"schedule", .of_body = dump_schedule}, {"apply", .of_body = dump_apply},
              {"facts", .of_body = dump_facts},       {"plan", .of_body = dump_plan},
              {"lower", .of_module = dump_lower}};

static const struct Stage *stage_named(const char *name) {
  for (size_t i = 0; i < COUNT_OF(stages); i++)
    if (strcmp(stages[i].name, name) == 0) return &stages[i];
  return NULL;
}

bool is_stage_name(const char *name) { return stage_named(name) != NULL; }

static void dump_kernel(Buffer *out, const KernelPlan *kernel, const struct Stage *stage) {
  FOR_EACH (instance, kernel->instances) {
    const char *title = instance_title(out->arena, (*instance)->instance);
    if (stage->of_instance) {
      buffer_format(out, "== %s\n", title);
      stage->of_instance(out, *instance);
      continue;
    }
    FOR_EACH (body, (*instance)->bodies) {
      buffer_format(out, "== %s, schedule %s\n", title, (*body)->body->schedule->name);
      stage->of_body(out, *body);
    }
  }
}

void dump_stage(Buffer *out, const ModulePlan *plan, const char *name) {
  const struct Stage *stage = stage_named(name);
  if (stage->of_module)
    stage->of_module(out, plan);
  else
    FOR_EACH (kernel, plan->kernels) dump_kernel(out, *kernel, stage);
}
