/* This file follows the peers domain, which value.h defines. No mask rests on it: it only spares the warning that a
 * shuffle's source lane may be absent. */
#include "check/builtins.h"
#include "facts/analysis.h"

#include <string.h>

/* Returns a token that stays the same until the lanes of a warp next diverge or reconverge. */
static const void *region_here(const Analysis *analysis) {
  const Frame *frame = analysis->frame;
  const Divergence *divergence = frame->state.divergences;
  while (divergence && divergence->among_all.proved.level >= LEVEL_WARP) divergence = divergence->outer;
  return divergence ? (const void *)divergence : frame;
}

static bool is_call_of(const Node *call, const char *name) { return strcmp(call->builtin->name, name) == 0; }

Peers peers_of_call(const Analysis *analysis, const Node *call, const Value *arguments) {
  if (builtin_has(call->builtin, BUILTIN_NAMES_LANES)) return (Peers){PEERS_BITS, region_here(analysis)};
  if (!call->items.count || arguments->peers.form != PEERS_BITS) return (Peers){0};
  if (is_call_of(call, "__ffs")) return (Peers){PEERS_FROM_ONE, arguments->peers.region};
  return is_call_of(call, "__clz") ? (Peers){PEERS_FROM_TOP, arguments->peers.region} : (Peers){0};
}

static bool equals(const Value *value, int constant) { return value_is_constant(value) && value->constant == constant; }

Peers peers_of_binary(Operator op, const Value *a, const Value *b) {
  if (op == OP_BIT_AND && a->peers.form == PEERS_BITS) return a->peers;
  if (op == OP_BIT_AND && b->peers.form == PEERS_BITS) return b->peers;
  if (op != OP_SUBTRACT) return (Peers){0};
  if (a->peers.form == PEERS_FROM_ONE && equals(b, 1)) return (Peers){PEERS_LANE, a->peers.region};
  return b->peers.form == PEERS_FROM_TOP && equals(a, 31) ? (Peers){PEERS_LANE, b->peers.region} : (Peers){0};
}

bool names_lane_here(const Analysis *analysis, const Value *value) {
  return value->peers.form == PEERS_LANE && value->peers.region == region_here(analysis);
}
