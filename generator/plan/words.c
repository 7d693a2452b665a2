/* Puts code, and the causes of divergence, into words. They hold no line number, so that they change only when the
 * code that they speak of does. */
#include "check/access.h"
#include "check/builtins.h"
#include "plan/planner.h"
#include "syntax/printer.h"

#include <string.h>

const char *code_words(Arena *arena, const Node *node) {
  enum { MOST_BYTES = 60 };
  if (node->kind == NODE_ASM) return "inline PTX";
  if (node->kind >= NODE_EXPRESSION) return "a loop";
  const char *text = print_expression(arena, node);
  if (strlen(text) <= MOST_BYTES) return arena_format(arena, "`%s`", text);
  int length = MOST_BYTES;
  while (length > 0 && text[length] != ' ') length--;
  return arena_format(arena, "`%.*s ...`", length, text);
}

static const char *cause_of(Arena *arena, Bound bound) {
  const Node *origin = bound.origin;
  const bool is_index = origin->kind == NODE_NAME ? origin->builtin || origin->symbol->kind == SYMBOL_INDEX
                                                  : origin->kind == NODE_MEMBER && origin->operand->builtin;
  if (is_index) return bound.level == LEVEL_WARP ? "differs between warps" : "differs between lanes";
  if (bound.level == LEVEL_WARP) return "may differ between warps";
  if (bound.level > LEVEL_LANE) return arena_format(arena, "may differ between groups of %d lanes", 1 << bound.level);
  if (origin->kind == NODE_CALL && origin->builtin && origin->builtin->kind == BUILTIN_WARP_LANE)
    return "differs between lanes";
  return place_root(origin) ? "is in memory that may be written meanwhile" : "may differ between lanes";
}

const char *origin_words(Arena *arena, Bound bound) {
  const char *origin = code_words(arena, bound.origin), *cause = cause_of(arena, bound);
  if (!bound.branch) return arena_format(arena, "%s %s", origin, cause);
  if (bound.branch == bound.origin) return arena_format(arena, "lanes part at %s, which %s", origin, cause);
  return arena_format(arena, "lanes part at %s, where %s %s", code_words(arena, bound.branch), origin, cause);
}
