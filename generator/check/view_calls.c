/* Finds the calls of helpers that take views, and makes room for their statements before the one that calls them. Where
 * a call may not be evaluated, or is evaluated again, the expression or loop is first spelt out:
 *
 *     x = ok && any(v);   ->   bool holds = ok; if (holds) { ...; holds = any_result; } x = holds;
 *     while (any(v)) S    ->   for (;;) { ...; if (!any_result) break; S } */
#include "base/limits.h"
#include "check/access.h"
#include "check/make.h"
#include "check/view_helpers.h"

static bool is_view_call(const Node *node) {
  return node->kind == NODE_CALL && node->symbol && node->symbol->kind == SYMBOL_FUNCTION &&
         node->symbol->helper->views;
}

static bool has_call(const Node *node) { return node && tree_contains(node, is_view_call); }

static Node *new_block(const Writer *writer) { return make_block(writer->arena, (NodeList){0}); }

static void add(const Writer *writer, Node *block, Node *statement, Location at) {
  statement->at = at;
  append(writer->arena, block, statement);
}

/* Expressions: each function appends to `out` what must run first. */

static void hoist(Writer *writer, Node *node, Node *out);

static Node *write_call(Writer *writer, Node *call, bool wants_result, Node *out) {
  FOR_EACH (argument, call->items) hoist(writer, *argument, out);
  if (writer->nodes <= LIMIT_WRITTEN_OUT) return write_out_call(writer, call, wants_result, out);
  if (!writer->checker->is_unsound)
    REPORT(writer->checker, call->at,
           "helpers that take views are written out at each call, which here is past the limit of %d nodes; call "
           "them in a loop",
           LIMIT_WRITTEN_OUT);
  writer->checker->is_unsound = true;
  return make_foreign_name(writer->arena, call->type, call->text);
}

static void discard(Writer *writer, Node *node, Node *out) {
  if (is_view_call(node)) {
    write_call(writer, node, false, out);
  } else if (node->kind == NODE_BINARY && node->op == OP_COMMA) {
    discard(writer, node->left, out);
    discard(writer, node->right, out);
  } else if (node->kind == NODE_CAST && node->type->kind == TYPE_VOID) {
    discard(writer, node->operand, out);
  } else if (node->kind == NODE_CONDITIONAL && has_call(node)) {
    Node *branch = make_if(writer->arena, node->condition, new_block(writer), new_block(writer));
    hoist(writer, node->condition, out);
    discard(writer, node->then, branch->then);
    discard(writer, node->otherwise, branch->otherwise);
    add(writer, out, branch, node->at);
  } else {
    hoist(writer, node, out);
    if (has_effects(node)) add(writer, out, make_statement(writer->arena, node), node->at);
  }
}

static Node *storing_block(Writer *writer, const Symbol *variable, Node *value) {
  Arena *arena = writer->arena;
  Node *block = new_block(writer);
  hoist(writer, value, block);
  add(writer, block, make_statement(arena, make_assignment(arena, make_name(arena, variable), OP_NONE, value)),
      value->at);
  return block;
}

static Node *hoist_logical(Writer *writer, Node *node, Node *out) {
  Arena *arena = writer->arena;
  hoist(writer, node->left, out);
  for (size_t side = 0; side < 2; side++) /* A class may convert to bool only in a condition. */
    if (is_opaque(node->child[side]->type)) node->child[side] = make_cast(arena, type_bool(), node->child[side]);
  const Symbol *holds = add_variable(writer, out, type_bool(), "holds", node->left, node->at);
  Node *goes_on = make_name(arena, holds);
  if (node->op == OP_OR) goes_on = make_unary(arena, OP_NOT, goes_on);
  add(writer, out, make_if(arena, goes_on, storing_block(writer, holds, node->right), NULL), node->at);
  return make_name(arena, holds);
}

/* A copy of its value would not do. */
static bool is_addressed(const Writer *writer, const Node *arm) {
  if (arm->kind == NODE_CONDITIONAL) return is_addressed(writer, arm->then);
  return place_root(arm) && map_get_at(&writer->addressed, place_root(arm));
}

