/* What calls of builtins give and change, and calls into included files, of which nothing is known. */
#include "check/access.h"
#include "check/builtins.h"
#include "facts/analysis.h"

typedef struct {
  Value *values;
  Spread spread; /* of all of them */
} Arguments;

static Arguments evaluate_arguments(Analysis *analysis, Node *call) {
  Arguments arguments = {NEW_ARRAY(analysis->arena, Value, call->items.count), spread_uniform()};
  for (size_t i = 0; i < call->items.count; i++) {
    arguments.values[i] = evaluate(analysis, call->items.items[i]);
    arguments.spread = spread_min(arguments.spread, value_spread(&arguments.values[i]));
  }
  return arguments;
}

Value call_opaque(Analysis *analysis, Node *call) {
  const Spread spread = evaluate_arguments(analysis, call).spread;
  clobber_exposed(analysis, call);
  return value_unknown(spread_doubted(spread, call));
}

static Value make_vector(Analysis *analysis, const Node *call, Arguments arguments) {
  Value vector = {.part_count = (unsigned)call->items.count,
                  .parts = NEW_ARRAY(analysis->arena, const Value *, call->items.count)};
  for (unsigned i = 0; i < vector.part_count; i++) {
    const Value field =
        value_convert(&analysis->threads, &arguments.values[i], call->items.items[i]->type, call->type->element);
    vector.parts[i] = kept_copy(analysis->arena, &field);
  }
  return vector;
}

static bool is_pointer(const Node *node) {
  return node->type && (node->type->kind == TYPE_POINTER || node->type->kind == TYPE_ARRAY);
}

/* What it writes, and its result, depend on no more than its arguments and what they point at. */
static Value call_with_effects(Analysis *analysis, const Node *call, Arguments arguments) {
  const Value anywhere = value_unknown(spread_uniform());
  Spread spread = arguments.spread;
  bool has_pointer = false;
  for (size_t i = 0; i < call->items.count; i++) {
    if (!is_pointer(call->items.items[i])) continue;
    has_pointer = true;
    arguments.values[i] = pointer_moved(&arguments.values[i], &anywhere);
    spread = spread_min(spread, load(analysis, &arguments.values[i], call).high);
  }
  const Value result = value_unknown(has_pointer ? spread : spread_doubted(spread, call));
  for (size_t i = 0; i < call->items.count; i++)
    if (is_pointer(call->items.items[i]) && !call->items.items[i]->type->element->is_const)
      store(analysis, &arguments.values[i], &result, call);
  return result;
}

static int width_of(const Analysis *analysis, const Node *call) {
  const BuiltinKind kind = call->builtin->kind;
  const size_t operands = kind == BUILTIN_WARP_SYNC                                          ? 0
                          : kind >= BUILTIN_WARP_SHUFFLE && kind <= BUILTIN_WARP_SHUFFLE_XOR ? 2
                                                                                             : 1;
  if (call->items.count > operands) return (int)call->items.items[operands]->constant;
  return analysis->instance->lane ? analysis->instance->lanes : 32;
}

static Value keep_promise(NodeFacts *facts, const Node *call, const Value *value, int level) {
  facts->is_trusted = value_spread(value).proved.level < level;
  if (!facts->is_trusted) return *value;
  Value promised = value_unknown(spread_at(level, call));
  promised.is_natural = value->is_natural;
  /* Equal addresses of locals are not equal objects. */
  if (value->target.space != SPACE_LOCAL) promised.target = value->target;
  return promised;
}

/* A butterfly of shuffles is how pasted code makes a value uniform, so that may well be, but it is not proved. */
static Value likely_uniform(const Node *call, int level) {
  return value_unknown(spread_doubted(spread_at(level, call), call));
}

