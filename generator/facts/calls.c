/* This file analyses calls of helpers, once for each calling context. A context holds the convergence at the call, the
 * arguments and, if those could lead there, the caller's exposed variables. A helper that has very many contexts is
 * told less in each new one, so that chains of helpers cannot multiply the work. */
#include "check/access.h"
#include "facts/analysis.h"

enum { CONTEXTS_IN_FULL = 16, CONTEXTS_BY_LEVEL = 48 };

typedef struct {
  Convergence convergence;
  Value *arguments;
  const Value *exposed;

  FunctionFacts *function;
  Value result;
  const Value *exposed_after;
  unsigned since;
  bool has_clobbered;
} CallingContext;
typedef LIST(CallingContext *) ContextList;

static bool is_same_context(const CallingContext *a, const CallingContext *b, size_t count) {
  const Convergence *x = &a->convergence, *y = &b->convergence;
  if (!uniformity_equal(x->among_all, y->among_all) || !uniformity_equal(x->among_live, y->among_live) ||
      !uniformity_equal(x->among_possible, y->among_possible) || x->is_conditional != y->is_conditional ||
      !threads_equal(&x->possible, &y->possible))
    return false;
  for (size_t i = 0; i < count; i++)
    if (!stored_equal(&a->arguments[i], &b->arguments[i])) return false;
  return stored_equal(a->exposed, b->exposed);
}

static bool may_lead_to_locals(const Symbol *parameter, const Value *argument) {
  const bool is_pointer = parameter->is_reference || parameter->type->kind == TYPE_POINTER;
  const Space space = argument->target.space;
  return is_pointer ? space == SPACE_LOCAL || space == SPACE_UNKNOWN : type_may_hold_pointer(parameter->type);
}

/* Temporaries are stored last, since a later argument may call the same helper. */
static Value *evaluate_arguments(Analysis *analysis, Node *call) {
  const Helper *helper = call->symbol->helper;
  Value *arguments = NEW_ARRAY(analysis->arena, Value, call->items.count);
  const Operands operands = begin_operands(analysis, call, call->items);
  for (size_t i = 0; i < call->items.count; i++) {
    const Symbol *parameter = helper_parameter(helper, i)->symbol;
    Node *item = call->items.items[i];
    if (parameter->is_reference && may_bind_directly(item, parameter->type))
      arguments[i] = bind_directly(analysis, item, parameter->type);
    else if (parameter->is_reference)
      arguments[i] = evaluate_temporary(analysis, item, parameter->type);
    else
      arguments[i] = evaluate_as(analysis, item, parameter->type);
    end_operand(analysis, operands);
  }
  for (size_t i = 0; i < call->items.count; i++) {
    const Symbol *parameter = helper_parameter(helper, i)->symbol;
    if (!parameter->is_reference || may_bind_directly(call->items.items[i], parameter->type)) continue;
    variable_set(analysis, temporary_of(analysis, parameter), just_written(analysis, &arguments[i]));
    arguments[i] = address_of_variable(temporary_of(analysis, parameter));
  }
  return arguments;
}

static void coarsen(Analysis *analysis, CallingContext *context, const Node *call, size_t contexts) {
  if (contexts < CONTEXTS_IN_FULL) return;
  if (!threads_none(&context->convergence.possible)) context->convergence.possible = threads_all(&analysis->threads);
  context->convergence.among_possible = context->convergence.among_all;
  Uniformity least = fully_uniform();
  for (size_t i = 0; i < call->items.count; i++)
    least = uniformity_min(least, value_uniformity(&context->arguments[i]));
  for (size_t i = 0; i < call->items.count; i++) {
    Value *argument = &context->arguments[i];
    const Target target = argument->target;
    *argument = value_unknown(contexts < CONTEXTS_BY_LEVEL ? value_uniformity(argument) : least);
    if (contexts < CONTEXTS_BY_LEVEL && target.space != SPACE_NONE) argument->target = target;
  }
  if (contexts >= CONTEXTS_BY_LEVEL) context->exposed = NULL;
}

