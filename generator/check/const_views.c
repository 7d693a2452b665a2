/* Refuses a write to a const view whose const has been cast away. Pasted code often casts it away only to read, as in
 * `((float4 *)x)[i]`, so the cast itself is fine. A pointer is followed through casts, arithmetic and the local
 * variables that never point anywhere else. */
#include "check/access.h"
#include "check/builtins.h"
#include "check/checker.h"

typedef struct {
  Checker *checker;
  Map redirected; /* the pointers that are assigned anew */
  Map views;      /* from any other local pointer or reference to the const view that it is into */
} Aliases;

static const Symbol *view_pointed_at(const Aliases *aliases, const Node *pointer);

/* Each of these two gives a const view, or NULL. */
static const Symbol *view_holding(const Aliases *aliases, const Node *place) {
  const Node *root = place_root(place);
  if (!root || root->kind == NODE_CALL) return NULL;
  if (root->kind == NODE_ELEMENT) return root->symbol->arg->traits & TRAIT_CONST ? root->symbol : NULL;
  if (root->kind == NODE_NAME) return root->symbol->is_reference ? map_get_at(&aliases->views, root->symbol) : NULL;
  return (root->kind == NODE_CAST ? view_holding : view_pointed_at)(aliases, root->operand);
}

static const Symbol *view_pointed_at(const Aliases *aliases, const Node *pointer) {
  if (pointer->type && pointer->type->kind == TYPE_ARRAY) return view_holding(aliases, pointer);
  if (!pointer->type || pointer->type->kind != TYPE_POINTER) return NULL;
  const Symbol *symbol = pointer->symbol;
  switch (pointer->kind) {
  case NODE_NAME:
    if (!symbol || symbol->is_reference || map_get_at(&aliases->redirected, symbol)) return NULL;
    if (symbol->kind == SYMBOL_VIEW) return symbol->arg->traits & TRAIT_CONST ? symbol : NULL;
    return map_get_at(&aliases->views, symbol);
  case NODE_CAST: return view_pointed_at(aliases, pointer->operand);
  case NODE_UNARY:
    if (pointer->op == OP_DEREFERENCE) return NULL;
    return (pointer->op == OP_ADDRESS ? view_holding : view_pointed_at)(aliases, pointer->operand);
  case NODE_BINARY:
    return view_pointed_at(aliases, pointer->op == OP_COMMA || type_is_integer(pointer->left->type) ? pointer->right
                                                                                                    : pointer->left);
  default: return NULL;
  }
}

static void note_redirection(const Access *access, void *context) {
  Aliases *aliases = context;
  if (access->place->kind == NODE_NAME && (access->kind == ACCESS_WRITE || access->kind == ACCESS_ADDRESS))
    map_put_at(aliases->checker->arena, &aliases->redirected, access->place->symbol, access->place);
}

static void refuse_write(const Aliases *aliases, const Node *writer, const Symbol *view) {
  if (view)
    REPORT(aliases->checker, writer->at, "the view '%s' is const, so it cannot be written, even through a cast",
           view->name);
}

static void check_builtin_writes(const Aliases *aliases, const Node *call) {
  for (size_t i = 0; i < call->items.count; i++) {
    if (builtin_only_reads(aliases->checker, call->builtin, i)) continue;
    const Node *argument = call->items.items[i];
    const bool is_writable = argument->type && argument->type->element && !argument->type->element->is_const;
    if (is_writable) refuse_write(aliases, call, view_pointed_at(aliases, argument));
  }
}

static bool check_node(Node *node, void *context) {
  Aliases *aliases = context;
  if (node->kind == NODE_DECLARATOR && node->symbol && node->init) {
    const Symbol *view = (node->symbol->is_reference ? view_holding : view_pointed_at)(aliases, node->init);
    if (view) map_put_at(aliases->checker->arena, &aliases->views, node->symbol, view);
  }
  if (tree_is_store(node) && node->left->type && !node->left->type->is_const)
    refuse_write(aliases, node, view_holding(aliases, node->left));
  if (node->builtin && builtin_has(node->builtin, BUILTIN_WRITES_POINTERS)) check_builtin_writes(aliases, node);
  return true;
}

void check_const_views(Checker *checker, Node *body) {
  Aliases aliases = {.checker = checker};
  access_walk(body, note_redirection, &aliases);
  tree_walk(body, check_node, &aliases);
}
