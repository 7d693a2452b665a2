/* Writes the kernel's side of the mapping from threads to indices; ww_launch_range describes the grid's side. Positions
 * are 64 bits wide wherever the last block, or a stride, could carry them past the end of an int. */
#include "base/lines.h"
#include "lower/lowering.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
  Function *function;
  Arena *arena;
  const InstancePlan *plan;
  const Mapping *mapping;
  const char *index_type;
  Node *block;     /* the innermost so far */
  NodeList bodies; /* other blocks that need a copy of the body */
} Mapper;

#define TEXT(mapper, ...) arena_format((mapper)->arena, __VA_ARGS__)

static void add(Mapper *mapper, Node *statement) { PUSH(mapper->arena, mapper->block->items, statement); }

static Node *code(const Mapper *mapper, const char *text) { return build_name(mapper->arena, "%s", text); }

static void enter(Mapper *mapper, Node *statement) {
  Node *inner = statement->body = BUILD_BLOCK(mapper->arena, NULL);
  add(mapper, statement);
  mapper->block = inner;
}

static Node *enter_loop(Mapper *mapper, Node *counter, const char *condition, const char *step) {
  Node *loop = tree_new(mapper->arena, NODE_FOR, (Location){0});
  loop->init = counter;
  loop->condition = code(mapper, condition);
  loop->step = code(mapper, step);
  enter(mapper, loop);
  return loop;
}

static void skip_if(Mapper *mapper, const char *condition, NodeKind jump) {
  add(mapper, build_if(mapper->arena, code(mapper, condition), tree_new(mapper->arena, jump, (Location){0})));
}

/* Follows `cover`, and joins its test if it has one. */
static void skip_also(Mapper *mapper, const char *condition) {
  if (mapper->plan->reduce_bytes) {
    skip_if(mapper, condition, NODE_CONTINUE);
    return;
  }
  Node *guard = mapper->block->items.items[mapper->block->items.count - 1];
  guard->condition = build_binary(mapper->arena, code(mapper, condition), OP_OR, guard->condition);
}

static bool is_zero(const char *bound) { return strcmp(bound, "0") == 0; }

static const char *offset_by(const Mapper *mapper, const char *begin, const char *offset) {
  return is_zero(begin) ? offset : TEXT(mapper, "%s + %s", begin, offset);
}

/* Fit to be multiplied. */
static const char *count_of(const Mapper *mapper, size_t axis) {
  const char *begin = mapper->mapping->begins.items[axis], *end = mapper->mapping->ends.items[axis];
  return is_zero(begin) ? TEXT(mapper, "(int64_t)%s", end) : TEXT(mapper, "((int64_t)%s - %s)", end, begin);
}

static const char *position_name(const Mapper *mapper, size_t axis) {
  return names_claim(mapper->function->names, "%s_position", mapper->mapping->axes.items[axis]->index->name);
}

static void declare_index(Mapper *mapper, const Symbol *index, const char *value) {
  add(mapper, build_line(mapper->arena, "const %s %s = %s", mapper->index_type, index->name, value));
}

static const char *narrowed(const Mapper *mapper, const char *value) {
  if (mapper->plan->instance->spec->wide_index) return value;
  return TEXT(mapper, strchr(value, ' ') ? "(int)(%s)" : "(int)%s", value);
}

/* `position` and `end` count threads; both are NULL for a grid. */
static void declare_present(Mapper *mapper, const char *position, const char *end) {
  const int threads = plan_threads(mapper->plan);
  StringList masks = {0};
  if (!mapper->function->present) return;
  if (mapper->mapping->axes.count > 1) {
    PUSH(mapper->arena, masks, TEXT(mapper, "ww_group(%d)", mapper->plan->instance->lanes));
  } else {
    if (position) PUSH(mapper->arena, masks, TEXT(mapper, "ww_lanes_before(%s, %s)", position, end));
    if (threads % WARP) PUSH(mapper->arena, masks, TEXT(mapper, "ww_lanes_before(ww_thread_rank(), %d)", threads));
  }
  add(mapper, build_line(mapper->arena, "const unsigned %s = %s", mapper->function->present,
                         joined(mapper->arena, masks, " & ")));
}

