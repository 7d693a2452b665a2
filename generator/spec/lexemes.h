/* Splits Lua source into lexemes, for the checks that must know how something was written. It takes any text, also
 * one that Lua refuses. */
#ifndef SPEC_LEXEMES_H
#define SPEC_LEXEMES_H

#include "base/source.h"

typedef enum {
  LEXEME_END,
  LEXEME_NAME, /* also a keyword */
  LEXEME_NUMBER,
  LEXEME_QUOTED,
  LEXEME_LONG_STRING,
  LEXEME_COMMENT,
  LEXEME_SYMBOL,
} LexemeKind;

typedef struct {
  LexemeKind kind;
  const char *start, *end;
  size_t bracket; /* the length of the long bracket that closes a string or comment: 2 for ]], and 0 for none */
} Lexeme;

typedef LIST(const Source *) SourceList;

/* The first lexeme at or after `at`. */
Lexeme lexeme_from(const char *at);
/* The same, but never a comment. */
Lexeme lexeme_of_code_from(const char *at);

/* Whether it is one of `choices`, which are separated by spaces. */
bool lexeme_is(Lexeme lexeme, const char *choices);

bool is_name_character(char c);

#endif
