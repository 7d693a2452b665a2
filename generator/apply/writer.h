/* What the files share that write the body of a schedule with teams. The result calls the runtime's headers, whose
 * objects the later stages cannot see into: they take each result to differ between lanes. */
#ifndef APPLY_WRITER_H
#define APPLY_WRITER_H

#include "apply/apply.h"
#include "check/builtins.h"
#include "check/make.h"

typedef struct {
  Arena *arena;
  Body *body;
  const Schedule *schedule;
  const Node *code; /* the author's body */
  const Symbol *team;
  Map symbols;          /* from the author's to those of the copy that is being written */
  Map names;            /* from a stem to the name that it has been given */
  const Symbol *copies; /* of the latest private view; or NULL */
  Map updates;          /* from each update of a private view to the variable that holds its copies */
} Writer;

/* teams.c */
Node *write_teams(Arena *arena, Body *body);

/* The bounds of the axis at a place in the schedule's order. */
Node *axis_begin(const Writer *writer, size_t place);
Node *axis_end(const Writer *writer, size_t place);

/* The digit of `number` that the axis at `place` has, where it counts through the axes from `first` on. */
Node *axis_digit(const Writer *writer, size_t place, size_t first, Node *number);

/* code.c */

/* Variables in different scopes may share a name, so a stem always gives the same one. */
Symbol *own_variable(Writer *writer, const Type *type, const char *stem, const char *suffix);

const Type *auto_type(Arena *arena);

/* The declaration of a constant that stands for one of the author's variables from here on. */
Node *bind_variable(Writer *writer, const Symbol *variable, const char *suffix, Node *value);

/* Puts those of the declarations that the block needs at its start. */
void prepend_needed(Arena *arena, Node *block, NodeList declarations);

#define METHOD(writer, type, object, name, ...)                                                                        \
  make_method_call((writer)->arena, type, name, NODES((writer)->arena, make_name((writer)->arena, object), __VA_ARGS__))

/* Tells the later stages what a call of the runtime does, as a row of check/builtins.c would. */
Node *with_row(Arena *arena, Node *call, BuiltinKind kind, unsigned traits);

/* A call that a team makes together. lower/ gives it the lanes that make it, as it does a warp's collective. */
Node *meeting(Arena *arena, const char *name, NodeList arguments, unsigned traits);

/* What changes in a copy of the author's code. */
typedef struct {
  Map replacements; /* from a node to the tree that stands for it */
  Map additions;    /* from an expression or a statement to an expression that is evaluated along with it */
  Map casts;        /* from an expression to the type that it is cast to */
  const Node *asks; /* an add to a counter, which becomes `asking`, with the amount as one more argument */
  const Node *asking;
  bool shuns_copies; /* updates of a private view go to the view itself */
  bool continues;    /* each `return` becomes `continue` */
} Rewriting;

Node *rewritten(Writer *writer, const Node *code, const Rewriting *rewriting);

/* One thread's share of a sum or product of signed integers may overflow where the whole does not, so it is computed
 * without a sign: `sum += x` becomes `sum += (unsigned)x`. */
void let_fold_wrap(Arena *arena, const Node *code, const Carry *carry, Rewriting *rewriting);

/* `values` leads from a symbol to a tree, a copy of which takes the place of each use. */
void substitute(Arena *arena, Node *tree, const Map *values);

/* A copy of a stream's place, with `values` substituted unless that is NULL. */
Node *place_at(Writer *writer, const Node *place, const Map *values);

/* Adds the statements of a copy, or the copy as a block of its own if it declares one of the block's names again. */
void append_code(Arena *arena, Node *block, NodeList declarations, Node *code);

/* items.c */

/* The items of one batch, or of one tile. */
typedef struct Items {
  Writer *writer;
  const Batch *batch;
  const Symbol *cursor; /* the ww_batch or ww_tile */
  const Node *code;
  bool continues;           /* as in Rewriting */
  Map staged;               /* from each stream of a tile that passes through shared memory to its variable */
  const Carries *carries;   /* or NULL */
  const Map *found_trips;   /* from the key of each selection to the variable that holds its trip */
  const Loop *loop;         /* NULL if the items are indices */
  const SharedLoop *shared; /* likewise */
  Map addends;              /* from each of its packed adds to the array that keeps them */
  const Symbol *start;      /* the first value of its counter, if its step is not 1 */

  /* Declares the indices or the counter for a position, which is a trip of the ww_batch or an item of the ww_tile. */
  NodeList (*bind)(const struct Items *items, Node *position, const char *suffix);
} Items;

/* Declares the ww_batch over [begin, end), and aligns it. `first_values` leads from each symbol that `bind` declares to
 * its value at `begin`. */
void open_batch(Items *items, Node *block, const Type *index, Node *begin, Node *end, const Map *first_values);

/* Loads, computes and stores the batch that the cursor stands at. */
void write_items(Items *items, Node *block);
void write_edges(const Items *items, Node *block);

/* packed_adds.c, for the adds of a batch that are made in packs. */

void declare_addends(Items *items, Node *block);

/* Starts an item's addends, and has the copy of the author's code add to those. */
void keep_addends(const Items *items, const Symbol *item, Rewriting *rewriting, Node *block);

/* `firsts` leads from each add to its element on the batch's first trip. */
Map first_places_of_adds(const Items *items);
void add_packs(const Items *items, const Map *firsts, Node *block);

/* Whether the items update private copies in any other way. */
bool updates_copies_singly(const Items *items);

/* tiles.c */
void write_tile(Writer *writer, Node *block);
Node *store_in_tile(const Items *items, const Stream *stream, Node *values);

/* elements.c */
void write_elements(Writer *writer, Node *block);

/* loops.c: the author's body with its loops shared, and the other statements in their roles. */
Node *write_row(Writer *writer, bool continues);

#endif