static Node *hoist_conditional(Writer *writer, Node *node, Node *out) {
  Arena *arena = writer->arena;
  if (is_opaque(node->type) || is_addressed(writer, node->then)) {
    REPORT(writer->checker, node->at, "an arm of this '?' calls a helper that takes a view; write it as an if");
    return make_foreign_name(arena, node->type, "?");
  }
  hoist(writer, node->condition, out);
  const Symbol *chosen = add_variable(writer, out, type_unqualified(arena, node->type), "chosen", NULL, node->at);
  Node *then = storing_block(writer, chosen, node->then), *otherwise = storing_block(writer, chosen, node->otherwise);
  add(writer, out, make_if(arena, node->condition, then, otherwise), node->at);
  return make_name(arena, chosen);
}

static void evaluate_now(Writer *writer, Node *item, Node *out) {
  Arena *arena = writer->arena;
  if (is_bare_braces(item)) {
    FOR_EACH (part, item->items) evaluate_now(writer, *part, out);
  } else if (!is_fixed(item) && item->kind != NODE_FLOAT && item->kind != NODE_STRING && !is_opaque(item->type)) {
    const Type *type = type_const(arena, value_type(writer->checker, item));
    tree_replace(item, make_name(arena, add_variable(writer, out, type, "part", tree_moved(arena, item), item->at)));
  }
}

static bool may_write(const Node *node) {
  if (!is_view_call(node)) return tree_is_store(node) || (node->kind == NODE_CALL && has_effects(node));
  const Helper *helper = node->symbol->helper;
  for (size_t i = 0; i < node->items.count; i++) {
    const Symbol *parameter = helper_parameter(helper, i)->symbol;
    if (parameter->kind == SYMBOL_VIEW ? !parameter->type->element->is_const
                                       : parameter->is_reference || !type_sole_scalar(parameter->type))
      return true;
  }
  return !helper->is_pure;
}

/* Braces are evaluated from left to right. */
static void hoist_braces(Writer *writer, Node *braces, Node *out) {
  size_t waiting = 0;
  for (size_t i = 0; i < braces->items.count; i++) {
    Node *item = braces->items.items[i];
    if (!has_call(item)) continue;
    for (; waiting < i; waiting++)
      if (has_effects(braces->items.items[waiting]) || tree_contains(item, may_write))
        evaluate_now(writer, braces->items.items[waiting], out);
    hoist(writer, item, out);
  }
}

static void hoist(Writer *writer, Node *node, Node *out) {
  Arena *arena = writer->arena;
  if (!has_call(node)) return;
  const bool is_sequenced = node->kind == NODE_BINARY && has_call(node->right);
  if (node->type && node->type->kind == TYPE_VOID && (is_view_call(node) || node->kind != NODE_CALL)) {
    discard(writer, tree_moved(arena, node), out);
    tree_replace(node, make_cast(arena, type_void(), make_integer(arena, 0)));
  } else if (is_view_call(node)) {
    tree_replace(node, write_call(writer, node, true, out));
  } else if (is_sequenced && (node->op == OP_AND || node->op == OP_OR)) {
    tree_replace(node, hoist_logical(writer, node, out));
  } else if (is_sequenced && node->op == OP_COMMA) {
    discard(writer, node->left, out);
    hoist(writer, node->right, out);
    tree_replace(node, node->right);
  } else if (node->kind == NODE_CONDITIONAL && (has_call(node->then) || has_call(node->otherwise))) {
    tree_replace(node, hoist_conditional(writer, node, out));
  } else if (node->kind == NODE_BRACES) {
    hoist_braces(writer, node, out);
  } else {
    if (node->kind == NODE_ASSIGN) hoist(writer, node->right, out);
    for (size_t i = 0; i < COUNT_OF(node->child); i++) hoist(writer, node->child[i], out);
    FOR_EACH (item, node->items) hoist(writer, *item, out);
  }
}

/* Statements */

static void write_statement(Writer *writer, Node *statement, Node *out);

