/* Declarations: specifiers, structs and enums, declarators, and the functions of `helpers`. */
#include "syntax/cursor.h"
#include "syntax/operators.h"

#include <string.h>

static const struct {
  const char *word;
  unsigned flag;
} flag_words[] = {
    {"const", SPECIFIER_CONST},
    {"volatile", SPECIFIER_VOLATILE},
    {"__restrict__", SPECIFIER_RESTRICT},
    {"__restrict", SPECIFIER_RESTRICT},
    {"restrict", SPECIFIER_RESTRICT},
    {"constexpr", SPECIFIER_CONSTEXPR},
    {"static", SPECIFIER_STATIC},
    {"extern", SPECIFIER_EXTERN},
    {"typedef", SPECIFIER_TYPEDEF},
    {"inline", SPECIFIER_INLINE},
    {"__inline__", SPECIFIER_INLINE},
    {"__inline", SPECIFIER_INLINE},
    {"__forceinline__", SPECIFIER_FORCEINLINE},
    {"__noinline__", SPECIFIER_NOINLINE},
    {"__device__", SPECIFIER_DEVICE},
    {"__host__", SPECIFIER_HOST},
    {"__shared__", SPECIFIER_SHARED},
    {"__constant__", SPECIFIER_CONSTANT},
    {"register", 0},
};

enum {
  WORD_VOID,
  WORD_BOOL,
  WORD_FLOAT,
  WORD_AUTO,
  WORD_DOUBLE,
  WORD_CHAR,
  WORD_SHORT,
  WORD_LONG,
  WORD_INT,
  WORD_SIGNED,
  WORD_UNSIGNED,
  WORD_COUNT
};
static const char *const type_words[WORD_COUNT] = {"void",  "bool", "float", "auto",   "double",  "char",
                                                   "short", "long", "int",   "signed", "unsigned"};

static int flag_word(const Token *token) {
  for (size_t i = 0; i < COUNT_OF(flag_words); i++)
    if (token_is(token, flag_words[i].word)) return (int)i;
  return -1;
}

static int type_word(const Token *token) {
  for (int i = 0; i < WORD_COUNT; i++)
    if (token_is(token, type_words[i])) return i;
  return -1;
}

static TagKind tag_word(const Token *token) {
  return token_is(token, "struct")  ? TAG_STRUCT
         : token_is(token, "union") ? TAG_UNION
         : token_is(token, "enum")  ? TAG_ENUM
                                    : TAG_NONE;
}

static bool is_attribute(const Token *token) {
  return token_is(token, "__align__") || token_is(token, "alignas") || token_is(token, "__attribute__");
}

static int past_std(const Parser *parser, int ahead) {
  ahead += token_is(parser_peek(parser, ahead), "::");
  return token_is(parser_peek(parser, ahead), "std") && token_is(parser_peek(parser, ahead + 1), "::") ? ahead + 2
                                                                                                       : ahead;
}

bool starts_type(const Parser *parser, int ahead) {
  const Token *token = parser_peek(parser, past_std(parser, ahead));
  if (parser->is_lost || token->kind != TOKEN_NAME) return false;
  return flag_word(token) >= 0 || type_word(token) >= 0 || tag_word(token) || is_attribute(token) ||
         parser_is_type_name(parser, token->text);
}

static bool is_plain_name(const Token *token) { return token->kind == TOKEN_NAME && !is_keyword(token->text); }

/* At a parenthesis after a type: `float (*row)[4]` declares, whereas `float(*p) > 0` converts. */
bool starts_pointer_declarator(const Token *token) {
  if (!token_is(++token, "*") && !token_is(token, "&")) return false;
  while (token_is(token, "*") || token_is(token, "&") || token->kind == TOKEN_NAME) token++;
  while (token_is(token, "[") && token[1].kind != TOKEN_END && token_is(token + 2, "]")) token += 3;
  return token_is(token, ")") && (token_is(token + 1, "[") || token_is(token + 1, "(") || token_is(token + 1, "="));
}

