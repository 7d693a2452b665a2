/* Writes the launcher of one instance: it checks the views, then the conditions and extents, and only then computes
 * what the kernel is given. */
#include "emit/emitter.h"
#include "syntax/printer.h"

#include <string.h>

typedef struct {
  HostFunction *function;
  Arena *arena;
  const InstancePlan *plan;
  const char *descriptor;
  const char *views;  /* the array of ww_arg */
  const char *shared; /* the bytes of dynamic shared memory so far */
  Map values;         /* from a launch expression's text to the variable that holds it */
  Map offsets;        /* from a dynamic shared view to its variable */
} Launcher;

bool needs_dispatch(const KernelInterface *kernel) { return kernel->options_type || kernel->kernel->spec->variants; }

static const char *claim(const Launcher *launcher, const char *stem) {
  return names_claim(&launcher->function->names, "%s", stem);
}

static void refuse_fault(const Launcher *launcher, const Node *expression) {
  const char *fault = launcher->function->fault;
  host_line(launcher->function, "if (%s) return ww_refuse_value(&%s, %s, %s);", fault, launcher->descriptor,
            quoted(launcher->arena, print_expression(launcher->arena, expression)), fault);
}

static const char *keep(Launcher *launcher, const Node *expression, const char *type, const char *stem,
                        HostValue value) {
  const char *name = claim(launcher, stem);
  host_line(launcher->function, "const %s %s = %s;", type, name, value.text);
  if (value.can_fault) refuse_fault(launcher, expression);
  map_put(launcher->arena, &launcher->values, print_expression(launcher->arena, expression), name);
  return name;
}

/* A value that could fault is first kept in a variable called `stem`. */
static const char *integer(Launcher *launcher, const Node *expression, const char *stem) {
  const char *known = map_get(&launcher->values, print_expression(launcher->arena, expression));
  if (known) return known;
  const HostValue value = host_integer(&launcher->function->scope, expression);
  return value.can_fault ? keep(launcher, expression, "int64_t", stem, value) : value.text;
}

/* Views */

static bool is_passed(const ViewPlan *view) { return view->arg->kind != ARG_SHARED; }

static const char *traits_of(Arena *arena, const ViewPlan *view) {
  const Arg *arg = view->arg;
  StringList traits = {0};
  if (arg->extents.count && arg->layout != LAYOUT_STRIDE)
    PUSH(arena, traits, arg->layout == LAYOUT_LEFT ? "WW_ARG_LEFT" : "WW_ARG_RIGHT");
  if (view->is_pointer) PUSH(arena, traits, "WW_ARG_PACKED");
  if (view->is_written) PUSH(arena, traits, "WW_ARG_WRITTEN");
  if (arg->traits & TRAIT_MAY_ALIAS) PUSH(arena, traits, "WW_ARG_MAY_ALIAS");
  return traits.count ? joined(arena, traits, " | ") : "0";
}

static void check_views(Launcher *launcher) {
  HostFunction *function = launcher->function;
  Arena *arena = launcher->arena;
  const ModuleInterface *interface = function->emitter->plan->interface;
  int count = 0;
  FOR_EACH (view, launcher->plan->views) {
    const Arg *arg = view->arg;
    if (!is_passed(view)) continue;
    if (!count++) host_line(function, "const ww_arg %s[] = {", launcher->views = claim(launcher, "views"));
    const bool is_private = type_is_record(arg->type) && !interface_knows_type(interface, arg->type->canonical) &&
                            !interface_knows_type(interface, arg->type);
    const char *type = is_private ? arena_format(arena, "WW_STRUCT_OF_SIZE(%zu)", arg->type->size)
                                  : interface_type_code(arena, interface, arg->type);
    const char *alignment = arg->type->kind == TYPE_OPAQUE && !arg->alignment
                                ? arena_format(arena, "alignof(%s)", arg->type->name)
                                : arena_format(arena, "%zu", view->alignment);
    host_line(function, "    {%s, %s, %s, %zu, %s, %s},", quoted(arena, arg->name), host_argument(function, arg->name),
              type, arg->extents.count, alignment, traits_of(arena, view));
  }
  if (!count) return;
  host_line(function, "};");
  host_line(function, "WW_TRY(ww_check_views(&%s, %s, %d));", launcher->descriptor, launcher->views, count);
}

typedef struct {
  Arena *arena;
  StringList phrases;
  Map seen;
} Origins;

static bool note_origin(Node *node, void *context) {
  Origins *origins = context;
  const Symbol *symbol = node->symbol;
  if (node->kind != NODE_NAME || !symbol || !symbol->arg || map_get(&origins->seen, symbol->name)) return true;
  map_put(origins->arena, &origins->seen, symbol->name, symbol);
  PUSH(origins->arena, origins->phrases,
       symbol->kind == SYMBOL_EXTENT ? arena_format(origins->arena, "%s is from %s", symbol->name, symbol->arg->name)
                                     : arena_format(origins->arena, "%s is an arg", symbol->name));
  return true;
}

