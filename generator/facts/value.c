/* This file makes, compares, joins and widens abstract values, which value.h defines. */
#include "facts/value.h"

#include "facts/offsets.h"

#include <string.h>

Value value_unknown(Uniformity uniformity) { return (Value){.high = uniformity, .target.space = SPACE_UNKNOWN}; }

Value value_constant(int64_t constant) { return (Value){fully_uniform(), BITS_EXACT, .constant = constant}; }

Value value_of_entries(Threads *threads, Uniformity high, int bits, int64_t *entries, int count, const Node *origin) {
  if (bits != BITS_EXACT) {
    if (bits > MOST_LOW_BITS) bits = MOST_LOW_BITS;
    high = uniformity_min(high, uniformity_at(entries_level(entries, count, bits), origin));
    for (int t = 0; t < count; t++) entries[t] &= (1 << bits) - 1;
  }
  Value value = {high, bits, .constant = entries[0], .origin = origin};
  const int level = entries_level(entries, count, 0);
  if (level < LEVEL_BLOCK) {
    value.constant = 0;
    value.table = table_of(threads, entries);
    if (!value.table) return value_unknown(uniformity_min(high, uniformity_at(level, origin)));
  }
  return value;
}

int64_t value_low(const Value *value, int thread) {
  return value->table ? value->table->entries[thread] : value->constant;
}

bool value_is_constant(const Value *value) { return value->bits == BITS_EXACT && !value->table; }

static Interval known_bounds(const Value *value) {
  if (value->bits == BITS_EXACT)
    return value->table ? value->table->bounds : (Interval){value->constant, value->constant};
  return value->is_bounded ? value->bounds : INTERVAL_ALL;
}

Interval value_bounds(const Value *value, const Type *type) {
  return interval_clamp(known_bounds(value), interval_of_type(type));
}

static void set_bounds_within(Value *value, Interval bounds, Interval whole) {
  value->is_bounded = value->bits != BITS_EXACT && !interval_within(whole, bounds);
  value->bounds = bounds;
}

void value_set_bounds(Value *value, Interval bounds, const Type *type) {
  set_bounds_within(value, bounds, interval_of_type(type));
}

static bool bounds_equal(const Value *a, const Value *b) {
  if (!a->is_bounded || !b->is_bounded) return a->is_bounded == b->is_bounded;
  return a->bounds.least == b->bounds.least && a->bounds.greatest == b->bounds.greatest;
}

Uniformity value_uniformity_above(const Value *value, int shift) {
  if (!value->table) return value->high;
  return uniformity_min(uniformity_at(table_level(value->table, shift < 63 ? shift : 63), value->origin), value->high);
}

Uniformity value_uniformity(const Value *value) {
  Uniformity uniformity = value->part_count ? fully_uniform() : value_uniformity_above(value, 0);
  for (unsigned i = 0; i < value->part_count; i++)
    uniformity = uniformity_min(uniformity, value_uniformity(value->parts[i]));
  return uniformity;
}

int value_trailing(const Value *value, bool bit) {
  const uint64_t ones =
      value->table ? (bit ? value->table->all_bits : value->table->any_bits) : (uint64_t)value->constant;
  const uint64_t others = bit ? ~ones : ones;
  const int count = others ? __builtin_ctzll(others) : BITS_EXACT;
  return count < value->bits ? count : value->bits;
}

unsigned type_part_count(const Type *type) {
  enum { MOST_PARTS = 32, MOST_BYTES = 512 };
  const size_t count = type->kind == TYPE_ARRAY ? type->length : type->kind == TYPE_UNION ? 0 : type->fields.count;
  return count <= MOST_PARTS && type->size <= MOST_BYTES ? (unsigned)count : 0;
}

bool type_may_hold_pointer(const Type *type) {
  if (type->kind == TYPE_ARRAY) return type_may_hold_pointer(type->element);
  /* Nested records are not searched, since one may hold another many times over. */
  FOR_EACH (field, type->fields)
    if (!type_is_scalar(field->type) && !type_sole_scalar(field->type)) return true;
  return type->kind == TYPE_POINTER || type->kind == TYPE_OPAQUE;
}

Value value_part(const Value *value, unsigned index) {
  if (index < value->part_count) return *value->parts[index];
  Value part = value_unknown(value_uniformity(value));
  part.written = value->written;
  return part;
}

const Value *stored_copy(Arena *arena, const Value *value) { return arena_copy(arena, value, sizeof *value); }

static bool target_equal(const Target *a, const Target *b) {
  return a->space == b->space && a->variable == b->variable && a->is_vague == b->is_vague && a->depth == b->depth &&
         memcmp(a->path, b->path, a->depth) == 0;
}

static bool is_global(Space space) { return space == SPACE_READ_ONLY || space == SPACE_GLOBAL; }

static Target target_join(const Target *a, const Target *b) {
  if (b->space == SPACE_NONE || target_equal(a, b)) return *a;
  if (a->space == SPACE_NONE) return *b;
  if (a->space == SPACE_LOCAL && b->space == SPACE_LOCAL && a->variable == b->variable)
    return (Target){SPACE_LOCAL, a->variable, .is_vague = true};
  return (Target){.space = is_global(a->space) && is_global(b->space) ? SPACE_GLOBAL : SPACE_UNKNOWN};
}

bool stored_equal(const Value *a, const Value *b) {
  if (a == b || !a || !b || a->part_count != b->part_count) return a == b;
  for (unsigned i = 0; i < a->part_count; i++)
    if (!stored_equal(a->parts[i], b->parts[i])) return false;
  return a->part_count || (uniformity_equal(a->high, b->high) && a->bits == b->bits && a->table == b->table &&
                           a->constant == b->constant && bounds_equal(a, b) && a->peers.form == b->peers.form &&
                           offsets_equal(a->offsets, b->offsets) && target_equal(&a->target, &b->target));
}

