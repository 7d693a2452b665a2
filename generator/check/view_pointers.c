/* Two habits of CUDA that treat a view as a plain pointer. Both are rewritten here into ordinary variables, so that no
 * later pass knows of them: `extern __shared__` in a helper becomes a parameter, and a view that the body moves, as in
 * `out += offset`, gets a pointer that moves in its place. */
#include "check/access.h"
#include "check/checker.h"
#include "syntax/build.h"
#include "syntax/names.h"

#include <string.h>

/* `ELEMENT *name`, with a symbol of its own. */
static Node *declare_pointer(Checker *checker, const char *name, const Type *element, Location at) {
  Arena *arena = checker->arena;
  const Type *plain = type_is_scalar(element) && !element->is_enum ? element->canonical : element;
  Node *declaration = build_variable(arena, plain->name, name), *declarator = declaration->items.items[0];
  Symbol *named = look_up_tag(checker, plain->name);
  declaration->specifiers->symbol = named && named->kind == SYMBOL_TYPE ? named : NULL;
  declaration->specifiers->flags =
      (element->is_const ? SPECIFIER_CONST : 0) | (element->is_volatile ? SPECIFIER_VOLATILE : 0);
  declarator->derived = arena_copy(arena, &(Derived){.kind = DERIVED_POINTER}, sizeof(Derived));
  declarator->type = type_pointer(arena, element);
  declarator->symbol = arena_copy(arena, &(Symbol){SYMBOL_LOCAL, name, declarator->type, .at = at}, sizeof(Symbol));
  declaration->at = declarator->at = at;
  return declaration;
}

static Symbol *shared_parameter(Checker *checker, const char *name, const Type *element, Location at) {
  Helper *helper = checker->helper;
  NodeList *parameters = &helper->tree->items;
  for (size_t i = 0; i < parameters->count; i++) {
    Symbol *known = helper_parameter(helper, i)->symbol;
    if (strcmp(known->name, name) != 0) continue;
    const bool is_same = i + helper->shared_count >= parameters->count && type_equal(known->type->element, element);
    return is_same ? known : NULL;
  }
  FOR_EACH (binding, checker->declared)
    if ((*binding)->level == 1 && strcmp((*binding)->name, name) == 0) return NULL;
  PUSH(checker->arena, *parameters, declare_pointer(checker, name, element, at));
  helper->shared_count++;
  checker->is_impure = true;
  return helper_parameter(helper, parameters->count - 1)->symbol;
}

static Symbol *shared_view(Checker *checker, const char *name, const Type *element, Location at) {
  if (checker->instance)
    FOR_EACH (each, checker->instance->shared) {
      const Arg *view = *each;
      if (strcmp(view->name, name) != 0 || !view->exists) continue;
      if (type_equal(view->type, element) || is_opaque(element)) {
        if (element->is_volatile) view->symbol->type = type_pointer(checker->arena, element);
        return view->symbol;
      }
      REPORT(checker, at, "the shared view '%s' holds %s, not %s", name, spelt(checker, view->type),
             spelt(checker, element));
      return NULL;
    }
  REPORT(checker, at, "'%s' must be one of the kernel's `shared` views, as in shared = { \"%s %s(n)\" }", name,
         spelt(checker, element), name);
  return NULL;
}

Symbol *dynamic_shared_pointer(Checker *checker, const char *name, const Type *element, Location at) {
  const bool is_in_helper = checker->function && checker->has_signature && element->name && !is_opaque(element);
  Symbol *symbol =
      is_in_helper ? shared_parameter(checker, name, element, at) : shared_view(checker, name, element, at);
  if (!symbol && is_in_helper)
    REPORT(checker, at, "'%s' names both shared memory and something else in this helper", name);
  return symbol ? symbol
                : arena_copy(checker->arena, &(Symbol){SYMBOL_OPAQUE, name, .type = type_opaque()}, sizeof(Symbol));
}

void check_dynamic_shared(Checker *checker, Node *declaration, const Type *element) {
  FOR_EACH (each, declaration->items) {
    const Node *declarator = *each;
    const Derived *shape = declarator->derived;
    if (!shape || shape->kind != DERIVED_ARRAY || shape->next || declarator->init) {
      REPORT(checker, declarator->at, "write `extern __shared__ %s %s[];`, and give its extents in `shared`",
             spelt(checker, element), declarator->text);
      declare(checker, SYMBOL_OPAQUE, declarator->text, type_opaque(), declarator->at);
      continue;
    }
    Symbol *symbol = dynamic_shared_pointer(checker, declarator->text, element, declarator->at);
    const Symbol *visible = look_up_local(checker, declarator->text);
    if (visible && visible != symbol && !is_opaque(symbol->type))
      REPORT(checker, declarator->at, "another '%s' hides the shared view here", declarator->text);
    if (!visible) bind_name(checker, declarator->text, symbol);
  }
  tree_replace(declaration, &(Node){NODE_EMPTY, .at = declaration->at});
}

typedef struct {
  Checker *checker;
  Names names;
  SymbolList views;
  Map pointers; /* from each of those to the symbol that takes its place */
} Moves;

static void note_move(const Access *access, void *context) {
  Moves *moves = context;
  Symbol *view = access->place->kind == NODE_NAME ? access->place->symbol : NULL;
  if (!view || view->kind != SYMBOL_VIEW || access->kind == ACCESS_READ || access->kind == ACCESS_BORROW) return;
  if (!map_get_at(&moves->pointers, view)) PUSH(moves->checker->arena, moves->views, view);
  map_put_at(moves->checker->arena, &moves->pointers, view, view);
}

static void take_name(Node *node, void *names) {
  names_take(names, node->text);
  if (node->specifiers) names_take(names, node->specifiers->name);
}

static bool use_pointer(Node *node, void *context) {
  Symbol *pointer = node->kind == NODE_NAME && node->symbol ? map_get_at(context, node->symbol) : NULL;
  if (pointer) node->text = (node->symbol = pointer)->name;
  return true;
}

void split_moved_views(Checker *checker, Node *body) {
  Arena *arena = checker->arena;
  Moves moves = {checker, .names.arena = arena};
  access_walk(body, note_move, &moves);
  if (!moves.views.count) return;
  tree_walk_all(body, take_name, &moves.names);
  FOR_EACH (binding, checker->declared) names_take(&moves.names, (*binding)->name);
  NodeList statements = {0};
  FOR_EACH (each, moves.views) {
    Symbol *view = *each;
    Node *declaration =
        declare_pointer(checker, names_claim(&moves.names, "%s_at", view->name), view->type->element, view->at);
    Node *declarator = declaration->items.items[0];
    declarator->init = arena_copy(
        arena, &(Node){NODE_NAME, .at = view->at, view->name, .type = view->type, .symbol = view}, sizeof(Node));
    map_put_at(arena, &moves.pointers, view, declarator->symbol);
    PUSH(arena, statements, declaration);
  }
  tree_walk(body, use_pointer, &moves.pointers);
  FOR_EACH (item, body->items) PUSH(arena, statements, *item);
  body->items = statements;
}
