/* Keeps track, in variables of the output, of the lanes that are together, on the way to each collective that needs a
 * ballot and nowhere else. The rule is that `mask` is exact on entry to any node that uses a ballot.
 *
 * Where lanes part, ww_split gives each the mask of its own side. Where they rejoin, the older variable is simply used
 * again. That fails only if some have jumped away meanwhile, so there a roll is called: those that arrive vote with
 * ww_stay, and those that jump vote with ww_leave. Since sm_70, votes with one mask meet from different call sites. */
#include "check/builtins.h"
#include "lower/lowering.h"

/* A statement that a jump may leave. */
typedef struct Exit {
  unsigned ends;    /* the jumps that go no further */
  unsigned absent;  /* the jumps that miss its roll call */
  const char *roll; /* the mask of that call, or NULL */
  const struct Exit *outer;
} Exit;

typedef struct {
  Function *function;
  Arena *arena;
  const Node *tree;
  NodeList *declarations; /* to go before the current item of the innermost block */
  const Node *item;       /* that item, if a declaration with a value may go before it */
} Tracker;

enum { ANY_JUMP = JUMP_BREAK | JUMP_CONTINUE | JUMP_RETURN };

static void track(Tracker *tracker, Node *node, const char *mask, const Exit *exits);

static Node *named(const Tracker *tracker, const char *name) { return build_name(tracker->arena, "%s", name); }

static bool uses_ballot(const Node *node) { return plan_lanes(node)->uses_ballot; }

static void split_into(const Tracker *tracker, Node *condition, const char *mask, const char *side) {
  Arena *arena = tracker->arena;
  become(condition, BUILD_CALL(arena, "ww_split", named(tracker, mask), build_moved(arena, condition),
                               build_name(arena, "&%s", side)));
}

/* Returns the variable that holds each lane's side. */
static const char *split(Tracker *tracker, Node *condition, const char *mask, const char *stem) {
  const char *side = fresh_name(tracker->function, stem);
  PUSH(tracker->arena, *tracker->declarations, build_variable(tracker->arena, "unsigned", side, NULL));
  split_into(tracker, condition, mask, side);
  return side;
}

/* if, ?:, && and ||, whose first child decides which of the others run. */
static void track_branch(Tracker *tracker, Node *node, const char *mask, const Exit *exits) {
  track(tracker, node->condition, mask, exits);
  if (plan_lanes(node)->splits && (uses_ballot(node->then) || uses_ballot(node->otherwise)))
    mask = split(tracker, node->condition, mask, "branch_mask");
  track(tracker, node->then, mask, exits);
  track(tracker, node->otherwise, mask, exits);
}

static bool always_jumps(const Node *node) {
  while (node->kind == NODE_BLOCK && node->items.count) node = node->items.items[node->items.count - 1];
  return tree_is_jump(node);
}

/* For an item that loses lanes. Returns the mask of those that go on, and may set `*roll_call` to its declaration. */
static const char *track_loss(Tracker *tracker, Node *item, const char *mask, const Exit *exits, Node **roll_call) {
  const bool is_guard =
      item->kind == NODE_IF && !item->otherwise && plan_lanes(item)->splits && always_jumps(item->then);
  if (is_guard) {
    track(tracker, item->condition, mask, exits);
    mask = split(tracker, item->condition, mask, "rest_mask");
    track(tracker, item->then, mask, exits);
    return mask;
  }
  track(tracker, item, mask, &(Exit){.absent = ANY_JUMP, .roll = mask, .outer = exits});
  const char *rest = fresh_name(tracker->function, "rest_mask");
  *roll_call = build_variable(tracker->arena, "const unsigned", rest,
                              BUILD_CALL(tracker->arena, "ww_stay", named(tracker, mask)));
  return rest;
}

