/* Lua cannot say how a number was written: LuaJIT has one type for all, and in Lua 5.4 64 / 2 is as much a float as
 * 32.0 is. So the spec is run a second time, with each float in its source made a little greater. A constant that is
 * then no longer whole came from a float, through whatever variables, tables and functions:
 *
 *   local dx = 0.25                             local dx = 0.25000031
 *   defines = { K = 1 / dx, TILE = 64 / 2 }     K is 3.999995, a float; TILE is still 32, an integer
 *
 * If the second run fails before it declares a constant, only plain arithmetic on integers is known to be one. */
#include "spec/floats.h"

#include "base/buffer.h"
#include "base/map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_float_literal(Lexeme lexeme) {
  if (lexeme.kind != LEXEME_NUMBER) return false;
  const bool is_hexadecimal = lexeme.start[1] == 'x' || lexeme.start[1] == 'X';
  for (const char *at = lexeme.start; at != lexeme.end; at++)
    if (strchr(is_hexadecimal ? ".pP" : ".eE", *at)) return true;
  return false;
}

static bool has_float_literal(const char *text) {
  for (Lexeme each = lexeme_from(text); each.kind != LEXEME_END; each = lexeme_from(each.end))
    if (is_float_literal(each)) return true;
  return false;
}

/* The step depends on the literal's place, so that two do not cancel in 4.0 / 2.0. It stays far below 1, so that a loop
 * up to 1e6 still ends there. */
static double nudged(double value, size_t place) {
  const double golden_ratio = 1.618033988749895, spread = 1 + fmod((double)place * golden_ratio, 1);
  const double step = value == 0 ? 0x1p-20 : fmin(value * 0x1p-20, 0x1p-10);
  return fmax(value + spread * step, nextafter(value, INFINITY));
}

static const char *with_floats_nudged(Arena *arena, const char *text) {
  Buffer out = {.arena = arena};
  const char *copied = text;
  for (Lexeme each = lexeme_from(text); each.kind != LEXEME_END; each = lexeme_from(each.end)) {
    if (!is_float_literal(each)) continue;
    const double value = nudged(strtod(each.start, NULL), (size_t)(each.start - text));
    if (!isfinite(value)) continue;
    buffer_add_bytes(&out, copied, (size_t)(each.start - copied));
    buffer_format(&out, "%.17e", value);
    copied = each.end;
  }
  buffer_add(&out, copied);
  return buffer_text(&out);
}

/* The second run must not print again, nor stop at an assertion that the nudges make false. */
static const char *rewrite_source(Arena *arena, const char *text) {
  return arena_format(arena, "local print, assert = function() end, function(...) return ... end; %s",
                      with_floats_nudged(arena, text));
}

/* A whole number of the first run that may be a float, and the way to it. */
typedef struct Place {
  const struct Place *parent; /* NULL for the declaration's table */
  const TableField *field;    /* by which the parent holds it; or NULL, and then `item` */
  size_t item;
  Value *value;
  const Declaration *declaration;
} Place;
typedef LIST(const Place *) PlaceList;

static bool holds_constants(const Place *table, const char *field) {
  if (!table->parent && strcmp(table->declaration->word->word, "kernel") == 0)
    return strcmp(field, "defines") == 0 || strcmp(field, "options") == 0 || strcmp(field, "variants") == 0;
  const bool is_variant = table->parent && !table->field;
  return !is_variant || strcmp(field, "above") != 0;
}

static void gather(Arena *arena, Place where, PlaceList *places) {
  const Value *value = where.value;
  if (value->kind != VALUE_TABLE && value->notation != NOTATION_UNEXAMINED) return;
  const Place *place = arena_copy(arena, &where, sizeof where);
  if (value->kind != VALUE_TABLE) {
    PUSH(arena, *places, place);
    return;
  }
  FOR_EACH (field, value->table->fields)
    if (holds_constants(place, field->name))
      gather(arena, (Place){place, field, 0, &field->value, place->declaration}, places);
  for (size_t i = 0; i < value->table->items.count; i++)
    gather(arena, (Place){place, NULL, i, &value->table->items.items[i], place->declaration}, places);
}

