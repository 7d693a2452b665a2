/* Turns each use of an `atomic` or `accumulate` view into a call of atomics.cuh. */
#include "check/builtins.h"
#include "lower/lowering.h"

#include <string.h>

/* An assignment, ++, -- or atomic_add, as `place op= operand`. */
typedef struct {
  Operator op;
  Node *operand;
  bool gives_old; /* or nothing */
} Update;

static Update update_of(Arena *arena, const Access *access) {
  const Node *user = access->user;
  if (user->kind == NODE_CALL) return (Update){OP_ADD, user->items.items[1], true};
  if (user->kind == NODE_ASSIGN) return (Update){user->op, user->right, access->is_discarded};
  Node *one = build_integer(arena, 1);
  one->type = type_builtin("int");
  const bool adds = user->op == OP_PRE_INCREMENT || user->op == OP_POST_INCREMENT;
  return (Update){adds ? OP_ADD : OP_SUBTRACT, one, access->is_discarded || user->op >= OP_POST_INCREMENT};
}

static Node *apply(Arena *arena, const char *function) { return build_name(arena, "WW_APPLY(%s)", function); }

/* Accumulating */

/* The operand as a value of the place's own type, to be added. */
static Node *addend_of(Lowering *lowering, const Type *type, Update update) {
  Arena *arena = lowering->arena;
  const char *name = spell_type(lowering, type);
  Node *addend = update.operand;
  if (type->kind == TYPE_VECTOR && addend->type && type_is_scalar(addend->type))
    addend = BUILD_CALL(arena, "WW_SPREAD", build_name(arena, "%s", name), addend);
  if (update.op == OP_ADD) return addend;
  if (type_is_record(type))
    return BUILD_CALL(arena, field_function(lowering, FIELDS_SUBTRACT, type), build_name(arena, "{}"), addend);
  if (type->kind == TYPE_VECTOR) return BUILD_CALL(arena, "ww_negated", addend);
  const bool converts = !(addend->type && type_equal(type, addend->type));
  return build_unary(arena, OP_NEGATE, converts ? build_cast(arena, name, addend) : addend);
}

static Node *accumulation(Function *function, const Access *access) {
  Arena *arena = function->arena;
  Lowering *lowering = function->lowering;
  const Type *type = access->place->type, *scalar = type_sole_scalar(type);
  Node *addend = addend_of(lowering, type, update_of(arena, access));
  const bool trades = plan_lanes(access->root)->has_mask;
  if (!trades && !type_is_record(type)) return BUILD_CALL(arena, "ww_accumulate", access->place, addend);
  if (!scalar) return BUILD_CALL(arena, field_function(lowering, FIELDS_ACCUMULATE, type), access->place, addend);
  return BUILD_CALL(arena, trades ? "WW_ADD_FIELDS_ACROSS" : "WW_ADD_FIELDS",
                    trades ? mask_argument(function, access->root, NULL) : NULL,
                    build_name(arena, "%s", spell_type(lowering, scalar->canonical)), access->place, addend);
}

/* Atomic views */

const char *lock_symbol(LockStorage storage) {
  return storage == LOCKS_DEVICE ? "ww_device_locks" : "ww_constant_locks";
}

static const char *locks_of(const InstancePlan *plan, const ViewPlan *view) {
  if (view->arg->kind == ARG_SHARED) return "WW_BLOCK_LOCKS";
  return plan->locks == LOCKS_PARAM ? plan_param(plan, PARAM_LOCKS, NULL)->name : lock_symbol(plan->locks);
}

static Node *atomic_place(const Function *function, const Access *access, const ViewPlan *view) {
  Arena *arena = function->arena;
  Node *place = build_moved(arena, access->place);
  if (access->place != access->root)
    place = BUILD_CALL(arena, "ww_part", build_name(arena, "%s", view->arg->name), place);
  if (view->protocol != ATOMIC_LOCK && view->protocol != ATOMIC_CAS128) return place;
  return BUILD_CALL(arena, "ww_locked", build_name(arena, "%s", locks_of(function->lowering->plan, view)), place);
}

