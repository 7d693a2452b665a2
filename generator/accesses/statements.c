/* Traces statements: keeps the chain of scopes that each access is recorded with, and recognises counted loops. */
#include "accesses/tracer.h"

#include "check/fold.h"

static Scope scope_in(const Scope *outer, ScopeKind kind, const Node *node) {
  return (Scope){kind, node, outer, outer ? outer->loop : NULL, .varies_with = outer ? outer->varies_with : 0};
}

const Scope *enter_branch(Tracer *tracer, const Node *node, const Form *condition, const Scope *then) {
  Scope scope = scope_in(tracer->scope, SCOPE_BRANCH, node);
  scope.is_else = then != NULL;
  scope.then = then;
  scope.varies_with |= condition->varies_with;
  tracer->scope = arena_copy(tracer->arena, &scope, sizeof scope);
  return tracer->scope;
}

static unsigned trace_block(Tracer *tracer, const Node *block) {
  const Scope *outer = tracer->scope;
  unsigned jumps = 0;
  FOR_EACH (item, block->items) {
    const unsigned own = trace_statement(tracer, *item);
    jumps |= own;
    if (!own && (*item)->kind != NODE_CASE) continue;
    const Scope rest = scope_in(outer, SCOPE_AFTER_JUMP, *item);
    tracer->scope = arena_copy(tracer->arena, &rest, sizeof rest);
  }
  tracer->scope = outer;
  return jumps;
}

static unsigned trace_branches(Tracer *tracer, const Node *node) {
  const Form *condition = trace(tracer, node->condition).form;
  const Scope *outer = tracer->scope, *first = NULL;
  unsigned jumps = 0;
  for (int side = 0; side < (node->otherwise ? 2 : 1); side++) {
    first = enter_branch(tracer, node, condition, first);
    jumps |= trace_statement(tracer, side ? node->otherwise : node->then);
    tracer->scope = outer;
  }
  return node->kind == NODE_SWITCH ? jumps & ~(unsigned)JUMP_BREAK : jumps;
}

/* Loops */

static bool names(const Node *node, const Symbol *symbol) { return node->kind == NODE_NAME && node->symbol == symbol; }

/* The expression that the loop's first clause stores in `counter`, or NULL. */
static const Node *first_value(const Node *init, const Symbol *counter) {
  if (init && init->kind == NODE_DECLARATION)
    FOR_EACH (declarator, init->items)
      if ((*declarator)->symbol == counter) return (*declarator)->init;
  const Node *store = init && init->kind == NODE_EXPRESSION ? init->operand : NULL;
  const bool assigns = store && store->kind == NODE_ASSIGN && store->op == OP_NONE && names(store->left, counter);
  return assigns ? store->right : NULL;
}

/* The form of an expression in the loop's head; NULL if it may change from trip to trip. */
static const Form *invariant_form(Tracer *tracer, const Loop *loop, const Node *node, const Type *type) {
  if (!type_is_integer(node->type) || has_effects(node)) return NULL;
  const bool was_silent = tracer->is_silent;
  tracer->is_silent = true;
  const Form *form = trace_as(tracer, node, type).form;
  tracer->is_silent = was_silent;
  return form->varies_with & loop->trip->varies_with ? NULL : form;
}

static const Form *step_of(Tracer *tracer, const Loop *loop, const Node *store) {
  Arena *arena = tracer->arena;
  if (store->kind == NODE_UNARY)
    return form_of_constant(arena, store->op == OP_PRE_INCREMENT || store->op == OP_POST_INCREMENT ? 1 : -1);

  const bool repeats_counter =
      store->op == OP_NONE && store->right->kind == NODE_BINARY && names(store->right->left, store->left->symbol);
  const Node *change = repeats_counter ? store->right : store;
  if (change->op != OP_ADD && change->op != OP_SUBTRACT) return NULL;

  /* In any other type, the sum would be cut down to the counter's. */
  const Type *type = store->left->type;
  if (!type_is_integer(change->right->type) || !type_equal(type_common(type, change->right->type), type)) return NULL;
  const Form *amount = invariant_form(tracer, loop, change->right, type);
  return amount ? form_add(arena, form_of_constant(arena, 0), change->op == OP_ADD ? 1 : -1, amount) : NULL;
}

static bool cannot_be_negative(const Form *form) {
  FOR_EACH (term, form->terms) {
    if (term->coefficient < 0) return false;
    for (int i = 0; i < term->degree; i++) {
      const Atom *atom = term->factors[i];
      if (!atom->is_natural && !atom->is_size && atom->kind != ATOM_TRIP) return false;
    }
  }
  return form->constant >= 0;
}

