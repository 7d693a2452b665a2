/* Traces expressions: gives each its form, follows pointers into views, and records the accesses that it meets. A
 * pointer that goes anywhere else, such as into a struct or to a builtin, is recorded as an escape. */
#include "accesses/queries.h"
#include "accesses/tracer.h"
#include "check/builtins.h"
#include "check/fold.h"

/* Past this, helpers are no longer entered, so that chains of them cannot multiply the work. */
enum { MOST_HELPER_WORK = 100000 };

static Traced plain(const Form *form) { return (Traced){.form = form}; }

static void record(Tracer *tracer, const Address *address, Access use) {
  if (tracer->is_silent) return;
  const ViewAccess access = {address->view,
                             use,
                             tracer->scope,
                             address->indices,
                             address->is_by_pointer,
                             address->is_exact,
                             tracer->call ? tracer->call->site : NULL};
  const ViewAccess *kept = arena_copy(tracer->arena, &access, sizeof access);
  ViewUse *view = map_get_at(&tracer->uses, address->view);
  PUSH(tracer->arena, tracer->table->accesses, kept);
  PUSH(tracer->arena, view->accesses, kept);
  view->escapes |= use.kind == ACCESS_ADDRESS;
}

void escape(Tracer *tracer, const Node *at, const Address *address) {
  if (!address->view) return;
  Address anywhere = *address;
  anywhere.is_exact = false;
  record(tracer, &anywhere, (Access){ACCESS_ADDRESS, .place = (Node *)at});
}

const Form *trace_plain(Tracer *tracer, const Node *node) {
  const Traced value = trace(tracer, node);
  escape(tracer, node, &value.address);
  return value.form;
}

static bool is_address(const Type *type) { return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY; }

static Traced converted(Tracer *tracer, const Node *origin, Traced value, const Type *from, const Type *to) {
  if (to->kind == TYPE_POINTER && is_address(from)) {
    value.address.is_exact &= type_equal(from->element, to->element);
    return value;
  }
  if (to->kind != TYPE_BOOL && to->kind != TYPE_VOID) escape(tracer, origin, &value.address);
  return plain(converted_form(tracer, origin, value.form, from, to));
}

Traced trace_as(Tracer *tracer, const Node *node, const Type *type) {
  return converted(tracer, node, trace(tracer, node), node->type ? node->type : type_opaque(), type);
}

/* Places */

static Address start_of_view(Tracer *tracer, const Arg *view) {
  Address address = {view, .is_by_pointer = true, .is_exact = view->layout != LAYOUT_STRIDE};
  while (address.indices.count < view->extents.count)
    PUSH(tracer->arena, address.indices, form_of_constant(tracer->arena, 0));
  return address;
}

static Address moved(Tracer *tracer, Address address, int64_t sign, const Form *offset) {
  if (!address.view || (form_is_constant(offset) && !offset->constant)) return address;
  address.is_by_pointer = true;
  address.is_exact &= address.indices.count && address.view->layout != LAYOUT_STRIDE;
  if (!address.indices.count) return address;
  address.indices.items = arena_copy(tracer->arena, address.indices.items, address.indices.count * sizeof(Form *));
  address.indices.capacity = address.indices.count;
  const Form **index = &address.indices.items[dimension_at(address.view, 0)];
  *index = form_add(tracer->arena, *index, sign, offset);
  return address;
}

static Address address_of_element(Tracer *tracer, const Node *element) {
  Address address = {element->symbol->arg, .is_exact = true};
  FOR_EACH (index, element->items)
    PUSH(tracer->arena, address.indices, trace_as(tracer, *index, type_builtin("long")).form);
  return address;
}

static Traced trace_call(Tracer *tracer, const Node *call);

/* For a name whose value never changes. */
static const Form *form_of_symbol(Tracer *tracer, const Node *name) {
  return computed_form(tracer, name, arena_format(tracer->arena, "%p", (const void *)name->symbol), (FormList){0});
}

static Traced locate_name(Tracer *tracer, const Node *name) {
  const Symbol *symbol = name->symbol;
  if (symbol->kind == SYMBOL_GLOBAL) return plain(form_of_symbol(tracer, name));
  if (symbol->kind == SYMBOL_SHARED || symbol->kind == SYMBOL_OPAQUE) return plain(unknown_form(tracer, name));
  if (!symbol->is_reference) return plain(read_variable(tracer, name).form);
  return (Traced){unknown_form(tracer, name), read_variable(tracer, name).address};
}

