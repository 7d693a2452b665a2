/* Makes the instance of a schedule. A bound or an extent that is more than a name becomes a launch value, which the
 * launcher computes once, since it can tell when that overflows. */
#include "schedule/apply.h"

#include "check/make.h"

static void take_name(Node *node, void *names) {
  const NodeKind kind = node->kind;
  if (kind == NODE_NAME || kind == NODE_DECLARATOR || kind == NODE_CALL || kind == NODE_FUNCTION)
    names_take(names, node->text);
  if (node->specifiers) names_take(names, node->specifiers->name);
  names_take(names, node->macro);
}

static void take_names_of_args(ArgList args, Names *names) {
  FOR_EACH (arg, args) {
    names_take(names, (*arg)->name);
    FOR_EACH (extent, (*arg)->extents) tree_walk_all(*extent, take_name, names);
    tree_walk_all((*arg)->identity, take_name, names);
  }
}

void take_written_names(const AccessTable *table, Names *names) {
  const Instance *instance = table->instance;
  take_names_of_args(instance->args, names);
  take_names_of_args(instance->shared, names);
  FOR_EACH (range, instance->ranges) {
    names_take(names, range->index->name);
    tree_walk_all(range->begin, take_name, names);
    tree_walk_all(range->end, take_name, names);
  }
  if (instance->lane) names_take(names, instance->lane->name);
  tree_walk_all(instance->body, take_name, names);
  FOR_EACH (helper, table->helpers) tree_walk_all((*helper)->tree, take_name, names);
}

/* Launch values */

static Node *value_in_kernel(Arena *arena, Body *body, const Node *value, const char *stem) {
  const Type *index = body->instance->index_type;
  if (value->is_constant)
    return type_equal(value->type, type_int()) ? tree_copy(arena, value) : make_integer(arena, value->constant);
  if (value->kind == NODE_NAME && value->symbol && type_is_integer(value->type) && value->type->is_signed &&
      value->type->size <= index->size)
    return make_name(arena, value->symbol);

  Symbol *symbol = tree_map_get(&body->computed, value);
  if (!symbol) {
    const Symbol made = {SYMBOL_LAUNCH_VALUE, names_claim(&body->names, "%s", stem), type_const(arena, index),
                         .value = value};
    symbol = arena_copy(arena, &made, sizeof made);
    tree_map_put(arena, &body->computed, value, symbol);
    PUSH(arena, body->instance->launch_values, symbol);
  }
  return make_name(arena, symbol);
}

static void pass_to_kernel(Arena *arena, Body *body, const Node *value, const char *stem) {
  map_put_at(arena, &body->in_kernel, value, value_in_kernel(arena, body, value, stem));
}

Node *body_value(Arena *arena, const Body *body, const Node *launch_expression) {
  return tree_copy(arena, map_get_at(&body->in_kernel, launch_expression));
}

static void pass_launch_values(Arena *arena, Body *body) {
  FOR_EACH (range, body->instance->ranges) {
    pass_to_kernel(arena, body, range->begin, arena_format(arena, "%s_begin", range->index->name));
    pass_to_kernel(arena, body, range->end, arena_format(arena, "%s_end", range->index->name));
  }
  FOR_EACH (view, body->instance->shared)
    for (size_t d = 0; (*view)->exists && d < (*view)->extents.count; d++)
      pass_to_kernel(arena, body, (*view)->extents.items[d], arena_format(arena, "%s_extent%zu", (*view)->name, d));
}

/* Scalars that the body changes */

bool body_repeats(const Body *body) {
  return body->instance->ranges.count && (body->schedule->planes > 1 || instance_reduces(body->instance));
}

static bool use_copy(Node *node, void *copies) {
  Symbol *copy = node->kind == NODE_NAME && node->symbol ? map_get_at(copies, node->symbol) : NULL;
  if (copy) node->text = (node->symbol = copy)->name;
  return true;
}

/* Each index starts from the value that the launcher was given:
 *
 *     n /= 2; y(i) = n;   ->   int n_copy = n; n_copy /= 2; y(i) = n_copy; */
static Node *with_own_scalars(Arena *arena, Body *body, SymbolList scalars) {
  Node *block = tree_copy(arena, body->instance->body);
  NodeList statements = {0};
  Map copies = {0};
  FOR_EACH (scalar, scalars) {
    Symbol *copy = make_local(arena, (*scalar)->type, names_claim(&body->names, "%s_copy", (*scalar)->name));
    map_put_at(arena, &copies, *scalar, copy);
    PUSH(arena, statements, make_declaration(arena, copy, make_name(arena, *scalar)));
  }
  tree_walk(block, use_copy, &copies);
  FOR_EACH (statement, block->items) PUSH(arena, statements, *statement);
  block->items = statements;
  return block;
}

const Body *apply_schedule(Arena *arena, const AccessTable *table, const Schedule *schedule, const Names *outer) {
  const Instance *source = table->instance;
  Body *body = NEW(arena, Body);
  *body = (Body){schedule, source, arena_copy(arena, source, sizeof *source), .names = {arena, .outer = outer}};
  take_written_names(table, &body->names);

  Instance *instance = body->instance;
  for (size_t d = 0; d < 3; d++) instance->block[d] = schedule->is_block_open ? 0 : schedule->block[d];
  instance->ranges.items = NEW_ARRAY(arena, Range, source->ranges.count);
  for (size_t place = 0; place < source->ranges.count; place++)
    instance->ranges.items[place] = source->ranges.items[schedule->axes[place]];

  pass_launch_values(arena, body);
  if (body_repeats(body) && table->changed_scalars.count)
    instance->body = with_own_scalars(arena, body, table->changed_scalars);
  return body;
}