static Value call_in_warp(Analysis *analysis, Node *call, Arguments arguments) {
  NodeFacts *facts = call->facts;
  facts->width = width_of(analysis, call);
  const int level = level_of_width(facts->width);
  const BuiltinKind kind = call->builtin->kind;
  if (kind >= BUILTIN_WARP_SHUFFLE && kind <= BUILTIN_WARP_SHUFFLE_XOR) facts->argument = &arguments.values[1];
  facts->has_source = kind == BUILTIN_WARP_SHUFFLE && names_lane_here(analysis, facts->argument);
  switch (kind) {
  case BUILTIN_WARP_UNIFORM: return keep_promise(facts, call, &arguments.values[0], level);
  case BUILTIN_WARP_REDUCE: return value_unknown(spread_at(level, call));
  case BUILTIN_WARP_SHUFFLE: return value_unknown(spread_min(value_spread(facts->argument), spread_at(level, call)));
  case BUILTIN_WARP_SHUFFLE_XOR: return likely_uniform(call, level);
  default: return value_unknown(spread_at(LEVEL_LANE, call));
  }
}

/* Lanes that are together and pass the same mask are all in it. */
static Value call_raw(Analysis *analysis, Node *call, Arguments arguments) {
  const Value full = value_constant(UINT32_MAX);
  const Value mask = call->items.count ? value_convert(&analysis->threads, arguments.values, call->items.items[0]->type,
                                                       type_builtin("unsigned"))
                                       : full;
  call->facts->argument = kept_copy(analysis->arena, &mask);
  const Spread same_mask = spread_min(value_spread(&mask), spread_at(LEVEL_WARP, call));
  if (call->builtin->kind == BUILTIN_RAW_VOTE) return value_unknown(same_mask);
  if (call->builtin->kind == BUILTIN_RAW_WARP) {
    const Value result = likely_uniform(call, LEVEL_WARP);
    if (call->items.count == 3 && is_pointer(call->items.items[2]))
      store(analysis, &arguments.values[2], &result, call);
    return result;
  }
  const Value *width = call->items.count > 3 ? &arguments.values[3] : NULL;
  const Spread group = !width                     ? same_mask
                       : value_is_constant(width) ? spread_at(level_of_width((int)(width->constant & 63)), call)
                                                  : spread_doubted(same_mask, call);
  return value_unknown(spread_min(spread_min(same_mask, group), value_spread(&arguments.values[2])));
}

/* Lanes that all bring the same mostly get the same, though a sum or a ballot depends on how many they are. */
static Value as_likely_as(Value result, Spread arguments) {
  if (!result.part_count && arguments.likely.level > result.high.likely.level) result.high.likely = arguments.likely;
  return result;
}

static Value call_together(Analysis *analysis, Node *call, Arguments arguments) {
  note_control(analysis, call);
  const BuiltinKind kind = call->builtin->kind;
  if (kind == BUILTIN_WARP_SCAN || kind == BUILTIN_WARP_MATCH) return call_in_warp(analysis, call, arguments);
  if (kind <= BUILTIN_WARP_UNIFORM) return as_likely_as(call_in_warp(analysis, call, arguments), arguments.spread);
  if (kind >= BUILTIN_RAW_VOTE) return as_likely_as(call_raw(analysis, call, arguments), arguments.spread);
  if (kind == BUILTIN_BLOCK_UNIFORM) return keep_promise(call->facts, call, arguments.values, LEVEL_BLOCK);
  return value_unknown(spread_at(kind == BUILTIN_BLOCK_SCAN ? LEVEL_LANE : LEVEL_BLOCK, call));
}

static Value call_by_kind(Analysis *analysis, Node *call, Arguments arguments) {
  switch (call->builtin->kind) {
  case BUILTIN_PURE: return value_unknown(arguments.spread);
  case BUILTIN_MAKE_VECTOR: return make_vector(analysis, call, arguments);
  case BUILTIN_LOAD: return load(analysis, arguments.values, call);
  case BUILTIN_EFFECT: return call_with_effects(analysis, call, arguments);
  case BUILTIN_WARP_LANE: return lane_of_thread(analysis, call);
  case BUILTIN_ATOMIC:
  case BUILTIN_ATOMIC_UPDATE: return value_unknown(spread_doubted(arguments.spread, call));
  default: return call_together(analysis, call, arguments);
  }
}

Value call_builtin(Analysis *analysis, Node *call) {
  const Arguments arguments = evaluate_arguments(analysis, call);
  Value result = call_by_kind(analysis, call, arguments);
  result.roster = roster_of_call(analysis, call, arguments.values);
  return result;
}
