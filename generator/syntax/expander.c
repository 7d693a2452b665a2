/* The expansion of macros by C's rules: arguments are expanded first, the result is scanned again together with what
 * follows it, and a macro's name inside its own expansion is left alone for good. */
#include "base/limits.h"
#include "base/lines.h"
#include "syntax/macros.h"

#include <string.h>

typedef struct {
  const Token *next, *end;
} Run;

/* The runs that are still to be scanned, innermost last. Each but the first is the expansion of an active macro. */
typedef struct {
  Expander *expander;
  size_t serial;
  LIST(Run) runs;
  StringList before; /* the comments of macros' names, for the next token out */
  Location end;      /* of the latest call's closing parenthesis */
  const char *after; /* of a call's last token, for the last token of its expansion */
} Scan;

typedef LIST(TokenList) Arguments;

static const Token *peek(Scan *scan) {
  for (;;) {
    const Run *run = &scan->runs.items[scan->runs.count - 1];
    if (run->next != run->end) return run->next;
    if (scan->runs.count == 1) return NULL;
    scan->runs.count--;
    scan->expander->active.count--;
  }
}

static Token take(Scan *scan) { return *scan->runs.items[scan->runs.count - 1].next++; }

static bool is_active(const Expander *expander, const Macro *macro) {
  FOR_EACH (active, expander->active)
    if (*active == macro) return true;
  return false;
}

static bool is_within_limits(Expander *expander, const Token *name) {
  if (expander->gave_up) return false;
  if (expander->depth + expander->active.count >= LIMIT_MACRO_NESTING)
    diag_error(expander->diagnostics, name->at, "macros nest deeper than the limit of %d", LIMIT_MACRO_NESTING);
  else if (expander->tokens_made > LIMIT_MACRO_TOKENS)
    diag_error(expander->diagnostics, name->at, "macros expand to more than the limit of %d tokens",
               LIMIT_MACRO_TOKENS);
  else
    return true;
  expander->gave_up = true;
  return false;
}

static bool has_right_count(Expander *expander, const Macro *macro, const Token *name, Arguments *arguments) {
  const size_t wanted = macro->parameters.count;
  if (wanted == 0 && arguments->count == 1 && arguments->items[0].count == 0) return true;
  if (macro->is_variadic && arguments->count + 1 == wanted) PUSH(expander->arena, *arguments, (TokenList){0});
  if (arguments->count == wanted) return true;
  diag_error(expander->diagnostics, name->at, "the macro '%s' takes %zu argument%s, not %zu", macro->name, wanted,
             wanted == 1 ? "" : "s", arguments->count);
  return false;
}

/* In `#define G 1 + f` and `G(2)`, the call of the macro f reaches past G, so G does not name what comes of it. */
static void disown(Expansion *expansion) {
  for (; expansion; expansion = expansion->outer) expansion->name = NULL;
}

/* The scan stands at the opening parenthesis. */
static bool read_arguments(Scan *scan, const Macro *macro, const Token *name, Arguments *arguments) {
  Arena *arena = scan->expander->arena;
  take(scan);
  PUSH(arena, *arguments, (TokenList){0});
  for (int depth = 0; peek(scan); scan->expander->tokens_made++) {
    const Token token = take(scan);
    if (token_is(&token, ")") && depth == 0) {
      if (token.comments && token.comments->after) scan->after = token.comments->after;
      scan->end = token.at;
      if (token.expansion != name->expansion) disown(name->expansion);
      return has_right_count(scan->expander, macro, name, arguments);
    }
    depth += token_is(&token, "(") - token_is(&token, ")");
    if (token_is(&token, ",") && depth == 0 && !(macro->is_variadic && arguments->count == macro->parameters.count))
      PUSH(arena, *arguments, (TokenList){0});
    else
      PUSH(arena, arguments->items[arguments->count - 1], token);
  }
  diag_error(scan->expander->diagnostics, name->at, "the call of the macro '%s' lacks its ')'", macro->name);
  return false;
}

static const TokenList *argument_for(const Macro *macro, const Arguments *arguments, const Token *token) {
  for (size_t i = 0; token->kind == TOKEN_NAME && i < macro->parameters.count; i++)
    if (strcmp(macro->parameters.items[i], token->text) == 0) return &arguments->items[i];
  return NULL;
}

static void need_spelling(Expander *expander, const Token *token) {
  if (token->is_left) header_macro_insist(expander->macros, expander->diagnostics, token, "is an operand of # or ##");
}