/* The address of the root of a place if that is in a view, and else the form of its value. */
static Traced locate(Tracer *tracer, const Node *root) {
  Traced found;
  switch (root->kind) {
  case NODE_NAME: return locate_name(tracer, root);
  case NODE_ELEMENT: return (Traced){.address = address_of_element(tracer, root)};
  case NODE_CALL: found = trace_call(tracer, root); break;
  case NODE_CAST:
    found = trace_binding(tracer, root->operand);
    found.address.is_exact &= type_equal(root->type, root->operand->type);
    break;
  case NODE_SUBSCRIPT:
    found = trace(tracer, root->left);
    found.address = moved(tracer, found.address, 1, trace_as(tracer, root->right, type_builtin("long")).form);
    break;
  default:
    if (root->op != OP_DEREFERENCE && root->op != OP_ARROW) return plain(unknown_form(tracer, root));
    found = trace(tracer, root->operand);
    break;
  }
  found.form = unknown_form(tracer, root);
  return found;
}

/* The value of `place`, which is a part of `root`, where the whole has the form `whole`. */
static const Form *form_of_part(Tracer *tracer, const Node *place, const Node *root, const Form *whole) {
  if (place == root) return whole;
  const Form *operands[] = {form_of_part(tracer, place->operand, root, whole), NULL};
  if (place->kind == NODE_MEMBER) return computed_form(tracer, place, place->text, (FormList){operands, 1, 1});
  operands[1] = trace_plain(tracer, place->right);
  return computed_form(tracer, place, "[]", (FormList){operands, 2, 2});
}

static bool is_variable(const Node *place) {
  if (place->kind != NODE_NAME || !place->symbol || place->symbol->is_reference) return false;
  const SymbolKind kind = place->symbol->kind;
  return kind != SYMBOL_GLOBAL && kind != SYMBOL_SHARED && kind != SYMBOL_OPAQUE && kind != SYMBOL_VIEW;
}

static Traced trace_place(Tracer *tracer, Access use) {
  const Node *place = use.place, *root = use.root;
  if (root->kind == NODE_NAME && root->symbol->kind == SYMBOL_VIEW) {
    const Traced start = {form_of_symbol(tracer, root), start_of_view(tracer, root->symbol->arg)};
    if (use.kind == ACCESS_READ) return start;
    escape(tracer, place, &start.address);
    return plain(unknown_form(tracer, place));
  }
  if (is_variable(place) && use.kind != ACCESS_ADDRESS) return read_variable(tracer, place);
  if (is_variable(place)) {
    const Traced held = read_variable(tracer, place);
    escape(tracer, place, &held.address);
  }

  Traced found = locate(tracer, root);
  const bool is_field = root->op == OP_ARROW; /* of the element that was found */
  if (found.address.view) found.form = loaded_form(tracer, root, &found.address);
  if (is_field) found.form = computed_form(tracer, root, root->text, (FormList){&found.form, 1, 1});
  const Form *form = form_of_part(tracer, place, root, found.form);
  if (use.kind == ACCESS_ADDRESS) {
    found.address.is_exact &= place == root && !is_field && place->type->kind != TYPE_ARRAY;
    return (Traced){unknown_form(tracer, place), found.address};
  }
  if (found.address.view) record(tracer, &found.address, use);
  if (map_get_at(&tracer->locals.handed_on, place)) escape(tracer, place, &found.address);
  return plain(form);
}

Traced trace_binding(Tracer *tracer, const Node *node) {
  const Access *use = map_get_at(&tracer->locals.uses, node);
  if (!use) return plain(trace_plain(tracer, node));
  Access binding = *use;
  binding.kind = ACCESS_ADDRESS;
  return trace_place(tracer, binding);
}

/* Operators */

static Traced operate(Tracer *tracer, const Node *origin, Operator op, Traced left, const Type *left_type, Traced right,
                      const Type *right_type) {
  const Form *form = binary_form(tracer, origin, op, left.form, left_type, right.form, right_type);
  if (is_address(left_type) && type_is_integer(right_type) && (op == OP_ADD || op == OP_SUBTRACT))
    return (Traced){form, moved(tracer, left.address, op == OP_ADD ? 1 : -1, right.form)};
  if (is_address(right_type) && type_is_integer(left_type) && op == OP_ADD)
    return (Traced){form, moved(tracer, right.address, 1, left.form)};

  /* Comparing or subtracting two pointers touches nothing. */
  if (!is_address(left_type) || !is_address(right_type)) {
    escape(tracer, origin, &left.address);
    escape(tracer, origin, &right.address);
  }
  return plain(form);
}

