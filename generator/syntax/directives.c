/* Finds directives, keeps track of which arm of each #if is on, and reads definitions. An arm whose condition only the
 * compiler can decide is refused in a spec's text. In a header it counts as on, with a doubt, and so do the arms after
 * it. */
#include "syntax/directives.h"

bool starts_directive(const Token *token) { return token->starts_line && token_is(token, "#"); }

const Token *skip_piece(const Token *token) {
  const bool is_directive = starts_directive(token++);
  while (token->kind != TOKEN_END && !(is_directive ? token->starts_line : starts_directive(token))) token++;
  return token;
}

Directive directive_at(const Token *hash) {
  static const Token nothing = {.text = ""};
  const Token *end = skip_piece(hash);
  if (end == hash + 1) return (Directive){&nothing, end, 0};
  return (Directive){hash + 1, hash + 2, (size_t)(end - hash) - 2};
}

bool directive_opens_group(const Directive *directive) {
  return token_is(directive->name, "if") || token_is(directive->name, "ifdef") || token_is(directive->name, "ifndef");
}

static const Token *name_wanted_absent(const Directive *directive) {
  if (token_is(directive->name, "ifndef")) return directive->count ? directive->rest : NULL;
  if (!token_is(directive->name, "if") || directive->count < 3 || directive->count > 5) return NULL;
  const Token *name = defined_operand((TokenList){(Token *)directive->rest, directive->count, 0}, 1);
  return token_is(directive->rest, "!") ? name : NULL;
}

bool gives_default(const Directive *directive, Directive *definition) {
  const Token *name = name_wanted_absent(directive), *next = directive->rest + directive->count;
  if (!name || !starts_directive(next)) return false;
  *definition = directive_at(next);
  return token_is(definition->name, "define") && definition->count && token_is(definition->rest, name->text);
}

/* Groups */

Group current_group(const Directives *directives) {
  return directives->groups.count ? directives->groups.items[directives->groups.count - 1] : (Group){.is_on = true};
}

static bool has_name(Directives *directives, const Directive *directive) {
  if (directive->count && directive->rest->kind == TOKEN_NAME) return true;
  diag_error(directives->expander.diagnostics, directive->name->at, "#%s needs the name of a macro",
             directive->name->text);
  return false;
}

static Verdict verdict_on(Directives *directives, const Directive *directive) {
  const Token *name = directive->name;
  if (token_is(name, "else")) return (Verdict){.holds = true};
  if (!token_is(name, "if") && !token_is(name, "elif") && !has_name(directives, directive)) return (Verdict){0};
  return evaluate_condition(&directives->expander, directive);
}

static void enter_arm(Directives *directives, Group *group, const Directive *directive) {
  Expander *expander = &directives->expander;
  group->is_on = false;
  if (group->was_on) return;
  const Verdict verdict = verdict_on(directives, directive);
  group->depends = dependency_union(expander->arena, group->depends, expander->touched);
  if (!verdict.doubt) {
    group->is_on = group->was_on = verdict.holds;
  } else if (expander->is_in_header) {
    group->is_on = true;
    group->doubt = verdict.doubt;
  } else {
    group->was_on = true;
    diag_error(expander->diagnostics, directive->name->at, "this condition depends on %s", verdict.doubt);
    diag_note(expander->diagnostics, directive->name->at,
              "settle it with -D, `defines` or #undef, or move the code into a function of an included file");
  }
}

bool run_conditional(Directives *directives, const Directive *directive) {
  const Token *name = directive->name;
  if (directive_opens_group(directive)) {
    const Group outer = current_group(directives);
    PUSH(directives->expander.arena, directives->groups,
         (Group){name, .was_on = !outer.is_on, .depends = outer.depends, .doubt = outer.doubt});
    enter_arm(directives, &directives->groups.items[directives->groups.count - 1], directive);
    return true;
  }
  if (!token_is(name, "elif") && !token_is(name, "elifdef") && !token_is(name, "elifndef") && !token_is(name, "else") &&
      !token_is(name, "endif"))
    return false;
  Group *group = directives->groups.count ? &directives->groups.items[directives->groups.count - 1] : NULL;
  if (!group || (group->has_else && !token_is(name, "endif"))) {
    diag_error(directives->expander.diagnostics, name->at, "#%s %s", name->text, group ? "after #else" : "without #if");
  } else if (token_is(name, "endif")) {
    directives->groups.count--;
  } else {
    group->has_else = token_is(name, "else");
    enter_arm(directives, group, directive);
  }
  return true;
}

/* Definitions */

static bool read_parameters(Expander *expander, const Directive *directive, Macro *macro, size_t *at) {
  for (*at = 2; *at < directive->count; ++*at) {
    const Token *token = &directive->rest[*at];
    if (token_is(token, ")") && macro->parameters.count == 0) return ++*at;
    macro->is_variadic = token_is(token, "...");
    if (token->kind != TOKEN_NAME && !macro->is_variadic) break;
    PUSH(expander->arena, macro->parameters, macro->is_variadic ? "__VA_ARGS__" : token->text);
    if (!macro->is_variadic && *at + 1 < directive->count && token_is(token + 1, "...")) { /* GNU's `rest...` */
      macro->is_variadic = true;
      token = &directive->rest[++*at];
    }
    if (++*at < directive->count && token_is(token + 1, ")")) return ++*at;
    if (macro->is_variadic || !token_is(token + 1, ",")) break;
  }
  diag_error(expander->diagnostics, directive->rest->at, "the parameters of the macro '%s' are malformed", macro->name);
  return false;
}

bool read_definition(Directives *directives, const Directive *directive, Macro *macro) {
  if (!has_name(directives, directive)) return false;
  const Token *name = directive->rest;
  const Origin origin = directives->expander.is_in_header ? ORIGIN_HEADER
                        : name->at.source                 ? ORIGIN_SPEC
                                                          : ORIGIN_COMPILER;
  *macro = (Macro){name->text, origin, name->at, .is_undefined = token_is(directive->name, "undef"),
                   .depends = current_group(directives).depends};
  size_t at = 1;
  macro->is_function = directive->count > 1 && token_is(name + 1, "(") && !name[1].follows_space;
  if (macro->is_function && !read_parameters(&directives->expander, directive, macro, &at)) return false;
  macro->body = (TokenList){(Token *)directive->rest + at, directive->count - at, 0};
  return true;
}

void skip_definition(Directives *directives, const Directive *directive, const Macro *other) {
  Expander *expander = &directives->expander;
  if (!directive->count || directive->rest->kind != TOKEN_NAME) return;
  const Macro *old = macros_entry(expander->macros, directive->rest->text);
  if (old && old->origin == ORIGIN_CONSTANT) return;
  Macro macro = old ? *old : (Macro){directive->rest->text, .is_undefined = true, .is_skipped = true};
  macro.depends = dependency_union(expander->arena, macro.depends, current_group(directives).depends);
  if (other) {
    Macro *copy = arena_copy(expander->arena, other, sizeof *other);
    copy->other = macro.other;
    macro.other = copy;
  }
  macros_add(expander->macros, macro);
}
