/* Finds how the body uses each view, and chooses the path of its loads and stores. */
#include "check/access.h"
#include "check/builtins.h"
#include "plan/planner.h"

#include <string.h>

typedef struct {
  Planner *planner;
  int *sites;        /* for each view: the elements that the body names */
  bool *is_in_order; /* whether the last of them walks through the view once, along its contiguous dimension */
  NodeList loops;    /* round the node in hand */
} Census;

const ViewPlan *plan_view(const InstancePlan *plan, const Arg *arg) {
  FOR_EACH (view, plan->views)
    if (view->arg == arg) return view;
  return NULL;
}

const Arg *subscripted_view(const Node *root) {
  const Symbol *symbol = root->kind == NODE_SUBSCRIPT && root->left->kind == NODE_NAME ? root->left->symbol : NULL;
  return symbol && symbol->kind == SYMBOL_VIEW ? symbol->arg : NULL;
}

static bool is_in_order(const Planner *planner, const Node *element) {
  const Arg *view = element->symbol->arg;
  const Mapping *mapping = &planner->plan->mapping;
  if (!mapping->axes.count || planner->instance->lanes > 1 || !element->items.count || view->layout == LAYOUT_STRIDE)
    return false;
  const Node *index = element->items.items[dimension_from_fastest(view, 0)];
  return index->kind == NODE_NAME && index->symbol == mapping->axes.items[0]->index;
}

static bool has_index(const Node *element, const Symbol *symbol) {
  FOR_EACH (index, element->items)
    if ((*index)->kind == NODE_NAME && (*index)->symbol == symbol) return true;
  return false;
}

/* Whether each index of the range, and each trip of each loop, names another element. */
static bool never_repeats(const Census *census, const Node *element) {
  FOR_EACH (range, census->planner->instance->ranges)
    if (!has_index(element, range->index)) return false;
  FOR_EACH (loop, census->loops) {
    const Node *init = (*loop)->init;
    if (!init || init->kind != NODE_DECLARATION || !init->items.count ||
        !has_index(element, init->items.items[0]->symbol))
      return false;
  }
  return true;
}

static bool count_use(Node *node, void *context) {
  Census *census = context;
  if (tree_is_loop(node)) {
    PUSH(census->planner->arena, census->loops, node);
    for (size_t i = 0; i < COUNT_OF(node->child); i++) tree_walk(node->child[i], count_use, census);
    census->loops.count--;
    return false;
  }
  if (!node->symbol || node->symbol->kind != SYMBOL_VIEW) return true;
  ViewPlan *view = (ViewPlan *)plan_view(census->planner->plan, node->symbol->arg);
  const ptrdiff_t place = view - census->planner->plan->views.items;
  view->is_pointer |= node->kind == NODE_NAME;
  if (node->kind != NODE_ELEMENT) return true;
  view->is_indexed = true;
  census->sites[place]++;
  census->is_in_order[place] = is_in_order(census->planner, node) && never_repeats(census, node);
  return true;
}

static void note_change(const Access *access, void *plan) {
  const Symbol *symbol = access->root->symbol;
  if (!symbol || !symbol->arg || (symbol->kind != SYMBOL_VIEW && symbol->kind != SYMBOL_REDUCTION)) return;
  const Node *user = access->user;
  const Operator own = symbol->kind == SYMBOL_VIEW || symbol->arg->reduce == REDUCE_SUM ? OP_ADD
                       : symbol->arg->reduce == REDUCE_PRODUCT                          ? OP_MULTIPLY
                                                                                        : OP_COMMA;
  const bool adds =
      access->kind == ACCESS_ATOMIC
          ? strcmp(user->text, "atomic_add") == 0
          : access->kind == ACCESS_UPDATE &&
                (user->op == own || (own == OP_ADD && (user->kind == NODE_UNARY || user->op == OP_SUBTRACT)));
  /* An integer that is given floats is rounded at each step, so the sum so far would matter. */
  const bool rounds = access->kind == ACCESS_UPDATE && user->right && user->right->type &&
                      type_is_integer(access->place->type) && !type_is_integer(user->right->type);
  ViewPlan *view = (ViewPlan *)plan_view(plan, symbol->arg);
  view->is_changed |= !adds || rounds || !access->is_discarded;
  view->is_updated |= access->kind == ACCESS_UPDATE || access->kind == ACCESS_ADDRESS || view->is_pointer;
}

