/* Finds the variables that a piece of code writes, and tries each of a loop's against the kinds of CarryKind in turn.
 */
#include "accesses/carries.h"

#include "check/access.h"

/* Writes */

typedef struct {
  Arena *arena;
  Writes writes;
  Map declared; /* in the part */
  bool names_outer_pointer;
} Finder;

static bool is_variable(const Symbol *symbol) {
  return symbol && (symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_SCALAR || symbol->kind == SYMBOL_REDUCTION);
}

static bool note_declared(Node *node, void *context) {
  Finder *finder = context;
  if (node->kind == NODE_DECLARATOR && node->symbol) map_put_at(finder->arena, &finder->declared, node->symbol, node);
  return true;
}

/* The variable that an access names, if it is declared outside the part. */
static const Symbol *outer_variable(const Finder *finder, const Access *access) {
  const Symbol *symbol = access->root->kind == NODE_NAME ? access->root->symbol : NULL;
  return is_variable(symbol) && !map_get_at(&finder->declared, symbol) ? symbol : NULL;
}

static void add_write(Finder *finder, const Symbol *symbol, CarryKind kind, const Node *store) {
  Writes *writes = &finder->writes;
  const size_t place = (size_t)map_get_at(&writes->places, symbol);
  if (place) {
    if (kind == CARRY_UNCLEAR) writes->variables.items[place - 1].kind = kind;
    return;
  }
  PUSH(finder->arena, writes->variables, (Carry){symbol, kind, .store = store});
  map_put_at(finder->arena, &writes->places, symbol,
             (void *)writes->variables.count); // NOLINT(performance-no-int-to-ptr)
}

static void note_exposed(const Access *access, void *context) {
  const Symbol *symbol = outer_variable(context, access);
  if (symbol && !symbol->is_reference && access->kind == ACCESS_ADDRESS && !symbol->type->is_const)
    add_write(context, symbol, CARRY_UNCLEAR, access->place);
}

static void note_write(const Access *access, void *context) {
  Finder *finder = context;
  const Symbol *symbol = outer_variable(finder, access);
  if (!symbol) return;
  finder->names_outer_pointer |= symbol->is_reference || !type_sole_scalar(symbol->type);
  if (!symbol->is_reference && (access->kind == ACCESS_WRITE || access->kind == ACCESS_UPDATE))
    add_write(finder, symbol, CARRY_ORDERED, access->user);
  note_exposed(access, finder);
}

/* Through a pointer from outside, the part may reach any variable whose address is taken anywhere. */
Writes writes_of(Arena *arena, const Node *function, const Node *part) {
  Finder finder = {.arena = arena};
  tree_walk((Node *)part, note_declared, &finder);
  access_walk((Node *)part, note_write, &finder);
  if (finder.names_outer_pointer) access_walk((Node *)function, note_exposed, &finder);
  return finder.writes;
}

/* Variables that carry nothing */

/* A walk in the order of execution. `is_set` says that the variable surely holds a value that may be read. */
typedef struct {
  const Symbol *variable;
  const Node *spoiler; /* a loop that leaves a value which may not be read; or NULL */
  bool is_set, is_misread;
} Flow;

static bool sets_whole(const Node *store, const Symbol *variable) {
  return store->kind == NODE_ASSIGN && store->op == OP_NONE && store->left->kind == NODE_NAME &&
         store->left->symbol == variable && !mentions(store->right, variable);
}

static void follow(Flow *flow, const Node *node);

static void follow_branches(Flow *flow, const Node *node) {
  follow(flow, node->condition);
  const bool was_set = flow->is_set;
  follow(flow, node->then);
  const bool is_set_by_then = flow->is_set;
  flow->is_set = was_set;
  follow(flow, node->otherwise);
  flow->is_set &= is_set_by_then;
}

/* A jump may skip any part of the body, so what the body sets counts only inside it. */
static void follow_loop(Flow *flow, const Node *loop) {
  follow(flow, loop->init);
  if (tree_holds(loop, flow->spoiler)) flow->is_set = false;
  const bool is_set = flow->is_set;
  follow(flow, loop->condition);
  follow(flow, loop->step);
  follow(flow, loop->body);
  flow->is_set = is_set;
}