static const char *block_index(const Mapper *mapper, char axis) {
  const KernelParam *piece = plan_param(mapper->plan, PARAM_PIECE, NULL);
  return piece && axis != 'x' ? TEXT(mapper, "(%s.%c + blockIdx.%c)", piece->name, axis, axis)
                              : TEXT(mapper, "(int64_t)blockIdx.%c", axis);
}

/* Gives the thread its position along an axis of the grid, or in a kernel that reduces, each of its positions. A block
 * covers `block_size` of them; NULL stands for blockDim's. */
static void cover(Mapper *mapper, char axis, const char *position, const char *start, const char *end,
                  const char *block_size) {
  const char *scale = !block_size                    ? TEXT(mapper, " * blockDim.%c", axis)
                      : strcmp(block_size, "1") == 0 ? ""
                                                     : TEXT(mapper, " * %s", block_size);
  const char *own = block_size ? "" : TEXT(mapper, " + threadIdx.%c", axis);
  const char *first = offset_by(mapper, start, TEXT(mapper, "%s%s%s", block_index(mapper, axis), scale, own));
  if (mapper->plan->reduce_bytes) {
    enter_loop(mapper, build_variable(mapper->arena, "int64_t", position, code(mapper, first)),
               TEXT(mapper, "%s < %s", position, end),
               TEXT(mapper, "%s += (int64_t)gridDim.%c%s", position, axis, scale));
    return;
  }
  add(mapper, build_line(mapper->arena, "const int64_t %s = %s", position, first));
  if (!block_size) skip_if(mapper, TEXT(mapper, "%s >= %s", position, end), NODE_RETURN);
}

/* A block that is a power of two divides 2^31, so no thread's index overflows. */
static bool fits_int(const Mapper *mapper) {
  const int threads = plan_threads(mapper->plan);
  return mapper->mapping->axes.count == 1 && !mapper->plan->reduce_bytes && !mapper->plan->instance->spec->wide_index &&
         is_zero(mapper->mapping->begins.items[0]) && !(threads & (threads - 1));
}

/* Rows start on a multiple of 32, so that warps are aligned with the rows of a view. */
static const char *row_start(const Mapper *mapper) {
  const Node *begin = mapper->mapping->axes.items[0]->begin;
  if (mapper->mapping->axes.count == 1) return mapper->mapping->begins.items[0];
  return begin->is_constant ? TEXT(mapper, "%" PRId64, begin->constant & ~(int64_t)(WARP - 1))
                            : TEXT(mapper, "(%s & ~31)", mapper->mapping->begins.items[0]);
}

static void map_threads(Mapper *mapper) {
  const Symbol *index = mapper->mapping->axes.items[0]->index;
  const char *begin = mapper->mapping->begins.items[0], *end = mapper->mapping->ends.items[0], *position = index->name;
  if (fits_int(mapper)) {
    add(mapper, build_line(mapper->arena, "const int %s = blockIdx.x * blockDim.x + threadIdx.x", position));
    skip_if(mapper, TEXT(mapper, "%s >= %s", position, end), NODE_RETURN);
  } else {
    const char *start = row_start(mapper);
    cover(mapper, 'x', position = position_name(mapper, 0), start, end, NULL);
    if (strcmp(start, begin) != 0) skip_also(mapper, TEXT(mapper, "%s < %s", position, begin));
    declare_index(mapper, index, narrowed(mapper, position));
  }
  if (mapper->plan->instance->lane) declare_index(mapper, mapper->plan->instance->lane, "0");
  declare_present(mapper, position, end);
}

static void map_lanes(Mapper *mapper) {
  const Instance *instance = mapper->plan->instance;
  const char *position = names_claim(mapper->function->names, "position"),
             *end = TEXT(mapper, "%s * %d", count_of(mapper, 0), instance->lanes);
  cover(mapper, 'x', position, "0", end, NULL);
  const char *index =
      offset_by(mapper, mapper->mapping->begins.items[0], TEXT(mapper, "%s / %d", position, instance->lanes));
  declare_index(mapper, mapper->mapping->axes.items[0]->index, narrowed(mapper, index));
  declare_index(mapper, instance->lane, TEXT(mapper, "threadIdx.x %% %d", instance->lanes));
  declare_present(mapper, position, end);
}

static void map_rows(Mapper *mapper) {
  const char *position = position_name(mapper, 1);
  cover(mapper, 'y', position, mapper->mapping->begins.items[1], mapper->mapping->ends.items[1], NULL);
  declare_index(mapper, mapper->mapping->axes.items[1]->index, narrowed(mapper, position));
}