/* The comments above a statement stay above what is declared for it. */
static void move_comments(Arena *arena, Node *from, Node *to) {
  if (!from->trivia) return;
  to->trivia = arena_copy(arena, &(Trivia){.before = from->trivia->before}, sizeof(Trivia));
  from->trivia = arena_copy(arena, from->trivia, sizeof(Trivia));
  from->trivia->before = (StringList){0};
}

static bool is_case(const Node *node) { return node->kind == NODE_CASE && node->operand; }

static void track_block(const Tracker *outer, Node *block, const char *mask, const Exit *exits) {
  const NodeList items = block->items;
  size_t last_use = 0;
  bool has_cases = false;
  for (size_t i = 0; i < items.count; i++) {
    if (uses_ballot(items.items[i])) last_use = i;
    has_cases |= is_case(items.items[i]);
  }
  block->items = (NodeList){0};
  for (size_t i = 0; i < items.count; i++) {
    Node *item = items.items[i], *roll_call = NULL;
    NodeList declarations = {0};
    Tracker tracker = {outer->function, outer->arena, outer->tree, &declarations, has_cases ? NULL : item};
    if (i < last_use && plan_lanes(item)->loses_lanes)
      mask = track_loss(&tracker, item, mask, exits, &roll_call);
    else
      track(&tracker, item, mask, exits);
    if (declarations.count) move_comments(outer->arena, item, declarations.items[0]);
    FOR_EACH (declaration, declarations) PUSH(outer->arena, block->items, *declaration);
    PUSH(outer->arena, block->items, item);
    if (roll_call) PUSH(outer->arena, block->items, roll_call);
  }
}

/* Declares variables with values for `statement`, and returns where the statement then is. */
static Node *declare_before(Tracker *tracker, Node *statement, NodeList declarations) {
  if (statement == tracker->item) {
    FOR_EACH (declaration, declarations) PUSH(tracker->arena, *tracker->declarations, *declaration);
    return statement;
  }
  Node *moved = arena_copy(tracker->arena, statement, sizeof *statement);
  PUSH(tracker->arena, declarations, moved);
  *statement = (Node){NODE_BLOCK, .items = declarations};
  return moved;
}

static void call_roll_each_trip(const Tracker *tracker, Node *loop, const char *mask) {
  Arena *arena = tracker->arena;
  Node *call = build_assign(arena, named(tracker, mask), OP_NONE, BUILD_CALL(arena, "ww_stay", named(tracker, mask)));
  if (loop->kind == NODE_WHILE) loop->kind = NODE_FOR;
  Node **next = loop->kind == NODE_DO ? &loop->condition : &loop->step;
  *next = *next ? build_binary(arena, call, OP_COMMA, *next) : call;
}

static void track_loop(Tracker *tracker, Node *loop, const char *mask, const Exit *exits) {
  const LanePlan *body = plan_lanes(loop->body);
  const bool repeats_use = body->uses_ballot || uses_ballot(loop->condition) || uses_ballot(loop->step);
  const bool splits = repeats_use && plan_lanes(loop)->splits;
  const bool escapes = repeats_use && body->loses_lanes && (body->jumps & (JUMP_BREAK | JUMP_RETURN));
  track(tracker, loop->init, mask, exits);
  if (splits || escapes) {
    const char *looping = fresh_name(tracker->function, "loop_mask");
    NodeList declarations = {0};
    PUSH(tracker->arena, declarations, build_variable(tracker->arena, "unsigned", looping, named(tracker, mask)));
    loop = declare_before(tracker, loop, declarations);
    mask = looping;
  }
  track(tracker, loop->condition, mask, exits);
  track(tracker, loop->step, mask, exits);
  track(tracker, loop->body, mask,
        &(Exit){JUMP_BREAK | JUMP_CONTINUE, JUMP_BREAK | JUMP_RETURN, escapes ? mask : NULL, exits});
  if (splits) split_into(tracker, loop->condition, mask, mask);
  if (escapes) call_roll_each_trip(tracker, loop, mask);
}

