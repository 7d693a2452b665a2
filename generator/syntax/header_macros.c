/* What is known of a header's macro once the headers are read, and whether a use of it is expanded or left to the
 * compiler. syntax/headers.h explains the treatments. */
#include "base/limits.h"
#include "syntax/macros.h"

static const Macro *included_macro(const Macros *macros, const char *name) {
  const Macro *macro = macros->world.included ? map_get(&macros->world.included->defined, name) : NULL;
  return macro && !macro->is_undefined ? macro : NULL;
}

bool is_header_macro(const Macros *macros, const char *name) { return included_macro(macros, name) != NULL; }

HeaderMacro header_macro(const Macros *macros, const char *name) {
  const Macro *macro = included_macro(macros, name);
  if (!macro) return (HeaderMacro){0};
  return (HeaderMacro){true, macro->is_function, macro->doubt != NULL, macro->at, macro->body};
}

bool is_compiler_name(const Macros *macros, const char *name) {
  return macros->world.may_define && macros->world.may_define(name);
}

/* Outlines */

typedef struct {
  Arena *arena;
  const Macros *macros;
  Outline outline;
  Map seen; /* the free names, and each macro with what encloses it */
} Outliner;

/* The kinds of statement that keep a jump inside the macro. */
enum { IN_SWITCH = 1 << 0, IN_LOOP = 1 << 1, IN_LAMBDA = 1 << 2 };

static unsigned enclosure_opened_by(TokenList body, size_t at) {
  const Token *token = &body.items[at];
  if (token_is(token, "for") || token_is(token, "while") || token_is(token, "do")) return IN_LOOP;
  if (token_is(token, "switch")) return IN_SWITCH;
  if (!token_is(token, "[")) return 0;
  const bool follows_operand = at > 0 && ((token[-1].kind == TOKEN_NAME && !token_is(token - 1, "return")) ||
                                          token_is(token - 1, ")") || token_is(token - 1, "]"));
  return follows_operand ? 0 : IN_LAMBDA;
}

static bool leads_out(const Token *token, unsigned enclosures) {
  if (token_is(token, "break")) return !enclosures;
  if (token_is(token, "continue")) return !(enclosures & (IN_LOOP | IN_LAMBDA));
  return (token_is(token, "return") || token_is(token, "goto")) && !(enclosures & IN_LAMBDA);
}

static bool is_control(const Token *token) {
  return token_is(token, "if") || token_is(token, "else") || token_is(token, "for") || token_is(token, "while") ||
         token_is(token, "switch");
}

static void outline_name(Outliner *outliner, const char *name, unsigned enclosures, int depth);

/* A loop or lambda encloses what follows it up to the end of the next statement or block. */
static void outline_body(Outliner *outliner, const Macro *macro, unsigned enclosures, int depth) {
  Outline *outline = &outliner->outline;
  LIST(unsigned) outer = {0};
  unsigned pending = 0;
  int parentheses = 0;
  for (size_t i = 0; i < macro->body.count; i++) {
    const Token *token = &macro->body.items[i];
    pending |= enclosure_opened_by(macro->body, i);
    parentheses += token_is(token, "(") - token_is(token, ")");
    if (token_is(token, "{")) {
      PUSH(outliner->arena, outer, enclosures);
      enclosures |= pending;
    }
    if (token_is(token, "}") && outer.count) enclosures = outer.items[--outer.count];
    if (token_is(token, "{") || token_is(token, "}") || (token_is(token, ";") && parentheses <= 0)) pending = 0;
    const unsigned round = enclosures | (pending & ~IN_LAMBDA);
    if (leads_out(token, round)) outline->jump = token->text;
    outline->branches |=
        round || is_control(token) || token_is(token, "?") || token_is(token, "&&") || token_is(token, "||");
    outline->is_fragment |= depth == 0 && !macro->is_function && !enclosures && is_control(token) && i == 0;
    if (is_free_name(macro, i)) outline_name(outliner, token->text, round, depth + 1);
  }
}

static void add_free_name(Outliner *outliner, const char *name) {
  const Macro *own = macros_entry(outliner->macros, name);
  PUSH(outliner->arena, outliner->outline.free_names, name);
  if (!own || own->is_undefined || headers_know_name(outliner->macros->world.headers, name, NAME_DECLARED)) return;
  if (own->origin == ORIGIN_SPEC) outliner->outline.spec_macro = name;
  if (own->origin == ORIGIN_CONSTANT || own->origin == ORIGIN_COMMAND)
    PUSH(outliner->arena, outliner->outline.given_names, name);
}

