/* Writes the steps that work out what one body is given, and launch it. */
#include "launcher/host.h"

typedef struct {
  Path *path;
  Arena *arena;
  const BodyPlan *plan;
  Node *shared_bytes; /* of dynamic shared memory so far */
  Map offsets;        /* from a dynamic shared view to the variable that holds its start */
} Launch;

/* Dynamic shared memory */

static Node *shared_end(const Launch *launch, const Arg *view, Node *element_size, NodeList extents) {
  Arena *arena = launch->arena;
  Node *array = make_null(arena);
  if (extents.count)
    array = make_name(
        arena, path_declare_array(launch->path, type_int64(), arena_format(arena, "%s_extents", view->name), extents));
  return MAKE_CALL(arena, type_int64(), "ww_shared_end", tree_copy(arena, launch->shared_bytes),
                   make_integer(arena, (int64_t)view_alignment(view)), element_size,
                   make_integer(arena, (int64_t)extents.count), array);
}

static void lay_out_view(Launch *launch, const Arg *view) {
  Arena *arena = launch->arena;
  const Symbol *offset = plan_param(launch->plan, PARAM_SHARED_OFFSET, view);
  if (offset) {
    Node *start = make_cast(arena, type_int(), shared_end(launch, view, make_integer(arena, 0), (NodeList){0}));
    map_put_at(arena, &launch->offsets, view,
               path_declare(launch->path, type_const(arena, type_int()), offset->name, start));
  }
  NodeList extents = {0};
  FOR_EACH (extent, view->extents)
    PUSH(arena, extents, path_integer(launch->path, *extent, arena_format(arena, "%s_extent", view->name)));
  Node *size = view->type->kind == TYPE_OPAQUE ? make_type_query(arena, "sizeof", view->type)
                                               : make_integer(arena, (int64_t)view->type->size);
  const Symbol *end = path_declare(launch->path, type_const(arena, type_int64()),
                                   arena_format(arena, "%s_end", view->name), shared_end(launch, view, size, extents));
  launch->shared_bytes = make_name(arena, end);
}

/* Parameters */

static Node *value_of(Path *path, const Symbol *symbol) {
  if (symbol->kind != SYMBOL_LAUNCH_VALUE) return path->scope.variable(path, symbol);
  const bool is_wide = symbol->type->size == sizeof(int64_t);
  const HostValue value = is_wide ? host_integer(&path->scope, symbol->value) : host_int(&path->scope, symbol->value);
  return path_keep(path, symbol->value, symbol->type, symbol->name, value);
}

/* NULL for an offset, which must wait until shared memory is laid out. */
static Node *argument_for(const Launch *launch, const KernelParam *param) {
  switch (param->kind) {
  case PARAM_VIEW:
  case PARAM_RESULT: return path_argument(launch->path, param->arg->name);
  case PARAM_POINTER:
    return make_member(launch->arena, path_argument(launch->path, param->arg->name), "data", param->symbol->type);
  case PARAM_VALUE: return value_of(launch->path, param->symbol);
  case PARAM_SHARED_OFFSET: return NULL;
  default: return make_foreign_name(launch->arena, param->symbol->type, "WW_SUPPLIED");
  }
}

static Node *make_params(Launch *launch) {
  Arena *arena = launch->arena;
  const BodyPlan *plan = launch->plan;
  const LoweredKernel *kernel = map_get_at(&launch->path->host->lowered->kernel_of_plan, plan);
  NodeList arguments = NODES(arena, make_foreign_name(arena, type_opaque(), kernel->function->text));
  FOR_EACH (param, plan->params) PUSH(arena, arguments, argument_for(launch, param));

  launch->shared_bytes = make_integer(arena, (int64_t)plan->dynamic_start);
  FOR_EACH (view, plan->views)
    if (view->is_dynamic) lay_out_view(launch, view->arg);
  for (size_t i = 0; i < plan->params.count; i++)
    if (!arguments.items[i + 1])
      arguments.items[i + 1] = make_name(arena, map_get_at(&launch->offsets, plan->params.items[i].arg));
  return make_call(arena, type_opaque(), "WW_PARAMS", arguments);
}

