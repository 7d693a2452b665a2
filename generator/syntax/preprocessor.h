/* The C preprocessor, without #include. A kernel's options, variant values and defines are macros that are watched:
 * every token records which of them it came from, or was let through by, also by way of other macros. */
#ifndef SYNTAX_PREPROCESSOR_H
#define SYNTAX_PREPROCESSOR_H

#include "syntax/token.h"

typedef struct Macros Macros;

/* A table that sees all of `parent` and never changes it; this takes constant time. `parent` may be NULL. */
Macros *macros_new(Arena *arena, const Macros *parent);

/* An object-like macro that nothing is said to depend on, such as one from -D. */
void macros_define(Macros *macros, const char *name, const Text *value);

/* An object-like macro that tables made from this one do not see. A #define that gives it another value is an error. */
void macros_define_constant(Macros *macros, const char *name, const Text *value);

/* An object-like macro that only #if and its kin see. Elsewhere its name is left for the compiler. */
void macros_define_for_conditions(Macros *macros, const char *name, const Text *value);

/* An included file may define more, so from now on #if warns when it takes an unknown name for 0. */
void macros_expect_unseen(Macros *macros);

/* Watches a name, defined or not: `#ifdef NAME` also depends on a constant that only other kernels have. */
void macros_watch(Macros *macros, const char *name);

/* Adds the names of all macros, for a spelling hint. */
void macros_list(const Macros *macros, Arena *arena, StringList *names);

/* Runs the directives of the lexed `tokens`, which change `macros`, and expands the rest. `tokens` is left as it was,
 * so it can be lexed once for all instances. tokens_dependencies over the whole result, with its TOKEN_END, gives
 * every watched name that made a difference. */
TokenList preprocess_tokens(Arena *arena, Diagnostics *diagnostics, Macros *macros, TokenList tokens);

/* lex, then preprocess_tokens. */
TokenList preprocess(Arena *arena, Diagnostics *diagnostics, Macros *macros, const Text *text);

#endif
