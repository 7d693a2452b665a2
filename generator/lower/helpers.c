/* Emits the functions, constants and types of `helpers`. Each kernel has its own copies, shaped by its constants and
 * masks; those that come out as the same text are emitted once. Copies that differ get names that say how. */
#include "check/builtins.h"
#include "check/libc_names.h"
#include "lower/lowering.h"
#include "syntax/operators.h"
#include "syntax/printer.h"

#include <ctype.h>
#include <string.h>

static bool is_reserved(const char *name) { return builtin_find(name) || type_builtin(name) || is_library_name(name); }

static void take_global(Lowering *lowering, const char *name) { names_take(&lowering->module->plan->names, name); }

const char *claim_global(Lowering *lowering, const char *stem) {
  const char *name = stem;
  for (int copy = 2; names_has(&lowering->module->plan->written, name) || names_has(&lowering->plan->names, name) ||
                     is_reserved(name);
       copy++)
    name = arena_format(lowering->arena, "%s_%d", stem, copy);
  take_global(lowering, name);
  return name;
}

static const char *constants_suffix(const Lowering *lowering, const Helper *helper) {
  const Instance *instance = lowering->plan->instance;
  Buffer suffix = {.arena = lowering->arena};
  bool has_variant = false;
  FOR_EACH (name, helper->depends)
    has_variant |= instance->variant && constant_named(instance->variant->constants, *name);
  if (has_variant) buffer_format(&suffix, "_%s", instance->variant->name);
  FOR_EACH (name, helper->depends) {
    const Constant *option = constant_named(instance->options, *name);
    if (option) buffer_add(&suffix, constant_suffix(lowering->arena, option));
  }
  return buffer_text(&suffix);
}

/* The author's own name if it is free. */
static const char *claim_for(Lowering *lowering, const char *written, const char *suffix) {
  if (!*suffix && !names_has(&lowering->module->plan->names, written) && !is_reserved(written)) {
    take_global(lowering, written);
    return written;
  }
  return claim_global(lowering, arena_format(lowering->arena, "%s%s", written, suffix));
}

static const char *text_of(Arena *arena, const Node *tree) {
  Buffer text = {.arena = arena};
  print_statement(&text, tree, (PrintStyle){0});
  return buffer_text(&text);
}

static Specifiers *own_specifiers(Arena *arena, Node *tree) {
  return tree->specifiers = arena_copy(arena, tree->specifiers, sizeof(Specifiers));
}

/* Functions */

static const char *add_mask_parameter(Function *function, Node *tree, const char *stem) {
  const char *name = fresh_name(function, stem);
  PUSH(function->arena, tree->items, build_variable(function->arena, "unsigned", name, NULL));
  return name;
}

static void lower_function(Lowering *lowering, Node *tree) {
  Function function = {lowering, lowering->arena,
                       .names = &(Names){lowering->arena, .outer = &lowering->module->plan->written}};
  FOR_EACH (parameter, tree->items) (*parameter)->items.items[0]->init = NULL; /* every call spells its defaults out */
  const char *mask = plan_lanes(tree)->uses_ballot ? add_mask_parameter(&function, tree, "mask") : NULL;
  if (plan_lanes(tree)->uses_present) function.present = add_mask_parameter(&function, tree, "present");
  lower_code(&function, tree, mask);
  Specifiers *specifiers = own_specifiers(lowering->arena, tree);
  specifiers->flags = (specifiers->flags & ~(SPECIFIER_EXTERN | SPECIFIER_HOST)) | SPECIFIER_STATIC | SPECIFIER_DEVICE;
  if (specifiers->flags & SPECIFIER_FORCEINLINE) specifiers->flags &= ~(SPECIFIER_INLINE | SPECIFIER_NOINLINE);
  if (specifiers->flags & SPECIFIER_NOINLINE) specifiers->flags &= ~SPECIFIER_INLINE;
  if (specifiers->flags & SPECIFIER_CONSTEXPR) specifiers->flags |= SPECIFIER_HOST; /* constants may be made with it */
}

static const char *first_type_suffix(const Lowering *lowering, const Helper *helper) {
  if (!helper->tree->items.count) return "";
  const Type *type = helper_parameter(helper, 0)->symbol->type;
  while (!type->name) type = type->element;
  char *suffix = arena_format(lowering->arena, "_%s", type->name);
  for (char *c = suffix; *c; c++)
    if (!isalnum((unsigned char)*c)) *c = '_';
  return suffix;
}

/* An operator stays one unless there may be another copy with the same parameters. */
static const char *name_operator(Lowering *lowering, const Helper *helper, const Node *tree) {
  Arena *arena = lowering->arena;
  const char *origin = arena_format(arena, "%s %p %zu", tree->text, (const void *)tree->at.source, tree->at.offset);
  const bool is_first = !map_get(&lowering->module->emitted, origin);
  map_put(arena, &lowering->module->emitted, origin, origin);
  if (is_first && !helper->depends.count && !helper->shared_count && tree->items.count == helper->tree->items.count)
    return tree->text;
  return claim_global(lowering, arena_format(arena, "operator%s%s", first_type_suffix(lowering, helper),
                                             constants_suffix(lowering, helper)));
}