static void follow(Flow *flow, const Node *node) {
  if (!mentions(node, flow->variable)) return;
  if (node == flow->spoiler) {
    follow(flow, node->init);
    flow->is_set = false;
  } else if (node->kind == NODE_BLOCK || node->kind == NODE_DECLARATION) {
    FOR_EACH (item, node->items) follow(flow, *item);
  } else if (node->kind == NODE_DECLARATOR) {
    follow(flow, node->init);
    flow->is_set |= node->symbol == flow->variable;
  } else if (node->kind == NODE_EXPRESSION && sets_whole(node->operand, flow->variable)) {
    flow->is_set = true;
  } else if (node->kind == NODE_IF) {
    follow_branches(flow, node);
  } else if (tree_is_loop(node)) {
    follow_loop(flow, node);
  } else {
    flow->is_misread |= !flow->is_set || tree_holds(node, flow->spoiler);
  }
}

static void follow_address(const Access *access, void *context) {
  Flow *flow = context;
  flow->is_misread |= access->kind == ACCESS_ADDRESS && access->root->symbol == flow->variable;
}

/* A pointer or reference may read it without naming it. */
bool is_dead_after(const Node *function, const Node *loop, const Symbol *variable) {
  Flow flow = {variable, loop, .is_set = true};
  follow(&flow, function->kind == NODE_FUNCTION ? function->body : function);
  access_walk((Node *)function, follow_address, &flow);
  return !flow.is_misread && variable->kind != SYMBOL_REDUCTION;
}

static bool is_private(const Node *function, const Node *loop, const Symbol *variable) {
  Flow flow = {.variable = variable};
  follow(&flow, loop->condition);
  follow(&flow, loop->step);
  follow(&flow, loop->body);
  return !flow.is_misread && is_dead_after(function, loop, variable);
}

/* Flags */

typedef struct {
  const Carry *carry;
  bool has_other_use;
} FlagSearch;

static bool search_flag(Node *node, void *context) {
  FlagSearch *search = context;
  const Node *store = node->kind == NODE_EXPRESSION ? node->operand : NULL;
  if (store && sets_whole(store, search->carry->symbol) && store->right->is_constant &&
      store->right->constant == search->carry->store->right->constant)
    return false;
  search->has_other_use |= node->symbol == search->carry->symbol;
  return true;
}

static bool is_flag(const Node *loop, const Carry *carry) {
  if (!type_is_integer(carry->symbol->type) || !sets_whole(carry->store, carry->symbol)) return false;
  FlagSearch search = {.carry = carry};
  tree_walk((Node *)loop, search_flag, &search);
  return !search.has_other_use;
}

/* Selections */

typedef struct {
  Arena *arena;
  const Node *loop;
  Carries *carries;
} Selector;

static Carry *unsettled(const Selector *selector, const Node *place) {
  FOR_EACH (carry, selector->carries->variables)
    if (place->kind == NODE_NAME && carry->symbol == place->symbol && carry->kind == CARRY_ORDERED) return carry;
  return NULL;
}

static bool is_of_this_trip(const Selector *selector, const Node *value) {
  FOR_EACH (carry, selector->carries->variables)
    if (carry->kind != CARRY_PRIVATE && mentions(value, carry->symbol)) return false;
  return !has_effects(value);
}

static bool is_named_outside(const Node *tree, const Node *statement, const Symbol *variable) {
  if (!tree || tree == statement) return false;
  if (tree->symbol == variable) return true;
  for (size_t i = 0; i < COUNT_OF(tree->child); i++)
    if (is_named_outside(tree->child[i], statement, variable)) return true;
  FOR_EACH (item, tree->items)
    if (is_named_outside(*item, statement, variable)) return true;
  return false;
}

