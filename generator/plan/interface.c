/* Names everything that a module's header declares. The author's types come first, then the launchers, whose names
 * callers rely on most, and then the rest. */
#include "plan/interface.h"

#include <stdlib.h>
#include <string.h>

bool interface_knows_type(const ModuleInterface *interface, const Type *type) {
  if (!type->name) return false;
  const char *tag = strchr(type->name, ' ');
  return type_builtin(type->name) || names_has(&interface->names, tag ? tag + 1 : type->name);
}

const char *interface_type_name(const ModuleInterface *interface, const Type *type) {
  const bool is_alias = !interface_knows_type(interface, type) && type->canonical && type->canonical->name;
  return is_alias && type->kind != TYPE_OPAQUE ? type->canonical->name : type->name;
}

const char *interface_type_code(Arena *arena, const ModuleInterface *interface, const Type *type) {
  switch (type->kind) {
  case TYPE_BOOL: return "WW_BOOL";
  case TYPE_INTEGER: return arena_format(arena, "WW_%c%zu", type->is_signed ? 'I' : 'U', type->size * 8);
  case TYPE_FLOAT: return arena_format(arena, "WW_F%zu", type->size * 8);
  case TYPE_VECTOR:
    return arena_format(arena, "WW_VECTOR(%s, %zu)", interface_type_code(arena, interface, type->element),
                        type->length);
  default: return arena_format(arena, "WW_STRUCT(%s)", interface_type_name(interface, type));
  }
}

const char *parameter_declaration(Arena *arena, const char *type, const char *name) {
  return arena_format(arena, "%s%s%s", type, type[strlen(type) - 1] == '*' ? "" : " ", name);
}

/* Fine names in CUDA that are keywords or macros in a C program, or in one that includes the usual headers. */
static bool is_taken_by_c(const char *name) {
  static const char *const words[] = {"restrict", "typeof", "I", "complex", "linux", "unix", "errno", "NULL", "EOF"};
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if (strcmp(name, words[i]) == 0) return true;
  return type_builtin(name) != NULL;
}

const char *interface_claim_variable(Names *scope, const char *name) {
  return names_claim(scope, "%s%s", name, is_taken_by_c(name) ? "_" : "");
}

/* Shared variant sets */

typedef struct {
  ModuleInterface *interface;
  SetInterface *set;
  Names scope;
  Map seen;
} SelectBuilder;

static bool add_select_parameter(Node *node, void *context) {
  SelectBuilder *builder = context;
  const Symbol *symbol = node->symbol;
  if (node->is_constant) return false;
  if (node->kind != NODE_NAME || !symbol || (symbol->kind != SYMBOL_SCALAR && symbol->kind != SYMBOL_EXTENT))
    return true;
  if (map_get(&builder->seen, symbol->name)) return false;
  map_put(builder->scope.arena, &builder->seen, symbol->name, symbol);
  const char *type = type_is_integer(symbol->type) ? "int64_t" : interface_type_name(builder->interface, symbol->type);
  PUSH(builder->scope.arena, builder->set->parameters,
       (Parameter){symbol->name, interface_claim_variable(&builder->scope, symbol->name), type});
  return false;
}

/* Not every member of the set need have the names in `by` and `when`, so each sample is made up of those that do. */
static void find_samples(Arena *arena, const Module *module, SetInterface *set) {
  Node *by = NULL;
  FOR_EACH (kernel, module->kernels) {
    if ((*kernel)->spec->variants != set->spec) continue;
    FOR_EACH (instance, (*kernel)->instances) {
      const Instance **sample = &set->samples[(*instance)->variant - set->spec->variants.items];
      if (!*sample || (!(*sample)->when.test && (*instance)->when.test)) *sample = *instance;
      if (!by) by = (*instance)->by;
    }
  }
  for (size_t i = 0; i < set->spec->variants.count; i++) {
    if (!set->samples[i] || set->samples[i]->by) continue;
    Instance *sample = arena_copy(arena, set->samples[i], sizeof(Instance));
    sample->by = by;
    set->samples[i] = sample;
  }
}