/* The header's own function for an update, or NULL where converting the operand first would change the result. */
static const char *named_update(const Type *type, Update update) {
  const Type *given = update.operand->type;
  const bool is_exact = given && (type_equal(type, given) || (type->kind == TYPE_FLOAT && type_is_scalar(given)) ||
                                  (type->kind == TYPE_INTEGER && type_is_integer(given)));
  if (!is_exact || type->kind == TYPE_BOOL) return NULL;
  if (update.op == OP_ADD) return update.gives_old ? "ww_atomic_add" : "ww_atomic_add_fetch";
  if (update.op == OP_SUBTRACT) return update.gives_old ? "ww_atomic_sub" : "ww_atomic_sub_fetch";
  if (!update.gives_old) return NULL;
  return update.op == OP_BIT_AND   ? "ww_atomic_and"
         : update.op == OP_BIT_OR  ? "ww_atomic_or"
         : update.op == OP_BIT_XOR ? "ww_atomic_xor"
                                   : NULL;
}

static Node *atomic_update(Function *function, const Access *access, Node *place) {
  Arena *arena = function->arena;
  const Type *type = access->place->type;
  const Update update = update_of(arena, access);
  const char *general = update.gives_old ? "ww_atomic_update" : "ww_atomic_update_fetch";
  if (type_is_record(type))
    return BUILD_CALL(
        arena, general, place,
        apply(arena, field_function(function->lowering, update.op == OP_ADD ? FIELDS_ADD : FIELDS_SUBTRACT, type)),
        update.operand);
  const char *own = access->kind == ACCESS_ATOMIC ? "ww_atomic_add" : named_update(type, update);
  if (own) return BUILD_CALL(arena, own, place, update.operand);
  return BUILD_CALL(arena, general, place, build_name(arena, "WW_OPERATOR(%s)", operator_spelling(update.op)),
                    update.operand);
}

static void lower_atomic_call(Function *function, const Access *access, Node *place) {
  Arena *arena = function->arena;
  Node *call = access->user;
  const Type *type = access->place->type;
  /* Padding holds anything, and must not decide a comparison. */
  if (strcmp(call->text, "atomic_compare_exchange") == 0 && type->kind == TYPE_STRUCT && !type_sole_scalar(type))
    PUSH(arena, call->items, apply(arena, field_function(function->lowering, FIELDS_SAME, type)));
  call->text = arena_format(arena, "ww_%s", call->text);
  call->items.items[0] = place;
  if (call->builtin->kind != BUILTIN_ATOMIC_UPDATE) return;
  const Helper *helper = call->items.items[1]->symbol->helper;
  Node *operand = call->items.items[2];
  if (operand->kind == NODE_BRACES && !operand->specifiers) {
    const char *name = spell_type(function->lowering, helper_parameter(helper, 1)->symbol->type);
    operand->specifiers = arena_copy(arena, &(Specifiers){.name = name}, sizeof(Specifiers));
  }
  wrap_in_call(arena, call->items.items[1], "WW_APPLY");
}

/* An integer that is given a float is rounded after the addition, which no hardware add does. */
static bool rounds_each_step(const Access *access) {
  const Node *operand = access->kind == ACCESS_UPDATE ? access->user->right : NULL;
  return operand && operand->type && operand->type->kind == TYPE_FLOAT && type_is_integer(access->place->type);
}

bool lower_atomic_access(Function *function, const Access *access, const ViewPlan *view) {
  Arena *arena = function->arena;
  const bool updates =
      access->kind == ACCESS_UPDATE || (access->kind == ACCESS_ATOMIC && strcmp(access->user->text, "atomic_add") == 0);
  function->lowering->module->needs[HEADER_ATOMICS] = true;
  if (view->protocol == ATOMIC_FIELDS) {
    if (updates)
      become(access->user, rounds_each_step(access) ? atomic_update(function, access, access->place)
                                                    : accumulation(function, access));
    return updates;
  }
  Node *place = atomic_place(function, access, view);
  if (updates)
    become(access->user, atomic_update(function, access, place));
  else if (access->kind == ACCESS_ATOMIC)
    lower_atomic_call(function, access, place);
  else if (access->kind == ACCESS_WRITE)
    become(access->user, BUILD_CALL(arena, "ww_atomic_store", place, access->user->right));
  else
    become(access->place, BUILD_CALL(arena, "ww_atomic_load", place));
  return true;
}