static void check_extent(Launcher *launcher, const Arg *arg, int index, int dimension) {
  Arena *arena = launcher->arena;
  Node *extent = arg->extents.items[dimension];
  const Symbol *symbol = extent->kind == NODE_NAME ? extent->symbol : NULL;
  if (symbol && symbol->kind == SYMBOL_EXTENT && symbol->arg == arg && symbol->dimension == dimension) return;
  Origins origins = {.arena = arena};
  tree_walk(extent, note_origin, &origins);
  const char *wanted = integer(launcher, extent, arena_format(arena, "%s_wanted%d", arg->name, dimension));
  host_line(launcher->function, "WW_TRY(ww_check_extent(&%s, &%s[%d], %d, %s, %s, %s));", launcher->descriptor,
            launcher->views, index, dimension, wanted, quoted(arena, print_expression(arena, extent)),
            origins.phrases.count ? quoted(arena, joined(arena, origins.phrases, ", ")) : "NULL");
}

static void check_extents(Launcher *launcher) {
  int index = 0;
  FOR_EACH (view, launcher->plan->views) {
    if (!is_passed(view)) continue;
    for (size_t d = 0; d < view->arg->extents.count; d++) check_extent(launcher, view->arg, index, (int)d);
    index++;
  }
}

static void check_condition(Launcher *launcher, const Condition *condition, const char *refusal) {
  HostFunction *function = launcher->function;
  const HostValue fails = host_test(&function->scope, condition->test, false);
  if (fails.can_fault)
    host_line(function, "if (%s || %s) return %s;", fails.text, function->fault, refusal);
  else if (strcmp(fails.text, "false") != 0)
    host_line(function, "if (%s) return %s;", fails.text, refusal);
}

static void check_conditions(Launcher *launcher) {
  Arena *arena = launcher->arena;
  const Instance *instance = launcher->plan->instance;
  FOR_EACH (requirement, instance->requirements)
    check_condition(launcher, requirement,
                    arena_format(arena, "ww_refuse(%s, %s)", quoted(arena, instance->spec->name),
                                 quoted(arena, arena_format(arena, "it requires %s", requirement->text))));
  if (instance->when.test)
    check_condition(
        launcher, &instance->when,
        arena_format(arena, "ww_refuse_variant(&%s, %s)", launcher->descriptor, quoted(arena, instance->when.text)));
}

/* What the kernel is given */

/* The extent of a view that has been checked against `expression`, or NULL. */
static const char *checked_extent(const Launcher *launcher, const Node *expression) {
  FOR_EACH (view, launcher->plan->views)
    for (size_t d = 0; is_passed(view) && d < view->arg->extents.count; d++)
      if (view->arg->extents.items[d] == expression)
        return arena_format(launcher->arena, "%s->extent[%zu]", host_argument(launcher->function, view->arg->name), d);
  return NULL;
}

static const char *value_variable(Launcher *launcher, const KernelParam *param) {
  const HostScope *scope = &launcher->function->scope;
  const Node *value = param->value;
  const bool is_wide = launcher->plan->instance->spec->wide_index;
  if (value->kind == NODE_NAME && value->symbol && value->symbol->kind == SYMBOL_EXTENT)
    return scope->variable(scope->context, value->symbol);
  const char *extent = checked_extent(launcher, value);
  const HostValue computed =
      extent ? (HostValue){arena_format(launcher->arena, "%s%s", is_wide ? "" : "(int)", extent), false}
             : (is_wide ? host_integer : host_int)(scope, value);
  return keep(launcher, value, is_wide ? "int64_t" : "int", param->name, computed);
}

static void lay_out_view(Launcher *launcher, const ViewPlan *view) {
  Arena *arena = launcher->arena;
  const Arg *arg = view->arg;
  const KernelParam *offset = plan_param(launcher->plan, PARAM_SHARED_OFFSET, arg);
  StringList extents = {0};
  FOR_EACH (extent, arg->extents)
    PUSH(arena, extents, integer(launcher, *extent, arena_format(arena, "%s_extent", arg->name)));
  const char *array = extents.count ? claim(launcher, arena_format(arena, "%s_extents", arg->name)) : "NULL",
             *start = launcher->shared;
  if (extents.count) host_line(launcher->function, "const int64_t %s[] = {%s};", array, joined(arena, extents, ", "));
  if (offset) {
    const char *name = claim(launcher, offset->name);
    host_line(launcher->function, "const int %s = (int)ww_shared_end(%s, %zu, 0, 0, NULL);", name, start,
              view->alignment);
    map_put_at(arena, &launcher->offsets, arg, name);
  }
  launcher->shared = claim(launcher, arena_format(arena, "%s_end", arg->name));
  const char *size = arg->type->kind == TYPE_OPAQUE ? arena_format(arena, "sizeof(%s)", arg->type->name)
                                                    : arena_format(arena, "%zu", arg->type->size);
  host_line(launcher->function, "const int64_t %s = ww_shared_end(%s, %zu, %s, %zu, %s);", launcher->shared, start,
            view->alignment, size, extents.count, array);
}