static void outline_name(Outliner *outliner, const char *name, unsigned enclosures, int depth) {
  const Macro *macro = included_macro(outliner->macros, name);
  const char *key = macro ? arena_format(outliner->arena, "%s %u", name, enclosures) : name;
  if (depth > LIMIT_MACRO_NESTING || map_get(&outliner->seen, key)) return;
  map_put(outliner->arena, &outliner->seen, key, key);
  if (!macro) add_free_name(outliner, name);
  for (; macro; macro = macro->other) outline_body(outliner, macro, enclosures, depth);
}

Outline header_macro_outline(Arena *arena, const Macros *macros, const char *name) {
  Outliner outliner = {arena, .macros = macros};
  outline_name(&outliner, name, 0, 0);
  return outliner.outline;
}

/* Treatments */

typedef struct {
  Treatment treatment;
  const char *need;
} Decision;

void headers_treat(Headers *headers, const char *name, Treatment treatment, const char *need) {
  Arena *arena = headers->arena;
  const Decision *old = map_get(&headers->treatments, name);
  if (old && old->treatment >= treatment) return;
  const Decision decision = {treatment, need ? arena_format(arena, "%s", need) : NULL};
  map_put(arena, &headers->treatments, arena_format(arena, "%s", name), arena_copy(arena, &decision, sizeof decision));
  headers->has_changed = true;
}

const char *headers_need(const Headers *headers, const char *name) {
  const Decision *decision = map_get(&headers->treatments, name);
  return decision ? decision->need : NULL;
}

/* Whether it has only its parameters, literals and operators. */
static bool is_arithmetic(const Macro *macro) {
  for (size_t i = 0; i < macro->body.count; i++)
    if (is_free_name(macro, i) || macro->body.items[i].kind == TOKEN_INVALID || token_is(&macro->body.items[i], "asm"))
      return false;
  return true;
}

/* The CPU back end compiles a header as host code, whose arms are written to suit it. Plain numbers for each GPU need
 * no such care, and are expanded so that a test can run them. */
static Treatment treatment_of(const Macros *macros, const Macro *macro) {
  const Decision *decision = map_get(&macros->world.headers->treatments, macro->name);
  if (macro->doubt) return TREATMENT_MUST_LEAVE;
  if (decision) return decision->treatment;
  if (dependency_has_kind(macro->depends, DEPENDS_ON_ARCHITECTURE) && is_arithmetic(macro)) return TREATMENT_EXPAND;
  const bool may_differ =
      dependency_has_kind(macro->depends, DEPENDS_ON_ABSENCE) || dependency_has_kind(macro->depends, DEPENDS_ON_DEVICE);
  return may_differ ? TREATMENT_PREFER_LEAVING : TREATMENT_EXPAND;
}

Treatment header_macro_treatment(const Macros *macros, const char *name) {
  return treatment_of(macros, included_macro(macros, name));
}

HeaderUse *note_header_use(Expander *expander, const Macro *macro, const Token *name) {
  Headers *headers = expander->macros->world.headers;
  HeaderUse *use = NEW(expander->arena, HeaderUse);
  *use = (HeaderUse){macro->name, treatment_of(expander->macros, macro), !macro->is_function && is_arithmetic(macro),
                     name->at, name->at};
  const char *key = arena_format(expander->arena, "%s %p %zu %d", macro->name, (const void *)name->at.source,
                                 name->at.offset, use->treatment);
  if (map_get(&headers->trial.seen, key)) return use;
  map_put(expander->arena, &headers->trial.seen, key, key);
  PUSH(expander->arena, headers->trial.uses, use);
  return use;
}

void header_macro_insist(const Macros *macros, Diagnostics *diagnostics, const Token *use, const char *need) {
  const Macro *macro = included_macro(macros, use->text);
  const Treatment treatment = treatment_of(macros, macro);
  if (treatment == TREATMENT_MUST_LEAVE)
    diag_error(diagnostics, use->at, "the macro '%s' has to be expanded, since it %s; but %s", use->text, need,
               macro->doubt);
  else if (treatment == TREATMENT_PREFER_LEAVING)
    headers_treat(macros->world.headers, use->text, TREATMENT_EXPAND, NULL);
  else if (treatment == TREATMENT_LEAVE)
    headers_treat(macros->world.headers, use->text, TREATMENT_MUST_EXPAND, need);
}

void note_assumptions(Expander *expander, const Dependency *depends) {
  Headers *headers = expander->macros->world.headers;
  for (; depends; depends = depends->next) {
    if (depends->kind != DEPENDS_ON_ABSENCE || map_get(&headers->trial.seen, depends->name)) continue;
    map_put(expander->arena, &headers->trial.seen, depends->name, depends->name);
    PUSH(expander->arena, headers->trial.assumed_absent, (HeaderDefine){.name = depends->name});
  }
}
