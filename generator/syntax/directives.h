/* Directives, and the groups from #if to #endif that they form: what is common to a spec's text and to a header's. */
#ifndef SYNTAX_DIRECTIVES_H
#define SYNTAX_DIRECTIVES_H

#include "syntax/macros.h"

/* The tokens of a directive after its `#`. The text goes on after them, up to a TOKEN_END. */
typedef struct {
  const Token *name, *rest;
  size_t count;
} Directive;

typedef struct {
  const Token *directive;
  bool is_on, was_on, has_else;
  const Dependency *depends; /* of its conditions so far, and of those round it */
  const char *doubt;         /* in a header, why only the compiler knows whether this arm is on; or NULL */
} Group;

typedef struct {
  Expander expander;
  LIST(Group) groups; /* that are open, innermost last */
} Directives;

/* directives.c */

bool starts_directive(const Token *token);
/* Reads the directive whose `#` this is. A lone `#` has no name. */
Directive directive_at(const Token *hash);
/* The first token after the directive, or the run of code, that `token` starts. */
const Token *skip_piece(const Token *token);

bool directive_opens_group(const Directive *directive);
/* The #define that follows at once, if this is `#ifndef NAME` or `#if !defined(NAME)` and that defines NAME. */
bool gives_default(const Directive *directive, Directive *definition);

/* The innermost open group, or one that is on for certain. */
Group current_group(const Directives *directives);

/* Runs an #if or one of its kin. False for a directive of another kind. */
bool run_conditional(Directives *directives, const Directive *directive);

/* Reads a #define or #undef. False after a fault. */
bool read_definition(Directives *directives, const Directive *directive, Macro *macro);

/* Makes the macro that `directive` would have changed depend on the group that switches it off. */
void skip_definition(Directives *directives, const Directive *directive, const Macro *other);

/* condition.c */

typedef struct {
  bool holds;
  const char *doubt; /* "NAME: why only the compiler knows it", if the outcome hangs on that; else NULL */
} Verdict;

/* For #if, #ifdef and their kin, but not #else. */
Verdict evaluate_condition(Expander *expander, const Directive *directive);

/* condition_mistakes.c */

/* Refuses what C accepts in a condition, but no author means. `expanded` is the condition with its macros replaced. */
void check_condition_names(Expander *expander, const Directive *directive, TokenList written, TokenList expanded);

/* The name that `defined` at tokens[at] asks for, or NULL if that token is something else. */
const Token *defined_operand(TokenList tokens, size_t at);

#endif