/* The shape of the launch */

const Symbol *declare_range(Path *path, const Body *body) {
  Arena *arena = path->arena;
  const Type *type = runtime_type(arena, "ww_range");
  NodeList axes = {0};
  for (size_t place = 0; place < body->source->ranges.count; place++) {
    const Range *range = body_range(body, place);
    const char *name = range->index->name;
    Node *begin = path_integer(path, range->begin, arena_format(arena, "%s_begin", name));
    Node *end = path_integer(path, range->end, arena_format(arena, "%s_end", name));
    PUSH(arena, axes, make_braces(arena, type, NODES(arena, make_string(arena, name), begin, end)));
  }
  const Node *key = make_block(arena, axes);
  const Symbol *known = tree_map_get(&path->values, key);
  if (known) return known;
  const char *stem = path->indices ? arena_format(arena, "range_of_%s", body->schedule->name) : "range";
  const Symbol *range = path_declare_array(path, type, stem, axes);
  tree_map_put(arena, &path->values, key, range);
  return range;
}

/* With several views, one more element leaves room to align the next. */
static Node *bytes_of_copies(Path *path, const Schedule *schedule) {
  Arena *arena = path->arena;
  Node *bytes = make_integer(arena, 0);
  FOR_EACH (copied, schedule->copies) {
    const Arg *view = copied->use->arg;
    Node *count = MAKE_CALL(arena, type_int64(), "ww_view_count", path_argument(path, view->name));
    count = make_sum(arena, count, make_integer(arena, schedule->copies.count > 1));
    bytes = make_sum(arena, bytes, make_product(arena, count, make_integer(arena, (int64_t)view->type->size)));
  }
  return bytes;
}

static const Symbol *declare_grid(const Launch *launch) {
  Arena *arena = launch->arena;
  const NodeList grid = launch->plan->instance->grid;
  NodeList sizes = {0};
  for (size_t d = 0; d < grid.count; d++)
    PUSH(arena, sizes, path_integer(launch->path, grid.items[d], arena_format(arena, "blocks_%c", "xyz"[d])));
  const int64_t limit = launch->plan->facts->most_blocks;
  if (limit) {
    const char *reason = "its grid has 2^31 threads or more along x, and a 32-bit global index would wrap";
    Node *is_too_large = make_binary(arena, tree_copy(arena, sizes.items[0]), OP_GREATER, make_integer(arena, limit));
    path_add(launch->path, make_if(arena, is_too_large, make_refusal(arena, launch->path->kernel, reason), NULL));
  }
  while (sizes.count < 3) PUSH(arena, sizes, make_integer(arena, 1));
  return path_declare_array(launch->path, type_int64(), "blocks", sizes);
}

void launch_body(Path *path, const BodyPlan *plan, const Symbol *stream) {
  Arena *arena = path->arena;
  Launch launch = {path, arena, .plan = plan};
  Node *params = make_params(&launch);
  Node *descriptor = make_unary(arena, OP_ADDRESS, make_name(arena, map_get_at(&path->host->descriptors, plan)));
  const size_t rank = plan->body->source->ranges.count;
  Node *call;
  if (plan->body->teams)
    call = MAKE_CALL(arena, type_int(), "ww_launch_teams", descriptor, make_name(arena, stream),
                     make_name(arena, declare_range(path, plan->body)), make_integer(arena, (int64_t)rank),
                     estimated_trips(path, plan->body->schedule), bytes_of_copies(path, plan->body->schedule), params);
  else if (rank)
    call = MAKE_CALL(arena, type_int(), "ww_launch_range", descriptor, make_name(arena, stream),
                     make_name(arena, declare_range(path, plan->body)), make_integer(arena, (int64_t)rank), params);
  else
    call = MAKE_CALL(arena, type_int(), "ww_launch_grid", descriptor, make_name(arena, stream),
                     make_name(arena, declare_grid(&launch)), launch.shared_bytes, params);
  path_add(path, make_return(arena, call));
}
