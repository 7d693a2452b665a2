/* Writes a thread's batch in three steps: all its loads, then the author's code for each item, then its stores. With
 * packs of 4, `y(i) += a * x(i)` becomes
 *
 *     const auto x_packs = batch.load(x(i_first));
 *     const auto y_packs = batch.load(y(i_first));
 *     float y_items[8] = {};
 *     for (int item = 0; item < 8; item++) {
 *       if (!batch.has(item)) continue;
 *       y_items[item] = y_packs(item);
 *       y_items[item] += a * x_packs(item);
 *     }
 *     batch.store(y(i_first), y_items);
 *
 * Without packs, the elements are moved one by one, to and from arrays. */
#include "accesses/queries.h"
#include "apply/writer.h"

#include <string.h>

/* The variables of one stream. */
typedef struct {
  const Stream *stream;
  const Symbol *packs;  /* what `load` gave; or NULL */
  const Symbol *values; /* an array with an element for each item; or NULL */
} Held;

typedef LIST(Held) HeldList;

static int count_of(const Items *items) { return items->batch->pack * items->batch->packs; }

static bool is_tile(const Items *items) { return items->writer->schedule->kind == SCHEDULE_TILES; }

static const Type *element_of(const Stream *stream) { return stream->lowest->view->type; }

/* NULL leaves the path to plan/. */
static Node *path_of(Arena *arena, const Stream *stream) {
  return stream->gives_way ? MAKE_CALL(arena, type_opaque(), "ww_streaming_path", NULL) : NULL;
}

/* The cursor */

typedef struct {
  const char *name;
  bool is_found;
} NameSearch;

static void find_declarator(Node *node, void *context) {
  NameSearch *search = context;
  search->is_found |= node->kind == NODE_DECLARATOR && node->text && strcmp(node->text, search->name) == 0;
}

/* The place of an element in its view can only be told where no variable may hide the view's name. */
static void align(const Items *items, Node *block, const Map *first_values) {
  Writer *writer = items->writer;
  Arena *arena = writer->arena;
  const Stream *lead = items->batch->lead;
  NameSearch hider = {.name = lead->lowest->view->name};
  tree_walk_all((Node *)writer->code, find_declarator, &hider);
  if (items->batch->ignores_address && hider.is_found) return;

  Node *element = place_at(writer, lead->place, first_values);
  Node *data = items->batch->ignores_address ? make_name(arena, lead->lowest->view->symbol) : NULL;
  Node *call = with_row(arena, METHOD(writer, type_void(), items->cursor, "align_with", element, data), BUILTIN_EFFECT,
                        BUILTIN_BORROWS);
  if (lead->before) with_template_arguments(arena, call, NODES(arena, make_integer(arena, lead->before)));
  append(
      arena, block,
      make_if(arena, METHOD(writer, type_bool(), items->cursor, "has_trips", NULL), make_statement(arena, call), NULL));
}

void open_batch(Items *items, Node *block, const Type *index, Node *begin, Node *end, const Map *first_values) {
  Writer *writer = items->writer;
  Arena *arena = writer->arena;
  const Type *type =
      type_of_runtime(arena, batch_exchanges(items->batch) ? "ww_warp_batch" : "ww_batch",
                      NODES(arena, make_type_argument(arena, type_unqualified(arena, index)),
                            make_integer(arena, items->batch->pack), make_integer(arena, items->batch->packs)));
  Symbol *cursor = own_variable(writer, type, "batch", "");
  append(arena, block,
         make_declaration(arena, cursor,
                          make_braces(arena, type, NODES(arena, make_name(arena, writer->team), begin, end))));
  items->cursor = cursor;
  if (items->batch->lead) align(items, block, first_values);
  if (batch_exchanges(items->batch))
    append(arena, block, meeting(arena, "line_up", NODES(arena, make_name(arena, cursor)), 0));
}

/* Loops over the items */

typedef struct {
  Symbol *item;
  Node *body;
  NodeList bindings;
  bool is_full; /* the batch is known to have all its items */
} ItemLoop;

static ItemLoop open_item_loop(const Items *items) {
  Writer *writer = items->writer;
  Arena *arena = writer->arena;
  ItemLoop loop = {own_variable(writer, type_int(), "item", ""), .body = make_block(arena, (NodeList){0})};
  Node *item = make_name(arena, loop.item);
  loop.bindings =
      items->bind(items, is_tile(items) ? item : METHOD(writer, type_int64(), items->cursor, "trip", item), "");
  return loop;
}