/* NULL for what must wait until shared memory is laid out. */
static const char *address_of(Launcher *launcher, const KernelParam *param) {
  Arena *arena = launcher->arena;
  HostFunction *function = launcher->function;
  switch (param->kind) {
  case PARAM_DATA: return arena_format(arena, "&%s->data", host_argument(function, param->arg->name));
  case PARAM_SCALAR: return arena_format(arena, "&%s", host_argument(function, param->arg->name));
  case PARAM_VALUE: return arena_format(arena, "&%s", value_variable(launcher, param));
  case PARAM_SHARED_OFFSET: return NULL;
  case PARAM_STRIDE: {
    const char *name = claim(launcher, param->name);
    host_line(function, "const int64_t %s = ww_view_stride(%s, %d);", name, host_argument(function, param->arg->name),
              param->dimension);
    return arena_format(arena, "&%s", name);
  }
  default: return arena_format(arena, "NULL /* %s */", param->name);
  }
}

static const char *declare_params(Launcher *launcher) {
  Arena *arena = launcher->arena;
  const InstancePlan *plan = launcher->plan;
  StringList addresses = {0};
  FOR_EACH (param, plan->params) PUSH(arena, addresses, address_of(launcher, param));
  launcher->shared = arena_format(arena, "%zu", plan->dynamic_start);
  FOR_EACH (view, plan->views)
    if (view->is_dynamic) lay_out_view(launcher, view);
  for (size_t i = 0; i < addresses.count; i++)
    if (!addresses.items[i])
      addresses.items[i] =
          arena_format(arena, "&%s", (const char *)map_get_at(&launcher->offsets, plan->params.items[i].arg));
  if (!addresses.count) return "NULL";
  const char *name = claim(launcher, "params");
  host_line(launcher->function, "const void *%s[] = {%s};", name, joined(arena, addresses, ", "));
  return name;
}

static void launch_range(Launcher *launcher, const char *params) {
  Arena *arena = launcher->arena;
  StringList axes = {0};
  FOR_EACH (axis, launcher->plan->mapping.axes) {
    const char *index = (*axis)->index->name, *begin = integer(launcher, (*axis)->begin, "begin");
    PUSH(arena, axes,
         arena_format(arena, "{%s, %s, %s}", quoted(arena, index), begin, integer(launcher, (*axis)->end, "end")));
  }
  const char *name = claim(launcher, "range");
  host_line(launcher->function, "const ww_range %s[] = {%s};", name, joined(arena, axes, ", "));
  host_line(launcher->function, "return ww_launch_range(&%s, %s, %s, %zu, %s);", launcher->descriptor,
            launcher->function->stream, name, axes.count, params);
}

static void launch_grid(Launcher *launcher, const char *params) {
  Arena *arena = launcher->arena;
  const NodeList grid = launcher->plan->instance->grid;
  StringList sizes = {0};
  for (size_t d = 0; d < 3; d++)
    PUSH(arena, sizes,
         d < grid.count ? integer(launcher, grid.items[d], arena_format(arena, "blocks_%c", "xyz"[d])) : "1");
  const char *name = claim(launcher, "grid");
  host_line(launcher->function, "const int64_t %s[] = {%s};", name, joined(arena, sizes, ", "));
  host_line(launcher->function, "return ww_launch_grid(&%s, %s, %s, %s, %s);", launcher->descriptor,
            launcher->function->stream, name, launcher->shared, params);
}

void describe_launcher(Emitter *emitter, const KernelInterface *kernel, const InstancePlan *plan,
                       const char *descriptor, Datum *data) {
  Arena *arena = emitter->arena;
  HostFunction function;
  host_begin(&function, emitter, kernel, kernel->args, VARIABLES_CHECKED);
  Launcher launcher = {&function, arena, plan, .descriptor = descriptor};
  check_views(&launcher);
  check_conditions(&launcher);
  check_extents(&launcher);
  if (function.lines.count) PUSH(arena, function.lines, "");
  (plan->mapping.axes.count ? launch_range : launch_grid)(&launcher, declare_params(&launcher));

  const bool is_public = !needs_dispatch(kernel);
  const char *name = is_public ? kernel->launcher : claim_top_level(emitter, plan->instance->name, "start");
  map_put_at(arena, &emitter->launcher_names, plan->instance, name);
  StringList leading = {0};
  PUSH(arena, leading, parameter_declaration(arena, "ww_stream", function.stream));
  host_finish(&function, data, arena_format(arena, "%sww_status %s", is_public ? "" : "static ", name), leading);
}