/* Whether a comparison in `type` sees the forms' own values. Without a sign, a negative one would be vast. */
static bool compares_by_value(const Loop *loop, const Type *type, const Form *end) {
  const Type *counter = loop->counter->type;
  const bool is_wide = type->size == sizeof(int64_t);
  if (type->is_signed) return true;
  if (is_wide && !cannot_be_negative(end)) return false;
  if (!counter->is_signed && counter->size < sizeof(int64_t)) return true;
  return cannot_be_negative(loop->begin) && cannot_be_negative(loop->step);
}

/* A signed counter that starts above the bound of `counter != bound` would overflow, which is undefined. */
static bool can_only_stop_below(const Loop *loop) {
  return loop->counter->type->is_signed && form_is_constant(loop->step) && loop->step->constant == 1;
}

static void find_end(Tracer *tracer, Loop *loop) {
  const Node *test = loop->scope.node->condition;
  if (!test || test->kind != NODE_BINARY) return;
  const Node *bound = NULL;
  if ((test->op == OP_LESS || test->op == OP_LESS_EQUAL) && names(test->left, loop->counter)) bound = test->right;
  if ((test->op == OP_GREATER || test->op == OP_GREATER_EQUAL) && names(test->right, loop->counter)) bound = test->left;
  if (test->op == OP_NOT_EQUAL && can_only_stop_below(loop) && names(test->left, loop->counter)) bound = test->right;
  if (!bound || !type_is_integer(bound->type)) return;

  const Type *type = type_common(loop->counter->type, bound->type);
  const Form *end = invariant_form(tracer, loop, bound, type);
  if (!end || !compares_by_value(loop, type, end)) return;
  loop->bound = bound;
  loop->includes_bound = test->op == OP_LESS_EQUAL || test->op == OP_GREATER_EQUAL;
  loop->end = form_add(tracer->arena, end, 1, form_of_constant(tracer->arena, loop->includes_bound));
}

/* An unsigned int could wrap round, unless it goes up by one and stops short of a bound that it can hold. */
static bool cannot_wrap(const Loop *loop) {
  const Type *type = loop->counter->type;
  if (type->is_signed || type->size == sizeof(int64_t)) return true;
  return loop->end && !loop->includes_bound && loop->bound->type->size <= type->size && form_is_constant(loop->step) &&
         loop->step->constant == 1;
}

/* The variable that the loop's step alone changes, or NULL. */
static const Symbol *counter_of(Tracer *tracer, const Node *node) {
  const Node *step = node->kind == NODE_FOR ? node->step : NULL;
  if (!step || !tree_is_store(step) || step->left->kind != NODE_NAME) return NULL;
  const Symbol *symbol = step->left->symbol;
  const Type *type = symbol->type;
  if (symbol->kind != SYMBOL_LOCAL || symbol->is_reference || type->kind != TYPE_INTEGER || type->size < sizeof(int))
    return NULL;
  const Local *local = local_of(&tracer->locals, symbol);
  return !local->is_exposed && stores_within(local, map_get_at(&tracer->locals.spans, node)) == 1 ? symbol : NULL;
}

/* Traces the loop's first clause, and gives the form of the value that it leaves in the counter, if that is known. */
static const Form *trace_start(Tracer *tracer, const Node *init, const Symbol *counter) {
  trace_statement(tracer, init);
  const Node *first = counter ? first_value(init, counter) : NULL;
  if (!first || !type_is_integer(first->type)) return NULL;

  /* The first value is traced again, so it must not have changed anything, nor have been changed. */
  FOR_EACH (declarator, init->items)
    if (has_effects((*declarator)->init)) return NULL;
  if (has_effects(first)) return NULL;
  const bool was_silent = tracer->is_silent;
  tracer->is_silent = true;
  const Form *begin = trace_as(tracer, first, counter->type).form;
  tracer->is_silent = was_silent;
  return begin;
}

static void count_loop(Tracer *tracer, Loop *loop, const Symbol *counter, const Form *begin) {
  const Node *node = loop->scope.node;
  Loop counted = *loop;
  counted.counter = counter;
  counted.begin = begin;
  counted.first = first_value(node->init, counter);
  counted.step = step_of(tracer, loop, node->step);
  if (!counted.step) return;
  find_end(tracer, &counted);
  const Form *advance = form_multiply(tracer->arena, counted.step, form_of_atom(tracer->arena, loop->trip));
  if (!advance || !cannot_wrap(&counted)) return;
  *loop = counted;
  pin_variable(tracer, counter, form_add(tracer->arena, begin, 1, advance));
}

