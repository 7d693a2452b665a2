/* A helper is written out before the statement that calls it, so that its loop is the body's own:
 *
 *     sums(r) = total(&a(r, 0), m);   ->   const float *row = &a(r, 0); int n = m; float sum = 0; for (...) ...;
 *                                          sums(r) = sum; */
#include "schedule/normalise.h"

#include "check/make.h"
#include "schedule/chooser.h"

/* Names */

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

/* Copies */

typedef struct {
  Arena *arena;
  Map *symbols;
  Names *names;
} Cloner;

static void clone_variable(Node *node, void *context) {
  const Cloner *cloner = context;
  if (node->kind != NODE_DECLARATOR || !node->symbol || node->symbol->kind != SYMBOL_LOCAL) return;
  Symbol *copy = arena_copy(cloner->arena, node->symbol, sizeof *node->symbol);
  if (cloner->names) copy->name = names_claim(cloner->names, "%s", copy->name);
  map_put_at(cloner->arena, cloner->symbols, node->symbol, copy);
}

static void use_clone(Node *node, void *symbols) {
  Symbol *clone = node->symbol ? map_get_at(symbols, node->symbol) : NULL;
  if (!clone) return;
  node->symbol = clone;
  node->text = clone->name;
}

Node *clone_code(Arena *arena, const Node *code, Map *symbols, Names *names) {
  Node *copy = tree_copy_all(arena, code);
  tree_walk_all(copy, clone_variable, &(Cloner){arena, symbols, names});
  tree_walk_all(copy, use_clone, symbols);
  return copy;
}

Node *with_own_scalars(const AccessTable *table, const Node *body, Names *names) {
  Arena *arena = names->arena;
  Map copies = {0};
  NodeList statements = {0};
  FOR_EACH (scalar, table->changed_scalars) {
    Symbol *copy = make_local(arena, (*scalar)->type, names_claim(names, "%s_copy", (*scalar)->name));
    map_put_at(arena, &copies, *scalar, copy);
    PUSH(arena, statements, make_declaration(arena, copy, make_name(arena, *scalar)));
  }
  Node *block = clone_code(arena, body, &copies, NULL);
  FOR_EACH (statement, block->items) PUSH(arena, statements, *statement);
  block->items = statements;
  return block;
}

/* Helpers */

typedef struct {
  Arena *arena;
  Map wanted;      /* the calls on the way to a loop over a view */
  Map descents;    /* from each loop that counts downwards to its Loop */
  Names names;     /* that the body uses */
  Names variables; /* that it declares, with the args and indices */
  int calls_left;
} Inliner;

static bool is_return(const Node *node) { return node->kind == NODE_RETURN; }

static bool declares_type(const Node *node) {
  return node->specifiers &&
         (node->specifiers->defines || (node->specifiers->flags & (SPECIFIER_TYPEDEF | SPECIFIER_STATIC)));
}

typedef struct {
  const Names *variables;
  bool is_found;
} Capture;

static void find_capture(Node *node, void *context) {
  Capture *capture = context;
  const bool is_global =
      (node->kind == NODE_NAME || node->kind == NODE_CALL) && (!node->symbol || node->symbol->kind != SYMBOL_LOCAL);
  capture->is_found |= is_global && names_has(capture->variables, node->text);
  capture->is_found |=
      node->specifiers && node->specifiers->name && names_has(capture->variables, node->specifiers->name);
}

static bool can_inline(const Inliner *inliner, const Node *call) {
  const Node *function = call->symbol->helper->tree;
  const NodeList statements = function->body->items;
  if (call->symbol->is_reference || call->items.count != function->items.count ||
      tree_contains(function, declares_type))
    return false;
  for (size_t i = 0; i < statements.count; i++)
    if (tree_contains(statements.items[i], is_return) && !(i + 1 == statements.count && is_return(statements.items[i])))
      return false;
  for (size_t i = 0; i < call->items.count; i++)
    if (!helper_parameter(call->symbol->helper, i)->symbol->name) return false;
  Capture capture = {.variables = &inliner->variables};
  FOR_EACH (parameter, function->items) tree_walk_all(*parameter, find_capture, &capture);
  tree_walk_all(function->body, find_capture, &capture);
  return !capture.is_found;
}

/* The first call, in the order of the source, that has no such call among its arguments. */
static Node *find_call(const Inliner *inliner, Node *node) {
  if (!node) return NULL;
  Node *found = NULL;
  for (size_t i = 0; i < COUNT_OF(node->child) && !found; i++) found = find_call(inliner, node->child[i]);
  for (size_t i = 0; i < node->items.count && !found; i++) found = find_call(inliner, node->items.items[i]);
  return found || node->kind != NODE_CALL || !tree_note(&inliner->wanted, node) ? found : node;
}

