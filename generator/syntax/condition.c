/* Evaluates the condition of an #if. It is parsed like any expression, and computed in 64 bits as C says. */
#include "base/limits.h"
#include "base/spelling.h"
#include "syntax/cursor.h"
#include "syntax/macros.h"

#include <string.h>

typedef struct {
  uint64_t bits;
  bool is_unsigned;
} Number;

static Number truth(bool value) { return (Number){value, false}; }

static Number evaluate(Diagnostics *diagnostics, const Node *node);

static bool is_less(Number a, Number b) {
  return a.is_unsigned || b.is_unsigned ? a.bits < b.bits : (int64_t)a.bits < (int64_t)b.bits;
}

static uint64_t divide(Diagnostics *diagnostics, const Node *node, Number a, Number b) {
  const bool divides = node->op == OP_DIVIDE;
  if (b.bits == 0) diag_error(diagnostics, node->at, "division by zero in #if");
  if (b.bits == 0) return 0;
  if (a.is_unsigned || b.is_unsigned) return divides ? a.bits / b.bits : a.bits % b.bits;
  if (b.bits == UINT64_MAX) return divides ? 0 - a.bits : 0;
  return (uint64_t)(divides ? (int64_t)a.bits / (int64_t)b.bits : (int64_t)a.bits % (int64_t)b.bits);
}

static Number evaluate_binary(Diagnostics *diagnostics, const Node *node) {
  const Number a = evaluate(diagnostics, node->left);
  if (node->op == OP_AND) return truth(a.bits && evaluate(diagnostics, node->right).bits);
  if (node->op == OP_OR) return truth(a.bits || evaluate(diagnostics, node->right).bits);
  const Number b = evaluate(diagnostics, node->right);
  const bool is_unsigned = a.is_unsigned || b.is_unsigned;
  const unsigned shift = b.bits & 63;
  switch (node->op) {
  case OP_ADD: return (Number){a.bits + b.bits, is_unsigned};
  case OP_SUBTRACT: return (Number){a.bits - b.bits, is_unsigned};
  case OP_MULTIPLY: return (Number){a.bits * b.bits, is_unsigned};
  case OP_DIVIDE:
  case OP_REMAINDER: return (Number){divide(diagnostics, node, a, b), is_unsigned};
  case OP_SHIFT_LEFT: return (Number){a.bits << shift, a.is_unsigned};
  case OP_SHIFT_RIGHT: return (Number){is_less(a, truth(0)) ? ~(~a.bits >> shift) : a.bits >> shift, a.is_unsigned};
  case OP_BIT_AND: return (Number){a.bits & b.bits, is_unsigned};
  case OP_BIT_OR: return (Number){a.bits | b.bits, is_unsigned};
  case OP_BIT_XOR: return (Number){a.bits ^ b.bits, is_unsigned};
  case OP_LESS: return truth(is_less(a, b));
  case OP_LESS_EQUAL: return truth(!is_less(b, a));
  case OP_GREATER: return truth(is_less(b, a));
  case OP_GREATER_EQUAL: return truth(!is_less(a, b));
  case OP_EQUAL: return truth(a.bits == b.bits);
  case OP_NOT_EQUAL: return truth(a.bits != b.bits);
  default: return b;
  }
}

static Number evaluate(Diagnostics *diagnostics, const Node *node) {
  IntegerLiteral literal;
  if (node->kind == NODE_INTEGER && integer_literal(node->text, &literal))
    return (Number){literal.value, literal.is_unsigned};
  if (node->kind == NODE_NAME || node->kind == NODE_FAULTY) return truth(false);
  if (node->kind == NODE_BINARY) return evaluate_binary(diagnostics, node);
  if (node->kind == NODE_CONDITIONAL)
    return evaluate(diagnostics, evaluate(diagnostics, node->condition).bits ? node->then : node->otherwise);
  if (node->kind == NODE_UNARY && node->op <= OP_COMPLEMENT) {
    const Number a = evaluate(diagnostics, node->operand);
    if (node->op == OP_NOT) return truth(!a.bits);
    return (Number){node->op == OP_PLUS ? a.bits : node->op == OP_NEGATE ? 0 - a.bits : ~a.bits, a.is_unsigned};
  }
  diag_error(diagnostics, node->at, "#if takes only integers, macros and operators");
  return truth(false);
}

