/* A table that occurs twice is copied twice, since it may have changed in between; a limit on the bytes of all copies
 * bounds the work. Tables are read raw, so no Lua code runs meanwhile. */
#include "spec/copy.h"

#include "base/limits.h"

#include <lauxlib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES_PER_STRING = 256, BYTES_PER_LINE = 64 };

static Value copy_top(Copier *copier, lua_State *lua, Location anchor, int depth);

static void spend(Copier *copier, lua_State *lua, size_t bytes) {
  copier->bytes += bytes;
  if (copier->bytes > LIMIT_DECLARED_BYTES)
    luaL_error(lua, "the declarations hold more than the limit of %d MB", LIMIT_DECLARED_BYTES >> 20);
}

static Value copy_number(lua_State *lua, int index, Location at) {
  Value value = {VALUE_NUMBER, .number = lua_tonumber(lua, index), .at = at};
  value.is_integer = value.number == floor(value.number) && fabs(value.number) < 0x1p63;
  if (value.is_integer) {
    value.integer = (int64_t)value.number;
    value.notation = NOTATION_UNEXAMINED;
  }
#if LUA_VERSION_NUM >= 503
  if (lua_isinteger(lua, index))
    value = (Value){VALUE_NUMBER, false, true, NOTATION_INTEGER, value.number, {lua_tointeger(lua, index)}, at};
#endif
  return value;
}

static Value copy_string(Copier *copier, lua_State *lua, Location anchor) {
  Text *text = NEW(copier->arena, Text);
  const char *chars = lua_tolstring(lua, -1, &text->length);
  spend(copier, lua, BYTES_PER_STRING + 2 * text->length);
  for (const char *end = chars; (end = strchr(end, '\n')); end++) spend(copier, lua, BYTES_PER_LINE);
  text->chars = arena_string(copier->arena, chars, text->length);
  positions_find_text(copier->positions, text, anchor);
  return (Value){VALUE_STRING, .text = text, .at = text->spans.items[0].at};
}

/* The place in the list of the key at -2, from 1; or 0. `count` is the number of all entries. */
static size_t list_place(lua_State *lua, size_t count) {
  if (lua_type(lua, -2) != LUA_TNUMBER) return 0;
  const double key = lua_tonumber(lua, -2);
  return key >= 1 && key <= (double)count + 8 && key == floor(key) ? (size_t)key : 0;
}

static const char *key_name(Copier *copier, lua_State *lua) {
  if (lua_type(lua, -2) == LUA_TSTRING) {
    spend(copier, lua, strlen(lua_tostring(lua, -2)));
    return arena_format(copier->arena, "%s", lua_tostring(lua, -2));
  }
  if (lua_type(lua, -2) != LUA_TNUMBER) return arena_format(copier->arena, "[a %s]", luaL_typename(lua, -2));
  const Value number = copy_number(lua, -2, (Location){0});
  return arena_format(copier->arena, "[%s]", value_number_text(copier->arena, &number));
}

static int compare_fields(const void *a, const void *b) {
  return strcmp(((const TableField *)a)->name, ((const TableField *)b)->name);
}

static void copy_fields(Copier *copier, lua_State *lua, Table *table, Location anchor, int depth) {
  size_t count = 0;
  for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) count++;
  spend(copier, lua, sizeof(Table) + count * sizeof(Value));
  for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
    const size_t place = list_place(lua, count);
    if (place > table->items.count) table->items.count = place;
    if (place) continue;
    spend(copier, lua, 2 * sizeof(TableField));
    TableField field = {.name = key_name(copier, lua)};
    field.at = positions_find_key(copier->positions, field.name, anchor);
    field.value = copy_top(copier, lua, field.at, depth + 1);
    PUSH(copier->arena, table->fields, field);
  }
  if (table->fields.count) qsort(table->fields.items, table->fields.count, sizeof(TableField), compare_fields);
}

/* The furthest place, near `anchor`, at which a part of `value` was found: the next item is written after it. */
static Location end_of(const Value *value, Location anchor) {
  Location end = value->at;
  if (value->kind == VALUE_STRING) end = text_location(value->text, value->text->length);
  if (value->kind == VALUE_TABLE)
    FOR_EACH (field, value->table->fields)
      if (field->at.source == end.source && field->at.offset >= end.offset) end.offset = field->at.offset + 1;
  return end.source == anchor.source && end.offset > anchor.offset ? end : anchor;
}

static Value copy_table(Copier *copier, lua_State *lua, Location anchor, int depth) {
  if (depth > LIMIT_TABLE_NESTING)
    luaL_error(lua, "a table holds itself, or tables nest deeper than the limit of %d", LIMIT_TABLE_NESTING);
  luaL_checkstack(lua, 4, NULL);
  Table *table = NEW(copier->arena, Table);
  Value value = {VALUE_TABLE, .table = table, .at = anchor};
  table->declaration = map_get_at(&copier->declared, lua_topointer(lua, -1));
  copy_fields(copier, lua, table, anchor, depth);
  table->items.items = NEW_ARRAY(copier->arena, Value, table->items.count);
  for (size_t i = 0; i < table->items.count; i++) {
    lua_rawgeti(lua, -1, (int)i + 1);
    table->items.items[i] = copy_top(copier, lua, anchor, depth + 1);
    anchor = end_of(&table->items.items[i], anchor);
    lua_pop(lua, 1);
  }
  if (table->fields.count && !table->items.count && depth > 0) value.at = table->fields.items[0].at;
  return value;
}

static Value copy_top(Copier *copier, lua_State *lua, Location anchor, int depth) {
  switch (lua_type(lua, -1)) {
  case LUA_TNIL: return (Value){VALUE_NIL, .at = anchor};
  case LUA_TBOOLEAN: return (Value){VALUE_BOOLEAN, .boolean = lua_toboolean(lua, -1), .at = anchor};
  case LUA_TNUMBER: return copy_number(lua, -1, anchor);
  case LUA_TSTRING: return copy_string(copier, lua, anchor);
  case LUA_TTABLE: return copy_table(copier, lua, anchor, depth);
  default: return (Value){VALUE_FUNCTION, .at = anchor};
  }
}

Value copy_value(Copier *copier, lua_State *lua, int index, Location anchor) {
  lua_pushvalue(lua, index);
  const Value value = copy_top(copier, lua, anchor, 0);
  lua_pop(lua, 1);
  return value;
}
