/* Turns a Text into tokens. lexer.c is made from lexer.re by `./dev generate`, and is committed so that a build needs
 * no re2c. The lexer reports nothing: what it cannot read becomes a TOKEN_INVALID, which an #if may yet drop. */
#include "syntax/scanner.h"

Lexeme scan_lexeme(const char **cursor, const char *end) {
  const unsigned char *YYCURSOR = (const unsigned char *)*cursor, *YYMARKER = YYCURSOR;
  Lexeme lexeme;
  if (*cursor == end) return LEXEME_END;
  /*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:yyfill:enable = 0;
    re2c:indent:string = "  ";
    re2c:indent:top = 1;

    letter = [a-zA-Z_];
    digits = [0-9] ("'"? [0-9])*;
    hex = [0-9a-fA-F] ("'"? [0-9a-fA-F])*;
    long = "l" | "L" | "ll" | "LL";
    integer = ([1-9] ("'"? [0-9])* | "0" ("'"? [0-7])* | '0x' hex | '0b' [01] ("'"? [01])*) ([uU] long? | long [uU]?)?;
    exponent = [eE] [+-]? digits;
    fraction = digits "." digits? | "." digits;
    real = (fraction exponent? | digits exponent | '0x' (hex "."? | hex? "." hex) [pP] [+-]? digits) [fFlL]?;
    escape = "\\" [^\x00\n];
    punctuator = [{}()[\];,?~.:#] | "##" | "::" | "..." | "->" | "++" | "--" | "&&" | "||" |
                 ([-+*/%&|^<>=!] | "<<" | ">>") "="?;

    [ \t\f\v\r]+ | "\\" [ \t]* "\n"                   { lexeme = LEXEME_SPACE; goto done; }
    "\n"                                              { lexeme = LEXEME_NEWLINE; goto done; }
    "//" ([^\x00\n] | "\\\n")*                        { lexeme = LEXEME_COMMENT; goto done; }
    "/*" ([^\x00*] | "*"+ [^\x00*/])* "*"+ "/"        { lexeme = LEXEME_COMMENT; goto done; }
    "/*"                                              { lexeme = LEXEME_INVALID; goto done; }
    letter (letter | [0-9])*                          { lexeme = LEXEME_NAME; goto done; }
    integer                                           { lexeme = LEXEME_INTEGER; goto done; }
    real                                              { lexeme = LEXEME_FLOAT; goto done; }
    "."? [0-9] (letter | [0-9.])*                     { lexeme = LEXEME_INVALID; goto done; }
    "'" ([^\x00\n'\\] | escape)+ "'"                  { lexeme = LEXEME_CHARACTER; goto done; }
    ["] ([^\x00\n"\\] | escape)* ["]                  { lexeme = LEXEME_STRING; goto done; }
    punctuator                                        { lexeme = LEXEME_PUNCTUATOR; goto done; }
    [\xc0-\xff] [\x80-\xbf]*                          { lexeme = LEXEME_INVALID; goto done; }
    *                                                 { lexeme = LEXEME_INVALID; goto done; }
  */
done:
  *cursor = (const char *)YYCURSOR;
  return lexeme;
}
