/* Makes the copy of a helper's body for one call. Its variables become new ones, each element of a view parameter
 * becomes one of the caller's view, and its extents become the caller's. An argument is evaluated once, into a
 * variable, unless it is so simple that it can stand wherever its parameter does. */
#include "base/limits.h"
#include "check/access.h"
#include "check/builtins.h"
#include "check/make.h"
#include "check/view_helpers.h"
#include "syntax/compare.h"
#include "syntax/printer.h"

#include <inttypes.h>

/* It does nothing where kernels are not checked, so no analysis need take it for an effect. */
static const Builtin EXTENT_TEST = {"WW_EXPECT", BUILTIN_PURE, "void(bool, const char *)",
                                    .traits = BUILTIN_IS_FUNCTION};

typedef struct {
  Writer *writer;
  Arena *arena;
  const Node *call;
  Node *block;   /* that takes the statements */
  Names written; /* the helper's own */
  Map renamed;   /* from one of those to its name in the copy */
  Map named, written_to;
  Map symbols;           /* from a variable of the helper to that of the copy */
  Map values;            /* from a parameter or extent to the expression that stands for it */
  Map views;             /* from a view parameter to its argument */
  bool shares_variables; /* the call may change a variable of its caller */
} Copy;

/* Names */

static const char *numbered(Arena *arena, const char *name, int number) {
  return number == 1 ? name : arena_format(arena, "%s_%d", name, number);
}

/* Neither the body nor `others`, which may be NULL, has it. The search resumes, so many calls cost no more each. */
static const char *free_name(Writer *writer, const Names *others, const char *stem) {
  int *taken = map_get(&writer->numbers, stem);
  if (!taken) map_put(writer->arena, &writer->numbers, stem, taken = NEW(writer->arena, int));
  while (names_has(&writer->names, numbered(writer->arena, stem, *taken + 1))) ++*taken;
  for (int number = *taken + 1;; number++) {
    const char *name = numbered(writer->arena, stem, number);
    if (!names_has(&writer->names, name) && !names_has(others, name)) return name;
  }
}

const char *claim_numbered(Writer *writer, const char *stem) {
  return names_claim(&writer->names, "%s", free_name(writer, NULL, stem));
}

Symbol *add_variable(Writer *writer, Node *block, const Type *type, const char *name, Node *init, Location at) {
  Symbol *symbol = make_local(writer->arena, type, claim_numbered(writer, name));
  Node *declaration = make_declaration(writer->arena, symbol, init);
  declaration->at = declaration->items.items[0]->at = symbol->at = at;
  append(writer->arena, block, declaration);
  return symbol;
}

/* For a variable that none of the helper's own may hide. */
static const char *new_name(Copy *copy, const char *stem) {
  return names_claim(&copy->written, "%s", free_name(copy->writer, &copy->written, stem));
}

/* Variables that share a name in the helper share one in the copy, so each hides just what it did. */
static const char *name_in_copy(Copy *copy, const char *name) {
  const char *chosen = map_get(&copy->renamed, name);
  if (!chosen) chosen = names_has(&copy->writer->names, name) ? new_name(copy, name) : name;
  map_put(copy->arena, &copy->renamed, name, chosen);
  return chosen;
}

static void survey_node(Node *node, void *context) {
  Copy *copy = context;
  copy->writer->nodes++;
  names_take(&copy->written, node->text);
  if (node->kind == NODE_NAME && node->symbol) map_put_at(copy->arena, &copy->named, node->symbol, node);
}

static void survey_access(const Access *access, void *context) {
  Copy *copy = context;
  if (access->root->kind == NODE_NAME && access->kind != ACCESS_READ)
    map_put_at(copy->arena, &copy->written_to, access->root->symbol, access->root);
}

static Symbol *clone_symbol(Copy *copy, const Symbol *symbol) {
  Symbol *clone = arena_copy(copy->arena, symbol, sizeof *symbol);
  clone->name = name_in_copy(copy, symbol->name);
  map_put_at(copy->arena, &copy->symbols, symbol, clone);
  return clone;
}

