/* Runs a Lua file that cannot reach the system, gives the same result on every run, and is stopped if it takes too much
 * time or memory. What it declares or returns comes back as C values that know where they stand in the source. */
#ifndef SPEC_SANDBOX_H
#define SPEC_SANDBOX_H

#include "spec/lexemes.h"
#include "spec/value.h"

/* A global function that declares something. */
typedef struct {
  const char *word;
  bool takes_table; /* `word "name" { ... }`, which returns the table; otherwise `word "text"` */
} Word;

typedef struct Declaration {
  const Word *word;
  Value name;  /* the first argument, of whatever kind */
  Value table; /* the second; VALUE_NIL if it never came */
  Location at; /* of the word */
} Declaration;

typedef struct {
  const char *path;
  const Word *words;                                      /* ends with a zeroed one; may be NULL */
  StringList folders;                                     /* where `require` looks; with none, it finds nothing */
  StringList defines;                                     /* "NAME=VALUE", for the global table `defines` */
  const char *(*rewrite)(Arena *arena, const char *text); /* if set, Lua gets what this makes of each source */
} Script;

typedef struct {
  bool finished; /* otherwise the reason was reported, and the rest is what came before it */
  LIST(Declaration *) declarations;
  Value result;       /* what the file returned */
  StringList files;   /* the script, then those that it required */
  SourceList sources; /* of those files that could be read */
} Evaluation;

Evaluation sandbox_run(Arena *arena, Diagnostics *diagnostics, const Script *script);

#endif
