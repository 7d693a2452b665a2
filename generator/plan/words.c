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
  const char *differs = is_index ? "differs" : "may differ";
  if (bound.level == LEVEL_WARP) return arena_format(arena, "%s between warps", differs);
  if (bound.level > LEVEL_LANE) return arena_format(arena, "%s between groups of %d lanes", differs, 1 << bound.level);
  if (!is_index && place_root(origin)) return "is in memory that may be written meanwhile";
  return arena_format(arena, "%s between lanes", differs);
}

const char *origin_words(Arena *arena, Bound bound) {
  return arena_format(arena, "%s %s", code_words(arena, bound.origin), cause_of(arena, bound));
}