static void write_block(Writer *writer, Node *block) {
  const NodeList items = block->items;
  bool has_labels = false;
  FOR_EACH (item, items) has_labels |= (*item)->kind == NODE_CASE;
  block->items = (NodeList){0};
  FOR_EACH (item, items) {
    Node *out = block; /* No label may jump past a new variable. */
    if (has_labels && has_call(*item) && (*item)->kind != NODE_DECLARATION && (*item)->kind != NODE_BLOCK)
      add(writer, block, out = new_block(writer), (*item)->at);
    write_statement(writer, *item, out);
  }
}

static void write_arm(Writer *writer, Node **arm) {
  if (!has_call(*arm)) return;
  if ((*arm)->kind != NODE_BLOCK) *arm = make_block(writer->arena, NODES(writer->arena, *arm));
  write_block(writer, *arm);
}

/* Whether the declarator does nothing but copy the result that `out` ends with. */
static bool copies_result(const Writer *writer, const Node *declarator, const Node *out) {
  if (!out->items.count || out->items.items[out->items.count - 1] != writer->result) return false;
  const Node *result = writer->result->items.items[0];
  const Type *type = type_unqualified(writer->arena, result->symbol->type);
  return declarator->init && declarator->init->symbol == result->symbol && declarator->init->kind == NODE_NAME &&
         !declarator->symbol->is_reference && !result->symbol->is_reference && !mentions_opaque(type) &&
         !is_bare_braces(result->init) && type_equal(type, type_unqualified(writer->arena, result->init->type));
}

/* The author's variable stands in for the result. It keeps the helper's line, since the value is that line's. */
static void replace_result(Writer *writer, Node *declaration) {
  Node *declarator = declaration->items.items[0];
  declarator->init = writer->result->items.items[0]->init;
  declaration->at = writer->result->at;
  tree_replace(writer->result, declaration);
  writer->result = NULL;
}

static void write_declaration(Writer *writer, const Node *declaration, Node *out) {
  FOR_EACH (declarator, declaration->items) {
    hoist(writer, (*declarator)->init, out);
    Node *single = tree_moved(writer->arena, declaration);
    single->items = NODES(writer->arena, *declarator);
    if (*declarator == declaration->items.items[declaration->items.count - 1]) single->trivia = declaration->trivia;
    if (!single->trivia && copies_result(writer, *declarator, out))
      replace_result(writer, single);
    else
      append(writer->arena, out, single);
  }
}

/* What a loop does between two trips moves to the top of its body, where a `continue` still leads to it. */
static void open_loop_head(Writer *writer, Node *loop, Node *out) {
  Arena *arena = writer->arena;
  Node *top = new_block(writer), *test = new_block(writer), *step = loop->kind == NODE_FOR ? loop->step : NULL;
  hoist(writer, loop->condition, test);
  if (!test->items.count && !has_call(step)) return;
  if (loop->condition)
    add(writer, test, make_if(arena, make_unary(arena, OP_NOT, loop->condition), make_jump(arena, NODE_BREAK), NULL),
        loop->condition->at);
  if (loop->kind == NODE_DO || has_call(step)) {
    const Symbol *again = add_variable(writer, out, type_bool(), "again", make_bool(arena, false), loop->at);
    Node *between = new_block(writer);
    if (step) discard(writer, step, between);
    if (loop->kind == NODE_DO) append_all(arena, between, test->items);
    add(writer, top, make_if(arena, make_name(arena, again), between, NULL), loop->at);
    loop->step = make_assignment(arena, make_name(arena, again), OP_NONE, make_bool(arena, true));
  }
  if (loop->kind != NODE_DO) append_all(arena, top, test->items);
  append(arena, top, loop->body);
  loop->kind = NODE_FOR;
  loop->condition = NULL;
  loop->body = top;
}