static Token stringized(Expander *expander, const TokenList *argument, const Token *name) {
  Buffer text = {.arena = expander->arena};
  FOR_EACH (token, *argument) need_spelling(expander, token);
  FOR_EACH (token, *argument) buffer_format(&text, "%s%s", text.length && token->follows_space ? " " : "", token->text);
  expander->tokens_made += text.length;
  return (Token){.kind = TOKEN_STRING,
                 .text = quoted(expander->arena, buffer_text(&text)),
                 .at = name->at,
                 .expansion = name->expansion};
}

static void paste(Expander *expander, Token *left, const Token *right, Expansion *expansion) {
  const Text text =
      text_made_up(expander->arena, arena_format(expander->arena, "%s%s", left->text, right->text), left->at);
  const TokenList tokens = lex(expander->arena, &text);
  expander->tokens_made += text.length;
  need_spelling(expander, left);
  need_spelling(expander, right);
  if (tokens.count == 2)
    *left = (Token){tokens.items[0].kind, .follows_space = left->follows_space, .text = text.chars, .at = left->at,
                    .expansion = expansion};
  else
    diag_error(expander->diagnostics, left->at, "## makes '%s', which is not one token", text.chars);
}

static TokenList substitute(Expander *expander, const Macro *macro, const Token *name, const Arguments *arguments) {
  TokenList out = {0};
  const Dependency *depends = dependency_union(expander->arena, name->depends, macro->depends);
  bool pastes = false, left_is_empty = false;
  for (size_t i = 0; i < macro->body.count && is_within_limits(expander, name); i++) {
    Token token = macro->body.items[i];
    const Token *next = i + 1 < macro->body.count ? &macro->body.items[i + 1] : NULL;
    if (token_is(&token, "##")) {
      pastes = true;
      continue;
    }
    const TokenList *argument = argument_for(macro, arguments, &token);
    token = (Token){token.kind, .follows_space = token.follows_space, .from_macro = true, .text = token.text,
                    name->at,   .expansion = name->expansion};
    token.from_header = macro->origin == ORIGIN_HEADER;
    token.depends = depends;
    if (token_is(&token, "#") && next && argument_for(macro, arguments, next))
      token = stringized(expander, argument_for(macro, arguments, &macro->body.items[++i]), name);
    TokenList piece = argument ? *argument : (TokenList){&token, 1, 1};
    if (argument && !pastes && !(next && token_is(next, "##"))) {
      piece = (TokenList){0};
      expand_macros(expander, argument->items, argument->count, &piece);
    }
    size_t first = 0;
    if (pastes && !left_is_empty && out.count && token_is(&out.items[out.count - 1], ","))
      out.count -= piece.count == 0; /* GNU's `, ##__VA_ARGS__` */
    else if (pastes && !left_is_empty && out.count && piece.count)
      paste(expander, &out.items[out.count - 1], &piece.items[first++], name->expansion);
    for (; first < piece.count; first++) PUSH(expander->arena, out, piece.items[first]);
    expander->tokens_made += piece.count + 1;
    left_is_empty = piece.count == 0 && (!pastes || left_is_empty);
    pastes = false;
  }
  return out;
}

static void keep_comments(Scan *scan, const Token *name) {
  if (!name->comments) return;
  FOR_EACH (comment, name->comments->before) PUSH(scan->expander->arena, scan->before, *comment);
  if (name->comments->after) scan->after = name->comments->after;
}

/* The output may use the name for the value, unless the compiler has a macro of that name too. */
static const char *name_for_output(const Expander *expander, const Macro *macro) {
  return macro->origin == ORIGIN_COMPILER || is_header_macro(expander->macros, macro->name) ? NULL : macro->name;
}

/* In a condition, evaluate_condition finds out which architectures make a difference. */
static TokenList architecture_number(Expander *expander, const Token *name) {
  Arena *arena = expander->arena;
  const int arch_to = expander->is_in_condition ? 0 : architecture_after(expander->architecture);
  expander->touched = dependency_union(arena, expander->touched, dependency_on_architecture(arena, arch_to));
  TokenList number = {0};
  PUSH(arena, number,
       (Token){TOKEN_INTEGER, .from_macro = true, .text = arena_format(arena, "%d", expander->architecture),
               .at = name->at, .expansion = name->expansion});
  return number;
}

