/* Some of CUDA's functions whose signatures say "any type" are overloads for a few types each, and its half is a class
 * with few volatile members. This refuses, or spells out, what nvcc would find no overload for. */
#include "check/access.h"
#include "check/builtins.h"
#include "check/checker.h"

#include <string.h>

static const char USE_ATOMIC_VIEW[] = "an `atomic` view takes any type";

/* Each list of types has a comma before and after every name. */
static const struct {
  const char *types, *advice;
} overloads[] = {
    [OVERLOADS_ATOMIC_ADD] =
        {",int,unsigned,unsigned long long,float,double,half,half2,bfloat16,bfloat162,float2,float4,", USE_ATOMIC_VIEW},
    [OVERLOADS_SCOPED_ADD] = {",int,unsigned,unsigned long long,float,double,float2,float4,", USE_ATOMIC_VIEW},
    [OVERLOADS_ATOMIC_SUB] = {",int,unsigned,", USE_ATOMIC_VIEW},
    [OVERLOADS_ATOMIC_EXCHANGE] = {",int,unsigned,unsigned long long,float,", USE_ATOMIC_VIEW},
    [OVERLOADS_ATOMIC_CAS] = {",int,unsigned,unsigned long long,unsigned short,", USE_ATOMIC_VIEW},
    [OVERLOADS_SCOPED_CAS] = {",int,unsigned,unsigned long long,", USE_ATOMIC_VIEW},
    [OVERLOADS_ATOMIC_INTEGER] = {",int,unsigned,unsigned long long,long long,", USE_ATOMIC_VIEW},
    [OVERLOADS_REDUCE] = {",int,unsigned,", "warp_sum, warp_min and warp_max take any number"},
    [OVERLOADS_MATCH] = {",int,unsigned,long,unsigned long,long long,unsigned long long,float,double,",
                         "warp_match takes any number"},
    [OVERLOADS_DOT] = {",int,unsigned,", "it sums into an int or an unsigned"},
    [OVERLOADS_STORED_REAL] = {",float,double,", "it stores floats or doubles"},
};

static bool moves_in_one_piece(const Type *element) {
  if (element->kind != TYPE_VECTOR) return type_is_scalar(element) && element->kind != TYPE_BOOL && !element->is_enum;
  return element->length % 2 == 0 && element->size <= 16 && !type_is_complex(element) &&
         element != type_builtin("long2") && element != type_builtin("ulong2");
}

/* What to do instead, or NULL if CUDA has the function for that type. */
static const char *advice_for(Checker *checker, BuiltinOverloads set, const Type *type) {
  if (set == OVERLOADS_ALL) return NULL;
  if (set == OVERLOADS_CACHED_ACCESS)
    return moves_in_one_piece(type) ? NULL : "a `random_access` or `streaming` view takes any type";
  const char *listed = arena_format(checker->arena, ",%s,", spelt(checker, type));
  return !type->is_enum && strstr(overloads[set].types, listed) ? NULL : overloads[set].advice;
}

static bool mixes_signs(const Node *call, const Type *word) {
  const Type *other = type_builtin(word->is_signed ? "unsigned" : "int");
  FOR_EACH (argument, call->items)
    if (type_promote((*argument)->type) == other) return true;
  return false;
}

void check_overload(Checker *checker, const Node *call, const Type *type) {
  if (is_opaque(type)) return;
  const char *advice = advice_for(checker, call->builtin->overloads, type->canonical);
  if (advice)
    REPORT(checker, call->at, "CUDA has no %s for %s; %s", call->text, spelt(checker, type->canonical), advice);
  else if (call->builtin->overloads == OVERLOADS_DOT && mixes_signs(call, type))
    REPORT(checker, call->at, "the arguments of __dp4a must be all signed or all unsigned");
}

static void spell_volatile_access(const Access *access, void *context) {
  Checker *checker = context;
  const Type *type = access->place->type;
  if (!type || !type->is_volatile || !type_is_half(type)) return;
  if (access->kind == ACCESS_READ || access->kind == ACCESS_BORROW)
    insert_cast(checker, access->place, type);
  else if (access->kind == ACCESS_WRITE && !type_equal(access->user->right->type, type))
    insert_cast(checker, access->user->right, type);
}

void spell_volatile_halves(Checker *checker, Node *body) {
  if (!diag_error_count(checker->diagnostics)) access_walk(body, spell_volatile_access, checker);
}
