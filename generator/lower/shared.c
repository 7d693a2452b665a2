/* Declares shared memory where the plan laid it out, and shows each piece to the race checker. */
#include "base/lines.h"
#include "lower/lowering.h"

static const DynamicVariable *dynamic_variable(const InstancePlan *plan, const Symbol *symbol) {
  FOR_EACH (variable, plan->dynamic_variables)
    if (variable->symbol == symbol) return variable;
  return NULL;
}

/* A typedef keeps the shape of an array, so that sizeof and nested indices work as they did. */
static void declare_dynamic(Function *function, Node *declaration, size_t offset, NodeList *statements) {
  Arena *arena = function->arena;
  Node *declarator = declaration->items.items[0];
  const char *name = declarator->text;
  declarator->text = names_claim(function->names, "%s_type", name);
  declaration->specifiers = arena_copy(arena, declaration->specifiers, sizeof(Specifiers));
  declaration->specifiers->flags = (declaration->specifiers->flags & SPECIFIER_VOLATILE) | SPECIFIER_TYPEDEF;
  declaration->specifiers->alignment = NULL;
  PUSH(arena, *statements, declaration);
  PUSH(arena, *statements, build_line(arena, "WW_DYNAMIC_VARIABLE(%s, %s, %zu)", declarator->text, name, offset));
}

static void declare_variables(Function *function, Node *declaration, NodeList *statements) {
  Arena *arena = function->arena;
  const NodeList declarators = declaration->items;
  bool has_dynamic = false;
  FOR_EACH (declarator, declarators)
    has_dynamic |= dynamic_variable(function->lowering->plan, (*declarator)->symbol) != NULL;
  if (!has_dynamic) PUSH(arena, *statements, declaration);
  FOR_EACH (declarator, declarators) {
    const DynamicVariable *dynamic = dynamic_variable(function->lowering->plan, (*declarator)->symbol);
    Node *single = declarator == declarators.items ? arena_copy(arena, declaration, sizeof(Node))
                                                   : build_moved(arena, declaration);
    single->items = (NodeList){declarator, 1, 1};
    if (dynamic) declare_dynamic(function, single, dynamic->offset, statements);
    if (!dynamic && has_dynamic) PUSH(arena, *statements, single);
    if (!dynamic) PUSH(arena, *statements, build_line(arena, "WW_SHARED(%s)", (*declarator)->text));
  }
}

static bool declares_shared(const Node *node) {
  return node->kind == NODE_DECLARATION && (node->specifiers->flags & SPECIFIER_SHARED);
}

static bool lower_block(Node *node, void *context) {
  Function *function = context;
  if (node->kind != NODE_BLOCK) return true;
  NodeList statements = {0};
  FOR_EACH (item, node->items) {
    if (declares_shared(*item))
      declare_variables(function, *item, &statements);
    else
      PUSH(function->arena, statements, *item);
  }
  node->items = statements;
  return true;
}

void lower_shared_variables(Function *function, Node *tree) {
  if (function->lowering->plan->has_shared) tree_walk(tree, lower_block, function);
}

static void declare_view(Function *function, const ViewPlan *view, NodeList *statements) {
  Arena *arena = function->arena;
  const InstancePlan *plan = function->lowering->plan;
  const Arg *arg = view->arg;
  const char *type = arena_format(arena, "%s%s", arg->symbol->type->element->is_volatile ? "volatile " : "",
                                  spell_type(function->lowering, arg->type));
  const char *count = view->extents.count ? joined(arena, view->extents, " * ") : "1";
  if (view->is_dynamic) {
    const KernelParam *offset = plan_param(plan, PARAM_SHARED_OFFSET, arg);
    const char *start = offset ? offset->name : arena_format(arena, "%zu", plan->dynamic_start);
    PUSH(arena, *statements, build_line(arena, "WW_DYNAMIC_SHARED(%s, %s, %s, %s)", type, arg->name, start, count));
    return;
  }
  const char *alignment =
      view->alignment > arg->type->alignment ? arena_format(arena, "__align__(%zu) ", view->alignment) : "";
  PUSH(arena, *statements, build_line(arena, "%s__shared__ %s %s[%s]", alignment, type, arg->name, count));
  PUSH(arena, *statements, build_line(arena, "WW_SHARED(%s)", arg->name));
}

void declare_shared_views(Function *function, NodeList *statements) {
  const InstancePlan *plan = function->lowering->plan;
  FOR_EACH (view, plan->views)
    if (view->arg->kind == ARG_SHARED) declare_view(function, view, statements);
  FOR_EACH (helper, plan->facts->helpers)
    if (declares_shared((*helper)->tree))
      FOR_EACH (declarator, (*helper)->tree->items)
        PUSH(function->arena, *statements,
             build_line(function->arena, "WW_SHARED(::%s)", (*declarator)->symbol->output_name));
  if (plan->locks_shared) PUSH(function->arena, *statements, build_line(function->arena, "ww_clear_block_locks()"));
}
