/* Writes the functions that add or compare two structs, field by field, which C does not do by itself:
 *
 *     static __device__ pair add_pair(pair a, pair b) { a.x += b.x; a.y += b.y; return a; } */
#include "lower/lowering.h"

#include <string.h>

typedef struct {
  Arena *arena;
  FieldFunction kind;
} Writer;

static Node *leaf_statement(const Writer *writer, Node *a, Node *b) {
  Arena *arena = writer->arena;
  const Type *type = a->type;
  if (writer->kind == FIELDS_SAME)
    return make_if(arena, make_unary(arena, OP_NOT, MAKE_CALL(arena, type_bool(), "ww_same_bits", a, b)),
                   make_return(arena, make_bool(arena, false)), NULL);
  if (writer->kind == FIELDS_ACCUMULATE)
    return make_statement(arena, MAKE_CALL(arena, type_void(), "ww_accumulate", a, b));

  /* The author may have an operator on vectors with another meaning. */
  const Operator op = writer->kind == FIELDS_ADD ? OP_ADD : OP_SUBTRACT;
  if (type->kind != TYPE_VECTOR) return make_statement(arena, make_assignment(arena, a, op, b));
  Node *operand = op == OP_ADD ? b : MAKE_CALL(arena, type, "ww_negated", b);
  return make_statement(
      arena, make_assignment(arena, a, OP_NONE, MAKE_CALL(arena, type, "ww_sum", tree_copy(arena, a), operand)));
}

static void add_fields(const Writer *writer, Node *block, Node *a, Node *b, int loops);

static void add_elements(const Writer *writer, Node *block, Node *a, Node *b, int loops) {
  Arena *arena = writer->arena;
  Symbol *index = make_local(arena, type_int(), loops ? arena_format(arena, "k%d", loops) : "k");
  Node *body = make_block(arena, (NodeList){0});
  add_fields(writer, body, make_subscript(arena, a, make_name(arena, index)),
             make_subscript(arena, b, make_name(arena, index)), loops + 1);
  if (body->items.count == 1) body = body->items.items[0];
  append(arena, block,
         make_counted_loop(arena, index, make_integer(arena, 0), make_integer(arena, (int64_t)a->type->length), body));
}

static void add_fields(const Writer *writer, Node *block, Node *a, Node *b, int loops) {
  Arena *arena = writer->arena;
  if (a->type->kind == TYPE_STRUCT) {
    FOR_EACH (field, a->type->canonical->fields)
      add_fields(writer, block, make_member(arena, tree_copy(arena, a), field->name, field->type),
                 make_member(arena, tree_copy(arena, b), field->name, field->type), loops);
  } else if (a->type->kind == TYPE_ARRAY) {
    add_elements(writer, block, a, b, loops);
  } else {
    append(arena, block, leaf_statement(writer, a, b));
  }
}

static Node *write_function(Arena *arena, FieldFunction kind, const Type *type, const char *type_name) {
  /* The first parameter would hide a type of its own name. */
  Symbol *a = make_local(arena, type, strcmp(type_name, "a") == 0 ? "a_" : "a"), *b = make_local(arena, type, "b");
  a->is_reference = kind == FIELDS_ACCUMULATE;
  Node *body = make_block(arena, (NodeList){0});
  add_fields(&(Writer){arena, kind}, body, make_name(arena, a), make_name(arena, b), 0);

  const Type *result = type_void();
  if (kind != FIELDS_ACCUMULATE) {
    Node *value = kind == FIELDS_SAME ? make_bool(arena, true) : make_name(arena, a);
    result = value->type;
    append(arena, body, make_return(arena, value));
  }
  return make_function(arena, SPECIFIER_STATIC | SPECIFIER_DEVICE, result, NULL,
                       NODES(arena, make_declaration(arena, a, NULL), make_declaration(arena, b, NULL)), body);
}

const char *field_function(Lowering *lowering, FieldFunction kind, const Type *type) {
  static const char *const verbs[] = {"add", "subtract", "accumulate", "same"};
  Arena *arena = lowering->arena;
  type = type_unqualified(arena, type);
  const char *type_name = spell_type(lowering, type), *tag_end = strchr(type_name, ' ');
  const char *stem = arena_format(arena, "%s_%s", verbs[kind], tag_end ? tag_end + 1 : type_name);

  Emitted *emitted = map_get(&lowering->module->field_functions, stem);
  if (!emitted) {
    Node *function = write_function(arena, kind, type, type_name);
    lower_symbols(lowering, function);
    emitted = emit_tree(lowering, function);
    emitted->name = function->text = claim_global(lowering, stem);
    map_put(arena, &lowering->module->field_functions, stem, emitted);
  }
  reuse(lowering, emitted);
  return emitted->name;
}
