/* Macros and their expansion, for the parts of the preprocessor alone. */
#ifndef SYNTAX_MACROS_H
#define SYNTAX_MACROS_H

#include "syntax/headers.h"

typedef enum { ORIGIN_SPEC, ORIGIN_COMMAND, ORIGIN_CONSTANT, ORIGIN_COMPILER, ORIGIN_HEADER } Origin;

typedef struct Macro {
  const char *name;
  Origin origin;
  Location at;
  bool is_function, is_variadic; /* a variadic macro's last parameter takes all further arguments */
  bool is_undefined;             /* by #undef; it hides a parent's macro */
  bool is_skipped;               /* undefined, since its only definitions stand in arms that are off */
  bool is_for_conditions, is_word, is_architecture;
  StringList parameters;
  TokenList body;            /* without a TOKEN_END */
  const Dependency *depends; /* of the #if round its definition, and round those that were skipped */

  const char *doubt;         /* why only the compiler knows its value, as a clause; or NULL */
  bool may_be_undefined;     /* with a doubt */
  int64_t least;             /* with a doubt, the least value of a version; else 0 */
  const struct Macro *other; /* a definition in a header that the compiler may take in its place */
} Macro;

struct Macros {
  Arena *arena;
  const Macros *parent;
  Map defined, constants, watched;
  StringList names;
  StringList given; /* the names that are watched or come from -D */

  /* These start as the parent's. */
  struct {
    int architecture;
    bool (*may_define)(const char *name);
    Headers *headers;          /* or NULL */
    const Macros *included;    /* the table as the headers leave it, or NULL */
    const char *unread;        /* the doubt that an unread header casts on any name, or NULL */
    const Dependency *skipped; /* of the #if round the #includes that were skipped */
  } world;

  Reliance reliance;
  Map declared_later; /* from a name to a Dependency */
  AbsenceList absences;
};

/* macros.c */

/* NULL if there is none. What the answer depends on is added to `depends`. */
const Macro *macros_find(const Macros *macros, const char *name, const Dependency **depends);
/* Also gives one that is undefined. */
const Macro *macros_entry(const Macros *macros, const char *name);
bool macros_is_watched(const Macros *macros, const char *name);
void macros_add(Macros *macros, Macro macro);
/* Why only the compiler knows the value of that name in a condition, or NULL. */
const char *macros_doubt(const Macros *macros, const char *name);
bool is_same_definition(const Macro *a, const Macro *b);

/* expander.c */

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  Macros *macros;
  const Dependency *touched; /* by lookups since its user last cleared it */
  LIST(const Macro *) active;
  size_t tokens_made, scans;
  int depth;
  int architecture;
  bool is_in_condition, is_in_header;
  bool gave_up; /* a limit was reported */
} Expander;

/* Adds the expansion of `count` tokens, which hold no directive, to `out`. */
void expand_macros(Expander *expander, const Token *tokens, size_t count, TokenList *out);

/* header_names.c */

/* Whether body[at] is a name that the macro neither takes as a parameter nor declares. */
bool is_free_name(const Macro *macro, size_t at);

/* header_macros.c */

bool is_header_macro(const Macros *macros, const char *name);

/* Notes the names that the headers must find undefined, for text with these dependencies to be right. */
void note_assumptions(Expander *expander, const Dependency *depends);

/* Notes a use of a header's macro in code, and says how it is treated. */
HeaderUse *note_header_use(Expander *expander, const Macro *macro, const Token *name);

#endif