static void clone_declared(Node *node, void *copy) {
  if (node->kind == NODE_DECLARATOR && node->symbol && node->symbol->kind != SYMBOL_TYPE)
    clone_symbol(copy, node->symbol);
}

/* Substitution */

/* Side tables follow `copied_from`, and these copies are parts of their own. */
static void forget_origin(Node *node, void *unused) {
  (void)unused;
  node->copied_from = NULL;
}

static Node *fresh_copy(Arena *arena, const Node *node) {
  Node *copy = tree_copy_all(arena, node);
  tree_walk_all(copy, forget_origin, NULL);
  return copy;
}

static void use_array(const Copy *copy, Node *element, const Node *array) {
  Node *part = fresh_copy(copy->arena, array);
  FOR_EACH (index, element->items) {
    part = make_subscript(copy->arena, part, *index);
    part->at = element->at;
  }
  tree_replace(element, part);
}

static void use_view(const Copy *copy, Node *element, const Node *view) {
  element->text = view->text;
  element->symbol = view->symbol;
  if (!is_slice(view)) return;
  Node *const *own = element->items.items;
  element->items = (NodeList){0};
  FOR_EACH (index, view->items)
    PUSH(copy->arena, element->items, (*index)->is_view ? *own++ : fresh_copy(copy->arena, *index));
  if (view->symbol->kind == SYMBOL_REDUCTION) use_array(copy, element, make_name(copy->arena, view->symbol));
}

/* What is put in belongs to the caller, whose symbols are in none of the maps. */
static void substitute(Node *node, void *context) {
  const Copy *copy = context;
  if (!node->symbol) return;
  const Node *value = map_get_at(&copy->values, node->symbol), *view = map_get_at(&copy->views, node->symbol);
  Symbol *clone = map_get_at(&copy->symbols, node->symbol);
  if (value) {
    const Location at = node->at;
    tree_replace(node, fresh_copy(copy->arena, value));
    node->at = at;
  } else if (view) {
    (is_array_view(view) ? use_array : use_view)(copy, node, view);
  } else if (clone) {
    node->symbol = clone;
    node->text = clone->name;
  }
}

static Node *copied(Copy *copy, const Node *tree) {
  Node *own = fresh_copy(copy->arena, tree);
  tree_walk_all(own, clone_declared, copy);
  tree_walk_all(own, substitute, copy);
  return own;
}

/* Arguments */

static bool is_variable(const Node *node) {
  const Symbol *symbol = node->kind == NODE_NAME ? node->symbol : NULL;
  if (!symbol || symbol->is_reference || node->type->is_volatile || mentions_opaque(node->type)) return false;
  return symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_SCALAR || symbol->kind == SYMBOL_EXTENT ||
         symbol->kind == SYMBOL_INDEX;
}

bool is_fixed(const Node *node) { return node->is_constant || (is_variable(node) && node->type->is_const); }

static bool is_steady(const Copy *copy, const Node *node) {
  return is_fixed(node) || (is_variable(node) && !copy->shares_variables);
}

static bool is_steady_index(const Copy *copy, const Node *node) {
  if (node->kind == NODE_BINARY && node->op >= OP_ADD && node->op <= OP_MULTIPLY) /* ORDER */
    return is_steady_index(copy, node->left) && is_steady_index(copy, node->right);
  return is_steady(copy, node);
}

static bool may_point(const Type *type) {
  if (type->kind == TYPE_POINTER || is_opaque(type)) return true;
  FOR_EACH (field, type->fields)
    if (may_point(field->type)) return true;
  return type->kind == TYPE_ARRAY && may_point(type->element);
}

static bool may_change_variables(const Checker *checker, const Node *call) {
  for (size_t i = 0; i < call->items.count; i++) {
    const Symbol *parameter = helper_parameter(call->symbol->helper, i)->symbol;
    if (has_effects(call->items.items[i])) return true;
    if (parameter->kind != SYMBOL_VIEW && (parameter->is_reference || may_point(parameter->type))) return true;
  }
  return may_name_included(checker);
}

