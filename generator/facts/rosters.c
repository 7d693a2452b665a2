/* Follows the result of a ballot or a match to the lane that `__ffs(peers) - 1` or `31 - __clz(peers)` picks from it. A
 * shuffle from that lane has its source, so long as the threads have not parted since. No mask rests on this: it only
 * spares a warning. */
#include "check/builtins.h"
#include "facts/analysis.h"

#include <string.h>

static const void *company_here(const Analysis *analysis) {
  const Frame *frame = analysis->frame;
  const Parting *parting = frame->state.partings;
  while (parting && parting->spread.proved.level >= LEVEL_WARP) parting = parting->outer;
  return parting ? (const void *)parting : frame;
}

static bool is_call_of(const Node *call, const char *name) { return strcmp(call->builtin->name, name) == 0; }

Roster roster_of_call(const Analysis *analysis, const Node *call, const Value *arguments) {
  if (is_call_of(call, "warp_ballot") || is_call_of(call, "warp_match"))
    return (Roster){ROSTER_BITS, company_here(analysis)};
  if (!call->items.count || arguments->roster.form != ROSTER_BITS) return (Roster){0};
  if (is_call_of(call, "__ffs")) return (Roster){ROSTER_FROM_ONE, arguments->roster.company};
  return is_call_of(call, "__clz") ? (Roster){ROSTER_FROM_TOP, arguments->roster.company} : (Roster){0};
}

static bool equals(const Value *value, int constant) { return value_is_constant(value) && value->constant == constant; }

Roster roster_of_binary(Operator op, const Value *a, const Value *b) {
  if (op == OP_BIT_AND && a->roster.form == ROSTER_BITS) return a->roster;
  if (op == OP_BIT_AND && b->roster.form == ROSTER_BITS) return b->roster;
  if (op != OP_SUBTRACT) return (Roster){0};
  if (a->roster.form == ROSTER_FROM_ONE && equals(b, 1)) return (Roster){ROSTER_LANE, a->roster.company};
  return b->roster.form == ROSTER_FROM_TOP && equals(a, 31) ? (Roster){ROSTER_LANE, b->roster.company} : (Roster){0};
}

bool names_lane_here(const Analysis *analysis, const Value *value) {
  return value->roster.form == ROSTER_LANE && value->roster.company == company_here(analysis);
}