bool starts_declaration(const Parser *parser) {
  const Token *first = parser->next, *second = parser_peek(parser, 1), *third = parser_peek(parser, 2);
  if (parser_at(parser, "using") || (parser_at(parser, "[") && token_is(second, "["))) return true;
  if (starts_type(parser, 0)) {
    const Token *after = parser_peek(parser, past_std(parser, 0) + 1);
    return !token_is(after, "(") || starts_pointer_declarator(after) || is_attribute(first);
  }
  if (!is_plain_name(first) || parser_is_declared(parser, first->text)) return false;
  if (is_plain_name(second)) return !second->starts_line;
  if (token_is(second, "::") && is_plain_name(third)) return is_plain_name(parser_peek(parser, 3));
  const Token *fourth = parser_peek(parser, 3);
  return (token_is(second, "*") || token_is(second, "&")) && is_plain_name(third) && token_is(fourth, "=");
}

static void skip_brackets(Parser *parser, const char *open, const char *close) {
  parser_expect(parser, open);
  for (int depth = 1; depth > 0 && !parser->is_lost; parser_advance(parser)) {
    if (parser->next->kind == TOKEN_END) parser_expect(parser, close);
    depth += parser_at(parser, open) - parser_at(parser, close);
  }
}

/* Of all attributes, only alignment and packing change what the code means. */
static bool parse_attribute(Parser *parser, Specifiers *specifiers) {
  if (parser_at(parser, "[") && token_is(parser_peek(parser, 1), "[")) return skip_brackets(parser, "[", "]"), true;
  if (parser->is_lost || !is_attribute(parser->next)) return false;
  const bool is_gnu = token_is(parser_advance(parser), "__attribute__");
  const Token *word = parser_peek(parser, 2);
  if (is_gnu && strstr(word->text, "packed")) parser_fail(parser, word->at, "packed structs are not supported");
  if (is_gnu && !strstr(word->text, "aligned")) return skip_brackets(parser, "(", ")"), true;
  for (int i = 0; is_gnu && i < 3; i++) parser_advance(parser);
  parser_expect(parser, "(");
  if (parser_descend(parser) && starts_type(parser, 0)) {
    specifiers->alignment = parser_node(parser, NODE_SIZEOF);
    specifiers->alignment->text = "alignof";
    parse_type_name(parser, specifiers->alignment);
  } else {
    specifiers->alignment = parse_conditional(parser);
  }
  parser->depth--;
  for (int i = 0; i < (is_gnu ? 3 : 1); i++) parser_expect(parser, ")");
  return true;
}

static Node *parse_enumerator(Parser *parser) {
  Node *node = parser_node(parser, NODE_DECLARATOR);
  node->text = parser_expect_name(parser, "the name of an enumerator");
  parser_declare(parser, node->text, false);
  if (parser_accept(parser, "=")) node->init = parse_conditional(parser);
  if (!parser_at(parser, "}")) parser_expect(parser, ",");
  return node;
}

static Node *parse_member(Parser *parser) {
  Node *member = parse_declaration(parser);
  if (parser_at(parser, ":"))
    parser_fail(parser, parser->next->at, "bit fields are not supported; use shifts and masks");
  parser_expect(parser, ";");
  return member;
}

static void parse_tagged(Parser *parser, Specifiers *specifiers) {
  specifiers->tag = tag_word(parser_advance(parser));
  while (parse_attribute(parser, specifiers)) continue;
  if (!parser_at(parser, "{")) specifiers->name = parser_expect_name(parser, "a name or '{'");
  if (specifiers->name && (parser_at(parser, "{") || parser_at(parser, ";")))
    parser_declare(parser, specifiers->name, true);
  if (parser_at(parser, ":"))
    parser_fail(parser, parser->next->at,
                specifiers->tag == TAG_ENUM ? "an enum's type cannot be chosen; it is int"
                                            : "classes are not supported; make the base a field");
  specifiers->defines = parser_accept(parser, "{");
  if (!specifiers->defines) return;
  const size_t scope = parser->hidden.count;
  while (!parser->is_lost && !parser_at(parser, "}") && parser->next->kind != TOKEN_END)
    PUSH(parser->arena, specifiers->members,
         parser_item(parser, specifiers->tag == TAG_ENUM ? parse_enumerator : parse_member));
  if (specifiers->tag != TAG_ENUM) parser_close_scope(parser, scope);
  parser_expect(parser, "}");
}