static void declare_parameter(Copy *copy, const Symbol *parameter, Node *value) {
  Symbol *variable = clone_symbol(copy, parameter);
  /* A view that is passed on brings its extents along, also into a scope where the author has hidden their names. */
  if (parameter->kind == SYMBOL_EXTENT) variable->name = new_name(copy, parameter->name);
  *variable = (Symbol){SYMBOL_LOCAL, variable->name, variable->type, variable->is_reference, .at = copy->call->at};
  Node *declaration = make_declaration(copy->arena, variable, value);
  declaration->at = declaration->items.items[0]->at = variable->at;
  append(copy->arena, copy->block, declaration);
}

static void pass_value(Copy *copy, const Symbol *parameter, Node *value, bool is_simple) {
  if (!map_get_at(&copy->named, parameter)) {
    if (!has_effects(value)) return;
    Node *typed = is_bare_braces(value) ? make_compound(copy->arena, value->type, value->items) : value;
    append_expression(copy->arena, copy->block, make_cast(copy->arena, type_void(), typed));
  } else if (is_simple && !parameter->is_reference && !parameter->type->is_volatile &&
             !map_get_at(&copy->written_to, parameter) && type_equal(value->type, parameter->type)) {
    map_put_at(copy->arena, &copy->values, parameter, value);
  } else {
    declare_parameter(copy, parameter, value);
  }
}

/* A view keeps the extent that the launcher saw, whatever the body does with its scalars. */
static void use_given_scalar(Node *node, void *context) {
  Writer *writer = context;
  if (node->kind != NODE_NAME || !node->symbol || !map_get_at(&writer->changed, node->symbol)) return;
  const Symbol *given = map_get_at(&writer->given, node->symbol);
  if (!given) {
    Node *firsts = make_block(writer->arena, writer->firsts);
    given = add_variable(writer, firsts, type_const(writer->arena, node->type),
                         arena_format(writer->arena, "%s_given", node->text), make_name(writer->arena, node->symbol),
                         (Location){0});
    writer->firsts = firsts->items;
    map_put_at(writer->arena, &writer->given, node->symbol, given);
  }
  *node = *make_name(writer->arena, given);
}

static Node *extent_of(Copy *copy, const Node *view, size_t dimension) {
  Node *extent = fresh_copy(copy->arena, extents_left(copy->arena, view).items[dimension]);
  tree_walk_all(extent, use_given_scalar, copy->writer);
  return extent;
}

static void fix_index(Copy *copy, const Symbol *parameter, Node **index) {
  Arena *arena = copy->arena;
  if ((*index)->is_view || is_steady_index(copy, *index)) return;
  const char *name = new_name(copy, arena_format(arena, "%s_at", parameter->name));
  const Type *type = type_const(arena, is_opaque((*index)->type) ? type_int64() : type_promote((*index)->type));
  *index = make_name(arena, add_variable(copy->writer, copy->block, type, name, *index, copy->call->at));
}

static void pass_view(Copy *copy, const Symbol *parameter, Node *view) {
  Arena *arena = copy->arena;
  FOR_EACH (index, view->items) fix_index(copy, parameter, index);
  for (Node *row = view; row->kind == NODE_SUBSCRIPT; row = row->left) fix_index(copy, parameter, &row->right);
  map_put_at(arena, &copy->views, parameter, view);
  for (size_t d = 0; d < parameter->arg->extents.count; d++) {
    const Symbol *extent = parameter->arg->extents.items[d]->symbol;
    pass_value(copy, extent, make_converted(arena, extent->type, extent_of(copy, view, d)), true);
  }
}

/* Extents that must agree */

static bool binds(const Node *declarator, size_t dimension) {
  return declarator->items.items[dimension]->symbol == declarator->symbol->arg->extents.items[dimension]->symbol;
}

static Node *signed_value(Arena *arena, Node *value) {
  return value->type->is_signed ? value : make_cast(arena, type_int64(), value);
}