static void begin_expansion(Scan *scan, const Macro *macro, Token *name, HeaderUse *use) {
  Expander *expander = scan->expander;
  Arguments arguments = {0};
  keep_comments(scan, name);
  if (macro->is_function && !read_arguments(scan, macro, name, &arguments)) return;
  if (macro->is_function && use) use->end = scan->end;
  if (!macro->is_function) {
    const Expansion expansion = {name_for_output(expander, macro), 0, scan->serial, name->expansion};
    name->expansion = arena_copy(expander->arena, &expansion, sizeof expansion);
  }
  const TokenList body =
      macro->is_architecture ? architecture_number(expander, name) : substitute(expander, macro, name, &arguments);
  if (body.count == 0) return;
  body.items[0].follows_space = name->follows_space;
  PUSH(expander->arena, scan->runs, (Run){body.items, body.items + body.count});
  PUSH(expander->arena, expander->active, macro);
}

/* The compiler sees the flags that it is given, so a macro that is left to it rests on no guess about them. */
static const Dependency *without_absences(Arena *arena, const Dependency *set) {
  if (!dependency_has_kind(set, DEPENDS_ON_ABSENCE)) return set;
  const Dependency *kept = NULL;
  for (; set; set = set->next)
    if (set->kind != DEPENDS_ON_ABSENCE)
      kept = arena_copy(arena, &(Dependency){set->kind, set->name, set->arch_to, kept}, sizeof *set);
  return kept;
}

/* False if the name stays as it is. */
static bool expand_name(Scan *scan, const Macro *macro, Token *name) {
  Expander *expander = scan->expander;
  const bool is_in_code = !expander->is_in_condition;
  if (macro->is_for_conditions && is_in_code) return false;
  if (is_active(expander, macro)) {
    name->never_expands = true;
    return false;
  }
  if (macro->is_function && !macro->doubt && !(peek(scan) && token_is(peek(scan), "("))) return false;
  HeaderUse *use = macro->origin == ORIGIN_HEADER && is_in_code ? note_header_use(expander, macro, name) : NULL;
  name->is_left = use && use->treatment != TREATMENT_EXPAND && use->treatment != TREATMENT_MUST_EXPAND;
  if (macro->doubt && is_in_code && !use) {
    diag_error(expander->diagnostics, name->at, "the value of '%s' is not known: %s", macro->name, macro->doubt);
    *name = (Token){TOKEN_INTEGER, .text = "0", .at = name->at};
  }
  if (name->is_left || macro->doubt || !is_within_limits(expander, name)) return false;
  begin_expansion(scan, macro, name, use);
  return true;
}

static void put_out(Scan *scan, Token token, TokenList *out) {
  Expander *expander = scan->expander;
  const bool ends_call = scan->after && (!peek(scan) || scan->runs.count == 1);
  if (scan->before.count || ends_call) {
    Comments *comments = NEW(expander->arena, Comments);
    if (token.comments) *comments = *token.comments;
    FOR_EACH (comment, comments->before) PUSH(expander->arena, scan->before, *comment);
    comments->before = scan->before;
    if (ends_call) comments->after = scan->after;
    token.comments = comments;
    scan->before = (StringList){0};
    if (ends_call) scan->after = NULL;
  }
  token.depends = dependency_union(expander->arena, token.depends, expander->touched);
  expander->touched = NULL;
  for (Expansion *expansion = token.expansion; expansion; expansion = expansion->outer)
    if (expansion->scan == scan->serial) expansion->length++;
  PUSH(expander->arena, *out, token);
}

void expand_macros(Expander *expander, const Token *tokens, size_t count, TokenList *out) {
  if (count == 0) return;
  Scan scan = {.expander = expander, .serial = ++expander->scans};
  PUSH(expander->arena, scan.runs, (Run){tokens, tokens + count});
  expander->depth++;
  while (peek(&scan)) {
    Token token = take(&scan);
    expander->touched = dependency_union(expander->arena, expander->touched, token.depends);
    const bool may_expand = token.kind == TOKEN_NAME && !token.never_expands && !expander->gave_up;
    const Dependency *depends = NULL;
    const Macro *macro = may_expand ? macros_find(expander->macros, token.text, &depends) : NULL;
    const bool is_expanded = macro && expand_name(&scan, macro, &token);
    if (depends && !is_expanded && !expander->is_in_condition) depends = without_absences(expander->arena, depends);
    expander->touched = dependency_union(expander->arena, expander->touched, depends);
    if (is_expanded) continue;
    put_out(&scan, token, out);
  }
  expander->depth--;
}