/* Replaces each `defined NAME` and `defined(NAME)` by its value. */
static TokenList resolve_defined(Expander *expander, const Token *tokens, size_t count) {
  TokenList out = {0};
  for (size_t i = 0; i < count; i++) {
    Token token = tokens[i];
    const size_t bracket = i + 3 < count && token_is(&tokens[i + 1], "(") && token_is(&tokens[i + 3], ")");
    if (token_is(&token, "defined") && i + 1 < count && tokens[i + 1 + bracket].kind == TOKEN_NAME) {
      token.kind = TOKEN_INTEGER;
      token.text = macros_find(expander->macros, tokens[i + 1 + bracket].text, &expander->touched) ? "1" : "0";
      i += 1 + 2 * bracket;
    }
    PUSH(expander->arena, out, token);
  }
  return out;
}

/* C would take a misspelt word of an option for 0, which is the option's first word. */
static void check_word(Expander *expander, const Token *name) {
  for (const char *end = strchr(name->text, '_'); end && end - name->text <= LIMIT_NAME_BYTES;
       end = strchr(end + 1, '_')) {
    const char *option = arena_string(expander->arena, name->text, (size_t)(end - name->text));
    if (!map_get(&expander->macros->constants, option)) continue;
    Speller speller = {.wrong = name->text};
    FOR_EACH (known, expander->macros->names) speller_offer(&speller, *known);
    diag_error(expander->diagnostics, name->at, "the option '%s' has no value '%s'%s", option, end + 1,
               speller_hint(expander->arena, &speller));
    return;
  }
}

static bool holds(Arena *arena, Diagnostics *diagnostics, TokenList tokens) {
  const ParseOptions options = {.arena = arena, .diagnostics = diagnostics};
  return evaluate(diagnostics, parse_expression(&options, tokens)).bits != 0;
}

/* One output serves every GPU, so a condition that tells them apart cannot do what it says. */
static void check_architecture(Expander *expander, TokenList tokens, bool outcome) {
  static const char *const later[] = {"800", "860", "870", "890", "900", "1000", "1030", "1100", "1200", "99990"};
  Arena *arena = expander->arena;
  const Macro *macro = macros_find(expander->macros, "__CUDA_ARCH__", &(const Dependency *){NULL});
  if (!macro || !macro->is_for_conditions) return;
  const char *assumed = macro->body.items[0].text; /* expansion keeps this very string */
  LIST(Token *) uses = {0};
  FOR_EACH (token, tokens)
    if (token->text == assumed) PUSH(arena, uses, token);
  for (size_t i = 0; uses.count && i < COUNT_OF(later); i++) {
    FOR_EACH (use, uses) (*use)->text = later[i];
    if (holds(arena, diag_new(arena, false), tokens) == outcome) continue;
    diag_warning(expander->diagnostics, uses.items[0]->at,
                 "one output serves every GPU, so __CUDA_ARCH__ is taken as %s here; move this code to an included "
                 "file, or choose with an option",
                 assumed);
    return;
  }
}

/* A kernel's constant is known to be absent, and a condition with `defined` allows for that. */
static void check_unseen(Expander *expander, TokenList expanded, const Token *written, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (token_is(&written[i], "defined")) return;
  FOR_EACH (token, expanded) {
    const Dependency *watched = NULL;
    if (token->kind != TOKEN_NAME || is_keyword(token->text)) continue;
    if (!macros_find(expander->macros, token->text, &watched) && !watched)
      diag_warning(
          expander->diagnostics, token->at,
          "'%s' is taken as 0, since #if cannot see the macros of an included file; use a plain if, or `defines`",
          token->text);
  }
}

bool evaluate_condition(Expander *expander, const Token *directive, const Token *tokens, size_t count) {
  const TokenList resolved = resolve_defined(expander, tokens, count);
  TokenList expanded = {0};
  expander->is_in_condition = true;
  expand_macros(expander, resolved.items, resolved.count, &expanded);
  expander->is_in_condition = false;
  FOR_EACH (token, expanded) {
    expander->touched = dependency_union(expander->arena, expander->touched, token->depends);
    if (token->kind == TOKEN_NAME && token > expanded.items && (token_is(token - 1, "==") || token_is(token - 1, "!=")))
      check_word(expander, token);
  }
  PUSH(expander->arena, expanded, (Token){.kind = TOKEN_END, .text = "", .at = directive->at});
  const bool outcome = holds(expander->arena, expander->diagnostics, expanded);
  if (expander->macros->has_unseen) check_unseen(expander, expanded, tokens, count);
  check_architecture(expander, expanded, outcome);
  return outcome;
}