static Value join_bits(Threads *threads, const Value *a, const Value *b) {
  if (a->bits == b->bits && a->table == b->table && a->constant == b->constant) {
    Value same = *a;
    same.high = uniformity_min(a->high, b->high);
    return same;
  }
  const int count = a->table || b->table ? threads->count : 1;
  uint64_t differing = (uint64_t)1 << MOST_LOW_BITS;
  for (int t = 0; t < count; t++) differing |= (uint64_t)(value_low(a, t) ^ value_low(b, t));
  int bits = __builtin_ctzll(differing);
  if (a->bits < bits) bits = a->bits;
  if (b->bits < bits) bits = b->bits;
  int64_t entries[MOST_THREADS];
  for (int t = 0; t < count; t++) entries[t] = value_low(a, t) & ((1 << bits) - 1);
  return value_of_entries(threads, uniformity_min(value_uniformity_above(a, bits), value_uniformity_above(b, bits)),
                          bits, entries, count, a->origin);
}

static const Value *stored_part(Arena *arena, const Value *value, unsigned index) {
  if (index < value->part_count) return value->parts[index];
  const Value part = value_part(value, index);
  return stored_copy(arena, &part);
}

static void set_part(Arena *arena, Value *copy, const Value *original, unsigned index, const Value *part) {
  if (part == copy->parts[index]) return;
  if (copy->parts == original->parts)
    copy->parts = arena_copy(arena, original->parts, sizeof *copy->parts * copy->part_count);
  copy->parts[index] = part;
}

Value value_join(Threads *threads, const Value *a, const Value *b) {
  if (b->part_count > a->part_count) return value_join(threads, b, a);
  Value joined = a->part_count ? *a : join_bits(threads, a, b);
  for (unsigned i = 0; i < a->part_count; i++)
    set_part(threads->arena, &joined, a, i, stored_join(threads, a->parts[i], stored_part(threads->arena, b, i)));
  if (!a->part_count && joined.bits != BITS_EXACT) joined.offsets = offsets_join(threads, a, b);
  set_bounds_within(&joined, interval_hull(known_bounds(a), known_bounds(b)), INTERVAL_ALL);
  if (a->peers.form != b->peers.form || a->peers.region != b->peers.region) joined.peers = (Peers){0};
  joined.target = target_join(&a->target, &b->target);
  joined.written = a->written > b->written ? a->written : b->written;
  return joined;
}

const Value *stored_join(Threads *threads, const Value *a, const Value *b) {
  if (a == b || !a || !b) return a ? a : b;
  const Value joined = value_join(threads, a, b);
  const bool is_same = joined.part_count ? joined.parts == a->parts : stored_equal(&joined, a);
  return is_same && joined.written == a->written ? a : stored_copy(threads->arena, &joined);
}

const Value *stored_change(Arena *arena, const Value *value, unsigned since, ValueChange change, const void *context) {
  if (!value || (since && value->written <= since)) return value;
  Value changed = value->part_count ? *value : change(value, context);
  for (unsigned i = 0; i < value->part_count; i++) {
    const Value *part = stored_change(arena, value->parts[i], since, change, context);
    set_part(arena, &changed, value, i, part);
    if (part && part->written > changed.written) changed.written = part->written;
  }
  const bool is_same = changed.part_count ? changed.parts == value->parts : stored_equal(&changed, value);
  return is_same && changed.written == value->written ? value : stored_copy(arena, &changed);
}

const Value *stored_widened(Arena *arena, const Value *before, const Value *after) {
  if (!before || !after || before == after) return after;
  Value widened = *after;
  for (unsigned i = 0; i < after->part_count && i < before->part_count; i++)
    set_part(arena, &widened, after, i, stored_widened(arena, before->parts[i], after->parts[i]));
  if (after->is_bounded) set_bounds_within(&widened, interval_widen(known_bounds(before), after->bounds), INTERVAL_ALL);
  return widened.parts == after->parts && bounds_equal(&widened, after) ? after : stored_copy(arena, &widened);
}

static Value mark(const Value *value, const void *later) {
  Value marked = *value;
  if (((const Value *)later)->written > marked.written) marked.written = ((const Value *)later)->written;
  return marked;
}

const Value *stored_marked(Arena *arena, const Value *value, const Value *later, unsigned since) {
  if (!value || !later || value == later || later->written <= since) return value;
  if (!value->part_count || value->part_count != later->part_count) return stored_change(arena, value, 0, mark, later);
  Value marked = mark(value, later);
  for (unsigned i = 0; i < value->part_count; i++)
    set_part(arena, &marked, value, i, stored_marked(arena, value->parts[i], later->parts[i], since));
  return stored_copy(arena, &marked);
}

typedef struct {
  Arena *arena;
  Uniformity uniformity;
} Choice;

/* The known bits are those that every path agreed on, so they survive. */
static Value lower_to_choice(const Value *value, const void *context) {
  const Choice *choice = context;
  Value lowered = *value;
  if (value->bits != BITS_EXACT) lowered.high = uniformity_min(value->high, choice->uniformity);
  lowered.offsets = offsets_reconverged(choice->arena, value->offsets, choice->uniformity);
  return lowered;
}

const Value *stored_reconverged(Arena *arena, const Value *value, unsigned since, Uniformity choice) {
  return choice.proved.level == LEVEL_BLOCK
             ? value
             : stored_change(arena, value, since, lower_to_choice, &(Choice){arena, choice});
}

Value value_reconverged(Arena *arena, const Value *value, Uniformity choice) {
  return *stored_reconverged(arena, value, 0, choice);
}
