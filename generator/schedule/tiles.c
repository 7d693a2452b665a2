/* Offers tiles where a body stores along one axis of the range and loads along another, as in b(c, r) = a(r, c). The
 * stores' axis goes to adjacent threads, and such loads pass through shared memory. */
#include "schedule/batch.h"

enum {
  THREADS = 256, /* as in tiles.cuh */
  WORD = 4,      /* narrower elements are stored in packs of this size */
  TILE_BYTES = 17 << 10,
  MOST_BYTES = 40 << 10,
  MOST_WEIGHT = 2400, /* of the body, times a thread's indices */
  SHORTEST_AXIS = 16,
  FEWEST_INDICES = 1 << 20,
};

static bool runs_along(const Chooser *chooser, const ViewAccess *access, size_t axis) {
  return stride_is_unit(access_stride(chooser->arena, access, chooser->table->indices[axis]));
}

/* Moves an axis to a place in the order, and keeps the order of the others. */
static void move_axis(Schedule *schedule, size_t axis, size_t place) {
  size_t from = place;
  while (schedule->axes[from] != axis) from++;
  for (; from > place; from--) schedule->axes[from] = schedule->axes[from - 1];
  schedule->axes[place] = axis;
}

static void put_stores_first(const Chooser *chooser, Schedule *schedule) {
  FOR_EACH (access, chooser->table->accesses)
    for (size_t axis = 0; axis < chooser->table->instance->ranges.count && access_writes(*access); axis++)
      if (runs_along(chooser, *access, axis)) {
        move_axis(schedule, axis, 0);
        return;
      }
}

/* Whether each step of the index moves the access by one distance, whatever the tile's other index is. */
static bool has_pitch(Arena *arena, const ViewAccess *access, const Atom *index, const Atom *other) {
  FOR_EACH (form, access->indices) {
    const Form *step = form_coefficient(arena, *form, index);
    if (!step || (step->varies_with & other->varies_with)) return false;
  }
  return true;
}

static bool can_stage(const Chooser *chooser, const BatchSite *site, const ViewAccess *access, const Atom *x,
                      size_t y) {
  const Type *type = access->view->type;
  if (!view_use(chooser->table, access->view)->is_read_only || access->use.kind != ACCESS_READ || access->call)
    return false;
  if (type->kind == TYPE_OPAQUE || type->has_const_field || type->alignment > 16 ||
      (access->scope && access->scope->loop))
    return false;
  return runs_along(chooser, access, y) && access_stride(chooser->arena, access, x).kind == STRIDE_ACROSS &&
         has_pitch(chooser->arena, access, x, chooser->table->indices[y]) && may_load_early(chooser, site, access);
}

static void find_staged(const Chooser *chooser, const BatchSite *site, Schedule *schedule, size_t y) {
  const Hoister hoister = hoister_for(chooser->arena, chooser->table, chooser->body);
  FOR_EACH (access, site->accesses) {
    const Node *place = can_stage(chooser, site, *access, index_at(schedule, 0), y)
                            ? hoisted_place(&hoister, (*access)->use.root)
                            : NULL;
    if (!place) continue;
    Stream *same = NULL;
    FOR_EACH (stream, schedule->staged)
      if (accesses_coincide(stream->lowest, *access)) same = stream;
    if (!same) {
      PUSH(chooser->arena, schedule->staged, (Stream){.lowest = *access, .place = place, .is_loaded = true});
      same = &schedule->staged.items[schedule->staged.count - 1];
    }
    PUSH(chooser->arena, same->members, *access);
  }
}

static size_t bytes_of_tile(const Schedule *schedule) {
  size_t bytes = 0;
  FOR_EACH (stream, schedule->staged) {
    const size_t size = stream->lowest->view->type->size;
    bytes += (size_t)schedule->tile[0] * ((size_t)schedule->tile[1] * size + (size < WORD ? WORD : size));
  }
  return bytes;
}

static int items_of(const Schedule *schedule) { return schedule->tile[0] * schedule->tile[1] / THREADS; }

/* A thread has at most 32 indices, and a warp's packs must fit a row of the tile. */
static bool size_tile(const Chooser *chooser, Schedule *schedule) {
  static const int sizes[][2] = {{64, 128}, {64, 64}, {64, 32}, {32, 32}};
  const size_t weight = weight_of_code(chooser->body);
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    schedule->tile[0] = sizes[i][0];
    schedule->tile[1] = sizes[i][1];
    schedule->staged_bytes = bytes_of_tile(schedule);
    if (schedule->staged_bytes <= TILE_BYTES && weight * (size_t)items_of(schedule) <= MOST_WEIGHT) return true;
  }
  return schedule->staged_bytes <= MOST_BYTES && weight * (size_t)items_of(schedule) <= MOST_WEIGHT;
}

