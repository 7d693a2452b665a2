/* A builtin exists three times: in the table, in CUDA and on the CPU back end. cases/porting/builtins.lua holds them
 * together, so every builtin of CUDA's must stand in it. */
#include "check/builtins.h"
#include "snippets.h"
#include "spec/spec.h"

static void the_case_names_every_builtin(void **state) {
  Snippets *snippets = *state;
  const ModuleSpec *spec = spec_load(snippets->arena, snippets->diagnostics,
                                     SOURCE_ROOT "/tests/cases/porting/builtins.lua", &(SpecOptions){0});
  Map named = {0};
  FOR_EACH (kernel, spec->kernels) {
    const TokenList tokens = lex(snippets->arena, &(*kernel)->body);
    FOR_EACH (token, tokens) map_put(snippets->arena, &named, token->text, token);
  }
  size_t count;
  const Builtin *builtins = builtin_table(&count);
  for (const Builtin *builtin = builtins; builtin < builtins + count; builtin++) {
    if (!builtin_has(builtin, BUILTIN_IS_OWN) && !map_get(&named, builtin->name))
      FAIL_WITH("no test of %s", builtin->name);
    assert_ptr_equal(builtin_find(builtin->name), builtin);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {SNIPPET_TEST(the_case_names_every_builtin)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