static const char *name_function(Lowering *lowering, const Helper *helper, const Node *tree) {
  if (is_operator_name(tree->text)) return name_operator(lowering, helper, tree);
  const char *overload = helper->is_overloaded ? first_type_suffix(lowering, helper) : "";
  return claim_for(lowering, tree->text,
                   arena_format(lowering->arena, "%s%s%s%s", overload, constants_suffix(lowering, helper),
                                plan_lanes(tree)->uses_ballot ? "_masked" : "",
                                plan_lanes(tree)->uses_present ? "_partial" : ""));
}

const char *emit_function(Lowering *lowering, const Helper *helper, FunctionFacts *facts) {
  Arena *arena = lowering->arena;
  const void *key = facts ? (const void *)facts : helper;
  const char *name = map_get_at(&lowering->functions, key);
  if (name) return name;
  Node *tree = facts ? facts->tree : tree_copy(arena, helper->tree);
  lower_function(lowering, tree);
  const char *text = text_of(arena, tree);
  name = map_get(&lowering->module->emitted, text);
  if (!name) {
    name = tree->text = name_function(lowering, helper, tree);
    map_put(arena, &lowering->module->emitted, text, name);
    PUSH(arena, lowering->kernel->helpers, tree);
  }
  map_put_at(arena, &lowering->functions, key, name);
  return name;
}

/* Constants and types */

static void place_on_device(Arena *arena, Node *tree) {
  Specifiers *specifiers = own_specifiers(arena, tree);
  if (!tree->items.count || (specifiers->flags & (SPECIFIER_TYPEDEF | SPECIFIER_SHARED))) return;
  specifiers->flags = (specifiers->flags & ~(SPECIFIER_EXTERN | SPECIFIER_INLINE)) | SPECIFIER_STATIC;
  if (specifiers->flags & SPECIFIER_CONSTANT) return;
  specifiers->flags |= SPECIFIER_DEVICE;
  bool is_literal = specifiers->flags & SPECIFIER_CONST;
  FOR_EACH (declarator, tree->items) is_literal &= !(*declarator)->derived;
  if (is_literal)
    specifiers->flags = (specifiers->flags & ~SPECIFIER_CONST) | SPECIFIER_CONSTEXPR; /* others may be made of it */
}

static SymbolList declared_by(Arena *arena, const Node *tree) {
  SymbolList symbols = {0};
  const Specifiers *specifiers = tree->specifiers;
  if (specifiers->defines && specifiers->symbol) PUSH(arena, symbols, specifiers->symbol);
  if (specifiers->tag == TAG_ENUM)
    FOR_EACH (enumerator, specifiers->members) PUSH(arena, symbols, (*enumerator)->symbol);
  FOR_EACH (declarator, tree->items) PUSH(arena, symbols, (*declarator)->symbol);
  return symbols;
}

/* `typedef struct pair {...} pair;` declares one name twice. */
static const char *name_symbol(Lowering *lowering, const Helper *helper, SymbolList symbols, size_t index) {
  for (size_t i = 0; i < index; i++)
    if (strcmp(symbols.items[i]->name, symbols.items[index]->name) == 0) return symbols.items[i]->output_name;
  return claim_for(lowering, symbols.items[index]->name, constants_suffix(lowering, helper));
}

static void emit_new_declaration(Lowering *lowering, const Helper *helper, SymbolList symbols) {
  Arena *arena = lowering->arena;
  Node *tree = tree_copy(arena, helper->tree);
  lower_symbols(lowering, tree);
  place_on_device(arena, tree);
  const char *text = text_of(arena, tree);
  const SymbolList *like = map_get(&lowering->module->emitted, text);
  for (size_t i = 0; i < symbols.count; i++)
    symbols.items[i]->output_name = like ? like->items[i]->output_name : name_symbol(lowering, helper, symbols, i);
  if (like) return;
  lower_symbols(lowering, tree);
  map_put(arena, &lowering->module->emitted, text, arena_copy(arena, &symbols, sizeof symbols));
  PUSH(arena, lowering->kernel->helpers, tree);
}

void emit_declaration(Lowering *lowering, const Helper *helper) {
  if (helper->tree->kind != NODE_DECLARATION || map_get_at(&lowering->functions, helper)) return;
  map_put_at(lowering->arena, &lowering->functions, helper, helper);
  const SymbolList symbols = declared_by(lowering->arena, helper->tree);
  if (symbols.count && !symbols.items[0]->output_name) emit_new_declaration(lowering, helper, symbols);
  FOR_EACH (symbol, symbols)
    if ((*symbol)->kind == SYMBOL_TYPE)
      map_put(lowering->arena, &lowering->type_names, (*symbol)->name, (*symbol)->output_name);
}
