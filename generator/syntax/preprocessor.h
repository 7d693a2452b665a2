/* The C preprocessor for a spec's own text; syntax/headers.h reads included files. A kernel's options, variant values
 * and defines are macros that are watched: every token records which of them it came from, or was let through by, also
 * by way of other macros. A condition whose outcome only the real compiler can know is refused. */
#ifndef SYNTAX_PREPROCESSOR_H
#define SYNTAX_PREPROCESSOR_H

#include "syntax/token.h"

typedef struct Macros Macros;

/* A table that sees all of `parent` and never changes it; this takes constant time. `parent` may be NULL. */
Macros *macros_new(Arena *arena, const Macros *parent);

/* An object-like macro from -D. */
void macros_define(Macros *macros, const char *name, const Text *value);

/* An object-like macro that tables made from this one do not see. A #define that gives it another value is an error. */
void macros_define_constant(Macros *macros, const char *name, const Text *value);

/* The same for a word of an option, such as MODE_exact, whose value is its place in the list. */
void macros_define_word(Macros *macros, const char *name, const Text *value);

/* Watches a name, defined or not: `#ifdef NAME` also depends on a constant that only other kernels have. */
void macros_watch(Macros *macros, const char *name);

/* Adds the names of all macros, for a spelling hint. */
void macros_list(const Macros *macros, Arena *arena, StringList *names);

/* What the real compiler defines */

/* An object-like macro that only #if and its kin see. Elsewhere its name is left for the compiler. */
void macros_define_for_conditions(Macros *macros, const char *name, const Text *value);

/* A macro that the compiler is sure to define, as a number from `least` on. */
void macros_define_version(Macros *macros, const char *name, int64_t least);

/* A macro that the compiler is sure to define, as something that is not known. */
void macros_define_unknown(Macros *macros, const char *name);

/* A macro that the compiler is sure not to define. */
void macros_undefine(Macros *macros, const char *name);

/* `may_define` tells the further names that the compiler or its libraries may or may not define. */
void macros_expect(Macros *macros, bool (*may_define)(const char *name));

/* Defines __CUDA_ARCH__, __CUDACC__ and __NVCC__ as in device code. */
void macros_define_device(Macros *macros);

/* The values of __CUDA_ARCH__ start with this one, which is that of a new table. */
enum { FIRST_ARCHITECTURE = 750 };

/* 0 after the last. */
int architecture_after(int architecture);

void macros_set_architecture(Macros *macros, int architecture);

/* Preprocessing */

/* Runs the directives of the lexed `tokens`, which change `macros`, and expands the rest. `tokens` is left as it was,
 * so it can be lexed once for all instances. tokens_dependencies over the whole result, with its TOKEN_END, gives
 * every watched name that made a difference. */
TokenList preprocess_tokens(Arena *arena, Diagnostics *diagnostics, Macros *macros, TokenList tokens);

/* lex, then preprocess_tokens. */
TokenList preprocess(Arena *arena, Diagnostics *diagnostics, Macros *macros, const Text *text);

/* The next three tell of all the text that was preprocessed with this very table. */

Reliance macros_reliance(const Macros *macros);

/* The first later architecture whose arm of an #if may declare that name, or 0. */
int macros_declared_later(const Macros *macros, const char *name);

/* A name that a condition found to be no macro, other than to give it a default. */
typedef struct {
  const char *name;
  Location at;
  bool is_watched;
  bool is_taken_for_zero; /* or else only `defined` asked for it */
} Absence;
typedef LIST(Absence) AbsenceList;

AbsenceList macros_absences(const Macros *macros);

#endif
