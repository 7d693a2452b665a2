/* The tables of macros. They form a chain: the compiler's, the headers', those of -D and `types`, of `helpers`, and of
 * one instance of a kernel. */
#include "syntax/macros.h"

#include "syntax/operators.h"

#include <string.h>

Macros *macros_new(Arena *arena, const Macros *parent) {
  Macros *macros = arena_copy(arena, &(Macros){.arena = arena, .parent = parent}, sizeof(Macros));
  macros->world.architecture = FIRST_ARCHITECTURE;
  if (parent) macros->world = parent->world;
  return macros;
}

void macros_add(Macros *macros, Macro macro) {
  Map *map = macro.origin == ORIGIN_CONSTANT ? &macros->constants : &macros->defined;
  map_put(macros->arena, map, macro.name, arena_copy(macros->arena, &macro, sizeof macro));
  PUSH(macros->arena, macros->names, macro.name);
}

static void define_object(Macros *macros, Macro macro, const Text *value) {
  macro.body = lex(macros->arena, value);
  macro.body.count--;
  macros_add(macros, macro);
}

void macros_define(Macros *macros, const char *name, const Text *value) {
  define_object(macros, (Macro){name, .origin = ORIGIN_COMMAND}, value);
  PUSH(macros->arena, macros->given, name);
}

void macros_define_constant(Macros *macros, const char *name, const Text *value) {
  define_object(macros, (Macro){name, .origin = ORIGIN_CONSTANT}, value);
}

void macros_define_word(Macros *macros, const char *name, const Text *value) {
  define_object(macros, (Macro){name, ORIGIN_CONSTANT, .is_word = true}, value);
}

void macros_watch(Macros *macros, const char *name) {
  if (map_get(&macros->watched, name)) return;
  map_put(macros->arena, &macros->watched, name, dependency_new(macros->arena, DEPENDS_ON_CONSTANT, name));
  PUSH(macros->arena, macros->given, name);
}

/* What the real compiler defines */

static const char COMPILER_DECIDES[] = "the compiler decides it, and one output serves every compiler and build";

void macros_define_for_conditions(Macros *macros, const char *name, const Text *value) {
  define_object(macros, (Macro){name, ORIGIN_COMPILER, .is_for_conditions = true}, value);
}

void macros_define_version(Macros *macros, const char *name, int64_t least) {
  macros_add(macros, (Macro){name, ORIGIN_COMPILER, .doubt = COMPILER_DECIDES, .least = least});
}

void macros_define_unknown(Macros *macros, const char *name) {
  macros_add(macros, (Macro){name, ORIGIN_COMPILER, .is_for_conditions = true, .doubt = COMPILER_DECIDES});
}

void macros_undefine(Macros *macros, const char *name) {
  macros_add(macros, (Macro){name, ORIGIN_COMPILER, .is_undefined = true});
}

void macros_expect(Macros *macros, bool (*may_define)(const char *name)) { macros->world.may_define = may_define; }

void macros_define_device(Macros *macros) {
  const Dependency *device = dependency_new(macros->arena, DEPENDS_ON_DEVICE, "");
  const Text one = text_made_up(macros->arena, "1", (Location){0});
  define_object(macros, (Macro){"__CUDACC__", ORIGIN_COMPILER, .depends = device}, &one);
  define_object(macros, (Macro){"__NVCC__", ORIGIN_COMPILER, .depends = device}, &one);
  macros_add(macros, (Macro){"__CUDA_ARCH__", ORIGIN_COMPILER, .is_architecture = true, .depends = device});
}

int architecture_after(int architecture) {
  static const int later[] = {800, 860, 870, 880, 890, 900, 1000, 1010, 1030, 1100, 1200, 1210};
  for (size_t i = 0; i < COUNT_OF(later); i++)
    if (later[i] > architecture) return later[i];
  return 0;
}

void macros_set_architecture(Macros *macros, int architecture) { macros->world.architecture = architecture; }

/* Looking names up */

const Macro *macros_find(const Macros *macros, const char *name, const Dependency **depends) {
  const Macro *macro = map_get(&macros->constants, name);
  for (const Macros *table = macros; table; table = table->parent) {
    *depends = dependency_union(macros->arena, *depends, map_get(&table->watched, name));
    if (!macro) macro = map_get(&table->defined, name);
  }
  if (macro) *depends = dependency_union(macros->arena, *depends, macro->depends);
  return macro && !macro->is_undefined ? macro : NULL;
}

const Macro *macros_entry(const Macros *macros, const char *name) {
  const Macro *macro = map_get(&macros->constants, name);
  for (const Macros *table = macros; table && !macro; table = table->parent) macro = map_get(&table->defined, name);
  return macro;
}

bool macros_is_watched(const Macros *macros, const char *name) {
  for (const Macros *table = macros; table; table = table->parent)
    if (map_get(&table->watched, name)) return true;
  return false;
}

const char *macros_doubt(const Macros *macros, const char *name) {
  const Macro *macro = macros_entry(macros, name);
  if (macro && !macro->is_skipped) return macro->doubt;
  if (macros_is_watched(macros, name)) return NULL;
  if (macros->world.may_define && macros->world.may_define(name)) return COMPILER_DECIDES;
  return macros->world.unread;
}

bool is_same_definition(const Macro *a, const Macro *b) {
  if (a->body.count != b->body.count || a->is_function != b->is_function || a->is_undefined != b->is_undefined)
    return false;
  for (size_t i = 0; i < a->body.count; i++)
    if (strcmp(a->body.items[i].text, b->body.items[i].text) != 0) return false;
  return true;
}

static bool expands_in_code(const Macros *macros, const char *name) {
  const Macro *macro = macros_entry(macros, name);
  return macro && !macro->is_undefined && !macro->is_for_conditions;
}

void macros_list(const Macros *macros, Arena *arena, StringList *names) {
  for (const Macros *table = macros; table; table = table->parent)
    FOR_EACH (name, table->names)
      if (expands_in_code(macros, *name)) PUSH(arena, *names, *name);
}

Reliance macros_reliance(const Macros *macros) { return macros->reliance; }

int macros_declared_later(const Macros *macros, const char *name) {
  return dependency_reliance(map_get(&macros->declared_later, is_operator_name(name) ? "operator" : name)).arch_to;
}

AbsenceList macros_absences(const Macros *macros) { return macros->absences; }
