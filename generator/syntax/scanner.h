/* The automaton that re2c makes, as token.c sees it. */
#ifndef SYNTAX_SCANNER_H
#define SYNTAX_SCANNER_H

#include "syntax/token.h"

typedef enum {
  LEXEME_END = TOKEN_END,
  LEXEME_NAME = TOKEN_NAME,
  LEXEME_INTEGER = TOKEN_INTEGER,
  LEXEME_FLOAT = TOKEN_FLOAT,
  LEXEME_CHARACTER = TOKEN_CHARACTER,
  LEXEME_STRING = TOKEN_STRING,
  LEXEME_PUNCTUATOR = TOKEN_PUNCTUATOR,
  LEXEME_INVALID = TOKEN_INVALID,
  LEXEME_SPACE,
  LEXEME_NEWLINE,
  LEXEME_COMMENT,
} Lexeme;

/* Moves `cursor` past one lexeme. There is a NUL at `end`. */
Lexeme scan_lexeme(const char **cursor, const char *end);

#endif