/* "kernel NAME" or "variants NAME"; NULL for any other declaration. */
static const char *title_of(Arena *arena, const Declaration *declaration) {
  const char *word = declaration->word->word;
  if (declaration->name.kind != VALUE_STRING || (strcmp(word, "kernel") != 0 && strcmp(word, "variants") != 0))
    return NULL;
  return arena_format(arena, "%s %s", word, declaration->name.text->chars);
}

/* From the title of each declaration to its table. */
static Map run_again(Arena *arena, const Script *script) {
  Script nudged_script = {script->path, script->words, script->folders, .rewrite = rewrite_source};
  FOR_EACH (define, script->defines) PUSH(arena, nudged_script.defines, with_floats_nudged(arena, *define));
  const Evaluation second = sandbox_run(arena, diag_new(arena, false), &nudged_script);
  Map tables = {0};
  FOR_EACH (declaration, second.declarations) {
    const char *title = title_of(arena, *declaration);
    if (title) map_put(arena, &tables, title, &(*declaration)->table);
  }
  return tables;
}

/* What the second run has in the same place, or NULL. */
static const Value *twin_of(const Place *place, const Value *table) {
  if (!place->parent || !table) return table;
  const Value *parent = twin_of(place->parent, table);
  if (!parent || parent->kind != VALUE_TABLE) return NULL;
  if (place->field) return value_field(parent, place->field->name);
  return place->item < parent->table->items.count ? &parent->table->items.items[place->item] : NULL;
}

/* As in `TILE = 64 / 2`, or in the option `WIDTH = { 1, 2 }`. */
static bool is_written_with_integers(const Place *place) {
  const TableField *field = place->field || !place->parent ? place->field : place->parent->field;
  if (!field || !field->at.source) return false;
  const Lexeme key = lexeme_from(field->at.source->chars + field->at.offset);
  Lexeme each = lexeme_of_code_from(key.end);
  if (!lexeme_is(key, field->name) || !lexeme_is(each, "=")) return false;
  const char *operators = place->field ? "+ - * / % ^ ( )" : "+ - * / % ^ ( ) { ,";
  do each = lexeme_of_code_from(each.end);
  while ((each.kind == LEXEME_NUMBER && !is_float_literal(each)) || lexeme_is(each, operators));
  return lexeme_is(each, ", ; }");
}

static Notation notation_of(const Place *place, const Value *twin) {
  if (!twin || twin->kind != VALUE_NUMBER) return is_written_with_integers(place) ? NOTATION_INTEGER : NOTATION_UNKNOWN;
  const bool has_no_room_for_a_fraction = fabs(twin->number) >= 0x1p52;
  const bool is_float = has_no_room_for_a_fraction ? twin->number != place->value->number : !twin->is_integer;
  return is_float ? NOTATION_FLOAT : NOTATION_INTEGER;
}

static bool has_floats(const Script *script, SourceList sources) {
  FOR_EACH (define, script->defines)
    if (has_float_literal(*define)) return true;
  FOR_EACH (source, sources)
    if (has_float_literal((*source)->chars)) return true;
  return false;
}

void floats_find(const Script *script, const Evaluation *evaluation) {
  Arena *arena = arena_new();
  PlaceList places = {0};
  FOR_EACH (declaration, evaluation->declarations)
    if (title_of(arena, *declaration))
      gather(arena, (Place){.value = &(*declaration)->table, .declaration = *declaration}, &places);
  if (places.count && has_floats(script, evaluation->sources)) {
    const Map tables = run_again(arena, script);
    FOR_EACH (place, places) {
      const Value *table = map_get(&tables, title_of(arena, (*place)->declaration));
      (*place)->value->notation = notation_of(*place, twin_of(*place, table));
    }
  }
  arena_free(arena);
}