/* A batch of one needs no loop, unless the author's code jumps to the loop's end. */
static Node *only_item(const Items *items, ItemLoop loop) {
  Arena *arena = items->writer->arena;
  Map values = {0};
  map_put_at(arena, &values, loop.item, make_integer(arena, 0));
  substitute(arena, loop.body, &values);
  return make_if(arena, METHOD(items->writer, type_bool(), items->cursor, "has", make_integer(arena, 0)), loop.body,
                 NULL);
}

/* `opening` is a statement that threads run even for the items that they lack; or NULL. */
static void close_item_loop(const Items *items, ItemLoop loop, Node *opening, Node *block) {
  Writer *writer = items->writer;
  Arena *arena = writer->arena;
  prepend_needed(arena, loop.body, loop.bindings);
  if (count_of(items) == 1 && !opening && !jumps_out_of(loop.body)) {
    append(arena, block, only_item(items, loop));
    return;
  }

  /* With `break`, nvcc tests each pack only once, and may interleave its items. */
  const bool lacks_rest = items->batch->pack > 1 && !is_tile(items) && !opening;
  Node *has = METHOD(writer, type_bool(), items->cursor, "has", make_name(arena, loop.item));
  if (!loop.is_full && (!is_tile(items) || items->batch->pack == 1))
    list_prepend(arena, &loop.body->items,
                 make_if(arena, make_unary(arena, OP_NOT, has),
                         make_jump(arena, lacks_rest ? NODE_BREAK : NODE_CONTINUE), NULL));
  if (opening) list_prepend(arena, &loop.body->items, opening);
  Node *whole =
      make_counted_loop(arena, loop.item, make_integer(arena, 0), make_integer(arena, count_of(items)), loop.body);
  append(arena, block, unrolled(arena, whole));
}

static Node *value_at(Arena *arena, const Held *held, const Symbol *item) {
  return make_subscript(arena, make_name(arena, held->values), make_name(arena, item));
}

/* Whether the batch can find all of a stream's elements from the first or the first two. */
static bool moves_evenly(const Stream *stream) { return stream->runs_along || stream->runs_across; }

static void move_one_by_one(const Items *items, HeldList all, bool stores, Node *block) {
  Arena *arena = items->writer->arena;
  const ItemLoop loop = open_item_loop(items);
  FOR_EACH (held, all) {
    if (!(stores ? held->stream->is_stored : held->stream->is_loaded && !moves_evenly(held->stream))) continue;
    Node *element = place_at(items->writer, held->stream->place, NULL), *value = value_at(arena, held, loop.item);
    append_expression(arena, loop.body,
                      make_assignment(arena, stores ? element : value, OP_NONE, stores ? value : element));
  }
  if (loop.body->items.count) close_item_loop(items, loop, NULL, block);
}

/* Loads */

static const char *stem_of(Arena *arena, const Batch *batch, const Stream *stream, const char *noun) {
  int number = 1;
  FOR_EACH (earlier, batch->streams) number += earlier < stream && earlier->lowest->view == stream->lowest->view;
  return number == 1 ? noun : arena_format(arena, "%s%d", noun, number);
}

static const Symbol *load_packs(const Items *items, const Stream *stream, Node *block) {
  Writer *writer = items->writer;
  Arena *arena = writer->arena;
  Node *call = METHOD(writer, type_opaque(), items->cursor, stream->is_exchanged ? "load_together" : "load",
                      place_at(writer, stream->place, NULL), path_of(arena, stream));
  if (stream->before || stream->after)
    with_template_arguments(arena, call,
                            NODES(arena, make_integer(arena, stream->before), make_integer(arena, stream->after)));
  Symbol *packs = own_variable(writer, auto_type(arena), stream->lowest->view->name,
                               stem_of(arena, items->batch, stream, "_packs"));
  append(arena, block, make_declaration(arena, packs, with_row(arena, call, BUILTIN_EFFECT, BUILTIN_LOADS_PACKS)));
  return packs;
}

static Node *element_on_trip(const Items *items, const Stream *stream, Node *trip) {
  Map values = {0};
  map_put_at(items->writer->arena, &values, items->loop->counter, trip);
  return place_at(items->writer, stream->place, &values);
}

