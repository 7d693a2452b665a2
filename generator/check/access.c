/* The walk hands each expression the use that its parent makes of it. */
#include "check/access.h"

#include "check/builtins.h"

typedef struct {
  void (*visit)(const Access *access, void *context);
  void *context;
  bool returns_reference;
} Walk;

static bool is_part(const Node *node) {
  if (node->kind == NODE_MEMBER) return node->op != OP_ARROW;
  return node->kind == NODE_SUBSCRIPT && node->left->type && node->left->type->kind != TYPE_POINTER;
}

Node *place_root(const Node *node) {
  while (is_part(node)) node = node->operand;
  bool is_place = node->kind == NODE_ELEMENT || node->kind == NODE_SUBSCRIPT || node->kind == NODE_MEMBER;
  is_place |= node->kind == NODE_UNARY && node->op == OP_DEREFERENCE;
  is_place |= node->kind == NODE_NAME && node->symbol && node->symbol->kind != SYMBOL_ENUMERATOR &&
              node->symbol->kind != SYMBOL_FUNCTION;
  is_place |= node->kind == NODE_CALL && node->symbol && node->symbol->is_reference;
  is_place |= node->kind == NODE_CAST && node->derived && node->derived->kind == DERIVED_REFERENCE;
  return is_place ? (Node *)node : NULL;
}

const Arg *element_view(const Node *root) { return root && root->kind == NODE_ELEMENT ? root->symbol->arg : NULL; }

const Node *helper_parameter(const Helper *helper, size_t index) {
  return helper->tree->items.items[index]->items.items[0];
}

static bool is_effect(const Node *node) {
  if (node->kind == NODE_ELEMENT) return node->symbol->arg->traits & TRAIT_ATOMIC;
  if (node->kind != NODE_CALL) return tree_is_store(node) || (node->type && node->type->is_volatile);
  return !node->builtin || node->builtin->kind > BUILTIN_LOAD;
}

bool has_effects(const Node *expression) { return tree_contains(expression, is_effect); }

static void walk_use(const Walk *walk, Node *node, Access access);

static void walk_as(const Walk *walk, Node *node, AccessKind kind) { walk_use(walk, node, (Access){.kind = kind}); }

static void walk_discarded(const Walk *walk, Node *node) { walk_use(walk, node, (Access){.is_discarded = true}); }

static AccessKind argument_use(const Node *call, size_t index) {
  if (call->builtin) return call->builtin->kind >= BUILTIN_ATOMIC && index == 0 ? ACCESS_ATOMIC : ACCESS_READ;
  if (!call->symbol || call->kind != NODE_CALL) return ACCESS_READ;
  if (call->symbol->kind != SYMBOL_FUNCTION) return ACCESS_BORROW;
  if (index >= call->symbol->helper->tree->items.count) return ACCESS_READ; /* a mask that lower/ has added */
  const Symbol *parameter = helper_parameter(call->symbol->helper, index)->symbol;
  return !parameter->is_reference ? ACCESS_READ : parameter->type->is_const ? ACCESS_BORROW : ACCESS_ADDRESS;
}

static void walk_call(const Walk *walk, Node *call, bool is_discarded) {
  for (size_t i = call->items.count; i-- > 0;)
    walk_use(walk, call->items.items[i],
             (Access){argument_use(call, i), .user = call,
                      .is_discarded = is_discarded && argument_use(call, i) == ACCESS_ATOMIC});
}

static void walk_operands(const Walk *walk, Node *node, Access access) {
  const bool is_discarded = access.is_discarded && access.kind == ACCESS_READ;
  if (tree_is_store(node)) {
    if (node->kind == NODE_ASSIGN) walk_as(walk, node->right, ACCESS_READ);
    const bool only_writes = node->kind == NODE_ASSIGN && node->op == OP_NONE;
    walk_use(walk, node->left,
             (Access){only_writes ? ACCESS_WRITE : ACCESS_UPDATE, .user = node, .is_discarded = is_discarded});
  } else if (node->kind == NODE_CALL || node->kind == NODE_ELEMENT) {
    walk_call(walk, node, is_discarded);
  } else if (node->kind == NODE_BINARY && node->op == OP_COMMA) {
    walk_discarded(walk, node->left);
    walk_use(walk, node->right, (Access){.is_discarded = is_discarded});
  } else if (node->kind == NODE_CONDITIONAL) {
    const AccessKind kind = access.kind == ACCESS_READ || access.kind == ACCESS_BORROW ? access.kind : ACCESS_ADDRESS;
    walk_as(walk, node->condition, ACCESS_READ);
    walk_as(walk, node->then, kind);
    walk_as(walk, node->otherwise, kind);
  } else if (node->kind == NODE_EXPRESSION ||
             (node->kind == NODE_CAST && node->type && node->type->kind == TYPE_VOID)) {
    walk_discarded(walk, node->operand);
  } else if (node->kind != NODE_SIZEOF && node->kind != NODE_STATIC_ASSERT) {
    bool takes_address = node->kind == NODE_UNARY && node->op == OP_ADDRESS;
    takes_address |= node->kind == NODE_DECLARATOR && node->symbol && node->symbol->is_reference;
    takes_address |= node->kind == NODE_CAST && place_root(node);
    takes_address |= node->kind == NODE_RETURN && walk->returns_reference;
    takes_address |= node->kind == NODE_ASM_OPERAND && (node->text[1] == '=' || node->text[1] == '+');
    for (size_t i = 0; i < COUNT_OF(node->child); i++)
      walk_use(walk, node->child[i],
               (Access){takes_address ? ACCESS_ADDRESS : ACCESS_READ,
                        .is_discarded = node->kind == NODE_FOR && node->child[i] == node->step});
    FOR_EACH (item, node->items) walk_as(walk, *item, ACCESS_READ);
  }
}

static void walk_use(const Walk *walk, Node *node, Access access) {
  if (!node) return;
  access.place = node;
  access.root = place_root(node);
  if (!access.root) {
    walk_operands(walk, node, access);
    return;
  }
  for (Node *part = node; part != access.root; part = part->operand)
    if (part->kind == NODE_SUBSCRIPT) walk_as(walk, part->right, ACCESS_READ);
  walk_operands(walk, access.root, (Access){0});
  if (node->type && node->type->kind == TYPE_ARRAY) access.kind = ACCESS_ADDRESS;
  walk->visit(&access, walk->context);
}

void access_walk(Node *node, void (*visit)(const Access *access, void *context), void *context) {
  const bool returns_reference =
      node->kind == NODE_FUNCTION && node->derived && node->derived->kind == DERIVED_REFERENCE;
  walk_as(&(Walk){visit, context, returns_reference}, node, ACCESS_READ);
}