static Traced trace_store(Tracer *tracer, const Node *node) {
  const Type *type = node->left->type, *given = type_builtin("int");
  Operator op = node->op;
  Traced value = plain(form_of_constant(tracer->arena, 1));
  if (node->kind == NODE_ASSIGN) {
    value = trace(tracer, node->right);
    given = node->right->type ? node->right->type : type;
  } else {
    op = op == OP_PRE_INCREMENT || op == OP_POST_INCREMENT ? OP_ADD : OP_SUBTRACT;
  }

  const Traced old = trace(tracer, node->left);
  const Node *root = place_root(node->left);
  if (!root || !is_variable(node->left)) {
    escape(tracer, node, &value.address);
    escape(tracer, node, &old.address);
    if (root && is_variable(root)) write_variable(tracer, node, root->symbol, plain(unknown_form(tracer, node)));
    return plain(unknown_form(tracer, node));
  }

  if (op != OP_NONE) {
    value = operate(tracer, node, op, old, type, value, given);
    given = type_is_scalar(type) && type_is_scalar(given) ? fold_type(op, type, given) : type;
  }
  value = converted(tracer, node, value, given, type);
  write_variable(tracer, node, root->symbol, value);
  return node->op == OP_POST_INCREMENT || node->op == OP_POST_DECREMENT ? old : value;
}

static Traced trace_unary(Tracer *tracer, const Node *node) {
  if (node->op == OP_ADDRESS) return trace(tracer, node->operand);
  const Form *operand = trace_as(tracer, node->operand, node->type).form;
  if (node->op == OP_PLUS) return plain(operand);
  if (node->op == OP_NEGATE && type_is_integer(node->type))
    return plain(
        binary_form(tracer, node, OP_SUBTRACT, form_of_constant(tracer->arena, 0), node->type, operand, node->type));
  return plain(computed_form(tracer, node, operator_spelling(node->op), (FormList){&operand, 1, 1}));
}

/* ?:, && and || */
static Traced trace_choice(Tracer *tracer, const Node *node) {
  FormList operands = {0};
  PUSH(tracer->arena, operands, trace_as(tracer, node->condition, type_builtin("bool")).form);
  const Scope *outer = tracer->scope, *first = NULL;
  for (int side = 0; side < (node->kind == NODE_CONDITIONAL ? 2 : 1); side++) {
    const Node *branch = side ? node->otherwise : node->then;
    first = enter_branch(tracer, node, operands.items[0], first);
    const Traced value = trace_as(tracer, branch, node->type);
    escape(tracer, branch, &value.address);
    PUSH(tracer->arena, operands, value.form);
    tracer->scope = outer;
  }
  return plain(
      computed_form(tracer, node, node->kind == NODE_CONDITIONAL ? "?:" : operator_spelling(node->op), operands));
}

static Traced trace_binary(Tracer *tracer, const Node *node) {
  if (node->op == OP_AND || node->op == OP_OR) return trace_choice(tracer, node);
  const Traced left = trace(tracer, node->left), right = trace(tracer, node->right);
  if (node->op == OP_COMMA) return right;
  return operate(tracer, node, node->op, left, node->left->type, right, node->right->type);
}

/* Calls */

static FormList trace_operands(Tracer *tracer, const Node *node) {
  FormList operands = {0};
  for (size_t i = 0; i < COUNT_OF(node->child); i++)
    if (node->child[i]) PUSH(tracer->arena, operands, trace_plain(tracer, node->child[i]));
  FOR_EACH (item, node->items) PUSH(tracer->arena, operands, trace_plain(tracer, *item));
  return operands;
}

static bool only_computes_index(const Symbol *function) {
  const NodeList statements = function->helper->tree->body->items;
  return type_is_integer(function->type) && statements.count == 1 && statements.items[0]->kind == NODE_RETURN;
}

