/* Turns each use of an `atomic` or `accumulate` view into a call of atomics.cuh:
 *
 *     count()++           ->  ww_atomic_add(count(), 1)
 *     best(i).key *= 2    ->  ww_atomic_update(ww_locked(locks, ww_part(best.data, best(i).key)), WW_OPERATOR(*), 2)
 *     force(j) -= f       ->  ww_accumulate(force(j), ww_negated(f)) */
#include "check/builtins.h"
#include "lower/lowering.h"

/* An assignment, ++, -- or atomic_add, as `place op= operand`. */
typedef struct {
  Operator op;
  Node *operand;
  bool gives_old; /* or nothing */
} Update;

static bool is_atomic_add(const Access *access) {
  ReduceOp operation;
  return access->kind == ACCESS_ATOMIC && builtin_combines(access->user->builtin, &operation) &&
         operation == REDUCE_SUM;
}

static Update update_of(Arena *arena, const Access *access) {
  const Node *user = access->user;
  if (user->kind == NODE_CALL) return (Update){OP_ADD, user->items.items[1], true};
  if (user->kind == NODE_ASSIGN) return (Update){user->op, user->right, access->is_discarded};
  const bool adds = user->op == OP_PRE_INCREMENT || user->op == OP_POST_INCREMENT;
  const bool is_postfix = user->op == OP_POST_INCREMENT || user->op == OP_POST_DECREMENT;
  return (Update){adds ? OP_ADD : OP_SUBTRACT, make_integer(arena, 1), access->is_discarded || is_postfix};
}

static Node *call_for_type(Arena *arena, const Type *result, const char *name, const Type *type, NodeList arguments) {
  Node *call = make_call(arena, result, name, arguments);
  return with_template_arguments(arena, call, NODES(arena, make_type_argument(arena, type_unqualified(arena, type))));
}

/* Accumulating */

/* The operand as a value of the place's own type, to be added. */
static Node *addend_of(Lowering *lowering, const Type *type, Update update) {
  Arena *arena = lowering->arena;
  Node *addend = update.operand;
  if (type->kind == TYPE_VECTOR && addend->type && type_is_scalar(addend->type))
    addend = call_for_type(arena, type, "ww_spread", type, NODES(arena, addend));
  if (update.op == OP_ADD) return addend;
  if (type_is_record(type))
    return MAKE_CALL(arena, type, field_function(lowering, FIELDS_SUBTRACT, type),
                     make_braces(arena, type, (NodeList){0}), addend);
  if (type->kind == TYPE_VECTOR) return MAKE_CALL(arena, type, "ww_negated", addend);
  return make_unary(arena, OP_NEGATE, make_converted(arena, type, addend));
}

static Node *accumulation(Function *function, const Access *access) {
  Arena *arena = function->arena;
  const Type *type = access->place->type, *scalar = type_sole_scalar(type);
  Node *place = access->place, *addend = addend_of(function->lowering, type, update_of(arena, access));
  if (lanes_at(function, access->root)->has_mask)
    return call_for_type(arena, type_void(), "ww_add_fields_across", scalar,
                         NODES(arena, mask_argument(function, access->root, NULL), place, addend));
  if (!type_is_record(type)) return MAKE_CALL(arena, type_void(), "ww_accumulate", place, addend);
  if (scalar) return call_for_type(arena, type_void(), "ww_add_fields", scalar, NODES(arena, place, addend));
  return MAKE_CALL(arena, type_void(), field_function(function->lowering, FIELDS_ACCUMULATE, type), place, addend);
}

/* Atomic views */

const char *lock_symbol(LockStorage storage) {
  return storage == LOCKS_DEVICE ? "ww_device_locks" : "ww_constant_locks";
}

static Node *locks_of(Arena *arena, const BodyPlan *plan, const ViewPlan *view) {
  if (view->arg->kind == ARG_SHARED) return make_foreign_name(arena, type_opaque(), "WW_BLOCK_LOCKS");
  if (plan->locks == LOCKS_PARAM) return make_name(arena, plan_param(plan, PARAM_LOCKS, NULL));
  return make_foreign_name(arena, type_opaque(), lock_symbol(plan->locks));
}

static Node *atomic_place(const Function *function, const Access *access, const ViewPlan *view) {
  Arena *arena = function->arena;
  Node *place = tree_moved(arena, access->place);
  if (access->place != access->root)
    place = MAKE_CALL(arena, place->type, "ww_part", make_name(arena, view->arg->symbol), place);
  if (view->protocol != ATOMIC_LOCK && view->protocol != ATOMIC_CAS128) return place;
  return MAKE_CALL(arena, place->type, "ww_locked", locks_of(arena, function->plan, view), place);
}