static Node *first_element(const Items *items, const Stream *stream) {
  Node *item = make_integer(items->writer->arena, 0);
  return element_on_trip(items, stream, METHOD(items->writer, items->loop->counter->type, items->cursor, "trip", item));
}

static void load_evenly(const Items *items, const Held *held, Node *block) {
  Writer *writer = items->writer;
  Arena *arena = writer->arena;
  const Stream *stream = held->stream;
  const char *method = "load_along";
  Node *second = NULL;
  if (stream->runs_across) {
    method = stream->is_exchanged ? "load_apart_together" : "load_apart";
    second =
        element_on_trip(items, stream, METHOD(writer, items->loop->counter->type, items->cursor, "second_trip", NULL));
  }
  Node *call = METHOD(writer, type_void(), items->cursor, method, first_element(items, stream), second,
                      make_name(arena, held->values));
  append_expression(arena, block, with_row(arena, call, BUILTIN_EFFECT, BUILTIN_LOADS_PACKS));
}

static HeldList load(const Items *items, Node *block) {
  Writer *writer = items->writer;
  Arena *arena = writer->arena;
  const bool is_packed = items->batch->pack > 1;
  HeldList all = {0};
  FOR_EACH (stream, items->batch->streams)
    PUSH(arena, all, (Held){stream, .packs = is_packed && stream->is_loaded ? load_packs(items, stream, block) : NULL});
  FOR_EACH (held, all) {
    if (is_packed && !held->stream->is_stored) continue;
    const Type *type = type_array(arena, element_of(held->stream), (size_t)count_of(items));
    Symbol *values = own_variable(writer, type, held->stream->lowest->view->name,
                                  stem_of(arena, items->batch, held->stream, "_items"));
    append(arena, block, make_declaration(arena, values, make_braces(arena, type, (NodeList){0})));
    held->values = values;
  }
  if (is_packed) return all;
  FOR_EACH (held, all)
    if (held->stream->is_loaded && moves_evenly(held->stream)) load_evenly(items, held, block);
  move_one_by_one(items, all, false, block);
  FOR_EACH (held, all)
    append_expression(arena, block, MAKE_CALL(arena, type_void(), "ww_hold", make_name(arena, held->values)));
  return all;
}

/* Prefetches */

static void prefetch(const Items *items, const char *method, Node *element, Node *rank, Node *block) {
  Arena *arena = items->writer->arena;
  append_expression(arena, block,
                    with_row(arena, METHOD(items->writer, type_void(), items->cursor, method, element, rank),
                             BUILTIN_EFFECT, BUILTIN_BORROWS));
}

static void prefetch_coming_row(const Items *items, Node *block) {
  Writer *writer = items->writer;
  Arena *arena = writer->arena;
  Map values = {0};
  for (size_t place = 0; place < writer->body->source->ranges.count; place++) {
    Node *digit = axis_digit(writer, place, 0, METHOD(writer, type_int(), writer->team, "coming_row", NULL));
    map_put_at(
        arena, &values, body_range(writer->body, place)->index,
        make_converted(arena, writer->body->source->index_type, make_sum(arena, axis_begin(writer, place), digit)));
  }
  FOR_EACH (stream, items->shared->prefetched)
    prefetch(items, "prefetch", place_at(writer, (*stream)->place, &values), NULL, block);
}

static void prefetch_later_trips(const Items *items, Node *block) {
  Writer *writer = items->writer;
  FOR_EACH (stream, items->batch->streams)
    if (items->batch->pack == 1 && stream->runs_along)
      prefetch(items, "prefetch_later", first_element(items, stream),
               METHOD(writer, type_int(), writer->team, "rank", NULL), block);
}

/* The author's code */

static Node *from_packs(Arena *arena, const Held *held, const ViewAccess *member, const Symbol *item) {
  int64_t offset;
  access_distance(member, held->stream->lowest, dimension_at(member->view, 0), &offset);
  const bool has_halo = held->stream->before || held->stream->after;
  return MAKE_CALL(arena, element_of(held->stream), held->packs->name, make_name(arena, item),
                   has_halo ? make_integer(arena, offset) : NULL);
}