static void map_planes(Mapper *mapper) {
  const int planes = mapper->mapping->planes;
  const char *position = position_name(mapper, 2), *end = mapper->mapping->ends.items[2];
  cover(mapper, 'z', position, mapper->mapping->begins.items[2], end, TEXT(mapper, "%d", planes));
  const Symbol *index = mapper->mapping->axes.items[2]->index;
  if (planes == 1) {
    declare_index(mapper, index, narrowed(mapper, position));
    return;
  }
  const char *first = names_claim(mapper->function->names, "%s_first", index->name);
  add(mapper, build_line(mapper->arena, "const %s %s = %s", mapper->index_type, first, narrowed(mapper, position)));
  Node *choice = build_if(mapper->arena, code(mapper, TEXT(mapper, "%s - %s >= %d", end, first, planes)), NULL);
  enter(mapper, choice);
  const char *plane = names_claim(mapper->function->names, "plane");
  Node *whole = enter_loop(mapper, build_variable(mapper->arena, "int", plane, build_integer(mapper->arena, 0)),
                           TEXT(mapper, "%s < %d", plane, planes), TEXT(mapper, "%s++", plane));
  whole->trivia = arena_copy(mapper->arena, &(Trivia){.pragma = "unroll"}, sizeof(Trivia));
  PUSH(mapper->arena, whole->trivia->before,
       "// With no test between the planes, their loads are all in flight together.");
  declare_index(mapper, index, TEXT(mapper, "%s + %s", first, plane));
  PUSH(mapper->arena, mapper->bodies, mapper->block);

  mapper->block = choice->otherwise = BUILD_BLOCK(mapper->arena, NULL);
  Node *rest = enter_loop(mapper, build_variable(mapper->arena, mapper->index_type, index->name, code(mapper, first)),
                          TEXT(mapper, "%s < %s", index->name, end), TEXT(mapper, "%s++", index->name));
  rest->trivia = arena_copy(
      mapper->arena, &(Trivia){.pragma = "unroll", .pragma_count = build_integer(mapper->arena, 1)}, sizeof(Trivia));
}

/* Beyond three axes, z counts through all but the first two. */
static void map_slabs(Mapper *mapper) {
  const Mapping *mapping = mapper->mapping;
  const char *slab = names_claim(mapper->function->names, "slab"), *quotient = slab;
  StringList counts = {0};
  for (size_t axis = 2; axis < mapping->axes.count; axis++) PUSH(mapper->arena, counts, count_of(mapper, axis));
  cover(mapper, 'z', slab, "0", joined(mapper->arena, counts, " * "), "1");
  for (size_t axis = 2; axis < mapping->axes.count; axis++) {
    const char *count = counts.items[axis - 2],
               *digit = axis + 1 < mapping->axes.count ? TEXT(mapper, "%s %% %s", quotient, count) : quotient;
    declare_index(mapper, mapping->axes.items[axis]->index,
                  narrowed(mapper, offset_by(mapper, mapping->begins.items[axis], digit)));
    quotient = TEXT(mapper, "%s / %s", quotient, count);
  }
}

NodeList open_mapping(Function *function, Node *kernel_block) {
  const InstancePlan *plan = function->lowering->plan;
  const size_t rank = plan->mapping.axes.count;
  const bool is_wide = plan->instance->spec->wide_index;
  Mapper mapper = {function, function->arena, plan, &plan->mapping, is_wide ? "int64_t" : "int", .block = kernel_block};
  /* One block runs even if there is nothing to reduce. Only a lone int range is sure to give it no index by itself. */
  if (plan->reduce_bytes && (rank != 1 || is_wide))
    enter(&mapper,
          build_if(mapper.arena, build_name(mapper.arena, "!%s.empty", plan_param(plan, PARAM_REDUCTION, NULL)->name),
                   NULL));
  if (rank == 0) declare_present(&mapper, NULL, NULL);
  if (rank > 0) (plan->instance->lanes > 1 ? map_lanes : map_threads)(&mapper);
  if (rank > 1) map_rows(&mapper);
  if (rank > 2) (rank == 3 ? map_planes : map_slabs)(&mapper);
  PUSH(mapper.arena, mapper.bodies, mapper.block);
  return mapper.bodies;
}
