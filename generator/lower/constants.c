/* Gives defines, options and macros their names back. One that has the same value wherever the module uses it is
 * declared once at the top of the file, and any other at the top of each function that uses it:
 *
 *     item.group * 12   ->   static __device__ constexpr int GROUP = 12;  ...  item.group * GROUP
 *
 * Where its name is taken by something else, a constant stays a number. */
#include "check/builtins.h"
#include "check/checker.h"
#include "check/libc_names.h"
#include "lower/lowering.h"

#include <math.h>

static bool is_plain_number(const Type *type) {
  return type && type_is_scalar(type) && !type_is_half(type) && !type->is_enum;
}

static bool needs_more_than_numbers(const Node *node) {
  if (!is_plain_number(node->type)) return true;
  switch (node->kind) {
  case NODE_INTEGER:
  case NODE_FLOAT:
  case NODE_CONDITIONAL: return false;
  case NODE_NAME: return !node->builtin || node->builtin->kind != BUILTIN_CONSTANT;
  case NODE_CAST: return node->specifiers->symbol != NULL;
  case NODE_UNARY: return tree_is_store(node);
  case NODE_BINARY: return node->op == OP_COMMA;
  default: return true;
  }
}

/* C++ refuses a constexpr float that overflows or divides by zero. */
static bool can_be_named(const Node *node) {
  if (!node->macro || !tree_is_expression(node) || tree_contains(node, needs_more_than_numbers)) return false;
  if (is_predeclared(node->macro) || is_library_macro(node->macro)) return false;
  return type_is_integer(node->type) ? node->is_constant : isfinite(real_value(node, node->type));
}

/* The uses of macros in some code. */
typedef struct {
  Arena *arena;
  NodeList firsts; /* the first use of each */
  Map first_of_name, has_other_value;
  Names identifiers;
} Census;

static void count_node(Node *node, void *context) {
  Census *census = context;
  if (node->kind == NODE_NAME || node->kind == NODE_DECLARATOR || node->kind == NODE_CALL || node->kind == NODE_ELEMENT)
    names_take(&census->identifiers, node->text);
  if (node->specifiers) names_take(&census->identifiers, node->specifiers->name);
  if (!can_be_named(node)) return;

  const Node *first = map_get(&census->first_of_name, node->macro);
  if (!first) {
    map_put(census->arena, &census->first_of_name, node->macro, node);
    PUSH(census->arena, census->firsts, node);
  } else if (!tree_equal(first, node)) {
    map_put(census->arena, &census->has_other_value, node->macro, node);
  }
}

static Census new_census(Arena *arena) { return (Census){arena, .identifiers.arena = arena}; }

/* An integer is given as its value, since C++ refuses a constexpr one that overflows on the way. */
static Node *declare_constant(Arena *arena, const Node *use) {
  Node *value = tree_copy_all(arena, use);
  value->macro = NULL;
  value->trivia = NULL;
  if (type_is_integer(use->type) && use->kind != NODE_INTEGER)
    value = use->type->kind == TYPE_BOOL ? make_bool(arena, use->constant) : make_integer(arena, use->constant);
  return make_declaration(arena, make_local(arena, use->type->canonical, use->macro), value);
}

/* The file's constants */

static void count_instance(Census *census, const Instance *instance) {
  tree_walk_all(instance->body, count_node, census);
  FOR_EACH (arg, instance->args) {
    FOR_EACH (extent, (*arg)->extents) tree_walk_all(*extent, count_node, census);
    tree_walk_all((*arg)->identity, count_node, census);
  }
  FOR_EACH (view, instance->shared)
    FOR_EACH (extent, (*view)->extents) tree_walk_all(*extent, count_node, census);
  FOR_EACH (range, instance->ranges) {
    tree_walk_all(range->begin, count_node, census);
    tree_walk_all(range->end, count_node, census);
  }
  FOR_EACH (blocks, instance->grid) tree_walk_all(*blocks, count_node, census);
  FOR_EACH (requirement, instance->requirements) tree_walk_all(requirement->test, count_node, census);
}

static Census count_module(Arena *arena, const ModulePlan *plan) {
  Census census = new_census(arena);
  Map seen = {0};
  FOR_EACH (body, plan->bodies) {
    count_instance(&census, (*body)->instance);
    FOR_EACH (helper, (*body)->accesses->helpers) {
      if (!map_get_at(&seen, *helper)) tree_walk_all((*helper)->tree, count_node, &census);
      map_put_at(arena, &seen, *helper, *helper);
    }
  }
  return census;
}