/* Whether C may evaluate something with an effect before the call. */
static bool has_sequenced_effect(const Node *node) {
  const bool is_sequenced = node->kind == NODE_BRACES || node->kind == NODE_SUBSCRIPT || node->op == OP_COMMA ||
                            node->op == OP_SHIFT_LEFT || node->op == OP_SHIFT_RIGHT;
  return is_sequenced && has_effects(node);
}

static bool can_move_before(const Node *statement, const Node *call) {
  const Node *value = statement->kind == NODE_EXPRESSION ? statement->operand : statement->items.items[0]->init;
  if (value->kind == NODE_ASSIGN) value = value->right;
  return is_always_evaluated(value, call) && !tree_contains(value, has_sequenced_effect);
}

static void take_declared(Node *node, void *names) {
  if (node->kind == NODE_DECLARATOR) names_take(names, node->text);
}

/* Returns the statements that must come first, and leaves the helper's result in place of the call. */
static Node *write_out(Inliner *inliner, Node *call) {
  Arena *arena = inliner->arena;
  const Helper *helper = call->symbol->helper;
  const Node *function = clone_code(arena, helper->tree, &(Map){0}, &inliner->names);
  tree_walk_all((Node *)function, take_declared, &inliner->variables);
  Node *block = make_block(arena, (NodeList){0});
  for (size_t i = 0; i < call->items.count; i++)
    append(arena, block,
           make_declaration(arena, function->items.items[i]->items.items[0]->symbol, call->items.items[i]));
  append_all(arena, block, function->body->items);

  const Node *last = block->items.count ? block->items.items[block->items.count - 1] : NULL;
  Node *result = last && is_return(last) ? last->operand : NULL;
  if (last && is_return(last)) block->items.count--;
  if (block->items.count)
    with_comment(arena, block->items.items[0], arena_format(arena, "%s, written out.", call->text));
  if (!result || call->type->kind == TYPE_VOID) {
    tree_replace(call, make_cast(arena, type_void(), result ? result : make_integer(arena, 0)));
    return block;
  }
  const char *name = names_claim(&inliner->names, "%s_result", call->text);
  names_take(&inliner->variables, name);
  tree_replace(call, make_name(arena, append_variable(arena, block, type_const(arena, call->type), name, result)));
  return block;
}

static void inline_in_statement(Inliner *inliner, Node *statement, NodeList *out);

static void inline_in_block(Inliner *inliner, Node *block) {
  const NodeList statements = block->items;
  block->items = (NodeList){0};
  FOR_EACH (statement, statements) inline_in_statement(inliner, *statement, &block->items);
}

static void inline_in_arm(Inliner *inliner, Node **arm) {
  if (!find_call(inliner, *arm)) return;
  if ((*arm)->kind != NODE_BLOCK) *arm = make_block(inliner->arena, NODES(inliner->arena, *arm));
  inline_in_block(inliner, *arm);
}

static bool is_nothing(const Node *statement) {
  const Node *value = statement->kind == NODE_EXPRESSION ? statement->operand : NULL;
  return value && value->kind == NODE_CAST && value->operand->is_constant;
}

static void inline_in_statement(Inliner *inliner, Node *statement, NodeList *out) {
  Arena *arena = inliner->arena;
  Node *call = find_call(inliner, statement);
  if (call && statement->kind == NODE_DECLARATION && statement->items.count > 1 && !declares_type(statement)) {
    FOR_EACH (declarator, statement->items) {
      Node *single = *declarator == statement->items.items[0] ? arena_copy(arena, statement, sizeof *statement)
                                                              : tree_moved(arena, statement);
      single->items = NODES(arena, *declarator);
      inline_in_statement(inliner, single, out);
    }
    return;
  }
  const bool is_simple =
      statement->kind == NODE_EXPRESSION || (statement->kind == NODE_DECLARATION && statement->items.count == 1);
  while (call && is_simple && can_move_before(statement, call) && can_inline(inliner, call) &&
         inliner->calls_left-- > 0) {
    const NodeList first = write_out(inliner, call)->items;
    FOR_EACH (item, first) inline_in_statement(inliner, *item, out);
    call = find_call(inliner, statement);
  }
  if (statement->kind == NODE_BLOCK) inline_in_block(inliner, statement);
  if (statement->kind == NODE_IF || tree_is_loop(statement)) inline_in_arm(inliner, &statement->then);
  if (statement->kind == NODE_IF) inline_in_arm(inliner, &statement->otherwise);
  if (!is_nothing(statement)) PUSH(arena, *out, statement);
}

/* Loops that count downwards */

/* A helper's parameter may be another constant at each call. */
static bool is_literal_step(const Node *step) { return step->op != OP_NONE && step->right->is_constant; }