static void test_extent(Copy *copy, const Node *declarator, const Node *view, size_t dimension) {
  Arena *arena = copy->arena;
  const Node *written = declarator->items.items[dimension];
  const char *message = arena_format(arena, "%s needs extent %zu of %s to be %s", copy->call->text, dimension,
                                     declarator->text, print_expression(arena, written));
  Node *agree = make_binary(arena, signed_value(arena, extent_of(copy, view, dimension)), OP_EQUAL,
                            signed_value(arena, copied(copy, written)));
  Node *test = MAKE_CALL(arena, type_void(), EXTENT_TEST.name, agree, make_string(arena, message));
  test->builtin = &EXTENT_TEST;
  Node *statement = make_statement(arena, test);
  statement->at = test->at = copy->call->at;
  append(arena, copy->block, statement);
}

static bool is_settled(Checker *checker, const Node *statement) {
  if (statement->kind != NODE_EXPRESSION || statement->operand->builtin != &EXTENT_TEST) return false;
  const NodeList arguments = statement->operand->items;
  const Node *given = arguments.items[0]->left, *wanted = arguments.items[0]->right;
  if (!given->is_constant || !wanted->is_constant) return tree_equal(given, wanted);
  const char *quoted = arguments.items[1]->text;
  if (given->constant != wanted->constant)
    REPORT(checker, statement->at, "%.*s, but it is %" PRId64 " and not %" PRId64, (int)string_literal_length(quoted),
           quoted + 1, given->constant, wanted->constant);
  return true;
}

static bool settle_block(Node *node, void *checker) {
  if (node->kind != NODE_BLOCK) return !tree_is_expression(node);
  size_t kept = 0;
  FOR_EACH (item, node->items) {
    const bool is_dropped = is_settled(checker, *item);
    if (is_dropped) tree_replace(*item, &(Node){NODE_EMPTY, .at = (*item)->at});
    if (!is_dropped || (*item)->trivia) node->items.items[kept++] = *item;
  }
  node->items.count = kept;
  return true;
}

void settle_extents(Checker *checker, Node *body) { tree_walk(body, settle_block, checker); }

static void pass_arguments(Copy *copy) {
  const Helper *helper = copy->call->symbol->helper;
  const NodeList arguments = copy->call->items;
  for (size_t i = 0; i < arguments.count; i++) {
    const Node *declarator = helper_parameter(helper, i);
    for (size_t d = 0; d < declarator->items.count; d++)
      if (!binds(declarator, d)) tree_walk_all(declarator->items.items[d], survey_node, copy);
  }
  for (size_t i = 0; i < arguments.count; i++) {
    const Symbol *parameter = helper_parameter(helper, i)->symbol;
    if (parameter->kind == SYMBOL_VIEW)
      pass_view(copy, parameter, arguments.items[i]);
    else
      pass_value(copy, parameter, arguments.items[i],
                 is_variable(arguments.items[i]) && is_steady(copy, arguments.items[i]));
  }
  for (size_t i = 0; i < arguments.count; i++) {
    const Node *declarator = helper_parameter(helper, i);
    for (size_t d = 0; d < declarator->items.count; d++)
      if (!binds(declarator, d)) test_extent(copy, declarator, arguments.items[i], d);
  }
}

/* The result */

/* These cannot be renamed, or may have a destructor that must run where the helper ends. */
static bool needs_own_scope(const Node *node) {
  return node->kind == NODE_USING || (node->kind == NODE_DECLARATOR && node->is_included) ||
         (node->specifiers && (node->specifiers->defines || (node->specifiers->flags & SPECIFIER_TYPEDEF)));
}

/* The helper's variables now lie in the caller's scope. */
static void take_outermost(Writer *writer, NodeList statements) {
  FOR_EACH (statement, statements)
    if ((*statement)->kind == NODE_DECLARATION)
      FOR_EACH (declarator, (*statement)->items) names_take(&writer->names, (*declarator)->text);
}

static const char *result_name(Copy *copy) {
  return new_name(copy, arena_format(copy->arena, "%s_result", copy->call->text));
}

static bool is_own_variable(const Copy *copy, const Node *written) {
  return is_variable(written) && written->symbol->kind == SYMBOL_LOCAL && map_get_at(&copy->symbols, written->symbol);
}