static bool converts_exactly(const Type *given, const Type *type) {
  if (!given || type->kind == TYPE_BOOL) return false;
  if (type->kind == TYPE_FLOAT) return type_is_scalar(given);
  return type->kind == TYPE_INTEGER ? type_is_integer(given) : type_equal(type, given);
}

/* The header's own function for an update, or NULL where converting the operand first would change the result. */
static const char *named_update(const Type *type, Update update) {
  if (!converts_exactly(update.operand->type, type)) return NULL;
  switch (update.op) {
  case OP_ADD: return update.gives_old ? "ww_atomic_add" : "ww_atomic_add_fetch";
  case OP_SUBTRACT: return update.gives_old ? "ww_atomic_sub" : "ww_atomic_sub_fetch";
  case OP_BIT_AND: return update.gives_old ? "ww_atomic_and" : NULL;
  case OP_BIT_OR: return update.gives_old ? "ww_atomic_or" : NULL;
  case OP_BIT_XOR: return update.gives_old ? "ww_atomic_xor" : NULL;
  default: return NULL;
  }
}

static Node *atomic_update(Function *function, const Access *access, Node *place) {
  Arena *arena = function->arena;
  const Type *type = access->place->type;
  const Update update = update_of(arena, access);
  const char *general = update.gives_old ? "ww_atomic_update" : "ww_atomic_update_fetch";
  if (type_is_record(type)) {
    const char *name = field_function(function->lowering, update.op == OP_ADD ? FIELDS_ADD : FIELDS_SUBTRACT, type);
    return MAKE_CALL(arena, type, general, place, make_applied(arena, name), update.operand);
  }
  const char *own = access->kind == ACCESS_ATOMIC ? "ww_atomic_add" : named_update(type, update);
  if (own) return MAKE_CALL(arena, type, own, place, update.operand);
  return MAKE_CALL(arena, type, general, place, make_operator(arena, update.op), update.operand);
}

static void lower_atomic_call(Function *function, const Access *access, Node *place) {
  Arena *arena = function->arena;
  Node *call = access->user;
  const Type *type = access->place->type;
  call->text = arena_format(arena, "ww_%s", call->text);
  call->items.items[0] = place;

  /* Padding holds anything, and must not decide a comparison. */
  if (call->builtin->kind == BUILTIN_ATOMIC_COMPARE && type->kind == TYPE_STRUCT && !type_sole_scalar(type))
    PUSH(arena, call->items, make_applied(arena, field_function(function->lowering, FIELDS_SAME, type)));
  if (call->builtin->kind != BUILTIN_ATOMIC_UPDATE) return;

  /* A template cannot tell the type of bare braces. */
  Node **operand = &call->items.items[2];
  const Helper *helper = call->items.items[1]->symbol->helper;
  if ((*operand)->kind == NODE_BRACES && !(*operand)->specifiers)
    *operand = make_compound(arena, helper_parameter(helper, 1)->symbol->type, (*operand)->items);
  call->items.items[1] = MAKE_CALL(arena, type_opaque(), "WW_APPLY", call->items.items[1]);
}

/* An integer that is given a float is rounded after the addition, which no hardware add does. */
static bool rounds_each_step(const Access *access) {
  const Node *operand = access->kind == ACCESS_UPDATE ? access->user->right : NULL;
  return operand && operand->type && operand->type->kind == TYPE_FLOAT && type_is_integer(access->place->type);
}

bool lower_atomic_access(Function *function, const Access *access, const ViewPlan *view) {
  Arena *arena = function->arena;
  const Type *type = access->place->type;
  const bool updates = access->kind == ACCESS_UPDATE || is_atomic_add(access);
  function->lowering->module->needs[HEADER_ATOMICS] = true;
  if (view->protocol == ATOMIC_FIELDS) {
    if (updates && rounds_each_step(access))
      become(access->user, atomic_update(function, access, access->place));
    else if (updates)
      become(access->user, accumulation(function, access));
    return updates;
  }

  Node *place = atomic_place(function, access, view);
  if (updates)
    become(access->user, atomic_update(function, access, place));
  else if (access->kind == ACCESS_ATOMIC)
    lower_atomic_call(function, access, place);
  else if (access->kind == ACCESS_WRITE)
    become(access->user, MAKE_CALL(arena, type, "ww_atomic_store", place, access->user->right));
  else
    become(access->place, MAKE_CALL(arena, type, "ww_atomic_load", place));
  return true;
}
