/* Writes the steps that hold a launch to its contract: first the views, then the conditions, then the extents. */
#include "base/lines.h"
#include "launcher/host.h"

/* Views */

static Node *with_flag(Arena *arena, Node *flags, bool is_set, const char *flag) {
  return is_set ? make_joined(arena, flags, OP_BIT_OR, make_foreign_name(arena, type_unsigned(), flag)) : flags;
}

static Node *traits_of(Arena *arena, const Instance *instance, const ViewContract *view) {
  const Arg *arg = view->arg;
  const bool has_rows = arg->extents.count > 0;
  Node *traits = with_flag(arena, NULL, has_rows && arg->layout == LAYOUT_RIGHT, "WW_ARG_RIGHT");
  traits = with_flag(arena, traits, has_rows && arg->layout == LAYOUT_LEFT, "WW_ARG_LEFT");
  traits = with_flag(arena, traits, view->is_packed, "WW_ARG_PACKED");
  traits = with_flag(arena, traits, view->is_written, "WW_ARG_WRITTEN");
  traits = with_flag(arena, traits, arg->traits & TRAIT_MAY_ALIAS, "WW_ARG_MAY_ALIAS");
  traits = with_flag(arena, traits, has_rows && instance->spec->wide_index, "WW_ARG_WIDE");
  return traits ? traits : make_integer(arena, 0);
}

/* An entry of a table of ww_arg. Only the compiler knows the alignment of a type from an included file. */
static Node *row_of(const Path *path, const Instance *instance, const ViewContract *view) {
  Arena *arena = path->arena;
  const Arg *arg = view->arg;
  const bool is_opaque = arg->type->kind == TYPE_OPAQUE && !arg->alignment;
  Node *alignment =
      is_opaque ? make_type_query(arena, "alignof", arg->type) : make_integer(arena, (int64_t)view->alignment);
  return make_braces(arena, runtime_type(arena, "ww_arg"),
                     NODES(arena, make_string(arena, arg->name), path_argument(path, arg->name),
                           contract_type_code(arena, path->host->plan->contract, arg->type),
                           make_integer(arena, (int64_t)arg->extents.count), alignment,
                           traits_of(arena, instance, view)));
}

static bool has_row(NodeList rows, const Node *row) {
  FOR_EACH (other, rows)
    if (tree_equal(*other, row)) return true;
  return false;
}

static NodeList rows_of(const Path *path, const InstanceContract *contract) {
  NodeList rows = {0};
  FOR_EACH (view, contract->views) PUSH(path->arena, rows, row_of(path, contract->instance, view));
  return rows;
}

static NodeList select_rows(Arena *arena, NodeList rows, NodeList others, bool is_wanted) {
  NodeList selected = {0};
  FOR_EACH (row, rows)
    if (has_row(others, *row) == is_wanted) PUSH(arena, selected, *row);
  return selected;
}

/* Views that are checked later must also not overlap those in `earlier`. */
static const Symbol *check_rows(Path *path, NodeList rows, const CommonViews *earlier) {
  Arena *arena = path->arena;
  const Symbol *table =
      path_declare_array(path, runtime_type(arena, "ww_arg"), earlier->table ? "more_views" : "views", rows);
  Step *step = &path->steps.items[path->steps.count - 1];
  step->block->items.items[0]->items.items[0]->init->is_table = rows.count > 1;
  FOR_EACH (row, rows) PUSH(arena, step->provides, (*row)->items.items[1]->text);

  Node *call =
      MAKE_CALL(arena, type_int(), earlier->table ? "ww_check_more_views" : "ww_check_views",
                make_string(arena, path->kernel), make_name(arena, table), make_integer(arena, (int64_t)rows.count));
  if (earlier->table) {
    PUSH(arena, call->items, make_name(arena, earlier->table));
    PUSH(arena, call->items, make_integer(arena, (int64_t)earlier->rows.count));
  }
  append(arena, step->block, make_try(arena, call));
  return table;
}

CommonViews check_common_views(Host *host, const KernelContract *kernel, Names *names) {
  Path path;
  path_begin(&path, host, kernel->kernel->spec->name, kernel->args, names, VARIABLES_CHECKED);
  NodeList rows = rows_of(&path, kernel->instances.items);
  FOR_EACH (instance, kernel->instances) rows = select_rows(host->arena, rows, rows_of(&path, instance), true);
  if (!rows.count) return (CommonViews){0};

  const Symbol *table = check_rows(&path, rows, &(CommonViews){0});
  names_take(names, table->name);
  return (CommonViews){table, rows, path.steps};
}

/* Extents */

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

static void check_extent(Path *path, const Arg *arg, int dimension) {
  Arena *arena = path->arena;
  Node *extent = arg->extents.items[dimension];
  const Symbol *symbol = extent->kind == NODE_NAME ? extent->symbol : NULL;
  if (symbol && symbol->kind == SYMBOL_EXTENT && symbol->arg == arg && symbol->dimension == dimension) return;

  Origins origins = {.arena = arena};
  tree_walk(extent, note_origin, &origins);
  Node *wanted = path_integer(path, extent, arena_format(arena, "%s_wanted%d", arg->name, dimension));
  Node *origin = origins.phrases.count ? make_string(arena, joined(arena, origins.phrases, ", ")) : make_null(arena);
  path_add(path, make_try(arena, MAKE_CALL(arena, type_int(), "ww_check_extent", make_string(arena, path->kernel),
                                           make_string(arena, arg->name), path_argument(path, arg->name),
                                           make_integer(arena, dimension), wanted,
                                           make_string(arena, text_as_in_spec(arena, extent)), origin)));
}

/* Conditions */

static void check_condition(Path *path, const Condition *condition, Node *refusal) {
  Arena *arena = path->arena;
  const HostValue fails = host_test(&path->scope, condition->test, false);
  if (fails.tree->is_constant && !fails.tree->constant) return;
  Node *test = fails.can_fault ? make_binary(arena, fails.tree, OP_OR, make_name(arena, path->fault)) : fails.tree;
  path_add(path, make_if(arena, test, refusal, NULL));
}

static void check_conditions(Path *path, const Instance *instance, const Symbol *descriptor) {
  Arena *arena = path->arena;
  FOR_EACH (requirement, instance->requirements)
    check_condition(path, requirement,
                    make_refusal(arena, path->kernel, arena_format(arena, "it requires %s", requirement->text)));
  if (!instance->when.test) return;
  Node *refusal =
      MAKE_CALL(arena, type_int(), "ww_refuse_variant", make_unary(arena, OP_ADDRESS, make_name(arena, descriptor)),
                make_string(arena, instance->when.text));
  check_condition(path, &instance->when, make_return(arena, refusal));
}

void check_contract(Path *path, const InstanceContract *contract, const CommonViews *common, const Symbol *descriptor) {
  const NodeList own_rows = select_rows(path->arena, rows_of(path, contract), common->rows, false);
  if (own_rows.count) check_rows(path, own_rows, common);
  check_conditions(path, contract->instance, descriptor);
  FOR_EACH (view, contract->views)
    for (size_t d = 0; d < view->arg->extents.count; d++) check_extent(path, view->arg, (int)d);
  path->is_checking = false;
}
