/* A Lua value, copied into C together with its place in the source. All reading of specs and tuning files works on
 * these copies, after Lua is gone, so it can neither be interrupted by a Lua error nor see which Lua was used. */
#ifndef SPEC_VALUE_H
#define SPEC_VALUE_H

#include "base/diagnostics.h"

typedef enum { VALUE_NIL, VALUE_BOOLEAN, VALUE_NUMBER, VALUE_STRING, VALUE_TABLE, VALUE_FUNCTION } ValueKind;

/* How a whole number was written. Only constants are examined, by spec/floats.h; any other counts as an integer. */
typedef enum { NOTATION_INTEGER, NOTATION_UNEXAMINED, NOTATION_FLOAT, NOTATION_UNKNOWN } Notation;

typedef struct Table Table;

typedef struct {
  ValueKind kind;
  bool boolean;
  bool is_integer; /* a number that `integer` holds exactly; 3.0 is one */
  Notation notation : 8;
  double number;
  union {
    int64_t integer;
    Text *text; /* of a string; it may hold NULs */
    Table *table;
  };
  Location at; /* of the value, or else of the nearest thing round it that was found */
} Value;

typedef struct {
  const char *name; /* a key that is no string is spelt "[90]" or "[true]" */
  Value value;
  Location at; /* of the key */
} TableField;

struct Table {
  LIST(Value) items;                     /* at 1, 2, ...; a hole is a VALUE_NIL */
  LIST(TableField) fields;               /* all other entries, sorted by name */
  const struct Declaration *declaration; /* that took this table before, as in `variants = path`; or NULL */
};

/* Where the helpers below allocate and report. */
typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
} Reader;

/* "a string", "nil", ... */
const char *value_kind_name(ValueKind kind);

/* A number as C: "3", "3.0", "0.1", "1e+30", "-INFINITY", "NAN". It reads back as the same double. */
const char *value_number_text(Arena *arena, const Value *number);

/* NULL if `table` has no such field, or is no table. */
const Value *value_field(const Value *table, const char *name);

bool is_c_identifier(const char *name);

/* Each function below reports a value of the wrong shape, and then returns false. `what` names the value in that
 * report, as in "'doc'" or "an entry of 'args'". */

bool read_kind(const Reader *reader, const Value *value, const char *what, ValueKind kind);
bool read_integer(const Reader *reader, const Value *value, const char *what, int64_t least, int64_t most,
                  int64_t *integer);
/* A string without NULs. */
bool read_string(const Reader *reader, const Value *value, const char *what, const char **string);
/* A string without NULs, or a number, which stands for its text. */
bool read_text(const Reader *reader, const Value *value, const char *what, Text *text);
/* A list of what read_text takes, or one such value. The sound entries are added to `texts`. */
bool read_texts(const Reader *reader, const Value *value, const char *what, TextList *texts);
/* One of `words`, which ends with NULL. */
bool read_word(const Reader *reader, const Value *value, const char *what, const char *const *words, size_t *index);
/* A table with no named fields. */
bool read_list(const Reader *reader, const Value *value, const char *what);
/* A table with no list items. Unless `known` is NULL, it ends with NULL, and each field that it lacks is reported at
 * its own line, with the nearest spelling. */
bool read_record(const Reader *reader, const Value *value, const char *what, const char *const *known);

#endif