/* NULL for words that make no type together. */
static const char *canonical_name(const int count[WORD_COUNT], int total) {
  static const char *const integers[][2] = {
      {"int", "unsigned"}, {"long", "unsigned long"}, {"long long", "unsigned long long"}, {"short", "unsigned short"}};
  for (int word = WORD_VOID; word <= WORD_DOUBLE; word++)
    if (count[word])
      return total == 1                                              ? type_words[word]
             : total == 2 && word == WORD_DOUBLE && count[WORD_LONG] ? "long double"
                                                                     : NULL;
  const int signs = count[WORD_SIGNED] + count[WORD_UNSIGNED];
  if (signs > 1 || count[WORD_INT] > 1 || count[WORD_LONG] + 2 * count[WORD_SHORT] > 2) return NULL;
  if (count[WORD_CHAR])
    return total != 1 + signs ? NULL : count[WORD_UNSIGNED] ? "unsigned char" : signs ? "signed char" : "char";
  return integers[count[WORD_SHORT] ? 3 : count[WORD_LONG]][count[WORD_UNSIGNED]];
}

Specifiers *parse_specifiers(Parser *parser) {
  Specifiers *specifiers = NEW(parser->arena, Specifiers);
  int count[WORD_COUNT] = {0}, total = 0;
  specifiers->at = parser->next->at;
  while (!parser->is_lost) {
    const Token *token = parser->next;
    const bool has_name = specifiers->name || specifiers->tag;
    if (flag_word(token) >= 0) {
      specifiers->flags |= flag_words[flag_word(parser_advance(parser))].flag;
    } else if (type_word(token) >= 0 && !has_name) {
      count[type_word(parser_advance(parser))]++;
      total++;
    } else if (parse_attribute(parser, specifiers)) {
      continue;
    } else if (has_name || total || !(tag_word(token) || is_plain_name(token) || token_is(token, "::"))) {
      break;
    } else {
      specifiers->at = token->at;
      if (tag_word(token)) parse_tagged(parser, specifiers);
      if (!specifiers->tag) specifiers->name = parse_qualified_name(parser);
    }
  }
  if (total && !(specifiers->name = canonical_name(count, total)))
    parser_fail(parser, specifiers->at, "these words make no type");
  if (!specifiers->name && !specifiers->tag) parser_fail_expected(parser, "a type");
  if (parser_at(parser, "<"))
    parser_fail(parser, specifiers->at,
                "templates are not supported; stamp out the code in Lua, or name the type in `defines`");
  if (!specifiers->name && !specifiers->defines) specifiers->name = "";
  return specifiers;
}

static Derived *new_derived(Parser *parser, Derived contents) {
  parser_descend(parser);
  return arena_copy(parser->arena, &contents, sizeof contents);
}

static const char *parse_declared_name(Parser *parser) {
  if (!parser_accept(parser, "operator")) return parser_expect_name(parser, "a name");
  if (parser->next->kind != TOKEN_PUNCTUATOR || !is_operator_name(parser->next->text))
    parser_fail(parser, parser->next->at,
                "classes are not supported; only arithmetic and comparing operators can be defined");
  return arena_format(parser->arena, "operator%s", parser_advance(parser)->text);
}

