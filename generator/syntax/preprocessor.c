/* Runs the directives of a spec's text, and hands the tokens between them to the macro expander. */
#include "syntax/directives.h"

#include <ctype.h>
#include <string.h>

typedef struct {
  Directives directives;
  Expander *expander;    /* that of `directives` */
  const Dependency *gap; /* of the directives since the last token out */
  StringList comments;   /* likewise */
  TokenList out;
} Preprocessor;

static bool is_on(const Preprocessor *pp) { return current_group(&pp->directives).is_on; }

static const Dependency *enclosing(const Preprocessor *pp) { return current_group(&pp->directives).depends; }

static void report_invalid(Diagnostics *diagnostics, const Token *token) {
  const unsigned char first = (unsigned char)token->text[0];
  if (first == '/')
    diag_error(diagnostics, token->at, "this comment lacks its '*/'");
  else if (first == '"' || first == '\'')
    diag_error(diagnostics, token->at, "this literal lacks its closing quote");
  else if (isdigit(first) || first == '.')
    diag_error(diagnostics, token->at, "'%s' is not a number", token->text);
  else if (isalpha(first))
    diag_error(diagnostics, token->at, "raw strings are not supported; write an ordinary string");
  else if (first >= 0xc0)
    diag_error(diagnostics, token->at, "'%s' is not ASCII, so it may stand only in a comment or a string", token->text);
  else
    diag_error(diagnostics, token->at, isprint(first) ? "stray '%c'" : "stray byte 0x%02x", first);
}

static void check_literal(Diagnostics *diagnostics, Token *token) {
  IntegerLiteral literal;
  if (token->kind == TOKEN_INVALID) report_invalid(diagnostics, token);
  if ((token->kind != TOKEN_INTEGER && token->kind != TOKEN_CHARACTER) || integer_literal(token->text, &literal))
    return;
  diag_error(diagnostics, token->at,
             token->kind == TOKEN_INTEGER ? "%s needs more than 64 bits" : "%s is not one character", token->text);
  token->kind = TOKEN_INVALID;
}

/* Finishes the tokens from `first` on, and gives the first of them what the directives before it left. */
static void finish_tokens(Preprocessor *pp, size_t first) {
  Arena *arena = pp->expander->arena;
  for (size_t i = first; i < pp->out.count; i++) {
    pp->out.items[i].depends = dependency_union(arena, pp->out.items[i].depends, enclosing(pp));
    check_literal(pp->expander->diagnostics, &pp->out.items[i]);
  }
  if (first == pp->out.count) return;
  Token *token = &pp->out.items[first];
  token->gap_depends = pp->gap;
  pp->gap = NULL;
  if (!pp->comments.count) return;
  Comments *comments = NEW(arena, Comments);
  if (token->comments) *comments = *token->comments;
  FOR_EACH (comment, comments->before) PUSH(arena, pp->comments, *comment);
  comments->before = pp->comments;
  token->comments = comments;
  pp->comments = (StringList){0};
}

/* A macro that the spec defines above its `include` is meant for that file, but `types` and `helpers` come after it. */
static bool comes_too_late(const Macros *macros, const Macro *macro) {
  const Headers *headers = macros->world.headers;
  if (!headers || macro->is_undefined || !headers_know_name(headers, macro->name, NAME_TESTED)) return false;
  const Location include = text_location(&headers->includes.items[headers->includes.count - 1], 0);
  return include.source == macro->at.source && macro->at.offset < include.offset;
}

static void define(Preprocessor *pp, const Directive *directive) {
  Expander *expander = pp->expander;
  Macro macro;
  if (!read_definition(&pp->directives, directive, &macro)) return;
  const Macro *old = macros_find(expander->macros, macro.name, &expander->touched);
  const bool changes = old && !is_same_definition(old, &macro);
  if (changes && old->origin == ORIGIN_CONSTANT) {
    diag_error(expander->diagnostics, macro.at,
               "'%s' is a constant of the kernel, so it cannot be changed; put #ifndef round a default", macro.name);
  } else if (changes && old->origin == ORIGIN_HEADER && !macro.is_undefined) {
    diag_error(expander->diagnostics, macro.at,
               "an included file has another value for '%s', which its code would keep; set it with `defines` or -D, "
               "or say #undef first",
               macro.name);
    diag_note(expander->diagnostics, old->at, "it is defined here");
  } else if (!old && comes_too_late(expander->macros, &macro)) {
    diag_error(expander->diagnostics, macro.at,
               "an included file asks for '%s', but is read before this text; set it with `defines` or -D", macro.name);
  }
  macros_add(expander->macros, macro);
}

