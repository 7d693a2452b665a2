/* Checks the names that a condition found to be no macros against what the spec declares, which the preprocessor does
 * not know. `#if TILE > 4` is never true of a constexpr or an enumerator. */
#include "check/library.h"

typedef struct {
  Arena *arena;
  Map names;
} Declared;

static void note_declarator(Node *node, void *context) {
  Declared *declared = context;
  if (node->kind == NODE_DECLARATOR && node->text) map_put(declared->arena, &declared->names, node->text, node);
}

void check_absences(Checker *checker, NodeList trees) {
  const AbsenceList absences = macros_absences(checker->macros);
  Declared declared = {.arena = checker->arena};
  if (!absences.count) return;
  FOR_EACH (tree, trees) tree_walk_all(*tree, note_declarator, &declared);
  FOR_EACH (absence, absences) {
    const char *name = absence->name;
    const bool is_declared = map_get(&declared.names, name) || look_up_local(checker, name) ||
                             map_get(&checker->module->type_bindings, name) ||
                             (checker->library && library_has(checker->library, name));
    if (absence->is_watched && !checker->library)
      REPORT(checker, absence->at, "'%s' is a constant of a kernel, but `types` is the same for all kernels; use -D",
             name);
    else if (!absence->is_watched && absence->is_taken_for_zero && is_declared)
      REPORT(checker, absence->at, "'%s' is no macro, so #if would take it for 0; use a plain if", name);
  }
}
