/* CUDA's atomics, loads and stores are overloads for a few types each. The traits of a view cover all types. */
#include "check/checker.h"

#include <string.h>

/* Each list of types has a comma before and after every name. */
static const struct {
  const char *prefix, *types;
} atomics[] = {
    {"atomicAdd", ",int,unsigned,unsigned long long,float,double,half,half2,float2,float4,"},
    {"atomicSub", ",int,unsigned,"},
    {"atomicExch", ",int,unsigned,unsigned long long,float,"},
    {"atomicCAS", ",int,unsigned,unsigned long long,unsigned short,"},
    {"atomic", ",int,unsigned,unsigned long long,long long,"},
};

static bool has_atomic(Checker *checker, const char *name, const Type *element) {
  size_t row = 0;
  while (strncmp(name, atomics[row].prefix, strlen(atomics[row].prefix)) != 0) row++;
  return !element->is_enum && strstr(atomics[row].types, arena_format(checker->arena, ",%s,", spelt(checker, element)));
}

static bool moves_in_one_piece(const Type *element) {
  if (element->kind != TYPE_VECTOR) return type_is_scalar(element) && element->kind != TYPE_BOOL && !element->is_enum;
  return element->length % 2 == 0 && element->size <= 16 && element != type_builtin("long2") &&
         element != type_builtin("ulong2");
}

void check_raw_element(Checker *checker, const Node *call, const Type *element) {
  const bool is_atomic = strncmp(call->text, "atomic", 6) == 0;
  element = element->canonical;
  if (is_opaque(element) || (is_atomic ? has_atomic(checker, call->text, element) : moves_in_one_piece(element)))
    return;
  REPORT(checker, call->at, "CUDA has no %s for %s; %s", call->text, spelt(checker, element),
         is_atomic ? "an `atomic` view takes any type" : "a `random_access` or `streaming` view takes any type");
}