static void run_helper(Analysis *analysis, const Symbol *symbol, CallingContext *context) {
  const Helper *helper = symbol->helper;
  context->function = NEW(analysis->arena, FunctionFacts);
  *context->function = (FunctionFacts){.helper = helper, .tree = tree_copy(analysis->arena, helper->tree)};
  Frame *caller = analysis->frame, *frame = NEW(analysis->arena, Frame);
  *frame = (Frame){context->convergence,
                   {{NULL, context->exposed}, NULL, context->convergence.possible},
                   DEPTH_HELPER - 1,
                   .function = symbol};
  analysis->frame = frame;
  frame->returns = open_reconvergence(analysis);
  for (size_t i = 0; i < helper->tree->items.count; i++)
    variable_set(analysis, variable_of(analysis, helper_parameter(helper, i)->symbol),
                 just_written(analysis, &context->arguments[i]));
  run_statement(analysis, context->function->tree->body);
  arrive(analysis, &frame->returns, &frame->state);
  const Uniformity returns = reconverge(analysis, &frame->returns, true);
  context->result =
      frame->result ? value_reconverged(analysis->arena, frame->result, returns) : value_unknown(fully_uniform());
  context->exposed_after = frame->state.variables[EXPOSED];
  context->has_clobbered = frame->has_clobbered;
  context->since = frame->returns.since;
  analysis->frame = caller;
}

static const CallingContext *find_context(Analysis *analysis, const Node *call, CallingContext *context) {
  ContextList *contexts = map_get_at(&analysis->contexts_of_helper, call->symbol);
  if (!contexts)
    map_put_at(analysis->arena, &analysis->contexts_of_helper, call->symbol,
               contexts = NEW(analysis->arena, ContextList));
  for (int attempt = 0; attempt < 2; attempt++) {
    FOR_EACH (known, *contexts)
      if (is_same_context(*known, context, call->items.count)) return *known;
    if (attempt == 0) coarsen(analysis, context, call, contexts->count);
  }
  CallingContext *added = arena_copy(analysis->arena, context, sizeof *context);
  run_helper(analysis, call->symbol, added);
  PUSH(analysis->arena, *contexts, added);
  return added;
}

static Value forget_target_if_gone(const Value *value, const void *context) {
  const Analysis *analysis = context;
  Value forgotten = *value;
  if (value->target.space == SPACE_LOCAL && !variable_get(analysis, analysis->variables.items[value->target.variable]))
    forgotten.target = (Target){.space = SPACE_UNKNOWN};
  return forgotten;
}

/* A temporary outlives the call, but the next call of the helper reuses its variable. So pointers to it, in the result
 * or in what was written after `since`, can no longer be followed. Returns the result. */
static Value end_temporaries(Analysis *analysis, const Node *call, const Value *result, unsigned since) {
  for (size_t i = 0; i < call->items.count; i++) {
    const Symbol *parameter = helper_parameter(call->symbol->helper, i)->symbol;
    if (parameter->is_reference) variable_set(analysis, temporary_of(analysis, parameter), NULL);
  }
  const Value **exposed = &analysis->frame->state.variables[EXPOSED];
  *exposed = stored_change(analysis->arena, *exposed, since, forget_target_if_gone, analysis);
  return *stored_change(analysis->arena, result, 0, forget_target_if_gone, analysis);
}

Value call_helper(Analysis *analysis, Node *call) {
  const Helper *helper = call->symbol->helper;
  CallingContext context = {.arguments = evaluate_arguments(analysis, call)};
  context.convergence = convergence_here(analysis);
  bool reaches_locals = false;
  for (size_t i = 0; i < call->items.count; i++)
    reaches_locals |= may_lead_to_locals(helper_parameter(helper, i)->symbol, &context.arguments[i]);
  /* An impure helper could find a pointer to a local in memory. */
  if (reaches_locals || !helper->is_pure) context.exposed = analysis->frame->state.variables[EXPOSED];
  const bool shows_exposed = context.exposed;
  const CallingContext *found = find_context(analysis, call, &context);
  facts_of(analysis, call)->callee = found->function;
  const unsigned since = analysis->clock;
  /* A helper that was not shown the exposed variables may still reach one, through an integer that it was given. */
  if (!found->exposed && (shows_exposed || found->has_clobbered)) clobber_exposed(analysis, call);
  analysis->frame->has_clobbered |= found->has_clobbered;
  replay_stores(analysis, found->exposed_after, found->since);
  return end_temporaries(analysis, call, &found->result, since);
}