/* The comparison may be one of several conditions that && joins. */
static bool find_comparison(const Selector *selector, const Node *test, const Node *key, const Node *candidate,
                            Selection *selection) {
  if (test->kind == NODE_BINARY && test->op == OP_AND) {
    const bool is_on_right = is_of_this_trip(selector, test->left);
    return (is_on_right || is_of_this_trip(selector, test->right)) &&
           find_comparison(selector, is_on_right ? test->right : test->left, key, candidate, selection);
  }
  selection->takes_last = test->op == OP_GREATER_EQUAL || test->op == OP_LESS_EQUAL;
  return compares_candidate(test, candidate, key, &selection->takes_greatest);
}

/* Adds `place = value` to a selection that `statement` makes under `test`. */
static bool add_selected(const Selector *selector, const Node *statement, const Node *test, const Node *place,
                         const Node *value, Selection *selection) {
  const Carry *carry = unsettled(selector, place);
  if (!carry || !type_is_scalar(place->type) || place->symbol == selection->key || !is_of_this_trip(selector, value) ||
      is_named_outside(selector->loop, statement, place->symbol))
    return false;
  if (!mentions(test, place->symbol)) {
    PUSH(selector->arena, selection->others, place->symbol);
    return true;
  }
  if (selection->key) return false;
  selection->key = place->symbol;
  return find_comparison(selector, test, place, value, selection);
}

static const Node *assignment_in(const Node *statement) {
  const Node *store = statement->kind == NODE_EXPRESSION ? statement->operand : NULL;
  return store && store->kind == NODE_ASSIGN && store->op == OP_NONE ? store : NULL;
}

static bool read_selection(const Selector *selector, Node *statement, Selection *selection) {
  const Node *store = assignment_in(statement), *choice = store ? store->right : NULL;
  if (choice && choice->kind == NODE_CONDITIONAL) {
    selection->arm = choice->then;
    return choice->otherwise->kind == NODE_NAME && choice->otherwise->symbol == store->left->symbol &&
           add_selected(selector, statement, choice->condition, store->left, choice->then, selection);
  }
  if (statement->kind != NODE_IF || statement->otherwise) return false;
  selection->arm = statement->then;
  const NodeList items =
      statement->then->kind == NODE_BLOCK ? statement->then->items : (NodeList){&statement->then, 1, 1};
  FOR_EACH (item, items) {
    store = assignment_in(*item);
    if (!store || !add_selected(selector, statement, statement->condition, store->left, store->right, selection))
      return false;
  }
  return true;
}

static bool search_selection(Node *node, void *context) {
  const Selector *selector = context;
  Selection selection = {0};
  if (tree_is_expression(node) || !read_selection(selector, node, &selection) || !selection.key) return true;
  PUSH(selector->arena, selector->carries->selections, selection);
  FOR_EACH (carry, selector->carries->variables) {
    if (carry->symbol == selection.key) carry->kind = CARRY_SELECTED;
    FOR_EACH (other, selection.others)
      if (carry->symbol == *other) carry->kind = CARRY_SELECTED;
  }
  return false;
}

/* All kinds */

/* An array or struct that is filled part by part may well be filled afresh on each trip. */
static bool is_only_filled(const Carry *carry) {
  const Node *store = carry->store;
  return store->kind == NODE_ASSIGN && store->op == OP_NONE && store->left->kind != NODE_NAME &&
         !mentions(store->right, carry->symbol);
}

static CarryKind kind_of(const Node *function, const Node *loop, Carry *carry) {
  if (is_private(function, loop, carry->symbol)) return CARRY_PRIVATE;
  if (find_fold(loop, carry->symbol, &carry->fold)) return CARRY_FOLD;
  if (is_flag(loop, carry)) return CARRY_FLAG;
  return is_only_filled(carry) ? CARRY_UNCLEAR : CARRY_ORDERED;
}

Carries carries_of(Arena *arena, const Node *function, const Node *loop) {
  const Writes writes = writes_of(arena, function, loop->body);
  Carries carries = {0};
  FOR_EACH (carry, writes.variables) {
    if (carry->kind == CARRY_ORDERED) carry->kind = kind_of(function, loop, carry);
    PUSH(arena, carries.variables, *carry);
  }
  tree_walk(loop->body, search_selection, &(Selector){arena, loop, &carries});
  return carries;
}
