/* The state that the parts of the parser share. After a fault the parser is `lost`: it matches no token and reports
 * nothing, so every rule returns quickly, until the rule for a statement finds its feet again. */
#ifndef SYNTAX_CURSOR_H
#define SYNTAX_CURSOR_H

#include "base/map.h"
#include "syntax/parser.h"

typedef struct {
  const char *name;
  const void *meaning;
} HiddenName;

typedef struct {
  const ParseOptions *options;
  Arena *arena;
  const Token *first, *next;
  bool is_lost;
  bool gave_up;         /* at the end of the text or past a limit, where one error is enough */
  const Token *skipped; /* where the tokens start that it has since skipped */
  bool has_goto;        /* an error is certain for a goto or a label */
  int depth;
  Map meanings;            /* of the names that the tokens declare */
  LIST(HiddenName) hidden; /* what the open scopes must restore */
  Trivia *trivia;          /* of the statement being parsed, which takes the comments of its tokens */
  const Token *claimed;    /* whose comments before it have been taken */
} Parser;

Parser parser_new(const ParseOptions *options, TokenList tokens);

/* The token `ahead` places on, or the TOKEN_END. */
const Token *parser_peek(const Parser *parser, int ahead);
const Token *parser_advance(Parser *parser);
bool parser_at(const Parser *parser, const char *text);
bool parser_accept(Parser *parser, const char *text);
void parser_expect(Parser *parser, const char *text);
/* "" after a fault. */
const char *parser_expect_name(Parser *parser, const char *what);

void parser_fail(Parser *parser, Location at, const char *format, ...) PRINTF_LIKE(3, 4);
/* "expected WHAT", or a hint if the next word belongs to a part of C++ that is refused. */
void parser_fail_expected(Parser *parser, const char *what);
/* Goes one level deeper; the caller restores `depth`. False past the limit. */
bool parser_descend(Parser *parser);

/* At the next token. */
Node *parser_node(const Parser *parser, NodeKind kind);

void parser_declare(Parser *parser, const char *name, bool is_type);
void parser_close_scope(Parser *parser, size_t hidden_count);
bool parser_is_type_name(const Parser *parser, const char *name);
bool parser_is_declared(const Parser *parser, const char *name);
bool is_keyword(const char *word);

/* Adds the comments before the next token to `comments`. */
void parser_claim_comments(Parser *parser, StringList *comments);
/* Parses one item of a block, struct or file with `rule`, gives it its comments, and recovers from its fault. */
Node *parser_item(Parser *parser, Node *(*rule)(Parser *parser));

/* parse_expression.c */
Node *parse_comma(Parser *parser);
Node *parse_assignment(Parser *parser);
Node *parse_conditional(Parser *parser);
/* Without comparisons and looser operators. */
Node *parse_bound(Parser *parser);
Node *parse_initializer(Parser *parser);
/* After the opening parenthesis, and up to and with the closing one. */
void parse_arguments(Parser *parser, NodeList *arguments);
const char *parse_qualified_name(Parser *parser);

/* parse_declaration.c */
bool starts_type(const Parser *parser, int ahead);
bool starts_pointer_declarator(const Token *token);
bool starts_declaration(const Parser *parser);
Specifiers *parse_specifiers(Parser *parser);
void parse_type_name(Parser *parser, Node *node);
/* Without its semicolon. */
Node *parse_declaration(Parser *parser);
Node *parse_static_assert(Parser *parser);

/* parse_statement.c */
Node *parse_block(Parser *parser);

#endif