/* For a body that returns only at its end. */
static Node *take_last_return(Copy *copy, Node *body, const Node *written) {
  const Symbol *function = copy->call->symbol;
  const Node *last = body->items.items[--body->items.count];
  Node *value = last->operand;
  append_all(copy->arena, copy->block, body->items);
  const bool has_type = !is_bare_braces(value) && !is_opaque(value->type) && type_equal(value->type, function->type);
  const bool stands_alone =
      !copy->block->items.count && !has_effects(value) && (is_fixed(value) || !names_object(value));
  if (has_type && !function->is_reference && (stands_alone || is_own_variable(copy, written))) return value;

  const Type *type = function->is_reference ? function->type : type_const(copy->arena, function->type);
  const Symbol result = {SYMBOL_LOCAL, result_name(copy), type, function->is_reference, .at = last->at};
  Symbol *kept = arena_copy(copy->arena, &result, sizeof result);
  Node *declaration = make_declaration(copy->arena, kept, value);
  declaration->at = declaration->items.items[0]->at = last->at;
  declaration->trivia = last->trivia;
  append(copy->arena, copy->block, declaration);
  copy->writer->result = declaration;
  return make_name(copy->arena, kept);
}

static bool count_return(Node *node, void *count) {
  *(int *)count += node->kind == NODE_RETURN;
  return !tree_is_expression(node);
}

static Node *write_body(Copy *copy, bool wants_result) {
  const Symbol *function = copy->call->symbol;
  const Node *written = function->helper->tree->body;
  Node *body = copied(copy, written);
  if (wants_result && mentions_opaque(function->type) && is_auto(function->helper->tree->specifiers))
    REPORT(copy->writer->checker, function->at,
           "'%s' takes a view, and only the compiler knows what its `auto` stands for; name that type", function->name);
  const Node *last = written->items.count ? written->items.items[written->items.count - 1] : written;
  const bool needs_braces = tree_contains(body, needs_own_scope);
  int returns = 0;
  tree_walk(body, count_return, &returns);
  if (wants_result && returns == 1 && last->kind == NODE_RETURN && last->operand && !needs_braces)
    return take_last_return(copy, body, last->operand);

  if (wants_result && (function->is_reference || function->type->canonical->has_const_field))
    REPORT(copy->writer->checker, function->at,
           "'%s' takes a view and returns a reference or const fields, so it may return only once, at its end",
           function->name);
  if (returns > LIMIT_RETURNS) {
    REPORT(copy->writer->checker, function->at, "'%s' takes a view, and is past the limit of %d returns",
           function->name, LIMIT_RETURNS);
    body->items.count = 0;
  }
  const Type *type = type_unqualified(copy->arena, function->type);
  const Symbol *result =
      wants_result ? add_variable(copy->writer, copy->block, type, result_name(copy), NULL, function->at) : NULL;
  remove_returns(copy->writer, body, result, new_name(copy, "done"), copy->block);
  append_all(copy->arena, copy->block, needs_braces ? NODES(copy->arena, body) : body->items);
  return result ? make_name(copy->arena, result) : NULL;
}

Node *write_out_call(Writer *writer, const Node *call, bool wants_result, Node *block) {
  Arena *arena = writer->arena;
  Copy copy = {writer,
               arena,
               call,
               make_block(arena, (NodeList){0}),
               .written.arena = arena,
               .shares_variables = may_change_variables(writer->checker, call)};
  const char *comment = arena_format(arena, "%s, written out.", call->text);
  const Node *function = call->symbol->helper->tree;
  FOR_EACH (parameter, function->items) names_take(&copy.written, (*parameter)->items.items[0]->text);
  tree_walk_all(function->body, survey_node, &copy);
  access_walk(function->body, survey_access, &copy);
  pass_arguments(&copy);
  Node *result = write_body(&copy, wants_result);
  take_outermost(writer, copy.block->items);
  if (copy.block->items.count) with_comment(arena, copy.block->items.items[0], comment);
  append_all(arena, block, copy.block->items);
  return result;
}
