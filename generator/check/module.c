/* Checks `types`, and then each kernel once for every combination of its options and variants. */
#include "check/library.h"

#include <ctype.h>
#include <string.h>

static void check_types(ModuleScope *scope, Macros *macros, Module *module) {
  Checker checker = {scope->arena, scope->diagnostics, scope, .macros = macros};
  const ParseOptions options = parse_options(&checker);
  FOR_EACH (text, scope->spec->types) {
    const TopLevelList items = parse_top_level(&options, preprocess(scope->arena, scope->diagnostics, macros, text));
    FOR_EACH (item, items) {
      Node *tree = item->tree;
      if (tree->kind == NODE_FUNCTION)
        REPORT(&checker, tree->at, "`types` holds only structs, typedefs and enums; move '%s' to `helpers`",
               tree->text);
      if (tree->kind == NODE_STATIC_ASSERT) check_static_assert(&checker, tree);
      if (tree->kind == NODE_DECLARATION) check_declaration(&checker, tree);
      if (tree->kind == NODE_DECLARATION) PUSH(scope->arena, module->types, tree);
    }
  }
  FOR_EACH (binding, checker.declared) PUSH(scope->arena, scope->type_names, (*binding)->name);
  scope->type_bindings = checker.bindings;
}

/* As macros: a word becomes its place in the list, and each word gets a macro of its own. */
static void add_option_macros(Arena *arena, const OptionSpec *option, size_t chosen, ConstantList *constants) {
  Constant value = option->values.items[chosen];
  for (size_t i = 0; value.kind == CONSTANT_WORD && i < option->values.count; i++) {
    const Text place = text_made_up(arena, arena_format(arena, "%zu", i), option->at);
    PUSH(arena, *constants,
         (Constant){arena_format(arena, "%s_%s", option->name, option->values.items[i].value.chars), CONSTANT_NUMBER,
                    place, option->at});
    if (i == chosen) value.value = place;
  }
  PUSH(arena, *constants, value);
}

/* The last option varies fastest. */
static ConstantList constants_of(Arena *arena, Instance *instance, size_t combination) {
  const KernelSpec *spec = instance->spec;
  ConstantList constants = {0};
  FOR_EACH (define, spec->defines) PUSH(arena, constants, *define);
  if (instance->variant)
    FOR_EACH (constant, instance->variant->constants) PUSH(arena, constants, *constant);
  instance->options =
      (ConstantList){NEW_ARRAY(arena, Constant, spec->options.count), spec->options.count, spec->options.count};
  for (size_t i = spec->options.count; i-- > 0; combination /= spec->options.items[i].values.count) {
    const OptionSpec *option = &spec->options.items[i];
    instance->options.items[i] = option->values.items[combination % option->values.count];
    add_option_macros(arena, option, combination % option->values.count, &constants);
  }
  return constants;
}

static void watch_constants(Arena *arena, Macros *macros, const KernelSpec *spec) {
  if (spec->faulty) return;
  const ConstantList constants = constants_of(arena, &(Instance){.spec = spec}, 0);
  FOR_EACH (constant, constants) macros_watch(macros, constant->name);
}

static bool is_excluded(const Instance *instance) {
  FOR_EACH (exclusion, instance->spec->excludes) {
    bool matches = true;
    FOR_EACH (constant, *exclusion)
      matches &= strcmp(constant_named(instance->options, constant->name)->value.chars, constant->value.chars) == 0;
    if (matches) return true;
  }
  bool is_listed = !instance->spec->only.count;
  FOR_EACH (name, instance->spec->only) is_listed |= strcmp(*name, instance->variant->name) == 0;
  return !is_listed;
}

const char *constant_suffix(Arena *arena, const Constant *constant) {
  const char *value = constant->value.chars;
  if (constant->kind == CONSTANT_BOOLEAN && *value == 'f') return "";
  char *suffix = arena_format(arena, "_%s%.40s", constant->kind <= CONSTANT_NUMBER ? constant->name : "",
                              constant->kind == CONSTANT_BOOLEAN ? "" : value);
  for (char *at = suffix; *at; at++) *at = isalnum((unsigned char)*at) ? (char)tolower(*at) : '_';
  return suffix;
}

static void name_instance(Arena *arena, Instance *instance) {
  instance->name = instance->variant ? arena_format(arena, "%s_%s", instance->spec->name, instance->variant->name)
                                     : instance->spec->name;
  FOR_EACH (option, instance->options)
    instance->name = arena_format(arena, "%s%s", instance->name, constant_suffix(arena, option));
}

/* One launcher serves all instances. */
static void check_same_args(Checker *checker, const Instance *first, const Instance *instance) {
  for (size_t i = 0; i < instance->args.count; i++) {
    const Arg *a = first->args.items[i], *b = instance->args.items[i];
    if (a->kind != b->kind || strcmp(a->name, b->name) != 0 || (a->kind == ARG_SCALAR && !type_equal(a->type, b->type)))
      REPORT(checker, b->at,
             "'%s' is a parameter of the launcher, so its name and type cannot depend on an option or a variant",
             b->name);
  }
}

