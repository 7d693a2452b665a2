/* Refuses every use of an `atomic` or `accumulate` view that would get round its protocol. */
#include "check/access.h"
#include "check/builtins.h"
#include "check/checker.h"
#include "syntax/compare.h"

typedef struct {
  const Node *element;
  bool is_found;
} Search;

static bool find_element(Node *node, void *context) {
  Search *search = context;
  search->is_found |= node->symbol == search->element->symbol && tree_equal(node, search->element);
  return !search->is_found;
}

static void check_two_steps(Checker *checker, const Access *access) {
  Search search = {.element = access->root};
  tree_walk(access->user->right, find_element, &search);
  if (search.is_found)
    diag_warning(
        checker->diagnostics, access->user->at,
        "this reads and writes the atomic view '%s' in two steps, so an update in between is lost; use a compound "
        "assignment or atomic_update",
        access->root->symbol->name);
}

static bool only_adds(const Access *access) {
  const Node *user = access->user;
  if (access->kind == ACCESS_ATOMIC) return builtin_has(user->builtin, BUILTIN_SUMS);
  return access->kind == ACCESS_UPDATE && (user->kind == NODE_UNARY || user->op == OP_ADD || user->op == OP_SUBTRACT);
}

static void check_accumulation(Checker *checker, const Access *access, const Arg *view) {
  if (only_adds(access) && access->is_discarded) return;
  /* A block must clear its own sums, and read them in the end. */
  if (view->kind == ARG_SHARED &&
      (access->kind == ACCESS_READ || access->kind == ACCESS_BORROW || access->kind == ACCESS_WRITE))
    return;
  const bool reads = only_adds(access) || access->kind == ACCESS_READ || access->kind == ACCESS_BORROW;
  REPORT(checker, access->root->at,
         "'%s' is an accumulate view, so it can only be added to, not %s; make it atomic for that", view->name,
         reads ? "read" : "changed in another way");
}

static void check_access(const Access *access, void *context) {
  Checker *checker = context;
  const Symbol *symbol = access->root->symbol;
  if (!symbol || symbol->kind != SYMBOL_VIEW || !(symbol->arg->traits & (TRAIT_ATOMIC | TRAIT_ACCUMULATE))) return;
  const bool is_atomic = symbol->arg->traits & TRAIT_ATOMIC;
  if (access->root->kind == NODE_NAME || access->kind == ACCESS_ADDRESS)
    REPORT(checker, access->root->at,
           "'%s' is an %s view, so there can be no pointer or reference to its elements; write %s(...)", symbol->name,
           is_atomic ? "atomic" : "accumulate", symbol->name);
  else if (!is_atomic)
    check_accumulation(checker, access, symbol->arg);
  else if (access->kind == ACCESS_WRITE)
    check_two_steps(checker, access);
}

void check_view_uses(Checker *checker, Node *body) { access_walk(body, check_access, checker); }
