/* What the files of the analysis share. It runs through a function with a State in place of real values, and goes round
 * each loop until the state at its head stops changing.
 *
 * Each construct at which threads rejoin has a depth. Threads that a condition or a jump has parted stay apart until
 * the construct of some depth ends: that is a Parting. When it ends, whatever was written meanwhile is only as uniform
 * as the parting was. */
#ifndef FACTS_ANALYSIS_H
#define FACTS_ANALYSIS_H

#include "base/map.h"
#include "facts/facts.h"

enum { DEPTH_KERNEL, DEPTH_HELPER };

typedef struct Parting {
  int depth;
  Spread spread, blurred;
  const struct Parting *outer;
} Parting;

typedef struct {
  const Value *variables[2]; /* trees of parts, by number: those that no pointer can reach, then the exposed ones */
  const Parting *partings;   /* deepest first */
  ThreadSet possible;
} State;

/* The end of a construct, and the states that have come to it. */
typedef struct {
  int depth;
  unsigned since;           /* the clock when it began */
  const Value *in_scope[2]; /* the variables when it began */
  bool is_reached;
  State state;
} Meeting;

typedef struct {
  Control entry;
  State state;
  int depth, loops;
  bool is_unsettled; /* the nest of loops that it is in needs another pass */
  Meeting *breaks, *continues, returns;
  const Symbol *function; /* NULL in the kernel */
  const Value *result;
} Frame;

typedef struct {
  unsigned number;
  const Type *type;
  bool is_exposed;
} Variable;

typedef struct {
  Arena *arena;
  const Instance *instance;
  Threads threads;
  int block[3];               /* zeros unless the body may rely on the block's shape */
  LIST(Variable *) variables; /* a reference has two: the pointer, and then the temporary that it may be bound to */
  Map variable_of_symbol, calls_of_helper;
  int tree_levels;
  unsigned clock;     /* counts stores */
  unsigned last_fork; /* the clock when a state was last set aside; what is newer belongs to the running one alone */
  Frame *frame;
} Analysis;

/* variables.c */
void number_variables(Analysis *analysis, HelperList helpers);
const Variable *variable_of(const Analysis *analysis, const Symbol *symbol);
const Variable *temporary_of(const Analysis *analysis, const Symbol *reference);
/* NULL for one that does not exist now. */
const Value *variable_get(const Analysis *analysis, const Variable *variable);
void variable_set(Analysis *analysis, const Variable *variable, const Value *value);
/* Of a tree of variables, those that were written after `since`. */
const Value *variables_since(Analysis *analysis, const Value *tree, unsigned since);
/* Of a tree of variables, those that exist in `outer` too. */
const Value *variables_within(Analysis *analysis, const Value *tree, const Value *outer);
/* A copy, with every part marked as written now. */
const Value *just_written(Analysis *analysis, const Value *value);
/* After a store that could have gone to any exposed variable. */
void clobber_exposed(Analysis *analysis, const Node *origin);
/* Stores again what a call wrote to the exposed variables after `since`. */
void replay_stores(Analysis *analysis, const Value *exposed, unsigned since);

/* control.c */
Control control_here(const Analysis *analysis);
void note_control(Analysis *analysis, Node *node);
Meeting open_meeting(Analysis *analysis);
void arrive(Analysis *analysis, Meeting *meeting, const State *state);
/* Goes on from the meeting, and returns how far the threads that it brings together had kept together. */
Spread close_meeting(Analysis *analysis, Meeting *meeting, bool has_several_ways);
void jump(Analysis *analysis, Meeting *meeting);
/* Parts the threads at `node` until `meeting`. Those for which `test` is true go on; the others' state is returned. */
State split(Analysis *analysis, Node *node, const Value *test, const Meeting *meeting);
State state_join(Analysis *analysis, const State *a, const State *b);
bool state_equal(const State *a, const State *b);

/* places.c: a place is given by the pointer to it */
Value locate(Analysis *analysis, Node *place);
Value address_of_variable(const Variable *variable);
/* Of any element of `array`, which is at `address`. */
Value address_in_array(const Node *array, Value address);
Value pointer_moved(const Value *pointer, const Value *offset);
Value load(Analysis *analysis, const Value *address, const Node *place);
void store(Analysis *analysis, const Value *address, const Value *value, const Node *place);

/* expressions.c */
Value evaluate(Analysis *analysis, Node *node);
Value evaluate_as(Analysis *analysis, Node *node, const Type *type);
Value evaluate_test(Analysis *analysis, Node *node);
/* Whether a reference to `type` refers to the node itself, and not to a temporary. */
bool binds_directly(const Node *node, const Type *type);

/* indices.c */
void bind_args(Analysis *analysis);
Value evaluate_index(Analysis *analysis, const Node *name);
Value evaluate_builtin_name(Analysis *analysis, const Node *node, const Node *name, int axis);
Value lane_of_thread(Analysis *analysis, const Node *origin);
void find_presence(Analysis *analysis, KernelFacts *facts);

/* rosters.c */
Roster roster_of_call(const Analysis *analysis, const Node *call, const Value *arguments);
Roster roster_of_binary(Operator op, const Value *a, const Value *b);
bool names_lane_here(const Analysis *analysis, const Value *value);

/* builtin_calls.c, calls.c. A helper that returns a reference gives the address. */
Value call_builtin(Analysis *analysis, Node *call);
Value call_opaque(Analysis *analysis, Node *call);
Value call_helper(Analysis *analysis, Node *call);

/* statements.c */
void run_statement(Analysis *analysis, Node *node);

#endif