static void check_instance(Libraries *libraries, Kernel *kernel, Instance *instance, ConstantList constants) {
  ModuleScope *scope = libraries->module;
  const size_t errors = diag_error_count(scope->diagnostics);
  Library *library = library_for(libraries, constants);
  Macros *macros = library_macros(library, constants);
  Checker checker = {scope->arena, scope->diagnostics, scope, library, macros, .instance = instance};
  name_instance(scope->arena, instance);
  check_fields(&checker, macros);
  if (diag_error_count(scope->diagnostics) > errors || checker.is_unsound) return;
  if (is_never_legal(instance) && instance->spec->variants->user_count == 1) return;
  if (kernel->instances.count) check_same_args(&checker, kernel->instances.items[0], instance);
  PUSH(scope->arena, kernel->instances, instance);
}

static Kernel *check_kernel(Libraries *libraries, const KernelSpec *spec) {
  Arena *arena = libraries->module->arena;
  Kernel *kernel = arena_copy(arena, &(Kernel){.spec = spec}, sizeof(Kernel));
  const size_t variant_count = spec->variants ? spec->variants->variants.count : 1;
  const size_t errors = diag_error_count(libraries->module->diagnostics);
  size_t count = variant_count, kept = 0, never_legal = 0;
  FOR_EACH (option, spec->options) count *= option->values.count;
  for (size_t i = 0; i < count; i++) {
    Instance *instance = NEW(arena, Instance);
    *instance = (Instance){spec, .variant = spec->variants ? &spec->variants->variants.items[i % variant_count] : NULL,
                           .index_type = type_builtin(spec->wide_index ? "int64_t" : "int"), .lanes = 1};
    const ConstantList constants = constants_of(arena, instance, i / variant_count);
    if (is_excluded(instance)) continue;
    kept++;
    check_instance(libraries, kernel, instance, constants);
    never_legal += is_never_legal(instance);
  }
  if (kept && never_legal == kept && diag_error_count(libraries->module->diagnostics) == errors)
    diag_error(libraries->module->diagnostics, spec->at, "'when' is never true for any variant of '%s'", spec->name);
  if (!kept && spec->excludes.count)
    diag_error(libraries->module->diagnostics, spec->at, "'exclude' leaves no combination of the options of '%s'",
               spec->name);
  return kernel;
}

/* If no kernel has the names in a shared set's `by` or `when`, one that needs it is checked again to say why. */
static void check_set_field(Libraries *libraries, const Kernel *kernel, const Instance *instance, const Text *text) {
  ModuleScope *scope = libraries->module;
  if (instance->spec->variants->user_count == 1 || map_get_at(&scope->set_fields, text)) return;
  map_put_at(scope->arena, &scope->set_fields, scope->insists = text, text);
  check_kernel(libraries, kernel->spec);
}

static void check_set_fields(Libraries *libraries, const Module *module) {
  FOR_EACH (kernel, module->kernels)
    FOR_EACH (instance, (*kernel)->instances) {
      if (!(*instance)->variant) continue;
      check_set_field(libraries, *kernel, *instance, &(*instance)->spec->variants->by);
      check_set_field(libraries, *kernel, *instance, &(*instance)->variant->when);
    }
}

Module *check_module(Arena *arena, Diagnostics *diagnostics, const ModuleSpec *spec) {
  Module *module = arena_copy(arena, &(Module){.spec = spec}, sizeof(Module));
  ModuleScope *scope = arena_copy(arena, &(ModuleScope){arena, diagnostics, .spec = spec}, sizeof(ModuleScope));
  Macros *macros = predefined_macros(arena, diagnostics);
  if (spec->includes.count) macros_expect_unseen(macros);
  FOR_EACH (define, spec->defines) macros_define(macros, define->name, &define->value);
  check_types(scope, macros, module);
  bool has_faulty_kernel = false;
  FOR_EACH (kernel, spec->kernels) {
    watch_constants(arena, macros, *kernel);
    has_faulty_kernel |= (*kernel)->faulty;
  }
  FOR_EACH (set, spec->variant_sets)
    FOR_EACH (variant, (*set)->variants)
      FOR_EACH (constant, variant->constants) macros_watch(macros, constant->name);
  Libraries libraries = {.module = scope, .macros = macros};
  FOR_EACH (kernel, spec->kernels)
    if (!(*kernel)->faulty) PUSH(arena, module->kernels, check_kernel(&libraries, *kernel));
  if (!has_faulty_kernel) check_set_fields(&libraries, module);
  if (!has_faulty_kernel) libraries_check_unused(&libraries);
  return module;
}
