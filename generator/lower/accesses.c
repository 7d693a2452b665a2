/* Sends each read and write of memory down the path that the plan chose for its view, and shows those that may touch
 * shared memory to the race checker. */
#include "base/lines.h"
#include "lower/lowering.h"

static bool may_be_shared(const Access *access) {
  for (const Node *part = access->place;; part = part->operand) {
    if (part->facts && part->facts->space >= SPACE_SHARED) return true;
    if (part == access->root) return false;
  }
}

static const char *site_of(Arena *arena, const Node *place) {
  return arena_format(arena, "%p %zu", (const void *)place->at.source, place->at.offset);
}

typedef struct {
  Arena *arena;
  Map *sites;
} SiteList;

static void note_site(const Access *access, void *context) {
  const SiteList *list = context;
  if (may_be_shared(access)) map_put(list->arena, list->sites, site_of(list->arena, access->place), access->place);
}

/* If one caller's pointer leads to shared memory, the helper is marked for all, so that it needs no second copy. */
void note_shared_sites(Arena *arena, ModuleLowering *module, const InstancePlan *plan) {
  FOR_EACH (function, plan->facts->functions)
    if (plan->has_shared && (*function)->helper)
      access_walk((*function)->tree, note_site, &(SiteList){arena, &module->shared_sites});
}

static void lower_global_access(Function *function, const Access *access, const ViewPlan *view) {
  Arena *arena = function->arena;
  if (access->kind == ACCESS_READ && view->load != LOAD_PLAIN)
    wrap_in_call(arena, access->place, view->load == LOAD_CACHED ? "ww_load_cached" : "ww_load_streaming");
  if (access->kind == ACCESS_WRITE && view->load == LOAD_STREAMING)
    become(access->user, BUILD_CALL(arena, "ww_store_streaming", access->place, access->user->right));
}

static bool is_watched(const Function *function, const Access *access) {
  const Lowering *lowering = function->lowering;
  if (lowering->plan->has_shared && may_be_shared(access)) return true;
  const Map *sites = &lowering->module->shared_sites;
  return sites->count && map_get(sites, site_of(function->arena, access->place));
}

static bool is_braces(const Node *node) { return node->kind == NODE_BRACES; }

/* To the preprocessor, a comma between braces would end the argument. */
static void guard_commas(Arena *arena, NodeList arguments) {
  FOR_EACH (argument, arguments)
    if (tree_contains(*argument, is_braces)) wrap_in_call(arena, *argument, "");
}

static void check_subscript(const Function *function, const Access *access) {
  Arena *arena = function->arena;
  const ViewPlan *view = plan_view(function->lowering->plan, subscripted_view(access->root));
  if (!view || !view->is_subscripted || access->kind == ACCESS_ADDRESS) return;
  const StringList extents = view->extents;
  Node *count = build_name(arena, "%s%s", extents.count > 1 ? "(int64_t)" : "",
                           extents.count ? joined(arena, extents, " * ") : "1");
  Node *check = BUILD_CALL(arena, "WW_INDEX", build_name(arena, "%s", view->arg->name), build_integer(arena, 0),
                           access->root->right, count);
  guard_commas(arena, check->items);
  access->root->right = check;
}

static void lower_access(const Access *access, void *context) {
  Function *function = context;
  check_subscript(function, access);
  const Arg *arg = element_view(access->root);
  const ViewPlan *view = arg ? plan_view(function->lowering->plan, arg) : NULL;
  if (view && view->protocol != ATOMIC_NONE && lower_atomic_access(function, access, view)) return;
  if (access->kind == ACCESS_ADDRESS || !access->place->type || access->place->type->kind == TYPE_OPAQUE) return;
  const bool reads = access->kind == ACCESS_READ || access->kind == ACCESS_BORROW;
  if (access->place->type->is_volatile) {
    if (reads) wrap_in_call(function->arena, access->place, "WW_VOLATILE");
  } else if (arg && arg->kind == ARG_VIEW) {
    lower_global_access(function, access, view);
  } else if (is_watched(function, access)) {
    wrap_in_call(function->arena, access->place, reads ? "WW_READ" : "WW_WRITE");
  }
}

/* v[c], where v is a vector or a struct of one scalar type. */
static void lower_field_index(Function *function, Node *node) {
  Arena *arena = function->arena;
  const Type *whole = node->left->type;
  if (whole->kind == TYPE_VECTOR && node->right->is_constant) {
    become(node, &(Node){NODE_MEMBER, .operand = node->left,
                         .text = whole->canonical->fields.items[node->right->constant].name});
    return;
  }
  become(node,
         BUILD_CALL(arena, "WW_FIELD", build_name(arena, "%s", spell_type(function->lowering, node->type->canonical)),
                    node->left, node->right));
  guard_commas(arena, node->items);
}

static bool lower_indexing(Node *node, void *context) {
  Function *function = context;
  const Type *whole = node->kind == NODE_SUBSCRIPT ? node->left->type : NULL;
  if (whole && (whole->kind == TYPE_VECTOR || type_is_record(whole))) lower_field_index(function, node);
  if (node->kind == NODE_ELEMENT) guard_commas(function->arena, node->items);
  return true;
}

void lower_accesses(Function *function, Node *tree) {
  access_walk(tree, lower_access, function);
  tree_walk(tree, lower_indexing, function);
}