static void parse_declarator(Parser *parser, Node *node, bool needs_name) {
  const int depth = parser->depth;
  Derived *pointers = NULL;
  while (parser_at(parser, "*") || parser_at(parser, "&")) {
    pointers =
        new_derived(parser, (Derived){token_is(parser_advance(parser), "*") ? DERIVED_POINTER : DERIVED_REFERENCE,
                                      .next = pointers});
    while (!parser->is_lost && flag_word(parser->next) >= 0)
      pointers->flags |= flag_words[flag_word(parser_advance(parser))].flag;
  }
  const Token *second = parser_peek(parser, 1);
  if (parser_at(parser, "(") && (token_is(second, "*") || token_is(second, "&")) && parser_descend(parser)) {
    parser_advance(parser);
    parse_declarator(parser, node, needs_name);
    parser_expect(parser, ")");
    if (parser_at(parser, "(")) parser_fail(parser, node->at, "pointers to functions are not supported; use an option");
  } else if (needs_name || (node->kind == NODE_DECLARATOR && is_plain_name(parser->next))) {
    node->at = parser->next->at;
    node->text = parse_declared_name(parser);
  }
  Derived **tail = &node->derived;
  while (*tail) tail = &(*tail)->next;
  for (; parser_accept(parser, "["); tail = &(*tail)->next) {
    while (!parser->is_lost && flag_word(parser->next) >= 0)
      parser_advance(parser); /* C99's a[restrict], a[static 4] */
    *tail = new_derived(parser,
                        (Derived){DERIVED_ARRAY, .length = parser_at(parser, "]") ? NULL : parse_conditional(parser)});
    parser_expect(parser, "]");
  }
  *tail = pointers;
  parser->depth = depth;
}

void parse_type_name(Parser *parser, Node *node) {
  node->specifiers = parse_specifiers(parser);
  parse_declarator(parser, node, false);
}

static void parse_initial_value(Parser *parser, Node *declarator) {
  if (parser_accept(parser, "=") || parser_at(parser, "{")) {
    declarator->init = parse_initializer(parser);
  } else if (parser_at(parser, "(")) {
    Node *braces = parser_node(parser, NODE_BRACES);
    parser_advance(parser);
    if (parser_at(parser, ")") || (starts_type(parser, 0) && !token_is(parser_peek(parser, 1), "(")))
      parser_fail(parser, declarator->at,
                  "the function '%s' must stand at the top level of `helpers`; classes are not supported",
                  declarator->text);
    parse_arguments(parser, &braces->items);
    declarator->init = braces->items.count == 1 ? braces->items.items[0] : braces;
  }
  if (parser->is_lost) declarator->init = parser_node(parser, NODE_FAULTY);
}

/* `first` has been parsed up to its initializer. */
static Node *parse_declarators(Parser *parser, Node *declaration, Node *first) {
  for (Node *declarator = first; !parser->is_lost;) {
    PUSH(parser->arena, declaration->items, declarator);
    parser_declare(parser, declarator->text, declaration->specifiers->flags & SPECIFIER_TYPEDEF);
    while (parse_attribute(parser, declaration->specifiers)) continue;
    parse_initial_value(parser, declarator);
    if (!parser_accept(parser, ",")) break;
    declarator = parser_node(parser, NODE_DECLARATOR);
    parse_declarator(parser, declarator, true);
  }
  if (!declaration->items.count) declaration->kind = NODE_FAULTY;
  return declaration;
}

static Node *parse_alias(Parser *parser, Node *declaration) {
  Node *declarator = parser_node(parser, NODE_DECLARATOR), type = {.kind = NODE_CAST};
  declarator->text = parser_expect_name(parser, "a name");
  parser_expect(parser, "=");
  parse_type_name(parser, &type);
  declarator->derived = type.derived;
  declaration->specifiers = type.specifiers;
  declaration->specifiers->flags |= SPECIFIER_TYPEDEF;
  return parse_declarators(parser, declaration, declarator);
}

static Node *parse_parameter(Parser *parser) {
  Node *declaration = parser_node(parser, NODE_DECLARATION), *declarator = parser_node(parser, NODE_DECLARATOR);
  declaration->specifiers = parse_specifiers(parser);
  parse_declarator(parser, declarator, false);
  parser_declare(parser, declarator->text, false);
  if (parser_accept(parser, "=")) declarator->init = parse_assignment(parser);
  PUSH(parser->arena, declaration->items, declarator);
  return declaration;
}