static Traced enter_helper(Tracer *tracer, const Node *call, const Traced *arguments) {
  const Helper *helper = call->symbol->helper;
  Call *caller = tracer->call;
  const CallSite site = {call, caller ? caller->site : NULL};
  Call own = {helper->tree, arena_copy(tracer->arena, &site, sizeof site), tracer->scope ? tracer->scope->loop : NULL,
              .result.form = unknown_form(tracer, call)};
  locals_survey(&tracer->locals, helper->tree);
  tracer->call = &own;
  for (size_t i = 0; i < call->items.count; i++)
    write_variable(tracer, helper_parameter(helper, i), helper_parameter(helper, i)->symbol, arguments[i]);
  trace_statement(tracer, helper->tree->body);
  tracer->call = caller;
  return own.result;
}

static Traced trace_helper_call(Tracer *tracer, const Node *call) {
  const Helper *helper = call->symbol->helper;
  Traced *arguments = NEW_ARRAY(tracer->arena, Traced, call->items.count);
  FormList forms = {0};
  bool is_worth_entering = only_computes_index(call->symbol);
  for (size_t i = 0; i < call->items.count; i++) {
    const Symbol *parameter = helper_parameter(helper, i)->symbol;
    const Node *item = call->items.items[i];
    const bool is_bound = parameter->is_reference && item->type && type_equal(item->type, parameter->type);
    arguments[i] = is_bound ? trace_binding(tracer, item) : trace_as(tracer, item, parameter->type);
    is_worth_entering |= arguments[i].address.view != NULL;
    PUSH(tracer->arena, forms, arguments[i].form);
  }
  if (is_worth_entering && tracer->helper_work < MOST_HELPER_WORK) return enter_helper(tracer, call, arguments);

  for (size_t i = 0; i < call->items.count; i++) escape(tracer, call->items.items[i], &arguments[i].address);
  if (!map_get_at(&tracer->functions, helper)) return plain(unknown_form(tracer, call));
  return plain(computed_form(tracer, call, arena_format(tracer->arena, "%p", (const void *)helper), forms));
}

static Traced trace_call(Tracer *tracer, const Node *call) {
  if (call->symbol && call->symbol->kind == SYMBOL_FUNCTION) return trace_helper_call(tracer, call);
  if (call->builtin) {
    const FormList operands = trace_operands(tracer, call);
    const bool is_pure = !builtin_has(call->builtin, BUILTIN_HAS_EFFECTS | BUILTIN_READS_MEMORY | BUILTIN_SEES_MAPPING);
    return plain(is_pure ? computed_form(tracer, call, call->text, operands) : unknown_form(tracer, call));
  }
  /* Code that is out of sight may take a reference to any place that it is given. */
  FOR_EACH (item, call->items) {
    const bool is_value = (*item)->kind == NODE_NAME && !((*item)->symbol && (*item)->symbol->is_reference);
    const Traced argument = is_value ? trace(tracer, *item) : trace_binding(tracer, *item);
    escape(tracer, *item, &argument.address);
  }
  return plain(unknown_form(tracer, call));
}

/* threadIdx and its like, and the constants that are not integers. */
static Traced trace_leaf(Tracer *tracer, const Node *name) {
  Atom atom = {ATOM_COMPUTED, .origin = name};
  if (name->builtin && builtin_has(name->builtin, BUILTIN_SEES_MAPPING))
    atom.varies_with = iterator_bit(ITERATOR_OUTER_LOOP) - 1;
  return plain(form_of_atom(tracer->arena, new_atom(tracer, atom)));
}

Traced trace(Tracer *tracer, const Node *node) {
  tracer->helper_work += tracer->call != NULL;
  if (node->is_constant) return plain(form_of_constant(tracer->arena, node->constant));
  const Access *use = map_get_at(&tracer->locals.uses, node);
  if (use) return trace_place(tracer, *use);
  if (tree_is_store(node)) return trace_store(tracer, node);

  switch (node->kind) {
  case NODE_NAME:
  case NODE_FLOAT:
  case NODE_STRING:
  case NODE_SIZEOF: return trace_leaf(tracer, node);
  case NODE_UNARY: return trace_unary(tracer, node);
  case NODE_BINARY: return trace_binary(tracer, node);
  case NODE_CONDITIONAL: return trace_choice(tracer, node);
  case NODE_CAST: return trace_as(tracer, node->operand, node->type);
  case NODE_CALL: return trace_call(tracer, node);
  default: return plain(computed_form(tracer, node, node->text ? node->text : "", trace_operands(tracer, node)));
  }
}