void declare_module_constants(Arena *arena, ModuleLowering *module) {
  /* An included file that was not read may declare any name. */
  if (module->plan->module->spec->includes.count) return;
  const Census census = count_module(arena, module->plan);
  FOR_EACH (first, census.firsts) {
    const char *name = (*first)->macro;
    if (map_get(&census.has_other_value, name) || names_has(&census.identifiers, name) ||
        names_has(&module->globals, name))
      continue;
    Node *declaration = declare_constant(arena, *first);
    declaration->specifiers->flags |= SPECIFIER_STATIC | SPECIFIER_DEVICE | SPECIFIER_CONSTEXPR;
    PUSH(arena, module->result->constants, declaration);
    map_put(arena, &module->result->constant_of_name, name, *first);
    names_take(&module->globals, name);
    names_take(&module->result->names, name);
  }
}

const char *constant_name(const LoweredModule *module, const Node *node) {
  return node->macro && tree_equal(map_get(&module->constant_of_name, node->macro), node) ? node->macro : NULL;
}

/* A function's constants */

typedef struct {
  Lowering *lowering;
  Census census;
  Map own;            /* the names that the function declares */
  NodeList constants; /* their declarations */
  bool can_declare;
} Naming;

static bool is_named_here(Naming *naming, const Node *node) {
  const char *name = node->macro;
  if (!can_be_named(node) || names_has(&naming->census.identifiers, name)) return false;
  if (constant_name(naming->lowering->module->result, node)) return true;
  const Names *taken = &naming->lowering->module->plan->contract->taken;
  if (!naming->can_declare || map_get(&naming->census.has_other_value, name) || names_has(taken, name)) return false;
  if (map_get(&naming->own, name)) return true;

  Node *declaration = declare_constant(naming->lowering->arena, node);
  declaration->specifiers->flags |= SPECIFIER_CONSTEXPR;
  PUSH(naming->lowering->arena, naming->constants, declaration);
  map_put(naming->lowering->arena, &naming->own, name, name);
  return true;
}

static bool has_pointer_operand(const Node *node) {
  for (size_t i = 0; i < COUNT_OF(node->child); i++)
    if (node->child[i] && node->child[i]->type && node->child[i]->type->kind == TYPE_POINTER) return true;
  return false;
}

/* Only a literal 0 is a null pointer, so it keeps that form wherever it could become one. */
static bool keep_zeros(Node *node, void *context) {
  (void)context;
  const bool takes_values = node->kind == NODE_CALL || node->kind == NODE_BRACES || node->kind == NODE_RETURN;
  const bool is_pointer = node->type && node->type->kind == TYPE_POINTER;
  const bool compares = node->kind == NODE_BINARY && operator_compares(node->op) && has_pointer_operand(node);
  if (!takes_values && !compares && !(is_pointer && node->kind != NODE_BINARY)) return true;
  for (size_t i = 0; i < COUNT_OF(node->child); i++)
    if (node->child[i] && node->child[i]->is_constant && !node->child[i]->constant) node->child[i]->macro = NULL;
  FOR_EACH (item, node->items)
    if ((*item)->is_constant && !(*item)->constant) (*item)->macro = NULL;
  return true;
}

static void name_node(Node *node, void *context) {
  Naming *naming = context;
  if (!is_named_here(naming, node)) return;
  Node *name = make_foreign_name(naming->lowering->arena, node->type, node->macro);
  name->is_constant = node->is_constant;
  name->constant = node->constant;
  become(node, name);
}

void name_constants(Lowering *lowering, Node *tree) {
  Arena *arena = lowering->arena;
  Naming naming = {lowering, .census = new_census(arena)};
  tree_walk(tree, keep_zeros, NULL);
  tree_walk_all(tree, count_node, &naming.census);
  if (!naming.census.firsts.count) return;

  /* What the body declares is out of reach of the signature, so that is done first. */
  Node *body = tree->kind == NODE_FUNCTION ? tree->body : NULL;
  if (body) tree->body = NULL;
  tree_walk_all(tree, name_node, &naming);
  if (!body) return;
  tree->body = body;
  naming.can_declare = true;
  tree_walk_all(body, name_node, &naming);
  FOR_EACH (statement, body->items) PUSH(arena, naming.constants, *statement);
  body->items = naming.constants;
}