static Node *parse_function(Parser *parser, Node *function) {
  function->kind = NODE_FUNCTION;
  parser_declare(parser, function->text, false);
  const size_t scope = parser->hidden.count;
  if (parser_at(parser, "void") && token_is(parser_peek(parser, 1), ")")) parser_advance(parser);
  if (!parser_at(parser, ")")) do
      PUSH(parser->arena, function->items, parse_parameter(parser));
    while (parser_accept(parser, ","));
  parser_expect(parser, ")");
  while (parser_accept(parser, "noexcept") || parse_attribute(parser, &(Specifiers){0})) continue;
  if (parser_accept(parser, "->")) {
    const unsigned flags = function->specifiers->flags;
    function->specifiers = parse_specifiers(parser);
    function->specifiers->flags |= flags;
    Node result = {.kind = NODE_CAST};
    parse_declarator(parser, &result, false);
    function->derived = result.derived;
  }
  if (!parser_accept(parser, ";")) function->body = parse_block(parser);
  parser_close_scope(parser, scope);
  return function;
}

static Node *parse_any_declaration(Parser *parser, bool allows_function) {
  Node *declaration = parser_node(parser, NODE_DECLARATION);
  if (parser_accept(parser, "using")) return parse_alias(parser, declaration);
  declaration->specifiers = parse_specifiers(parser);
  if (declaration->specifiers->tag && parser_at(parser, ";")) return declaration;
  Node *first = parser_node(parser, NODE_DECLARATOR);
  parse_declarator(parser, first, true);
  if (!allows_function || !parser_accept(parser, "(")) return parse_declarators(parser, declaration, first);
  first->specifiers = declaration->specifiers;
  return parse_function(parser, first);
}

Node *parse_declaration(Parser *parser) { return parse_any_declaration(parser, false); }

Node *parse_static_assert(Parser *parser) {
  Node *node = parser_node(parser, NODE_STATIC_ASSERT);
  parser_advance(parser);
  parser_expect(parser, "(");
  node->operand = parse_assignment(parser);
  if (parser_accept(parser, ",")) node->text = parse_assignment(parser)->text;
  parser_expect(parser, ")");
  parser_expect(parser, ";");
  return node;
}

static Node *parse_top_item(Parser *parser) {
  if (parser_at(parser, "static_assert")) return parse_static_assert(parser);
  if (parser_at(parser, "extern") && parser_peek(parser, 1)->kind == TOKEN_STRING) parser->next += 2;
  Node *item = parse_any_declaration(parser, true);
  if (item->kind == NODE_DECLARATION) parser_expect(parser, ";");
  return item;
}

/* Skips `words`, up to their NULL, if they come next. */
static bool accept_words(Parser *parser, const char *const *words) {
  int count = 0;
  for (; words[count]; count++)
    if (strcmp(parser_peek(parser, count)->text, words[count]) != 0) return false;
  parser->next += count;
  return true;
}

/* Skips what makes no difference to device code. `wrappers` counts the braces that it has opened. */
static bool accept_filler(Parser *parser, int *wrappers) {
  if (accept_words(parser, (const char *[]){"namespace", "{", NULL}) ||
      accept_words(parser, (const char *[]){"extern", "\"C\"", "{", NULL}))
    return ++*wrappers;
  if (*wrappers && parser_accept(parser, "}")) return --*wrappers, true;
  return parser_accept(parser, ";") || accept_words(parser, (const char *[]){"using", "namespace", "std", ";", NULL});
}

TopLevelList parse_top_level(const ParseOptions *options, TokenList tokens) {
  Parser parser = parser_new(options, tokens);
  TopLevelList items = {0};
  int wrappers = 0;
  while (parser.next->kind != TOKEN_END) {
    const Token *start = parser.next;
    if (accept_filler(&parser, &wrappers)) continue;
    Node *tree = parser_item(&parser, parse_top_item);
    PUSH(parser.arena, items, (TopLevel){tree, start, (size_t)(parser.next - start)});
  }
  if (wrappers) parser_expect(&parser, "}");
  return items;
}
