/* This file gives the values of CUDA's index variables and of a range's indices. The latter rest on the mapping that
 * the language promises. In one dimension, consecutive indices go to consecutive lanes, from lane 0. In several,
 * only the lanes of one index are known to be neighbours. */
#include "check/builtins.h"
#include "facts/analysis.h"

enum { MOST_BLOCKS_ALONG_Y_OR_Z = 65535 };

static const Type *wide(void) { return type_builtin("long"); }

static Value between(Uniformity uniformity, Interval bounds) {
  Value value = value_unknown(uniformity);
  value_set_bounds(&value, bounds, wide());
  return value;
}

static Value with_constant(Analysis *analysis, Value value, Operator op, int64_t constant) {
  const Value operand = value_constant(constant);
  return value_binary(&analysis->threads, op, wide(), &value, &operand);
}

/* Returns thread / divisor % modulus, for each thread's rank in its block. */
static Value digit_of_thread(Analysis *analysis, int divisor, int modulus, const Node *origin) {
  int64_t entries[MOST_THREADS];
  for (int t = 0; t < analysis->threads.count; t++) entries[t] = t / divisor % modulus;
  return value_of_entries(&analysis->threads, fully_uniform(), BITS_EXACT, entries, analysis->threads.count, origin);
}

Value lane_of_thread(Analysis *analysis, const Node *origin) { return digit_of_thread(analysis, 1, 32, origin); }

/* Returns a thread's place among all that cover a range of one dimension. */
static Value position(Analysis *analysis, const Node *origin) {
  const Uniformity uniformity = uniformity_at(analysis->instance->block[0] ? LEVEL_BLOCK : LEVEL_WARP, origin);
  const Value group = between(uniformity, (Interval){0, INT64_MAX});
  const Value first = with_constant(analysis, group, OP_MULTIPLY, analysis->threads.count),
              thread = digit_of_thread(analysis, 1, MOST_THREADS, origin);
  return value_binary(&analysis->threads, OP_ADD, wide(), &first, &thread);
}

Value evaluate_index(Analysis *analysis, const Node *name) {
  const Instance *instance = analysis->instance;
  if (name->symbol == instance->lane) return digit_of_thread(analysis, 1, instance->lanes, name);
  if (instance->ranges.count > 1) return value_unknown(uniformity_at(level_of_width(instance->lanes), name));
  const Value begin = launch_value(analysis, instance->ranges.items[0].begin),
              end = launch_value(analysis, instance->ranges.items[0].end);
  const Value offset = with_constant(analysis, position(analysis, name), OP_DIVIDE, instance->lanes);
  Value index = value_binary(&analysis->threads, OP_ADD, wide(), &offset, &begin);
  const Value last = with_constant(analysis, end, OP_SUBTRACT, 1);
  const Interval up_to_last = {INT64_MIN, value_bounds(&last, name->type).greatest};
  value_set_bounds(&index, interval_clamp(value_bounds(&index, name->type), up_to_last), name->type);
  return index;
}

static Value thread_index(Analysis *analysis, const Node *node, int axis) {
  const int *block = analysis->block;
  const Interval any_thread = {0, MOST_THREADS - 1};
  if (block[0])
    return digit_of_thread(analysis, (axis > 0 ? block[0] : 1) * (axis > 1 ? block[1] : 1), block[axis], node);
  if (analysis->instance->ranges.count > 1) return between(uniformity_at(LEVEL_LANE, node), any_thread);
  if (axis > 0) return value_constant(0);
  Value thread = position(analysis, node);
  value_set_bounds(&thread, any_thread, wide());
  return thread;
}

void bound_grid(Analysis *analysis, int64_t most_blocks) {
  const Instance *instance = analysis->instance;
  for (size_t axis = 0; axis < 3; axis++) {
    Value blocks = instance->ranges.count ? value_unknown(fully_uniform()) : value_constant(1);
    if (axis < instance->grid.count) blocks = launch_value(analysis, instance->grid.items[axis]);
    const Interval allowed = {1, axis == 0 ? most_blocks : MOST_BLOCKS_ALONG_Y_OR_Z};
    analysis->grid[axis] = interval_clamp(value_bounds(&blocks, wide()), allowed);
  }
}

Value evaluate_builtin_name(Analysis *analysis, const Node *node, const Node *name, int axis) {
  const BuiltinKind kind = name->builtin->kind;
  if (kind == BUILTIN_CONSTANT) return (Value){.high = fully_uniform()};
  if (axis < 0) {
    Value whole = {.part_count = 3, .parts = NEW_ARRAY(analysis->arena, const Value *, 3)};
    for (axis = 0; axis < 3; axis++) {
      const Value part = evaluate_builtin_name(analysis, node, name, axis);
      whole.parts[axis] = stored_copy(analysis->arena, &part);
    }
    return whole;
  }
  if (kind == BUILTIN_THREAD_INDEX) return thread_index(analysis, node, axis);
  if (kind == BUILTIN_BLOCK_INDEX) return between(fully_uniform(), (Interval){0, analysis->grid[axis].greatest - 1});
  if (kind == BUILTIN_GRID_SIZE) return between(fully_uniform(), analysis->grid[axis]);
  if (analysis->block[0]) return value_constant(analysis->block[axis]);
  return between(fully_uniform(), (Interval){1, MOST_THREADS});
}

void find_presence(Analysis *analysis, KernelFacts *facts) {
  const Instance *instance = analysis->instance;
  facts->presence = __builtin_ctz((unsigned)analysis->threads.count | 1U << LEVEL_WARP);
  if (!instance->ranges.count) return;
  int whole = level_of_width(instance->lanes);
  if (instance->ranges.count == 1) {
    const Value begin = launch_value(analysis, instance->ranges.items[0].begin),
                end = launch_value(analysis, instance->ranges.items[0].end);
    const Value count = value_binary(&analysis->threads, OP_SUBTRACT, wide(), &end, &begin);
    whole += value_trailing(&count, 0);
  }
  /* After a block that ends in a part of a warp, the next one's warps are not aligned in the range. */
  facts->has_ragged_range = whole < LEVEL_WARP || facts->presence < LEVEL_WARP;
  if (whole < facts->presence) facts->presence = whole;
}