static void add_select_parameters(Arena *arena, ModuleInterface *interface, SetInterface *set) {
  SelectBuilder builder = {.interface = interface, .set = set, .scope = {.arena = arena, .outer = &interface->names}};
  const size_t count = set->spec->variants.count;
  if (!set->spec->by.chars) PUSH(arena, set->parameters, (Parameter){.type = "int64_t"});
  for (size_t i = 0; i < count; i++) {
    if (!set->samples[i]) continue;
    tree_walk(set->samples[i]->by, add_select_parameter, &builder);
    break;
  }
  for (size_t i = 0; i < count; i++)
    if (set->samples[i]) tree_walk(set->samples[i]->when.test, add_select_parameter, &builder);
  if (!set->spec->by.chars) set->parameters.items[0].name = names_claim(&builder.scope, "size");
}

static SetInterface *set_interface(Arena *arena, ModuleInterface *interface, const VariantSetSpec *spec) {
  SetInterface *set = NEW(arena, SetInterface);
  set->spec = spec;
  set->select = names_claim(&interface->names, "%s_select", spec->name);
  FOR_EACH (variant, spec->variants)
    PUSH(arena, set->enumerators, names_claim(&interface->names, "%s_%s", spec->name, variant->name));
  set->type = names_claim(&interface->names, "%s_variant", spec->name);
  set->unknown = names_claim(&interface->names, "%s_unknown", spec->name);
  set->samples = NEW_ARRAY(arena, const Instance *, spec->variants.count);
  find_samples(arena, interface->module, set);
  add_select_parameters(arena, interface, set);
  return set;
}

/* Kernels */

static OptionInterface option_interface(Names *names, const char *kernel, const OptionSpec *spec) {
  const ConstantKind kind = spec->values.items[0].kind;
  OptionInterface option = {.spec = spec, .type = kind == CONSTANT_BOOLEAN ? "bool" : "int"};
  FOR_EACH (value, spec->values) {
    const char *text = value->value.chars;
    if (kind == CONSTANT_NUMBER && llabs(strtoll(text, NULL, 0) / 2) > INT32_MAX / 2) option.type = "int64_t";
    PUSH(names->arena, option.values,
         kind == CONSTANT_WORD ? names_claim(names, "%s_%s_%s", kernel, spec->name, text) : text);
  }
  if (kind == CONSTANT_WORD) option.type = names_claim(names, "%s_%s", kernel, spec->name);
  return option;
}

static void name_options(Arena *arena, ModuleInterface *interface, KernelInterface *kernel) {
  const KernelSpec *spec = kernel->kernel->spec;
  FOR_EACH (set, interface->sets)
    if ((*set)->spec == spec->variants) kernel->set = *set;
  if (spec->options.count == 0 && !kernel->set) return;
  kernel->options_type = names_claim(&interface->names, "%s_options", spec->name);
  Names fields = {.arena = arena};
  FOR_EACH (option, spec->options) {
    names_take(&fields, option->name);
    PUSH(arena, kernel->options, option_interface(&interface->names, spec->name, option));
  }
  if (kernel->set) kernel->variant_field = names_claim(&fields, "variant");
}

static void name_args(Arena *arena, ModuleInterface *interface, KernelInterface *kernel) {
  if (kernel->kernel->instances.count == 0) return;
  Names scope = {.arena = arena, .outer = &interface->names};
  FOR_EACH (each, kernel->kernel->instances.items[0]->args) {
    const Arg *arg = *each;
    const char *type = arg->kind == ARG_SCALAR ? interface_type_name(interface, arg->type) : "const ww_view *";
    PUSH(arena, kernel->args, (Parameter){arg->name, interface_claim_variable(&scope, arg->name), type});
  }
}

const ModuleInterface *interface_of(Arena *arena, const Module *module) {
  ModuleInterface *interface = NEW(arena, ModuleInterface);
  interface->module = module;
  interface->names.arena = arena;
  FOR_EACH (declaration, module->types) names_take_declared(&interface->names, *declaration);
  interface->prepare = names_claim(&interface->names, "%s_prepare", module->spec->name);
  FOR_EACH (kernel, module->kernels) {
    const char *launcher = names_claim(&interface->names, "%s_launch", (*kernel)->spec->name);
    PUSH(arena, interface->kernels, (KernelInterface){.kernel = *kernel, .launcher = launcher});
  }
  FOR_EACH (set, module->spec->variant_sets)
    if ((*set)->user_count > 1) PUSH(arena, interface->sets, set_interface(arena, interface, *set));
  FOR_EACH (kernel, interface->kernels) name_options(arena, interface, kernel);
  FOR_EACH (kernel, interface->kernels) name_args(arena, interface, kernel);
  return interface;
}
