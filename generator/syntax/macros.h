/* Macros and their expansion, for the preprocessor alone. */
#ifndef SYNTAX_MACROS_H
#define SYNTAX_MACROS_H

#include "base/map.h"
#include "syntax/preprocessor.h"

typedef struct {
  const char *name;
  bool is_function, is_variadic; /* a variadic macro's last parameter takes all further arguments */
  bool is_undefined;             /* by #undef; it hides a parent's macro */
  bool is_constant, is_for_conditions;
  bool is_predefined;
  StringList parameters;
  TokenList body;            /* without a TOKEN_END */
  const Dependency *depends; /* of the #if round its definition */
} Macro;

struct Macros {
  Arena *arena;
  const Macros *parent;
  Map defined, constants, watched;
  StringList names;
  bool has_unseen;
};

/* NULL if there is none. What the answer depends on is added to `depends`. */
const Macro *macros_find(const Macros *macros, const char *name, const Dependency **depends);
void macros_add(Macros *macros, Macro macro);

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  Macros *macros;
  const Dependency *touched; /* by lookups since its user last cleared it */
  LIST(const Macro *) active;
  size_t tokens_made, scans;
  int depth;
  bool is_in_condition;
  bool gave_up; /* a limit was reported */
} Expander;

/* Adds the expansion of `count` tokens, which hold no directive, to `out`. */
void expand_macros(Expander *expander, const Token *tokens, size_t count, TokenList *out);

/* Evaluates the tokens of an #if, which `directive` starts. False after a fault. */
bool evaluate_condition(Expander *expander, const Token *directive, const Token *tokens, size_t count);

#endif