static void write_loop(Writer *writer, Node *loop, Node *out) {
  const bool starts_simply = loop->init && loop->init->kind == NODE_DECLARATION && loop->init->items.count == 1;
  if (starts_simply) {
    hoist(writer, loop->init->items.items[0]->init, out);
  } else if (has_call(loop->init)) {
    Node *scope = new_block(writer);
    add(writer, out, scope, loop->at);
    write_statement(writer, loop->init, out = scope);
    loop->init = NULL;
  }
  write_arm(writer, &loop->body);
  if (has_call(loop->condition) || has_call(loop->step)) open_loop_head(writer, loop, out);
  append(writer->arena, out, loop);
}

static void write_parts(Writer *writer, Node *statement, Node *out) {
  if (statement->kind == NODE_DECLARATION) {
    write_declaration(writer, statement, out);
  } else if (tree_is_loop(statement)) {
    write_loop(writer, statement, out);
  } else if (statement->kind == NODE_EXPRESSION) {
    const size_t count = out->items.count;
    discard(writer, statement->operand, out);
    Node *last = out->items.count > count ? out->items.items[out->items.count - 1] : NULL;
    if (last && !last->trivia) last->trivia = statement->trivia;
  } else {
    if (statement->kind == NODE_BLOCK) write_block(writer, statement);
    if (statement->kind == NODE_ASM) hoist(writer, statement, out);
    hoist(writer, statement->operand, out);
    write_arm(writer, &statement->then);
    write_arm(writer, &statement->otherwise);
    append(writer->arena, out, statement);
  }
}

/* The author's comments go above all that the statement becomes. */
static void write_statement(Writer *writer, Node *statement, Node *out) {
  Arena *arena = writer->arena;
  if (!has_call(statement)) {
    append(arena, out, statement);
    return;
  }
  Trivia *trivia = statement->trivia;
  if (trivia && trivia->before.count) {
    Node *comments = tree_new(arena, NODE_EMPTY, statement->at);
    comments->trivia = arena_copy(arena, &(Trivia){.before = trivia->before}, sizeof(Trivia));
    trivia->before = (StringList){0};
    append(arena, out, comments);
  }
  write_parts(writer, statement, out);
}

/* Names */

static void take_name(Node *node, void *names) {
  if (node->kind != NODE_MEMBER) names_take(names, node->text);
  if (node->specifiers) names_take(names, node->specifiers->name);
  names_take(names, node->macro);
}

static bool is_global(const Symbol *symbol) { return !symbol || symbol->helper || symbol->kind == SYMBOL_OPAQUE; }

static void take_global_name(Node *node, void *names) {
  if ((node->kind == NODE_NAME || node->kind == NODE_CALL) && is_global(node->symbol)) take_name(node, names);
}

static void take_names(Writer *writer, Node *body) {
  tree_walk_all(body, take_name, &writer->names);
  FOR_EACH (binding, writer->checker->declared) names_take(&writer->names, (*binding)->name);
  FOR_EACH (helper, writer->checker->uses)
    if ((*helper)->views) tree_walk_all((*helper)->tree->body, take_global_name, &writer->names);
}

static bool is_launch_name(const Checker *checker, const char *name) {
  const Binding *binding = map_get(&checker->bindings, name);
  while (binding && binding->hidden) binding = binding->hidden;
  return binding && (binding->symbol->kind == SYMBOL_EXTENT || binding->symbol->kind == SYMBOL_SCALAR);
}

/* A helper may need a view's extent where a variable of the body would hide it. */
static void uncover_extents(Node *node, void *context) {
  Writer *writer = context;
  Symbol *symbol = node->symbol;
  if (!symbol || symbol->arg || symbol->kind == SYMBOL_TYPE || is_global(symbol)) return;
  if (node->kind == NODE_DECLARATOR && is_launch_name(writer->checker, symbol->name))
    symbol->name = claim_numbered(writer, symbol->name);
  if (node->kind == NODE_DECLARATOR || node->kind == NODE_NAME) node->text = symbol->name;
}

typedef struct {
  const Checker *checker;
  Map declared; /* from a name to something of the caller's that has it */
} Hiding;

