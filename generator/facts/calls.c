/* Calls of helpers. A helper is analysed once for each different way of calling it: its control, its arguments and, if
 * they could lead there, the caller's exposed variables. A helper that is called in very many ways sees less of each,
 * so that chains of helpers cannot multiply the work. */
#include "check/access.h"
#include "facts/analysis.h"

enum { WAYS_IN_FULL = 16, WAYS_BY_LEVEL = 48 };

typedef struct {
  Control control;
  Value *arguments;
  const Value *exposed;

  FunctionFacts *function;
  Value result;
  const Value *exposed_after;
  unsigned since;
} Way;
typedef LIST(Way *) WayList;

static bool is_same_way(const Way *a, const Way *b, size_t count) {
  const Control *x = &a->control, *y = &b->control;
  if (!spread_equal(x->all, y->all) || !spread_equal(x->living, y->living) || !spread_equal(x->blurred, y->blurred) ||
      x->is_conditional != y->is_conditional || !threads_equal(&x->possible, &y->possible))
    return false;
  for (size_t i = 0; i < count; i++)
    if (!kept_equal(&a->arguments[i], &b->arguments[i])) return false;
  return kept_equal(a->exposed, b->exposed);
}

static bool holds_pointer(const Type *type) {
  if (type->kind == TYPE_ARRAY) return holds_pointer(type->element);
  /* Nested records are not searched, since one may hold another many times over. */
  FOR_EACH (field, type->fields)
    if (!type_is_scalar(field->type) && !type_sole_scalar(field->type)) return true;
  return type->kind == TYPE_POINTER || type->kind == TYPE_OPAQUE;
}

static bool may_lead_to_locals(const Symbol *parameter, const Value *argument) {
  const bool is_pointer = parameter->is_reference || parameter->type->kind == TYPE_POINTER;
  const Space space = argument->target.space;
  return is_pointer ? space == SPACE_LOCAL || space == SPACE_UNKNOWN : holds_pointer(parameter->type);
}

/* Temporaries are stored last, since a later argument may call the same helper. */
static Value *evaluate_arguments(Analysis *analysis, Node *call) {
  const Helper *helper = call->symbol->helper;
  Value *arguments = NEW_ARRAY(analysis->arena, Value, call->items.count);
  for (size_t i = 0; i < call->items.count; i++) {
    const Symbol *parameter = helper_parameter(helper, i)->symbol;
    Node *item = call->items.items[i];
    arguments[i] = parameter->is_reference && binds_directly(item, parameter->type)
                       ? locate(analysis, item)
                       : evaluate_as(analysis, item, parameter->type);
  }
  for (size_t i = 0; i < call->items.count; i++) {
    const Symbol *parameter = helper_parameter(helper, i)->symbol;
    if (!parameter->is_reference || binds_directly(call->items.items[i], parameter->type)) continue;
    variable_set(analysis, temporary_of(analysis, parameter), just_written(analysis, &arguments[i]));
    arguments[i] = address_of_variable(temporary_of(analysis, parameter));
  }
  return arguments;
}

static void coarsen(Analysis *analysis, Way *way, const Node *call, size_t ways) {
  if (ways < WAYS_IN_FULL) return;
  if (!threads_none(&way->control.possible)) way->control.possible = threads_all(&analysis->threads);
  way->control.blurred = way->control.all;
  Spread least = spread_uniform();
  for (size_t i = 0; i < call->items.count; i++) least = spread_min(least, value_spread(&way->arguments[i]));
  for (size_t i = 0; i < call->items.count; i++) {
    Value *argument = &way->arguments[i];
    const Target target = argument->target;
    *argument = value_unknown(ways < WAYS_BY_LEVEL ? value_spread(argument) : least);
    if (ways < WAYS_BY_LEVEL && target.space != SPACE_NONE) argument->target = target;
  }
  if (ways >= WAYS_BY_LEVEL) way->exposed = NULL;
}

static void run_helper(Analysis *analysis, const Symbol *symbol, Way *way) {
  const Helper *helper = symbol->helper;
  way->function = NEW(analysis->arena, FunctionFacts);
  *way->function = (FunctionFacts){.helper = helper, .tree = tree_copy(analysis->arena, helper->tree)};
  Frame *caller = analysis->frame, *frame = NEW(analysis->arena, Frame);
  *frame =
      (Frame){way->control, {{NULL, way->exposed}, NULL, way->control.possible}, DEPTH_HELPER - 1, .function = symbol};
  analysis->frame = frame;
  frame->returns = open_meeting(analysis);
  for (size_t i = 0; i < helper->tree->items.count; i++)
    variable_set(analysis, variable_of(analysis, helper_parameter(helper, i)->symbol),
                 just_written(analysis, &way->arguments[i]));
  run_statement(analysis, way->function->tree->body);
  arrive(analysis, &frame->returns, &frame->state);
  const Spread returns = close_meeting(analysis, &frame->returns, true);
  way->result = frame->result ? value_mixed(analysis->arena, frame->result, returns) : value_unknown(spread_uniform());
  way->exposed_after = frame->state.variables[true];
  way->since = frame->returns.since;
  analysis->frame = caller;
}

static const Way *find_way(Analysis *analysis, const Node *call, Way *way) {
  WayList *ways = map_get_at(&analysis->calls_of_helper, call->symbol);
  if (!ways)
    map_put_at(analysis->arena, &analysis->calls_of_helper, call->symbol, ways = NEW(analysis->arena, WayList));
  for (int attempt = 0; attempt < 2; attempt++) {
    FOR_EACH (known, *ways)
      if (is_same_way(*known, way, call->items.count)) return *known;
    if (attempt == 0) coarsen(analysis, way, call, ways->count);
  }
  Way *added = arena_copy(analysis->arena, way, sizeof *way);
  run_helper(analysis, call->symbol, added);
  PUSH(analysis->arena, *ways, added);
  return added;
}

Value call_helper(Analysis *analysis, Node *call) {
  const Helper *helper = call->symbol->helper;
  Way way = {.arguments = evaluate_arguments(analysis, call)};
  way.control = control_here(analysis);
  bool reaches_locals = false;
  for (size_t i = 0; i < call->items.count; i++)
    reaches_locals |= may_lead_to_locals(helper_parameter(helper, i)->symbol, &way.arguments[i]);
  /* An impure helper could find a pointer to a local in memory. */
  if (reaches_locals || !helper->is_pure) way.exposed = analysis->frame->state.variables[true];
  const bool shows_exposed = way.exposed;
  const Way *found = find_way(analysis, call, &way);
  facts_of(analysis->arena, call)->callee = found->function;
  if (shows_exposed && !found->exposed) clobber_exposed(analysis, call);
  replay_stores(analysis, found->exposed_after, found->since);
  for (size_t i = 0; i < call->items.count; i++)
    if (helper_parameter(helper, i)->symbol->is_reference)
      variable_set(analysis, temporary_of(analysis, helper_parameter(helper, i)->symbol), NULL);
  Value result = found->result;
  const Target *target = &result.target;
  if (target->space == SPACE_LOCAL && !variable_get(analysis, analysis->variables.items[target->variable]))
    result.target = (Target){.space = SPACE_UNKNOWN};
  return result;
}
