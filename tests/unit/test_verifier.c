/* The verifier notices each way in which a rewrite may break a tree. */
#include "check/make.h"
#include "inspect/inspect.h"
#include "snippets.h"

#include <string.h>

static const Instance *sound_instance(Snippets *snippets) {
  const Instance *instance =
      snippet_instance(snippets, "args = { 'int y(n)' }, range = 'i < n'", "int k = i; y(k) = 1;");
  assert_null(verify_instance(snippets->arena, instance));
  return instance;
}

static Node *statement(const Instance *instance, size_t place) { return instance->body->items.items[place]; }

static void says(const char *fault, const char *wanted) {
  if (!fault || !strstr(fault, wanted)) FAIL_WITH("wanted \"%s\", but got \"%s\"", wanted, fault ? fault : "");
}

static void notices_broken_nodes(void **state) {
  Arena *arena = ((Snippets *)*state)->arena;
  const Instance *instance = sound_instance(*state);
  statement(instance, 1)->operand->right->type = NULL;
  says(verify_instance(arena, instance), "`1` has no type");

  instance = sound_instance(*state);
  statement(instance, 1)->operand->left->items.count = 0;
  says(verify_instance(arena, instance), "an index for each dimension");

  instance = sound_instance(*state);
  append(arena, instance->body, statement(instance, 1));
  says(verify_instance(arena, instance), "stands in two places");

  instance = sound_instance(*state);
  append(arena, instance->body, make_jump(arena, NODE_CONTINUE));
  says(verify_instance(arena, instance), "continues no loop");
}

static void notices_broken_scopes(void **state) {
  Arena *arena = ((Snippets *)*state)->arena;
  const Instance *instance = sound_instance(*state);
  instance->body->items.items[0] = make_block(arena, NODES(arena, statement(instance, 0)));
  says(verify_instance(arena, instance), "`k` names a variable that is not in scope");

  instance = sound_instance(*state);
  list_prepend(arena, &instance->body->items, make_declaration(arena, make_local(arena, type_int(), "i"), NULL));
  says(verify_instance(arena, instance), "`i` names a variable that another hides");
}

static void notices_a_changed_tree_and_a_missing_record(void **state) {
  Snippets *snippets = *state;
  const Module *module =
      snippet_module(snippets, "kernel 'k' { args = { 'int y(n)' }, range = 'i < n', body = 'y(i) = 1;' }");
  const uint64_t fingerprint = module_fingerprint(module);
  const ModulePlan *plan = plan_module(snippets->arena, snippets->diagnostics, module, (PlanOptions){0});
  assert_null(verify_module(snippets->arena, plan, fingerprint));

  const InstancePlan *instance = plan->kernels.items[0]->instances.items[0];
  statement(instance->instance, 0)->operand->op = OP_ADD;
  says(verify_module(snippets->arena, plan, fingerprint), "a checked tree has changed");

  ((AccessTable *)instance->accesses)->accesses.count = 0;
  says(verify_module(snippets->arena, plan, fingerprint), "`y(i)` is missing from the table");
}

int main(void) {
  const struct CMUnitTest tests[] = {SNIPPET_TEST(notices_broken_nodes), SNIPPET_TEST(notices_broken_scopes),
                                     SNIPPET_TEST(notices_a_changed_tree_and_a_missing_record)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
