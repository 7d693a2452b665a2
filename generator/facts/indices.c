/* What a kernel starts with: its args, CUDA's index variables, and the indices of its range. The last rest on the
 * mapping that the language promises. In one dimension consecutive indices go to consecutive lanes, from lane 0; in
 * several, only the lanes of one index are known to be neighbours. */
#include "check/builtins.h"
#include "facts/analysis.h"

static Value natural(Spread spread) {
  Value value = value_unknown(spread);
  value.is_natural = true;
  return value;
}

static Value with_constant(Analysis *analysis, Value value, Operator op, int64_t constant) {
  const Value operand = value_constant(constant);
  return value_binary(&analysis->threads, op, type_builtin("long"), &value, &operand);
}

/* thread / divisor % modulus */
static Value digit_of_thread(Analysis *analysis, int divisor, int modulus, const Node *origin) {
  int64_t entries[MOST_THREADS];
  for (int t = 0; t < analysis->threads.count; t++) entries[t] = t / divisor % modulus;
  return value_of_entries(&analysis->threads, spread_uniform(), BITS_EXACT, entries, analysis->threads.count, origin);
}

Value lane_of_thread(Analysis *analysis, const Node *origin) { return digit_of_thread(analysis, 1, 32, origin); }

/* A thread's place among all that cover a range of one dimension. */
static Value position(Analysis *analysis, const Node *origin) {
  const Value group = natural(spread_at(analysis->instance->block[0] ? LEVEL_BLOCK : LEVEL_WARP, origin));
  const Value first = with_constant(analysis, group, OP_MULTIPLY, analysis->threads.count),
              thread = digit_of_thread(analysis, 1, MOST_THREADS, origin);
  return value_binary(&analysis->threads, OP_ADD, type_builtin("long"), &first, &thread);
}

/* The body may have assigned to a scalar since the launcher computed with it. */
static Value launch_value(Analysis *analysis, Node *node) {
  Frame *frame = analysis->frame, launch = {.entry = frame->entry, .state.possible = frame->entry.possible};
  analysis->frame = &launch;
  if (!node->is_constant) bind_args(analysis);
  const Value value = evaluate_as(analysis, tree_copy(analysis->arena, node), type_builtin("long"));
  analysis->frame = frame;
  return value;
}

Value evaluate_index(Analysis *analysis, const Node *name) {
  const Instance *instance = analysis->instance;
  if (name->symbol == instance->lane) return digit_of_thread(analysis, 1, instance->lanes, name);
  if (instance->ranges.count > 1) return value_unknown(spread_at(level_of_width(instance->lanes), name));
  const Value begin = launch_value(analysis, instance->ranges.items[0].begin);
  const Value offset = with_constant(analysis, position(analysis, name), OP_DIVIDE, instance->lanes);
  return value_binary(&analysis->threads, OP_ADD, type_builtin("long"), &offset, &begin);
}

static Value thread_index(Analysis *analysis, const Node *node, int axis) {
  const int *block = analysis->block;
  if (block[0])
    return digit_of_thread(analysis, (axis > 0 ? block[0] : 1) * (axis > 1 ? block[1] : 1), block[axis], node);
  if (analysis->instance->ranges.count > 1) return natural(spread_at(LEVEL_LANE, node));
  return axis == 0 ? position(analysis, node) : value_constant(0);
}

Value evaluate_builtin_name(Analysis *analysis, const Node *node, const Node *name, int axis) {
  const BuiltinKind kind = name->builtin->kind;
  if (kind == BUILTIN_CONSTANT) return (Value){.high = spread_uniform()};
  if (axis < 0) {
    Value whole = {.part_count = 3, .parts = NEW_ARRAY(analysis->arena, const Value *, 3)};
    for (axis = 0; axis < 3; axis++) {
      const Value part = evaluate_builtin_name(analysis, node, name, axis);
      whole.parts[axis] = kept_copy(analysis->arena, &part);
    }
    return whole;
  }
  if (kind == BUILTIN_THREAD_INDEX) return thread_index(analysis, node, axis);
  return kind == BUILTIN_BLOCK_SIZE && analysis->block[0] ? value_constant(analysis->block[axis])
                                                          : natural(spread_uniform());
}

/* The low bits of `symbol` that are zero if `test`, a requirement, holds: n % 32 == 0 gives 5. */
static int required_zeros(const Node *test, const Symbol *symbol) {
  if (test->kind != NODE_BINARY) return 0;
  if (test->op == OP_AND) {
    const int left = required_zeros(test->left, symbol), right = required_zeros(test->right, symbol);
    return left > right ? left : right;
  }
  const Node *rest = test->left;
  if (test->op != OP_EQUAL || !test->right->is_constant || test->right->constant || rest->kind != NODE_BINARY ||
      rest->op != OP_REMAINDER)
    return 0;
  if (rest->left->kind != NODE_NAME || rest->left->symbol != symbol || !rest->right->is_constant) return 0;
  return __builtin_ctzll((uint64_t)rest->right->constant | 1U << MOST_LOW_BITS);
}

static void bind(Analysis *analysis, const Symbol *symbol) {
  Value value = symbol->kind == SYMBOL_EXTENT ? natural(spread_uniform()) : value_unknown(spread_uniform());
  FOR_EACH (requirement, analysis->instance->requirements) {
    const int zeros = required_zeros(requirement->test, symbol);
    if (zeros > value.bits) value.bits = zeros;
  }
  variable_set(analysis, variable_of(analysis, symbol), kept_copy(analysis->arena, &value));
}

void bind_args(Analysis *analysis) {
  FOR_EACH (arg, analysis->instance->args)
    if ((*arg)->exists && (*arg)->kind != ARG_VIEW) bind(analysis, (*arg)->symbol);
  FOR_EACH (extent, analysis->instance->extents) bind(analysis, *extent);
}

void find_presence(Analysis *analysis, KernelFacts *facts) {
  const Instance *instance = analysis->instance;
  facts->presence = __builtin_ctz((unsigned)analysis->threads.count | 1U << LEVEL_WARP);
  if (!instance->ranges.count) return;
  int whole = level_of_width(instance->lanes);
  if (instance->ranges.count == 1) {
    const Value begin = launch_value(analysis, instance->ranges.items[0].begin),
                end = launch_value(analysis, instance->ranges.items[0].end);
    const Value count = value_binary(&analysis->threads, OP_SUBTRACT, type_builtin("long"), &end, &begin);
    whole += value_trailing(&count, 0);
  }
  /* After a block that ends in a part of a warp, the next one's warps are not aligned in the range. */
  facts->has_ragged_range = whole < LEVEL_WARP || facts->presence < LEVEL_WARP;
  if (whole < facts->presence) facts->presence = whole;
}