static Loop *open_loop(Tracer *tracer, const Node *node, const Symbol *counter) {
  const Loop *outer = tracer->scope ? tracer->scope->loop : NULL;
  const int outer_bit = outer ? __builtin_ctzll(outer->trip->varies_with) : ITERATOR_THREAD;
  const int bit = outer_bit < ITERATOR_DEEP_LOOPS ? outer_bit + 1 : ITERATOR_DEEP_LOOPS;

  Loop *loop = NEW(tracer->arena, Loop);
  loop->scope = scope_in(tracer->scope, SCOPE_LOOP, node);
  loop->scope.loop = loop;
  loop->outer = outer;
  loop->trip = new_atom(tracer, (Atom){ATOM_TRIP, .varies_with = iterator_bit(bit), .symbol = counter, .origin = node});
  loop->is_in_helper = tracer->call != NULL;
  if (!tracer->is_silent) PUSH(tracer->arena, tracer->table->loops, loop);
  tracer->scope = &loop->scope;
  return loop;
}

static unsigned trace_loop(Tracer *tracer, const Node *node) {
  const Symbol *counter = counter_of(tracer, node);
  const Form *begin = trace_start(tracer, node->init, counter);
  Loop *loop = open_loop(tracer, node, counter);
  if (begin) count_loop(tracer, loop, counter, begin);

  if (loop->end)
    loop->scope.varies_with |= loop->begin->varies_with | loop->end->varies_with | loop->step->varies_with;
  else
    loop->scope.varies_with |= unknown_form(tracer, node)->varies_with;
  if (node->condition && node->kind != NODE_DO) trace(tracer, node->condition);
  loop->jumps = trace_statement(tracer, node->body);

  /* What follows the body is skipped by a trip that leaves the loop. */
  Scope rest = scope_in(&loop->scope, SCOPE_AFTER_JUMP, node->body);
  if (loop->jumps) tracer->scope = arena_copy(tracer->arena, &rest, sizeof rest);
  if (node->kind == NODE_DO) trace(tracer, node->condition);
  if (node->kind == NODE_FOR && node->step) trace(tracer, node->step);

  if (loop->counter) pin_variable(tracer, counter, NULL);
  tracer->scope = loop->scope.outer;
  return loop->jumps & JUMP_RETURN;
}

/* Other statements */

static void trace_declarator(Tracer *tracer, const Node *declarator) {
  const Symbol *symbol = declarator->symbol;
  if (!symbol || symbol->kind != SYMBOL_LOCAL) return;
  const Node *init = declarator->init;
  Traced value = {.form = NULL};
  if (!init)
    value.form = unknown_form(tracer, declarator);
  else if (symbol->is_reference)
    value = trace_binding(tracer, init);
  else
    value = trace_as(tracer, init, symbol->type);

  /* A reference to another type is bound to a converted copy, which is read here. */
  if (symbol->is_reference && init && init->type && !type_equal(init->type, symbol->type)) {
    escape(tracer, init, &value.address);
    value.address = (Address){0};
  }
  write_variable(tracer, declarator, symbol, value);
}

static void trace_return(Tracer *tracer, const Node *node) {
  Call *call = tracer->call;
  if (!node->operand) return;
  if (!call) {
    trace_plain(tracer, node->operand);
    return;
  }
  const Symbol *function = call->function->symbol;
  const Traced value =
      function->is_reference ? trace_binding(tracer, node->operand) : trace_as(tracer, node->operand, function->type);
  const NodeList statements = call->function->body->items;
  if (node == statements.items[statements.count - 1] && !call->has_returned)
    call->result = value;
  else
    escape(tracer, node->operand, &value.address);
  call->has_returned = true;
}

unsigned trace_statement(Tracer *tracer, const Node *node) {
  if (!node) return 0;
  switch (node->kind) {
  case NODE_BLOCK: return trace_block(tracer, node);
  case NODE_IF:
  case NODE_SWITCH: return trace_branches(tracer, node);
  case NODE_FOR:
  case NODE_WHILE:
  case NODE_DO: return trace_loop(tracer, node);
  case NODE_BREAK: return JUMP_BREAK;
  case NODE_CONTINUE: return JUMP_CONTINUE;
  case NODE_RETURN: trace_return(tracer, node); return JUMP_RETURN;
  case NODE_EXPRESSION: trace(tracer, node->operand); return 0;
  case NODE_DECLARATION:
    FOR_EACH (declarator, node->items) trace_declarator(tracer, *declarator);
    return 0;
  case NODE_ASM:
    FOR_EACH (operand, node->items) trace_plain(tracer, (*operand)->operand);
    return 0;
  default: return 0;
  }
}