static void note_declared(Node *node, void *context) {
  Hiding *hiding = context;
  const bool defines = node->specifiers && node->specifiers->defines;
  const Symbol *symbol = defines ? node->specifiers->symbol : node->kind == NODE_DECLARATOR ? node->symbol : NULL;
  if (symbol) map_put(hiding->checker->arena, &hiding->declared, symbol->name, symbol);
}

static bool is_outside(const Checker *checker, const Symbol *symbol) {
  if (is_global(symbol)) return true;
  const Binding *binding = map_get(&checker->module->type_bindings, symbol->name);
  return binding && binding->symbol == symbol;
}

/* The caller's names were out of the helper's sight, so one of them may hide something that it uses. */
static void qualify_hidden(Node *node, void *context) {
  const Hiding *hiding = context;
  const bool has_name = node->kind == NODE_NAME || (node->kind == NODE_CALL && !node->is_method);
  if (has_name && is_outside(hiding->checker, node->symbol))
    node->is_qualified = map_get(&hiding->declared, node->text) != NULL;
  Specifiers *specifiers = node->specifiers;
  const Symbol *own = specifiers && specifiers->name ? map_get(&hiding->declared, specifiers->name) : NULL;
  if (!own || specifiers->defines) return;
  specifiers->is_qualified = specifiers->type ? own->kind != SYMBOL_TYPE || !type_equal(own->type, specifiers->type)
                                              : is_outside(hiding->checker, specifiers->symbol);
}

static void qualify_hidden_names(const Checker *checker, Node *body) {
  Hiding hiding = {.checker = checker};
  FOR_EACH (binding, checker->declared) map_put(checker->arena, &hiding.declared, (*binding)->name, (*binding)->symbol);
  tree_walk_all(body, note_declared, &hiding);
  tree_walk_all(body, qualify_hidden, &hiding);
}

/* Whole bodies */

static void note_change(const Access *access, void *context) {
  Writer *writer = context;
  const Symbol *symbol = access->root->kind == NODE_NAME ? access->root->symbol : NULL;
  if (symbol && symbol->kind == SYMBOL_SCALAR && access->kind != ACCESS_READ)
    map_put_at(writer->arena, &writer->changed, symbol, symbol);
  if (access->kind == ACCESS_ADDRESS && access->place->type && access->place->type->kind != TYPE_ARRAY)
    map_put_at(writer->arena, &writer->addressed, access->root, access->root);
}

/* A helper that has been written out is no longer needed, but those that it uses are. */
static void replace_uses(Checker *checker) {
  const HelperList uses = checker->uses;
  Map seen = {0};
  checker->uses = (HelperList){0};
  FOR_EACH (helper, uses) {
    const HelperList needed = (*helper)->views ? (*helper)->uses : (HelperList){helper, 1, 1};
    FOR_EACH (each, needed) {
      if (!map_get_at(&seen, *each)) PUSH(checker->arena, checker->uses, *each);
      map_put_at(checker->arena, &seen, *each, *each);
    }
  }
}

static void write_out(Checker *checker, Node *body) {
  Writer writer = {checker, checker->arena, .names.arena = checker->arena};
  take_names(&writer, body);
  access_walk(body, note_change, &writer);
  if (checker->instance) tree_walk_all(body, uncover_extents, &writer);
  write_block(&writer, body);
  FOR_EACH (first, writer.firsts) list_prepend(checker->arena, &body->items, *first);
  replace_uses(checker);
  if (checker->helper && checker->helper->views) return; /* The rest waits until it is written out itself. */
  settle_extents(checker, body);
  qualify_hidden_names(checker, body);
}

static bool is_faulty(const Node *node) { return node->kind == NODE_FAULTY; }

bool write_out_view_calls(Checker *checker, Node *body, size_t earlier_errors) {
  if (!checker->passes_views && !(checker->helper && checker->helper->views)) return true;
  if (checker->is_unsound || diag_error_count(checker->diagnostics) > earlier_errors || tree_contains(body, is_faulty))
    return false;
  if (has_call(body)) write_out(checker, body);
  if (!checker->is_unsound) refuse_loose_views(checker, body);
  return diag_error_count(checker->diagnostics) == earlier_errors;
}