static void pragma(Preprocessor *pp, const Directive *directive) {
  if (!directive->count) return;
  const bool forbids = token_is(directive->rest, "nounroll"), is_parallel = token_is(directive->rest, "parallel");
  if (!forbids && !is_parallel && !token_is(directive->rest, "unroll")) return; /* as CUDA ignores unknown ones */
  const char *word = is_parallel ? "parallel" : "unroll";
  PUSH(pp->expander->arena, pp->out, (Token){TOKEN_PRAGMA, .text = word, .at = directive->name->at});
  if (forbids) PUSH(pp->expander->arena, pp->out, (Token){TOKEN_INTEGER, .text = "1", .at = directive->name->at});
  expand_macros(pp->expander, directive->rest + 1, directive->count - 1, &pp->out);
  PUSH(pp->expander->arena, pp->out, (Token){TOKEN_PRAGMA_END, .text = "", .at = directive->name->at});
}

static bool is_pragma_operator(const Token *token, const Token *end) {
  return end - token >= 4 && token_is(token, "_Pragma") && token_is(token + 1, "(") && token[2].kind == TOKEN_STRING &&
         token_is(token + 3, ")");
}

/* Expands tokens that hold no directive, and runs each _Pragma("...") that comes of them. */
static void expand_text(Preprocessor *pp, const Token *tokens, size_t count) {
  Arena *arena = pp->expander->arena;
  size_t plain = pp->out.count;
  expand_macros(pp->expander, tokens, count, &pp->out);
  while (plain < pp->out.count && !token_is(&pp->out.items[plain], "_Pragma")) plain++;
  TokenList expanded = {0};
  for (size_t i = plain; i < pp->out.count; i++) PUSH(arena, expanded, pp->out.items[i]);
  pp->out.count = plain;
  for (size_t i = 0; i < expanded.count; i++) {
    const Token *token = &expanded.items[i];
    if (!is_pragma_operator(token, expanded.items + expanded.count)) {
      PUSH(arena, pp->out, *token);
      continue;
    }
    const Text text = text_made_up(arena, arena_string(arena, token[2].text + 1, strlen(token[2].text) - 2), token->at);
    const TokenList words = lex(arena, &text);
    pp->expander->touched = dependency_union(arena, pp->expander->touched, token->depends);
    pragma(pp, &(Directive){token, words.items, words.count - 1});
    i += 3;
  }
}

/* Whether it names one of the headers whose contents a body has anyway. */
static bool includes_builtins(const Directive *directive) {
  static const char *const stems[] = {"assert",
                                      "cassert",
                                      "cfloat",
                                      "climits",
                                      "cmath",
                                      "cstddef",
                                      "cstdint",
                                      "cstdio",
                                      "cstdlib",
                                      "cuda",
                                      "cuda_fp16",
                                      "cuda_runtime",
                                      "device_launch_parameters",
                                      "float",
                                      "limits",
                                      "math",
                                      "math_constants",
                                      "stdbool",
                                      "stddef",
                                      "stdint",
                                      "stdio",
                                      "stdlib",
                                      "string",
                                      "vector_types"};
  if (directive->count < 3 || !token_is(directive->rest, "<") || token_is(directive->rest + 2, "/")) return false;
  for (size_t i = 0; i < COUNT_OF(stems); i++)
    if (token_is(directive->rest + 1, stems[i])) return true;
  return false;
}

static void report_message(Preprocessor *pp, const Directive *directive) {
  const char *text = "";
  for (size_t i = 0; i < directive->count && i < 100; i++)
    text = arena_format(pp->expander->arena, "%s%s%s", text, directive->rest[i].follows_space ? " " : "",
                        directive->rest[i].text);
  (token_is(directive->name, "error") ? diag_error : diag_warning)(pp->expander->diagnostics, directive->name->at,
                                                                   "#%s%s", directive->name->text, text);
}