static bool counts_down(const Loop *loop) {
  const Node *node = loop->scope.node, *test = node->condition;
  if (!loop->counter || !loop->counter->type->is_signed || node->init->items.count != 1) return false;
  if (!form_is_constant(loop->step) || loop->step->constant >= 0 || loop->step->constant < -INT32_MAX) return false;
  if (node->step->kind != NODE_UNARY && !is_literal_step(node->step)) return false;
  if (!test || test->kind != NODE_BINARY || (test->op != OP_GREATER && test->op != OP_GREATER_EQUAL)) return false;
  const Type *bound = test->right->type;
  return test->left->kind == NODE_NAME && test->left->symbol == loop->counter && type_is_integer(bound) &&
         bound->is_signed && !mentions(test->right, loop->counter);
}

/* -1 - value reverses the order of signed integers, and never overflows. */
static Node *mirrored(Arena *arena, Node *value) {
  if (value->is_constant) return make_integer(arena, -1 - value->constant);
  return make_binary(arena, make_integer(arena, -1), OP_SUBTRACT, value);
}

/* The trips keep their order:
 *
 *     for (int j = n; j > 0; j--) ...   ->   for (int j_up = -1 - n; j_up < -1; j_up += 1) { int j = -1 - j_up; ... }
 */
static void turn_upwards(Node *node, void *context) {
  Inliner *inliner = context;
  Arena *arena = inliner->arena;
  const Loop *loop = node->kind == NODE_FOR ? tree_note(&inliner->descents, node) : NULL;
  if (!loop) return;
  const Node *declarator = node->init->items.items[0], *test = node->condition;
  Symbol *counter = declarator->symbol;
  const Symbol *up = make_local(arena, counter->type, names_claim(&inliner->names, "%s_up", counter->name));
  Node *body = make_block(arena, (NodeList){0});
  if (mentions(node->body, counter))
    append(arena, body, make_declaration(arena, counter, mirrored(arena, make_name(arena, up))));
  append_all(arena, body, node->body->kind == NODE_BLOCK ? node->body->items : NODES(arena, node->body));
  node->body = body;
  node->init =
      make_declaration(arena, (Symbol *)up, mirrored(arena, make_converted(arena, up->type, declarator->init)));
  node->condition = make_binary(arena, make_name(arena, up), test->op == OP_GREATER ? OP_LESS : OP_LESS_EQUAL,
                                mirrored(arena, test->right));
  node->step = make_assignment(arena, make_name(arena, up), OP_ADD, make_integer(arena, -loop->step->constant));
}

/* The whole body */

static void take_variables(const Instance *instance, Names *names) {
  FOR_EACH (arg, instance->args) names_take(names, (*arg)->name);
  FOR_EACH (extent, instance->extents) names_take(names, (*extent)->name);
  FOR_EACH (range, instance->ranges) names_take(names, range->index->name);
  tree_walk_all(instance->body, take_declared, names);
}

/* A helper's own variables need new names only where the body has theirs. */
static void take_global_name(Node *node, void *names) {
  if (!node->symbol || node->symbol->kind != SYMBOL_LOCAL) take_name(node, names);
}

const AccessTable *normalised(Arena *arena, const AccessTable *table) {
  enum { MOST_CALLS = 16 };
  Inliner inliner = {arena, .names.arena = arena, .variables.arena = arena, .calls_left = MOST_CALLS};
  FOR_EACH (access, table->accesses) {
    const Loop *loop = (*access)->scope ? (*access)->scope->loop : NULL;
    if (!loop || !loop->is_in_helper || is_short_loop(arena, loop)) continue;
    for (const CallSite *call = (*access)->call; call; call = call->caller)
      if (!tree_holds(loop->scope.node, call->node)) map_put_at(arena, &inliner.wanted, call->node, call);
  }
  FOR_EACH (loop, table->loops)
    if (counts_down(*loop)) map_put_at(arena, &inliner.descents, (*loop)->scope.node, *loop);
  if (!inliner.wanted.count && !inliner.descents.count && !table->changed_scalars.count) return table;

  Instance *instance = arena_copy(arena, table->instance, sizeof(Instance));
  take_variables(instance, &inliner.names);
  tree_walk_all(instance->body, take_name, &inliner.names);
  FOR_EACH (helper, table->helpers) tree_walk_all((*helper)->tree, take_global_name, &inliner.names);
  instance->body = with_own_scalars(table, instance->body, &inliner.names);
  take_variables(instance, &inliner.variables);
  inline_in_block(&inliner, instance->body);
  tree_walk_all(instance->body, turn_upwards, &inliner);
  return accesses_of(arena, instance);
}