/* A trip that wins a selection leaves its counter. */
static Rewriting rewriting_of(const Items *items) {
  Arena *arena = items->writer->arena;
  Rewriting rewriting = {.continues = items->continues};
  if (!items->carries) return rewriting;
  FOR_EACH (carry, items->carries->variables) let_fold_wrap(arena, items->code, carry, &rewriting);
  FOR_EACH (selection, items->carries->selections) {
    Node *trip = make_name(arena, map_get_at(items->found_trips, selection->key));
    Node *counter = make_name(arena, map_get_at(&items->writer->symbols, items->loop->counter));
    map_put_at(arena, &rewriting.additions, selection->arm, make_assignment(arena, trip, OP_NONE, counter));
  }
  return rewriting;
}

static Rewriting rewriting_for_item(const Items *items, HeldList all, const Symbol *item) {
  Arena *arena = items->writer->arena;
  Rewriting rewriting = rewriting_of(items);
  FOR_EACH (held, all)
    FOR_EACH (member, held->stream->members)
      map_put_at(arena, &rewriting.replacements, (*member)->use.root,
                 held->values ? value_at(arena, held, item) : from_packs(arena, held, *member, item));
  FOR_EACH (stream, items->writer->schedule->staged) {
    const Symbol *staged = map_get_at(&items->staged, stream);
    FOR_EACH (member, stream->members)
      map_put_at(arena, &rewriting.replacements, (*member)->use.root,
                 MAKE_CALL(arena, element_of(stream), staged->name, make_name(arena, item)));
  }
  return rewriting;
}

/* Runs the body as far as its add to the counter, and then makes the block's one add. See tickets.cuh. */
static const Symbol *ask_for_tickets(const Items *items, HeldList all, const Counter *counter, Node *block) {
  Writer *writer = items->writer;
  Arena *arena = writer->arena;
  const Arg *view = counter->access->view;
  const Type *type = type_of_runtime(arena, "ww_tickets",
                                     NODES(arena, make_type_argument(arena, view->type),
                                           make_integer(arena, count_of(items)), make_bool(arena, !counter->amount)));
  Symbol *tickets = own_variable(writer, type, view->name, "_tickets");
  append(arena, block,
         with_comment(arena, make_declaration(arena, tickets, NULL), "First each index says what it will add."));

  const ItemLoop loop = open_item_loop(items);
  Rewriting rewriting = rewriting_for_item(items, all, loop.item);
  rewriting.asks = counter->access->use.user;
  rewriting.asking = METHOD(writer, type_void(), tickets, "ask", make_name(arena, loop.item));
  append_code(arena, loop.body, loop.bindings, rewritten(writer, counter->asking, &rewriting));
  close_item_loop(items, loop, NULL, block);

  Symbol *total = own_variable(writer, type_const(arena, view->type), view->name, "_of_block");
  append(arena, block, make_declaration(arena, total, METHOD(writer, view->type, tickets, "total_of_block", NULL)));
  Node *is_asked = make_binary(arena, make_name(arena, total), OP_NOT_EQUAL, make_integer(arena, 0));
  Node *adds = make_joined(arena, METHOD(writer, type_bool(), tickets, "leads", NULL), OP_AND,
                           counter->amount ? NULL : is_asked);
  Node *add = make_builtin_call(arena, view->type, "atomic_add",
                                NODES(arena, place_at(writer, counter->place, NULL), make_name(arena, total)));
  append_expression(
      arena, block,
      METHOD(writer, type_void(), tickets, "start_at", make_conditional(arena, adds, add, make_integer(arena, 0))));
  return tickets;
}

/* What a test before the items has found: that the batch has them all, or that there are no private copies. */
typedef enum { KNOWS_NOTHING, KNOWS_FULL, KNOWS_NO_COPIES } Known;

static void compute(const Items *items, HeldList all, Known known, Node *block) {
  Writer *writer = items->writer;
  Arena *arena = writer->arena;
  const Counter *counter = writer->schedule->counter;
  const Symbol *tickets = counter ? ask_for_tickets(items, all, counter, block) : NULL;

  ItemLoop loop = open_item_loop(items);
  loop.is_full = known == KNOWS_FULL;
  Rewriting rewriting = rewriting_for_item(items, all, loop.item);
  rewriting.shuns_copies = known == KNOWS_NO_COPIES;
  Node *opening = NULL;
  if (counter) {
    const Arg *view = counter->access->view;
    Symbol *ticket = own_variable(writer, type_const(arena, view->type), "old_", view->name);
    opening = make_declaration(arena, ticket, METHOD(writer, view->type, tickets, "take", make_name(arena, loop.item)));
    map_put_at(arena, &rewriting.replacements, counter->access->use.user, make_name(arena, ticket));
  }
  FOR_EACH (held, all)
    if (held->packs && held->values)
      append_expression(arena, loop.body,
                        make_assignment(arena, value_at(arena, held, loop.item), OP_NONE,
                                        from_packs(arena, held, held->stream->lowest, loop.item)));
  keep_addends(items, loop.item, &rewriting, loop.body);
  append_code(arena, loop.body, loop.bindings, rewritten(writer, items->code, &rewriting));
  close_item_loop(items, loop, opening, block);
}