static void track_switch(Tracker *tracker, Node *statement, const char *mask, const Exit *exits) {
  const LanePlan *body = plan_lanes(statement->body);
  track(tracker, statement->condition, mask, exits);
  if (body->uses_ballot && (plan_lanes(statement)->splits || body->loses_lanes)) {
    NodeList declarations = {0};
    unfold_switch(tracker->function, statement, &declarations);
    statement = declare_before(tracker, statement, declarations);
  }
  track(tracker, statement->body, mask, &(Exit){.ends = JUMP_BREAK, .outer = exits});
}

static bool may_meet(const Node *node) {
  return node->kind == NODE_CALL && (!node->builtin || node->builtin->kind > BUILTIN_LOAD);
}

/* A lane must be done with its collectives before it answers a roll call. */
static Node *keep_result(const Tracker *tracker, Node *jump) {
  Arena *arena = tracker->arena;
  const Type *type = tracker->tree->symbol ? tracker->tree->symbol->type : NULL;
  Node *value = jump->operand;
  jump->operand = NULL;
  if (!type || type->kind == TYPE_VOID) return build_statement(arena, value);
  jump->operand = named(tracker, fresh_name(tracker->function, "result"));
  Node *declaration = build_variable(arena, "", jump->operand->text, value);
  *declaration->specifiers = *tracker->tree->specifiers;
  declaration->specifiers->flags &= SPECIFIER_CONST | SPECIFIER_VOLATILE;
  declaration->items.items[0]->derived = tracker->tree->derived;
  return declaration;
}

static void track_jump(Tracker *tracker, Node *jump, const char *mask, const Exit *exits) {
  Arena *arena = tracker->arena;
  const unsigned kind = jump->kind == NODE_BREAK      ? JUMP_BREAK
                        : jump->kind == NODE_CONTINUE ? JUMP_CONTINUE
                                                      : JUMP_RETURN;
  track(tracker, jump->operand, mask, exits);
  /* CUDA counts a thread that has exited as absent from any vote. */
  if (kind == JUMP_RETURN && tracker->function->returns_exit) return;
  NodeList farewells = {0};
  for (const Exit *exit = exits; exit; exit = exit->ends & kind ? NULL : exit->outer)
    if (exit->roll && (exit->absent & kind))
      PUSH(arena, farewells, build_statement(arena, BUILD_CALL(arena, "ww_leave", named(tracker, exit->roll))));
  if (farewells.count && tree_contains(jump->operand, may_meet))
    list_prepend(arena, &farewells, keep_result(tracker, jump));
  if (farewells.count) declare_before(tracker, jump, farewells);
}

static bool is_branch(const Node *node) {
  return node->kind == NODE_IF || node->kind == NODE_CONDITIONAL ||
         (node->kind == NODE_BINARY && (node->op == OP_AND || node->op == OP_OR));
}

static void track(Tracker *tracker, Node *node, const char *mask, const Exit *exits) {
  if (!node) return;
  if (node->kind == NODE_BLOCK) {
    track_block(tracker, node, mask, exits);
  } else if (is_branch(node)) {
    track_branch(tracker, node, mask, exits);
  } else if (tree_is_loop(node)) {
    track_loop(tracker, node, mask, exits);
  } else if (node->kind == NODE_SWITCH) {
    track_switch(tracker, node, mask, exits);
  } else if (tree_is_jump(node)) {
    track_jump(tracker, node, mask, exits);
  } else {
    for (size_t i = 0; i < COUNT_OF(node->child); i++) track(tracker, node->child[i], mask, exits);
    FOR_EACH (item, node->items) track(tracker, *item, mask, exits);
    if (node->kind == NODE_CALL) lower_call(tracker->function, node, mask);
    if (node->kind == NODE_DECLARATOR) lower_declarator(tracker->function, node);
  }
}

void lower_masks(Function *function, Node *tree, const char *mask) {
  Tracker tracker = {function, function->arena, tree, NULL, NULL};
  track(&tracker, tree->kind == NODE_FUNCTION ? tree->body : tree, mask, NULL);
}
