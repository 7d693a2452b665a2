/* In a switch, lanes that fall through to a statement are together with those that enter there. So where a ballot needs
 * to know them, the switch becomes one `if` for each run of statements, which masks.c then treats like any other. They
 * stand in a `switch (0)`, so that `break` and `continue` keep their meanings. */
#include "lower/lowering.h"

typedef struct {
  Arena *arena;
  NodeList cases; /* the items of the old switch */
  const char *selector, *entered;
  Node *block;        /* the new one's */
  Node *run;          /* the open `if`, or NULL */
  bool run_has_scope; /* it declares a variable with a value, so it must last until the next label */
} Unfolder;

static Node *either(Arena *arena, Node *left, Operator op, Node *right) {
  return left ? build_binary(arena, left, op, right) : right;
}

static Node *compared(const Unfolder *unfolder, Operator op, const Node *label) {
  return build_binary(unfolder->arena, build_name(unfolder->arena, "%s", unfolder->selector), op,
                      tree_copy(unfolder->arena, label->operand));
}

static Node *enters_at(const Unfolder *unfolder, const Node *label) {
  if (label->operand) return compared(unfolder, OP_EQUAL, label);
  Node *test = NULL;
  FOR_EACH (item, unfolder->cases)
    if ((*item)->kind == NODE_CASE && (*item)->operand)
      test = either(unfolder->arena, test, OP_AND, compared(unfolder, OP_NOT_EQUAL, *item));
  return test ? test : build_name(unfolder->arena, "true");
}

static void add_label(Unfolder *unfolder, const Node *label) {
  Arena *arena = unfolder->arena;
  Node *entry = build_statement(
      arena, build_assign(arena, build_name(arena, "%s", unfolder->entered), OP_BIT_OR, enters_at(unfolder, label)));
  entry->trivia = label->trivia;
  PUSH(arena, unfolder->block->items, entry);
  unfolder->run = NULL;
  unfolder->run_has_scope = false;
}

static void add_to_run(Unfolder *unfolder, Node *statement) {
  Arena *arena = unfolder->arena;
  if (!unfolder->run) {
    unfolder->run = build_if(arena, build_name(arena, "%s", unfolder->entered), BUILD_BLOCK(arena, NULL));
    facts_of(arena, unfolder->run)->lanes = facts_of(arena, unfolder->run->then)->lanes = NEW(arena, LanePlan);
    PUSH(arena, unfolder->block->items, unfolder->run);
  }
  LanePlan *lanes = unfolder->run->facts->lanes;
  lanes->splits = true;
  lanes->uses_ballot |= plan_lanes(statement)->uses_ballot;
  lanes->jumps |= plan_lanes(statement)->jumps;
  lanes->loses_lanes = lanes->jumps != 0;
  PUSH(arena, unfolder->run->then->items, statement);
}

static bool has_value(const Node *node) { return node->kind == NODE_DECLARATOR && node->init; }

static void add_item(Unfolder *unfolder, Node *item) {
  const bool is_declaration = item->kind == NODE_DECLARATION;
  unfolder->run_has_scope |= is_declaration && tree_contains(item, has_value);
  if (item->kind == NODE_CASE) {
    add_label(unfolder, item);
  } else if (is_declaration && !unfolder->run_has_scope) {
    /* Later cases may use it. */
    PUSH(unfolder->arena, unfolder->block->items, item);
    unfolder->run = NULL;
  } else {
    add_to_run(unfolder, item);
  }
}

void unfold_switch(Function *function, Node *statement, NodeList *declarations) {
  Arena *arena = function->arena;
  Unfolder unfolder = {arena, statement->body->items, fresh_name(function, "selector"), .block = statement->body};
  unfolder.entered = fresh_name(function, "entered");
  PUSH(arena, *declarations, build_variable(arena, "const auto", unfolder.selector, statement->condition));
  PUSH(arena, *declarations, build_variable(arena, "bool", unfolder.entered, build_name(arena, "false")));
  statement->condition = build_integer(arena, 0);
  unfolder.block->items = (NodeList){0};
  PUSH(arena, unfolder.block->items, tree_new(arena, NODE_CASE, (Location){0}));
  FOR_EACH (item, unfolder.cases) add_item(&unfolder, *item);
}