/* Code that is off only on this architecture may declare a helper, or an overload, that later ones would use. */
static void skip_code(Preprocessor *pp, TokenList code) {
  Macros *macros = pp->expander->macros;
  if (!dependency_reliance(enclosing(pp)).arch_to) return;
  for (size_t i = 0; i < code.count; i++) {
    const Token *token = &code.items[i];
    const bool follows_type = i > 0 && (token_is(token - 1, "*") || token_is(token - 1, "&"));
    if (token->kind != TOKEN_NAME || !(follows_type || token_is(token, "operator") || seems_declared(code, i)))
      continue;
    map_put(macros->arena, &macros->declared_later, token->text,
            dependency_union(macros->arena, map_get(&macros->declared_later, token->text), enclosing(pp)));
  }
}

/* A comment goes with the macro or the dropped code that it is about; a blank line stays. */
static void keep_comments(Preprocessor *pp, const Token *hash, bool all) {
  if (!hash->comments) return;
  FOR_EACH (comment, hash->comments->before)
    if (all || !**comment) PUSH(pp->expander->arena, pp->comments, *comment);
}

static void run_directive(Preprocessor *pp, const Token *hash, const Directive *directive) {
  const Token *name = directive->name;
  const bool was_on = is_on(pp);
  if (run_conditional(&pp->directives, directive)) {
    if (was_on) keep_comments(pp, hash, is_on(pp) || !strncmp(name->text, "e", 1));
    return;
  }
  const bool defines = token_is(name, "define") || token_is(name, "undef");
  if (!was_on && defines && dependency_reliance(enclosing(pp)).arch_to)
    skip_definition(&pp->directives, directive, NULL);
  if (!was_on || !*name->text) return;
  keep_comments(pp, hash, token_is(name, "pragma"));
  if (defines)
    define(pp, directive);
  else if (token_is(name, "pragma"))
    pragma(pp, directive);
  else if (token_is(name, "error") || token_is(name, "warning"))
    report_message(pp, directive);
  else if (!token_is(name, "include"))
    diag_error(pp->expander->diagnostics, name->at, "unknown directive '#%s'", name->text);
  else if (!includes_builtins(directive))
    diag_error(pp->expander->diagnostics, name->at,
               "#include cannot stand here; write `include \"file.cuh\"` at the top level of the spec");
}

static void note_reliance(Preprocessor *pp) {
  Macros *macros = pp->expander->macros;
  reliance_add(&macros->reliance, tokens_reliance(pp->out.items, pp->out.count));
  if (!macros->world.headers) return;
  FOR_EACH (token, pp->out) {
    note_assumptions(pp->expander, token->depends);
    note_assumptions(pp->expander, token->gap_depends);
  }
}

TokenList preprocess_tokens(Arena *arena, Diagnostics *diagnostics, Macros *macros, TokenList tokens) {
  Preprocessor pp = {.directives.expander = {arena, diagnostics, macros, .architecture = macros->world.architecture}};
  pp.expander = &pp.directives.expander;
  pp.out = (TokenList){NEW_ARRAY(arena, Token, tokens.count), 0, tokens.count}; /* most texts do not grow */
  const Token *token = tokens.items;
  while (token->kind != TOKEN_END) {
    const Token *start = token;
    const size_t first = pp.out.count;
    token = skip_piece(start);
    if (starts_directive(start)) {
      const Directive directive = directive_at(start);
      run_directive(&pp, start, &directive);
    } else if (is_on(&pp)) {
      expand_text(&pp, start, (size_t)(token - start));
    } else {
      skip_code(&pp, (TokenList){(Token *)start, (size_t)(token - start), 0});
    }
    finish_tokens(&pp, first);
    pp.gap = dependency_union(arena, pp.gap, pp.expander->touched);
    pp.expander->touched = NULL;
  }
  FOR_EACH (open, pp.directives.groups) diag_error(diagnostics, open->directive->at, "this #if lacks its #endif");
  if (pp.expander->gave_up) pp.out.count = 0;
  PUSH(arena, pp.out, *token);
  finish_tokens(&pp, pp.out.count - 1);
  Token *end = &pp.out.items[pp.out.count - 1];
  end->depends = dependency_union(arena, end->gap_depends, pp.out.items[0].gap_depends);
  note_reliance(&pp);
  return pp.out;
}

TokenList preprocess(Arena *arena, Diagnostics *diagnostics, Macros *macros, const Text *text) {
  return preprocess_tokens(arena, diagnostics, macros, lex(arena, text));
}
