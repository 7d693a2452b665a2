/* Lowers each instance in turn, and holds the small tools that all the passes use. */
#include "lower/lowering.h"

const char *fresh_name(Function *function, const char *stem) {
  int *count = map_get(&function->counts, stem);
  if (!count) map_put(function->arena, &function->counts, stem, count = NEW(function->arena, int));
  return ++*count == 1 ? names_claim(function->names, "%s", stem) : names_claim(function->names, "%s%d", stem, *count);
}

void become(Node *node, const Node *replacement) {
  const Type *type = node->type;
  const Location at = node->at;
  tree_replace(node, replacement);
  node->type = type;
  node->at = at;
}

void wrap_in_call(Arena *arena, Node *node, const char *name) {
  become(node, BUILD_CALL(arena, name, build_moved(arena, node)));
}

Node *build_line(Arena *arena, const char *format, ...) {
  va_list args;
  va_start(args, format);
  const char *text = arena_vformat(arena, format, args);
  va_end(args);
  return build_statement(arena, build_name(arena, "%s", text));
}

Node *set_apart(Arena *arena, Node *statement) {
  Trivia trivia = statement->trivia ? *statement->trivia : (Trivia){0};
  const StringList comments = trivia.before;
  trivia.before = (StringList){0};
  PUSH(arena, trivia.before, "");
  FOR_EACH (comment, comments) PUSH(arena, trivia.before, *comment);
  statement->trivia = arena_copy(arena, &trivia, sizeof trivia);
  return statement;
}

void lower_code(Function *function, Node *tree, const char *mask) {
  lower_masks(function, tree, mask);
  lower_accesses(function, tree);
  lower_shared_variables(function, tree);
  lower_symbols(function->lowering, tree);
}

static StringList list_headers(Arena *arena, const ModuleLowering *module) {
  static const char *const names[HEADER_COUNT] = {"half", "collectives", "atomics", "reduce", "reduce_on_exit"};
  StringList headers = {0};
  PUSH(arena, headers, "warpwright/kernel.cuh");
  for (int i = 0; i < HEADER_COUNT; i++)
    if (module->needs[i]) PUSH(arena, headers, arena_format(arena, "warpwright/%s.cuh", names[i]));
  return headers;
}

LoweredModule *lower_module(Arena *arena, ModulePlan *plan) {
  LoweredModule *lowered = NEW(arena, LoweredModule);
  ModuleLowering module = {.plan = plan};
  /* What an included file does with half is out of sight. */
  module.needs[HEADER_HALF] = plan->module->spec->includes.count > 0;
  FOR_EACH (kernel, plan->kernels)
    FOR_EACH (instance, (*kernel)->instances) note_shared_sites(arena, &module, *instance);
  FOR_EACH (kernel, plan->kernels) {
    FOR_EACH (instance, (*kernel)->instances) {
      Lowering lowering = {arena, &module, *instance, .kernel = NEW(arena, LoweredKernel)};
      lower_kernel(&lowering);
      PUSH(arena, lowered->kernels, lowering.kernel);
    }
  }
  lowered->headers = list_headers(arena, &module);
  return lowered;
}
