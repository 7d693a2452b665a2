/* Fills the files of templates/, which are built into the tool. A template is text with Lua in it: a line that starts
 * with `%` is a Lua statement, `${expression}` is replaced by its value, and `% include("name", value)` fills another
 * template in place. The data is the global `it`. It holds only strings, booleans, lists and records, so that no
 * number is formatted, and no table ordered, by Lua. */
#ifndef EMIT_TEMPLATE_H
#define EMIT_TEMPLATE_H

#include "base/arena.h"

typedef struct Datum Datum;

Datum *datum_record(Arena *arena);

/* A NULL text leaves the field nil. */
void datum_set_text(Datum *record, const char *key, const char *text);
void datum_set_flag(Datum *record, const char *key, bool flag);
void datum_set_texts(Datum *record, const char *key, StringList texts);

/* Adds an empty list to `record`, and an empty record to a list. */
Datum *datum_add_list(Datum *record, const char *key);
Datum *datum_add_record(Datum *list);

/* Besides Lua's string and table libraries, a template has `wrap(head, items, tail)`: the items joined by commas
 * between head and tail, broken into lines of at most 120 columns that line up after the head. A fault in a template
 * is a fault in the tool, and ends the process with a message. */
const char *template_fill(Arena *arena, const char *name, const Datum *data);

#endif