static void note_subscript(const Access *access, void *plan) {
  const Arg *arg = subscripted_view(access->root);
  if (arg && access->kind != ACCESS_ADDRESS) ((ViewPlan *)plan_view(plan, arg))->is_subscripted = true;
}

static void note_moved_pointer(const Access *access, void *plan) {
  const Symbol *symbol = access->root->kind == NODE_NAME ? access->root->symbol : NULL;
  if (symbol && symbol->kind == SYMBOL_VIEW && access->kind != ACCESS_READ && access->kind != ACCESS_BORROW)
    ((ViewPlan *)plan_view(plan, symbol->arg))->is_subscripted = false;
}

static void plan_loads(Planner *planner, ViewPlan *view, bool is_read_once, bool has_gather) {
  const Arg *arg = view->arg;
  const bool is_const = arg->traits & TRAIT_CONST;
  if (arg->symbol->type->element->is_volatile) return;
  /* Under restrict, a compiler may keep an element in a register while other threads have their turn. */
  view->is_restrict = !(arg->traits & TRAIT_MAY_ALIAS) && (is_const || !planner->shares_writes);
  if (arg->traits & TRAIT_MAY_ALIAS) {
    decide(planner, arg->name, NULL, "no restrict and no read-only loads, since it may overlap another view");
  } else if (arg->traits & TRAIT_RANDOM_ACCESS) {
    view->load = LOAD_CACHED;
    decide(planner, arg->name, NULL, "read-only loads, kept in L1, since it is random_access");
  } else if ((arg->traits & TRAIT_STREAMING) && !is_const && view->is_updated) {
    decide(planner, arg->name, "read an element once and assign it once",
           "not streamed, since nvcc may move a streaming load across an update in place");
  } else if (arg->traits & TRAIT_STREAMING) {
    view->load = LOAD_STREAMING;
    decide(planner, arg->name, NULL, "streamed past L1, since each element is touched once");
  } else if (is_const && is_read_once && has_gather) {
    view->load = LOAD_STREAMING;
    decide(planner, arg->name, NULL, "streamed past L1, since it is read in order, and the gathers need the room");
  }
}

static void plan_reduction(Planner *planner, ViewPlan *view) {
  enum { SLOT_ALIGNMENT = 16 };
  view->slot_offset = planner->plan->reduce_bytes;
  view->slot_bytes = (view->arg->type->size + SLOT_ALIGNMENT - 1) / SLOT_ALIGNMENT * SLOT_ALIGNMENT;
  planner->plan->reduce_bytes += view->slot_bytes;
  planner->plan->cooperates = true;
  decide(planner, view->arg->name, NULL,
         "reduced in each block, and then by the last block to finish, always in the same order");
}

static void add_views(Planner *planner, ArgList args) {
  FOR_EACH (each, args) {
    const Arg *arg = *each;
    if (!arg->exists || arg->kind == ARG_SCALAR) continue;
    const size_t alignment = arg->alignment > arg->type->alignment ? arg->alignment : arg->type->alignment;
    PUSH(planner->arena, planner->plan->views,
         (ViewPlan){arg, .is_written = !(arg->traits & TRAIT_CONST), .alignment = alignment});
  }
}

void plan_views(Planner *planner) {
  InstancePlan *plan = planner->plan;
  add_views(planner, planner->instance->args);
  add_views(planner, planner->instance->shared);
  Census census = {planner, NEW_ARRAY(planner->arena, int, plan->views.count),
                   .is_in_order = NEW_ARRAY(planner->arena, bool, plan->views.count)};
  tree_walk(plan_body(plan), count_use, &census);
  access_walk(plan_body(plan), note_change, plan);
  access_walk(plan_body(plan), note_subscript, plan);
  access_walk(plan_body(plan), note_moved_pointer, plan);
  bool has_gather = false;
  FOR_EACH (view, plan->views)
    has_gather |= (view->arg->traits & TRAIT_RANDOM_ACCESS) && (view->is_indexed || view->is_pointer);
  for (size_t i = 0; i < plan->views.count; i++) {
    ViewPlan *view = &plan->views.items[i];
    if (view->arg->kind == ARG_REDUCTION)
      plan_reduction(planner, view);
    else if (view->arg->traits & (TRAIT_ATOMIC | TRAIT_ACCUMULATE))
      plan_protocol(planner, view);
    else if (view->arg->kind == ARG_VIEW)
      plan_loads(planner, view, census.sites[i] == 1 && census.is_in_order[i] && !view->is_pointer, has_gather);
  }
}