static bool is_member(const Batch *batch, const ViewAccess *access) {
  FOR_EACH (stream, batch->streams)
    FOR_EACH (member, stream->members)
      if (*member == access) return true;
  return false;
}

/* With packs, the body may run twice for an index at a tile's edge. */
static bool only_fills_streams(const Chooser *chooser, const Batch *batch) {
  FOR_EACH (access, chooser->table->accesses)
    if (!view_use(chooser->table, (*access)->view)->is_read_only && !is_member(batch, *access)) return false;
  return !instance_reduces(chooser->table->instance);
}

/* The pack that fills a word of each stored view, if those are all that the batch moves; else 1. */
static int pack_of_stores(const Chooser *chooser, const Schedule *schedule, const Batch *batch) {
  size_t widest = 1;
  FOR_EACH (stream, batch->streams) {
    if (stream->is_loaded || !has_pitch(chooser->arena, stream->lowest, index_at(schedule, 1), index_at(schedule, 0)))
      return 1;
    if (stream->lowest->view->type->size > widest) widest = stream->lowest->view->type->size;
  }
  return batch->pack > 1 && widest < WORD && only_fills_streams(chooser, batch) ? (int)(WORD / widest) : 1;
}

static bool is_staged(const Schedule *schedule, const ViewAccess *access) {
  FOR_EACH (stream, schedule->staged)
    FOR_EACH (member, stream->members)
      if (*member == access) return true;
  return false;
}

static void choose_tile_batch(const Chooser *chooser, BatchSite site, Schedule *schedule) {
  site.accesses = (AccessList){0};
  site.iterators = index_at(schedule, 0)->varies_with | index_at(schedule, 1)->varies_with;
  FOR_EACH (access, chooser->table->accesses) {
    const bool is_of_both = (access_varies_with(*access) & site.iterators) == site.iterators;
    if (!is_staged(schedule, *access) && (is_of_both || !view_use(chooser->table, (*access)->view)->is_read_only))
      PUSH(chooser->arena, site.accesses, *access);
  }
  site.most_items = items_of(schedule);
  find_adjacent(chooser->arena, &site, index_at(schedule, 0));
  schedule->batch = choose_batch(chooser, &site);
  const int pack = pack_of_stores(chooser, schedule, &schedule->batch);
  site.forbids_packs = true;
  if (pack == 1) schedule->batch = choose_batch(chooser, &site);
  schedule->batch.pack = pack;
  schedule->batch.packs = items_of(schedule) / pack;
  schedule->batch.lead = NULL;
}

bool offer_tiles(Chooser *chooser) {
  const size_t rank = chooser->table->instance->ranges.count;
  if (rank < 2 || has_long_loop(chooser, chooser->body)) return false;
  Schedule *schedule = new_schedule(chooser, SCHEDULE_TILES, "tiles", THREADS);
  put_stores_first(chooser, schedule);
  const BatchSite site = {chooser->body, .accesses = chooser->table->accesses};
  for (size_t place = 1; place < rank && !schedule->staged.count; place++) {
    find_staged(chooser, &site, schedule, schedule->axes[place]);
    if (schedule->staged.count) move_axis(schedule, schedule->axes[place], 1);
  }
  if (!schedule->staged.count || !size_tile(chooser, schedule)) return false;

  choose_tile_batch(chooser, site, schedule);
  schedule->registers = register_budget(chooser, schedule);
  schedule->windows[MEASURE_INDICES].least = FEWEST_INDICES;
  schedule->windows[MEASURE_WIDTH].least = schedule->windows[MEASURE_HEIGHT].least = SHORTEST_AXIS;
  const char *x = index_at(schedule, 0)->symbol->name, *y = index_at(schedule, 1)->symbol->name;
  decide(&schedule->decisions, "mapping", NULL, "a block takes %d values of %s by %d of %s, and %s varies fastest",
         schedule->tile[0], x, schedule->tile[1], y, x);
  FOR_EACH (stream, schedule->staged)
    decide(&schedule->decisions, stream->lowest->view->name, NULL, "read through shared memory, since it runs along %s",
           y);
  offer(chooser, schedule);
  return true;
}
