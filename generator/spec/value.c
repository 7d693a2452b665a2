/* Reading copied Lua values, with one wording for each kind of mistake. */
#include "spec/value.h"

#include "base/lines.h"
#include "base/spelling.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *value_kind_name(ValueKind kind) {
  static const char *const names[] = {"nil", "a boolean", "a number", "a string", "a table", "a function"};
  return names[kind];
}

const char *value_number_text(Arena *arena, const Value *number) {
  if (number->is_integer && number->notation == NOTATION_FLOAT) return arena_format(arena, "%.1f", number->number);
  if (number->is_integer) return arena_format(arena, "%" PRId64, number->integer);
  if (!isfinite(number->number)) return isnan(number->number) ? "NAN" : number->number < 0 ? "-INFINITY" : "INFINITY";
  for (int digits = 1;; digits++) {
    const char *text = arena_format(arena, "%.*g", digits, number->number);
    if (strtod(text, NULL) == number->number) return text;
  }
}

const Value *value_field(const Value *table, const char *name) {
  if (table->kind != VALUE_TABLE) return NULL;
  FOR_EACH (field, table->table->fields)
    if (strcmp(field->name, name) == 0) return &field->value;
  return NULL;
}

bool is_c_identifier(const char *name) {
  if (!*name || isdigit((unsigned char)*name)) return false;
  while (isalnum((unsigned char)*name) || *name == '_') name++;
  return !*name;
}

bool read_kind(const Reader *reader, const Value *value, const char *what, ValueKind kind) {
  if (value->kind != kind)
    diag_error(reader->diagnostics, value->at, "%s must be %s, not %s", what, value_kind_name(kind),
               value_kind_name(value->kind));
  return value->kind == kind;
}

bool read_integer(const Reader *reader, const Value *value, const char *what, int64_t least, int64_t most,
                  int64_t *integer) {
  if (!read_kind(reader, value, what, VALUE_NUMBER)) return false;
  if (value->is_integer && value->integer >= least && value->integer <= most) return *integer = value->integer, true;
  diag_error(reader->diagnostics, value->at, "%s must be a whole number from %" PRId64 " to %" PRId64 ", not %s", what,
             least, most, value_number_text(reader->arena, value));
  return false;
}

bool read_string(const Reader *reader, const Value *value, const char *what, const char **string) {
  if (!read_kind(reader, value, what, VALUE_STRING)) return false;
  if (strlen(value->text->chars) == value->text->length) return *string = value->text->chars, true;
  diag_error(reader->diagnostics, value->at, "%s holds a NUL character", what);
  return false;
}

bool read_text(const Reader *reader, const Value *value, const char *what, Text *text) {
  const char *chars;
  if (value->kind == VALUE_NUMBER)
    *text = text_made_up(reader->arena, value_number_text(reader->arena, value), value->at);
  else if (read_string(reader, value, what, &chars))
    *text = *value->text;
  else
    return false;
  return true;
}

bool read_texts(const Reader *reader, const Value *value, const char *what, TextList *texts) {
  Text text;
  if (value->kind != VALUE_TABLE) {
    if (!read_text(reader, value, what, &text)) return false;
    PUSH(reader->arena, *texts, text);
    return true;
  }
  bool is_sound = read_list(reader, value, what);
  FOR_EACH (item, value->table->items) {
    const bool is_text = read_text(reader, item, arena_format(reader->arena, "an entry of %s", what), &text);
    if (is_text) PUSH(reader->arena, *texts, text);
    is_sound &= is_text;
  }
  return is_sound;
}

bool read_word(const Reader *reader, const Value *value, const char *what, const char *const *words, size_t *index) {
  Speller speller = {0};
  StringList choices = {0};
  if (!read_string(reader, value, what, &speller.wrong)) return false;
  for (*index = 0; words[*index]; ++*index) {
    if (strcmp(words[*index], speller.wrong) == 0) return true;
    speller_offer(&speller, words[*index]);
    PUSH(reader->arena, choices, quoted(reader->arena, words[*index]));
  }
  diag_error(reader->diagnostics, value->at, "%s must be %s, not %s%s", what,
             enumerated(reader->arena, choices, " or "), quoted(reader->arena, speller.wrong),
             speller_hint(reader->arena, &speller));
  return false;
}

bool read_list(const Reader *reader, const Value *value, const char *what) {
  if (!read_kind(reader, value, what, VALUE_TABLE)) return false;
  FOR_EACH (field, value->table->fields)
    diag_error(reader->diagnostics, field->at, "%s is a list, so it cannot have the field '%s'", what, field->name);
  return value->table->fields.count == 0;
}

bool read_record(const Reader *reader, const Value *value, const char *what, const char *const *known) {
  if (!read_kind(reader, value, what, VALUE_TABLE)) return false;
  bool is_sound = value->table->items.count == 0;
  if (!is_sound)
    diag_error(reader->diagnostics, value->table->items.items[0].at,
               "each entry of %s needs a name, as in NAME = value", what);
  FOR_EACH (field, value->table->fields) {
    Speller speller = {.wrong = field->name};
    const char *const *name = known;
    while (name && *name && strcmp(*name, field->name) != 0) speller_offer(&speller, *name++);
    if (!name || *name) continue;
    diag_error(reader->diagnostics, field->at, "unknown field '%s' in %s%s", field->name, what,
               speller_hint(reader->arena, &speller));
    is_sound = false;
  }
  return is_sound;
}