static void compute_either(const Items *items, HeldList all, const char *test, const Symbol *object, Known if_so,
                           Known if_not, Node *block) {
  Arena *arena = items->writer->arena;
  Node *then = make_block(arena, (NodeList){0}), *otherwise = make_block(arena, (NodeList){0});
  compute(items, all, if_so, then);
  compute(items, all, if_not, otherwise);
  append(arena, block, make_if(arena, METHOD(items->writer, type_bool(), object, test, NULL), then, otherwise));
}

/* Where a test in each item would cost too much, the items are written out twice, since nvcc does not hoist it. */
static void compute_items(const Items *items, HeldList all, Node *block) {
  enum { NARROW_PACK = 8 }; /* Such elements come so fast that each has time for only a few instructions. */
  const Writer *writer = items->writer;
  if (updates_copies_singly(items) && !writer->schedule->counter && items->batch->pack >= NARROW_PACK)
    compute_either(items, all, "exist", writer->copies, KNOWS_NOTHING, KNOWS_NO_COPIES, block);
  else if (items->batch->tests_once)
    compute_either(items, all, "is_full", items->cursor, KNOWS_FULL, KNOWS_NOTHING, block);
  else
    compute(items, all, KNOWS_NOTHING, block);
}

/* The whole batch */

static Node *store_packs(const Items *items, const Held *held, Node *place) {
  Writer *writer = items->writer;
  Node *values = make_name(writer->arena, held->values);
  Node *call = is_tile(items)
                   ? store_in_tile(items, held->stream, values)
                   : METHOD(writer, type_void(), items->cursor, held->stream->is_exchanged ? "store_together" : "store",
                            place, values, path_of(writer->arena, held->stream));
  return with_row(writer->arena, call, BUILTIN_EFFECT, BUILTIN_STORES_PACKS);
}

void write_items(Items *items, Node *block) {
  Writer *writer = items->writer;
  Arena *arena = writer->arena;
  Node *own = make_block(arena, (NodeList){0});
  const bool is_packed = items->batch->pack > 1;
  NodeList firsts = {0}, places = {0};
  if (is_packed && !is_tile(items))
    firsts = items->bind(items, METHOD(writer, type_int64(), items->cursor, "trip", make_integer(arena, 0)), "_first");
  FOR_EACH (stream, items->batch->streams)
    PUSH(arena, places, firsts.count ? place_at(writer, stream->place, NULL) : NULL);
  const Map places_of_adds = first_places_of_adds(items);

  const HeldList all = load(items, own);
  declare_addends(items, own);
  if (items->shared) prefetch_coming_row(items, own);
  if (writer->schedule->kind == SCHEDULE_RAGGED) prefetch_later_trips(items, own);
  compute_items(items, all, own);
  for (size_t i = 0; is_packed && i < all.count; i++)
    if (all.items[i].stream->is_stored)
      append_expression(arena, own, store_packs(items, &all.items[i], places.items[i]));
  if (!is_packed) move_one_by_one(items, all, true, own);
  add_packs(items, &places_of_adds, own);
  prepend_needed(arena, own, firsts);
  append_all(arena, block, own->items);
}

void write_edges(const Items *items, Node *block) {
  Writer *writer = items->writer;
  Arena *arena = writer->arena;
  if (items->batch->pack == 1) return;
  Node *loop = tree_new(arena, NODE_WHILE, (Location){0});
  loop->condition = METHOD(writer, type_bool(), items->cursor, "next_edge", NULL);
  loop->body = make_block(arena, (NodeList){0});
  const NodeList bindings = items->bind(items, METHOD(writer, type_int64(), items->cursor, "edge", NULL), "");
  const Rewriting rewriting = rewriting_of(items);
  append_code(arena, loop->body, bindings, rewritten(writer, items->code, &rewriting));
  prepend_needed(arena, loop->body, bindings);
  append(arena, block, never_unrolled(arena, loop));
}
