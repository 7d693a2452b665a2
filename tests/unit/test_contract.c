/* The names and demands of a module's launch contract. */
#include "plan/plan.h"
#include "snippets.h"
#include "syntax/printer.h"

static const ModuleContract *contract_for(Snippets *snippets, const char *lua) {
  return plan_module(snippets->arena, snippets->diagnostics, snippet_module(snippets, lua), (PlanOptions){0})->contract;
}

static void states_what_each_view_must_be(void **state) {
  const ModuleContract *contract = contract_for(
      *state, "kernel 'k' { options = { BOTH = { false, true } }, range = 'i < n', body = 'y[i] = x(i).x;',"
              "args = { 'const float2 x(n)', 'aligned(64) float y(n)', 'int count', 'float z(n) if BOTH' } }");
  const KernelContract *kernel = contract->kernels.items;
  assert_int_equal(kernel->args.count, 4);
  assert_int_equal(kernel->instances.items[0].views.count, 2);
  assert_int_equal(kernel->instances.items[1].views.count, 3);

  const ViewContract *x = kernel->instances.items[0].views.items, *y = x + 1;
  assert_true(x->alignment == 8 && !x->is_written && !x->is_packed);
  assert_true(y->alignment == 64 && y->is_written && y->is_packed);
  assert_string_equal(print_expression(((Snippets *)*state)->arena,
                                       contract_type_code(((Snippets *)*state)->arena, contract, x->arg->type)),
                      "WW_VECTOR(WW_F32, 2)");
}

static void types_options(void **state) {
  const ModuleContract *contract =
      contract_for(*state, "kernel 'k' { options = { A = { 'fast', 'exact' }, B = { 1, 4294967296 } },"
                           "args = { 'int y(n)' }, range = 'i < n', body = 'y(i) = B;' }");
  const OptionContract *options = contract->kernels.items[0].options.items;
  assert_string_equal(options[0].type->name, "k_A");
  assert_string_equal(options[0].values.items[1], "k_A_exact");
  assert_string_equal(options[1].type->name, "int64_t");
}

static void gives_way_to_the_authors_names_and_to_c(void **state) {
  const ModuleContract *contract =
      contract_for(*state, "types 'typedef int k_options;' kernel 'k' { options = { A = { false, true } },"
                           "args = { 'int y(n)', 'int complex' }, range = 'i < n', body = 'y(i) = complex;' }");
  const KernelContract *kernel = contract->kernels.items;
  assert_string_equal(kernel->launcher, "k_launch");
  assert_string_equal(kernel->options_type->name, "k_options_");
  assert_string_equal(kernel->args.items[1].spec_name, "complex");
  assert_string_equal(kernel->args.items[1].name, "complex_");
}

int main(void) {
  const struct CMUnitTest tests[] = {SNIPPET_TEST(states_what_each_view_must_be), SNIPPET_TEST(types_options),
                                     SNIPPET_TEST(gives_way_to_the_authors_names_and_to_c)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
