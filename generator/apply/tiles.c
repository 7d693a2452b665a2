/* Writes a block's tile; see tiles.cuh. `b(c, r) = a(r, c)` becomes
 *
 *     const auto a_tile = tile.stage<0>(a(tile.first_x(), tile.first_y()), a(tile.second_x(), tile.first_y()));
 *     ww_block_sync();
 *     for (each item) { const int r = tile.x(item), c = tile.y(item); b(c, r) = a_tile(item); } */
#include "apply/writer.h"

static const Type *index_type(const Writer *writer) { return writer->body->source->index_type; }

static NodeList bind_both(const Items *items, Node *item, const char *suffix) {
  Writer *writer = items->writer;
  NodeList declarations = {0};
  for (size_t place = 0; place < 2; place++) {
    Node *value = METHOD(writer, index_type(writer), items->cursor, place ? "y" : "x", tree_copy(writer->arena, item));
    PUSH(writer->arena, declarations, bind_variable(writer, body_range(writer->body, place)->index, suffix, value));
  }
  return declarations;
}

static Node *corner(const Items *items, const Stream *stream, const char *x, const char *y) {
  Writer *writer = items->writer;
  Map values = {0};
  for (size_t place = 0; place < 2; place++)
    map_put_at(writer->arena, &values, body_range(writer->body, place)->index,
               METHOD(writer, index_type(writer), items->cursor, place ? y : x, NULL));
  return place_at(writer, stream->place, &values);
}

Node *store_in_tile(const Items *items, const Stream *stream, Node *values) {
  return METHOD(items->writer, type_void(), items->cursor, "store", corner(items, stream, "first_x", "first_y"),
                corner(items, stream, "first_x", "second_y"), values);
}

static const Symbol *declare_tile(Writer *writer, Node *block) {
  Arena *arena = writer->arena;
  const Schedule *schedule = writer->schedule;
  const Type *type = type_of_runtime(
      arena, "ww_tile",
      NODES(arena, make_type_argument(arena, index_type(writer)), make_integer(arena, schedule->batch.pack),
            make_integer(arena, schedule->tile[0]), make_integer(arena, schedule->tile[1])));
  NodeList bounds = {0};
  for (size_t place = 0; place < 2; place++) {
    PUSH(arena, bounds, axis_begin(writer, place));
    PUSH(arena, bounds, axis_end(writer, place));
    PUSH(arena, bounds, axis_digit(writer, place, 0, METHOD(writer, type_int(), writer->team, "row", NULL)));
  }
  Symbol *tile = own_variable(writer, type_const(arena, type), "tile", "");
  append(arena, block, make_declaration(arena, tile, make_braces(arena, type, bounds)));
  return tile;
}

static void stage(Items *items, const Stream *stream, Node *block) {
  Writer *writer = items->writer;
  Arena *arena = writer->arena;
  const int64_t slot = stream - writer->schedule->staged.items;
  Node *call = METHOD(writer, type_opaque(), items->cursor, "stage", corner(items, stream, "first_x", "first_y"),
                      corner(items, stream, "second_x", "first_y"));
  with_template_arguments(arena, call, NODES(arena, make_integer(arena, slot)));
  Symbol *staged =
      make_local(arena, auto_type(arena), names_claim(&writer->body->names, "%s_tile", stream->lowest->view->name));
  append(arena, block, make_declaration(arena, staged, with_row(arena, call, BUILTIN_EFFECT, BUILTIN_LOADS_PACKS)));
  map_put_at(arena, &items->staged, stream, staged);
}

void write_tile(Writer *writer, Node *block) {
  Arena *arena = writer->arena;
  Items items = {writer,       &writer->schedule->batch, declare_tile(writer, block),
                 writer->code, .continues = true,        .bind = bind_both};
  FOR_EACH (stream, writer->schedule->staged) stage(&items, stream, block);
  append_expression(arena, block, MAKE_CALL(arena, type_void(), "ww_block_sync", NULL));
  write_items(&items, block);
  if (schedule_is_persistent(writer->schedule))
    append_expression(arena, block, MAKE_CALL(arena, type_void(), "ww_block_sync", NULL));
}
