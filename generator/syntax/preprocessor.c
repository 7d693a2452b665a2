/* Runs the directives of a text, and hands the tokens between them to the macro expander. */
#include "syntax/macros.h"

#include <ctype.h>
#include <string.h>

typedef struct {
  const Token *directive;
  bool is_on, was_on, has_else;
  const Dependency *depends; /* of its conditions so far, and of those round it */
} Conditional;

typedef struct {
  Expander expander;
  LIST(Conditional) conditionals;
  const Dependency *gap; /* of the directives since the last token out */
  StringList comments;   /* likewise */
  TokenList out;
} Preprocessor;

/* The tokens of a directive after its name. */
typedef struct {
  const Token *name, *rest;
  size_t count;
} Directive;

static Conditional *innermost(const Preprocessor *pp) {
  return pp->conditionals.count ? &pp->conditionals.items[pp->conditionals.count - 1] : NULL;
}

static bool is_on(const Preprocessor *pp) { return !innermost(pp) || innermost(pp)->is_on; }

static const Dependency *enclosing(const Preprocessor *pp) { return innermost(pp) ? innermost(pp)->depends : NULL; }

static void report_invalid(Diagnostics *diagnostics, const Token *token) {
  const unsigned char first = (unsigned char)token->text[0];
  if (first == '/')
    diag_error(diagnostics, token->at, "this comment lacks its '*/'");
  else if (first == '"' || first == '\'')
    diag_error(diagnostics, token->at, "this literal lacks its closing quote");
  else if (isdigit(first) || first == '.')
    diag_error(diagnostics, token->at, "'%s' is not a number", token->text);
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
  Arena *arena = pp->expander.arena;
  for (size_t i = first; i < pp->out.count; i++) {
    pp->out.items[i].depends = dependency_union(arena, pp->out.items[i].depends, enclosing(pp));
    check_literal(pp->expander.diagnostics, &pp->out.items[i]);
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

static bool read_parameters(Preprocessor *pp, const Directive *directive, Macro *macro, size_t *at) {
  for (*at = 2; *at < directive->count; ++*at) {
    const Token *token = &directive->rest[*at];
    if (token_is(token, ")") && macro->parameters.count == 0) return ++*at;
    macro->is_variadic = token_is(token, "...");
    if (token->kind != TOKEN_NAME && !macro->is_variadic) break;
    PUSH(pp->expander.arena, macro->parameters, macro->is_variadic ? "__VA_ARGS__" : token->text);
    if (!macro->is_variadic && *at + 1 < directive->count && token_is(token + 1, "...")) { /* GNU's `rest...` */
      macro->is_variadic = true;
      token = &directive->rest[++*at];
    }
    if (++*at < directive->count && token_is(token + 1, ")")) return ++*at;
    if (macro->is_variadic || !token_is(token + 1, ",")) break;
  }
  diag_error(pp->expander.diagnostics, directive->rest->at, "the parameters of the macro '%s' are malformed",
             macro->name);
  return false;
}

static bool is_same_body(const Macro *a, const Macro *b) {
  if (a->body.count != b->body.count || a->is_function != b->is_function || b->is_undefined) return false;
  for (size_t i = 0; i < a->body.count; i++)
    if (strcmp(a->body.items[i].text, b->body.items[i].text) != 0) return false;
  return true;
}

static bool has_name(Preprocessor *pp, const Directive *directive) {
  if (directive->count && directive->rest->kind == TOKEN_NAME) return true;
  diag_error(pp->expander.diagnostics, directive->name->at, "#%s needs the name of a macro", directive->name->text);
  return false;
}

static void define(Preprocessor *pp, const Directive *directive) {
  if (!has_name(pp, directive)) return;
  const Token *name = directive->rest;
  Macro macro = {.name = name->text, .is_undefined = token_is(directive->name, "undef"), .depends = enclosing(pp)};
  size_t at = 1;
  macro.is_predefined = !name->at.source;
  macro.is_function = directive->count > 1 && token_is(name + 1, "(") && !name[1].follows_space;
  if (macro.is_function && !read_parameters(pp, directive, &macro, &at)) return;
  macro.body = (TokenList){(Token *)directive->rest + at, directive->count - at, 0};
  const Macro *old = macros_find(pp->expander.macros, macro.name, &pp->expander.touched);
  if (old && old->is_constant && !is_same_body(old, &macro))
    diag_error(pp->expander.diagnostics, name->at,
               "'%s' is a constant of the kernel, so it cannot be changed; put #ifndef round a default", macro.name);
  macros_add(pp->expander.macros, macro);
}

static void pragma(Preprocessor *pp, const Directive *directive) {
  const bool forbids = directive->count && token_is(directive->rest, "nounroll");
  if (!forbids && !(directive->count && token_is(directive->rest, "unroll"))) return; /* as CUDA ignores unknown ones */
  PUSH(pp->expander.arena, pp->out, (Token){TOKEN_PRAGMA, .text = "unroll", .at = directive->name->at});
  if (forbids) PUSH(pp->expander.arena, pp->out, (Token){TOKEN_INTEGER, .text = "1", .at = directive->name->at});
  expand_macros(&pp->expander, directive->rest + 1, directive->count - 1, &pp->out);
  PUSH(pp->expander.arena, pp->out, (Token){TOKEN_PRAGMA_END, .text = "", .at = directive->name->at});
}

static bool is_pragma_operator(const Token *token, const Token *end) {
  return end - token >= 4 && token_is(token, "_Pragma") && token_is(token + 1, "(") && token[2].kind == TOKEN_STRING &&
         token_is(token + 3, ")");
}

/* Expands tokens that hold no directive, and runs each _Pragma("...") that comes of them. */
static void expand_text(Preprocessor *pp, const Token *tokens, size_t count) {
  Arena *arena = pp->expander.arena;
  size_t plain = pp->out.count;
  expand_macros(&pp->expander, tokens, count, &pp->out);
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
    pp->expander.touched = dependency_union(arena, pp->expander.touched, token->depends);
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
    text = arena_format(pp->expander.arena, "%s%s%s", text, directive->rest[i].follows_space ? " " : "",
                        directive->rest[i].text);
  (token_is(directive->name, "error") ? diag_error : diag_warning)(pp->expander.diagnostics, directive->name->at,
                                                                   "#%s%s", directive->name->text, text);
}

static void enter_branch(Preprocessor *pp, const Directive *directive) {
  Conditional *conditional = innermost(pp);
  const Token *name = directive->name;
  conditional->is_on = false;
  if (conditional->was_on) return;
  if (token_is(name, "else"))
    conditional->is_on = true;
  else if (token_is(name, "if") || token_is(name, "elif"))
    conditional->is_on = evaluate_condition(&pp->expander, name, directive->rest, directive->count);
  else if (has_name(pp, directive))
    conditional->is_on = token_is(name, "ifdef") ==
                         (macros_find(pp->expander.macros, directive->rest->text, &pp->expander.touched) != NULL);
  conditional->was_on = conditional->is_on;
  conditional->depends = dependency_union(pp->expander.arena, conditional->depends, pp->expander.touched);
}

/* False for a directive of another kind. */
static bool run_conditional(Preprocessor *pp, const Directive *directive) {
  const Token *name = directive->name;
  if (token_is(name, "if") || token_is(name, "ifdef") || token_is(name, "ifndef")) {
    PUSH(pp->expander.arena, pp->conditionals, (Conditional){name, .was_on = !is_on(pp), .depends = enclosing(pp)});
    enter_branch(pp, directive);
    return true;
  }
  if (!token_is(name, "elif") && !token_is(name, "else") && !token_is(name, "endif")) return false;
  if (!innermost(pp) || (innermost(pp)->has_else && !token_is(name, "endif"))) {
    diag_error(pp->expander.diagnostics, name->at, "#%s %s", name->text, innermost(pp) ? "after #else" : "without #if");
  } else if (token_is(name, "endif")) {
    pp->conditionals.count--;
  } else {
    innermost(pp)->has_else = token_is(name, "else");
    enter_branch(pp, directive);
  }
  return true;
}

/* A comment goes with the macro or the dropped code that it is about; a blank line stays. */
static void keep_comments(Preprocessor *pp, const Token *hash, bool all) {
  if (!hash->comments) return;
  FOR_EACH (comment, hash->comments->before)
    if (all || !**comment) PUSH(pp->expander.arena, pp->comments, *comment);
}

static void run_directive(Preprocessor *pp, const Token *hash, const Directive *directive) {
  const Token *name = directive->name;
  const bool was_on = is_on(pp);
  if (run_conditional(pp, directive)) {
    if (was_on) keep_comments(pp, hash, is_on(pp) || !strncmp(name->text, "e", 1));
    return;
  }
  if (!was_on) return;
  keep_comments(pp, hash, token_is(name, "pragma"));
  if (token_is(name, "define") || token_is(name, "undef"))
    define(pp, directive);
  else if (token_is(name, "pragma"))
    pragma(pp, directive);
  else if (token_is(name, "error") || token_is(name, "warning"))
    report_message(pp, directive);
  else if (!token_is(name, "include"))
    diag_error(pp->expander.diagnostics, name->at, "unknown directive '#%s'", name->text);
  else if (!includes_builtins(directive))
    diag_error(pp->expander.diagnostics, name->at,
               "#include cannot stand here; write `include \"file.cuh\"` at the top level of the spec");
}

static bool starts_directive(const Token *token) { return token->starts_line && token_is(token, "#"); }

TokenList preprocess_tokens(Arena *arena, Diagnostics *diagnostics, Macros *macros, TokenList tokens) {
  Preprocessor pp = {.expander = {.arena = arena, .diagnostics = diagnostics, .macros = macros}};
  pp.out = (TokenList){NEW_ARRAY(arena, Token, tokens.count), 0, tokens.count}; /* most texts do not grow */
  const Token *token = tokens.items;
  while (token->kind != TOKEN_END) {
    const Token *start = token++;
    const size_t first = pp.out.count;
    if (starts_directive(start)) {
      while (token->kind != TOKEN_END && !token->starts_line) token++;
      if (token > start + 1) run_directive(&pp, start, &(Directive){start + 1, start + 2, (size_t)(token - start) - 2});
    } else {
      while (token->kind != TOKEN_END && !starts_directive(token)) token++;
      if (is_on(&pp)) expand_text(&pp, start, (size_t)(token - start));
    }
    finish_tokens(&pp, first);
    pp.gap = dependency_union(arena, pp.gap, pp.expander.touched);
    pp.expander.touched = NULL;
  }
  FOR_EACH (open, pp.conditionals) diag_error(diagnostics, open->directive->at, "this #if lacks its #endif");
  if (pp.expander.gave_up) pp.out.count = 0;
  PUSH(arena, pp.out, *token);
  finish_tokens(&pp, pp.out.count - 1);
  Token *end = &pp.out.items[pp.out.count - 1];
  end->depends = dependency_union(arena, end->gap_depends, pp.out.items[0].gap_depends);
  return pp.out;
}

TokenList preprocess(Arena *arena, Diagnostics *diagnostics, Macros *macros, const Text *text) {
  return preprocess_tokens(arena, diagnostics, macros, lex(arena, text));
}
