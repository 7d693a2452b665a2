/* Writes the functions that add or compare two structs, field by field, which C does not do by itself. */
#include "lower/lowering.h"

#include <string.h>

typedef struct {
  Arena *arena;
  FieldFunction kind;
} Writer;

static Node *leaf_statement(const Writer *writer, const Type *type, const char *path) {
  if (writer->kind == FIELDS_SAME)
    return build_line(writer->arena, "if (!ww_same_bits(a%s, b%s)) return false", path, path);
  if (writer->kind == FIELDS_ACCUMULATE) return build_line(writer->arena, "ww_accumulate(a%s, b%s)", path, path);
  const char *sign = writer->kind == FIELDS_ADD ? "+" : "-";
  if (type->kind == TYPE_VECTOR)
    return build_line(writer->arena, "a%s = WW_OPERATOR(%s)(a%s, b%s)", path, sign, path, path);
  if (type->is_enum)
    return build_line(writer->arena, "a%s = (decltype(a%s))(a%s %s b%s)", path, path, path, sign, path);
  return build_line(writer->arena, "a%s %s= b%s", path, sign, path);
}

static void add_fields(const Writer *writer, Node *block, const Type *type, const char *path, int loops) {
  Arena *arena = writer->arena;
  if (type->kind == TYPE_STRUCT) {
    FOR_EACH (field, type->canonical->fields)
      add_fields(writer, block, field->type, arena_format(arena, "%s.%s", path, field->name), loops);
  } else if (type->kind == TYPE_ARRAY) {
    const char *index = loops ? arena_format(arena, "k%d", loops) : "k";
    Node *loop = tree_new(arena, NODE_FOR, (Location){0});
    loop->init = build_variable(arena, "int", index, build_integer(arena, 0));
    loop->condition = build_name(arena, "%s < %zu", index, type->length);
    loop->step = build_name(arena, "%s++", index);
    loop->body = BUILD_BLOCK(arena, NULL);
    add_fields(writer, loop->body, type->element, arena_format(arena, "%s[%s]", path, index), loops + 1);
    if (loop->body->items.count == 1) loop->body = loop->body->items.items[0];
    PUSH(arena, block->items, loop);
  } else {
    PUSH(arena, block->items, leaf_statement(writer, type, path));
  }
}

static Node *write_function(Arena *arena, FieldFunction kind, const Type *type, const char *type_name) {
  const bool in_place = kind == FIELDS_ACCUMULATE;
  Node *function = tree_new(arena, NODE_FUNCTION, (Location){0});
  function->specifiers =
      arena_copy(arena,
                 &(Specifiers){SPECIFIER_STATIC | SPECIFIER_DEVICE, .name = in_place              ? "void"
                                                                            : kind == FIELDS_SAME ? "bool"
                                                                                                  : type_name},
                 sizeof(Specifiers));
  /* The first parameter would hide a type of its own name. */
  const char *second_type = strcmp(type_name, "a") == 0 ? "::a" : type_name;
  PUSH(arena, function->items, build_variable(arena, type_name, in_place ? "&a" : "a", NULL));
  PUSH(arena, function->items, build_variable(arena, second_type, "b", NULL));
  function->body = BUILD_BLOCK(arena, NULL);
  add_fields(&(Writer){arena, kind}, function->body, type, "", 0);
  if (!in_place) PUSH(arena, function->body->items, build_line(arena, "return %s", kind == FIELDS_SAME ? "true" : "a"));
  return function;
}

const char *field_function(Lowering *lowering, FieldFunction kind, const Type *type) {
  static const char *const verbs[] = {"add", "subtract", "accumulate", "same"};
  Arena *arena = lowering->arena;
  const char *type_name = spell_type(lowering, type), *tag_end = strchr(type_name, ' ');
  const char *stem = arena_format(arena, "%s_%s", verbs[kind], tag_end ? tag_end + 1 : type_name);
  const char *known = map_get(&lowering->module->emitted, stem);
  if (known) return known;
  Node *function = write_function(arena, kind, type, type_name);
  function->text = claim_global(lowering, stem);
  map_put(arena, &lowering->module->emitted, stem, function->text);
  PUSH(arena, lowering->kernel->helpers, function);
  return function->text;
}
