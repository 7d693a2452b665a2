/* From Lua to a ModuleSpec: what is read, where it is found to stand, and what is said of a field of the wrong shape.
 */
#include "base/files.h"
#include "spec/spec.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

static Arena *arena;
static const char *folder, *messages;

static const ModuleSpec *load(const char *text) {
  enum { ROOM = 4096 };
  const File file = {path_join(arena, folder, "s.lua"), text, strlen(text)};
  assert_true(files_write(arena, &file, 1));
  Diagnostics *diagnostics = diag_new(arena, false);
  const ModuleSpec *module = spec_load(arena, diagnostics, file.path, &(SpecOptions){0});
  char *printed = arena_alloc(arena, ROOM);
  FILE *out = fmemopen(printed, ROOM - 1, "w");
  diag_print(diagnostics, out, false);
  fclose(out);
  messages = printed;
  return module;
}

static void assert_said(const char *text) {
  if (!strstr(messages, text)) fail_msg("\"%s\" is not in: %s", text, messages);
}

/* The word HERE of the last kernel's body is found where the spec has its last HERE. */
static void assert_found(const char *text) {
  const ModuleSpec *module = load(text);
  assert_string_equal(messages, "");
  const Text *body = &module->kernels.items[module->kernels.count - 1]->body;
  const char *written = text;
  for (const char *at = text; (at = strstr(at, "HERE")); at++) written = at;
  const Location found = text_location(body, (size_t)(strstr(body->chars, "HERE") - body->chars));
  if (found.offset != (size_t)(written - text)) fail_msg("offset %zu is wrong in: %s", found.offset, text);
}

#define KERNEL(name, body) "kernel '" name "' { range = 'i < 1', body = " body " }\n"

TEST(code_is_found_however_its_string_was_written) {
  assert_found(KERNEL("k", "[[\n  a;\n  b HERE;\n]]"));
  assert_found(KERNEL("k", "[==[ a[b[0]]; HERE ]==]"));
  assert_found(KERNEL("k", "'a;\\n\\tb \\'c\\' HERE'"));
  assert_found(KERNEL("k", "'\\65 \\x42 c HERE'"));
  assert_found(KERNEL("k", "'a; \\z\n    b HERE'"));
  assert_found(KERNEL("k", "'first(' .. 1 .. '); then HERE;'"));
  assert_found(KERNEL("k", "('int x = %d; HERE;'):format(12345)"));
  assert_found(KERNEL("k", "(('use(NAME);\\nHERE(NAME);'):gsub('NAME', 'a'))"));
  assert_found("-- 'HERE;'\n--[[ 'HERE;' ]]\nlocal code = 'HERE;'\n" KERNEL("k", "code"));
  assert_found(KERNEL("a", "'HERE;'") KERNEL("b", "'HERE;'"));
}

TEST(numbers_become_the_same_c_under_any_lua) {
  const ModuleSpec *module =
      load("kernel 'k' { range = 'i < 1', body = '', defines = { A = 2^40, B = 0.1, C = 1e300, D = -1/0, E = 6/2 } }");
  static const char *const wanted[] = {"1099511627776", "0.1", "1e+300", "-INFINITY", "3"};
  for (size_t i = 0; i < COUNT_OF(wanted); i++)
    assert_string_equal(module->kernels.items[0]->defines.items[i].value.chars, wanted[i]);
}

TEST(a_table_is_read_as_it_was_when_it_was_declared) {
  const ModuleSpec *module = load("local t = { range = 'i < 1', body = 'one' }\n"
                                  "kernel 'a' (t) t.body = 'two' kernel('b', t)");
  assert_string_equal(module->kernels.items[0]->body.chars, "one");
  assert_string_equal(module->kernels.items[1]->body.chars, "two");
}

TEST(a_set_may_be_declared_before_inside_or_not_at_all) {
  const ModuleSpec *module = load("local early = variants 'early' { { name = 'x' } }\n"
                                  "local function k(set) return { range = 'i < 1', body = '', variants = set } end\n"
                                  "kernel 'a' (k(early)) kernel 'b' (k(early))\n"
                                  "kernel 'c' (k(variants 'inside' { { name = 'x' } }))\n"
                                  "kernel 'd' (k { { name = 'x' } })");
  assert_string_equal(messages, "");
  static const char *const sets[] = {"early", "early", "inside", "d"};
  for (size_t i = 0; i < COUNT_OF(sets); i++) {
    assert_false(module->kernels.items[i]->faulty);
    assert_string_equal(module->kernels.items[i]->variants->name, sets[i]);
    assert_int_equal(module->kernels.items[i]->variants->user_count, i < 2 ? 2 : 1);
  }
}

TEST(a_field_of_the_wrong_shape_is_named) {
  static const char *const cases[][2] = {
      {"cahce = 'l1'", ":2:1: error: unknown field 'cahce' in a kernel; did you mean 'cache'?"},
      {"cache = 101", "from 0 to 100"},
      {"cache = 'L1'", "did you mean 'l1'?"},
      {"index = 'long'", "'index' must be \"int\" or \"int64\""},
      {"args = { 'int a', nil, 'int b' }", "an entry of 'args' must be a string, not nil"},
      {"args = { a = 'int' }", "'args' is a list"},
      {"doc = print", "'doc' must be a string, not a function"},
      {"'stray'", "needs a name"},
      {"grid = { 1 }", "cannot have a 'grid'"},
      {"shared = { 'int s(1)' }", "needs a 'grid' and a 'block'"},
      {"options = { A = { true, false } }", "must be written { false, true }"},
      {"options = { A = { 1, 0 } }", "must list 0 first"},
      {"options = { A = { 1, 'a' } }", "different kinds"},
      {"options = { A = { 1 } }, defines = { A = 1 }", "cannot also be a define"},
      {"options = { A = { 1 } }, exclude = { A = 2 }", "has no value 2"},
      {"defines = { ww_a = 1 }", "is reserved"},
      {"variants = {}", "needs from 1 variant"},
      {"variants = { { name = 'a' }, { name = 'a' } }", "two variants called 'a'"},
      {"variants = { { name = 'small' } }, only = 'smal'", "did you mean 'small'?"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    load(arena_format(arena, "kernel 'k' { range = 'i < 1', body = '',\n%s }", cases[i][0]));
    assert_said(cases[i][1]);
  }
}

TEST(no_field_and_no_value_makes_a_kernel_vanish_unreported) {
  static const char *const fields[] = {"doc",    "args",    "range",      "lanes",   "grid",    "block",
                                       "shared", "cache",   "min_blocks", "options", "exclude", "variants",
                                       "only",   "defines", "requires",   "index",   "locks",   "body"};
  static const char *const values[] = {
      "nil",
      "true",
      "0",
      "-1.5",
      "0/0",
      "''",
      "'\\0'",
      "{}",
      "{{}}",
      "{'a'}",
      "{a = {}}",
      "{{name='a'}}",
      "print",
      "{[0] = 1}",
      "{[true] = 1}",
      "variants 'v'",
      "variants 'v' {}",
      "variants 'v' {{name='a'}}",
      "test 't' {}",
      "t",
  };
  for (size_t f = 0; f < COUNT_OF(fields); f++)
    for (size_t v = 0; v < COUNT_OF(values); v++) {
      const ModuleSpec *module = load(arena_format(
          arena, "local t = { range = 'i < 1', body = '' } local k = kernel 'k' t.%s = %s k(t)", fields[f], values[v]));
      if (!module->kernels.count || module->kernels.items[0]->faulty) assert_said("error:");
    }
}

TEST(a_declaration_that_is_incomplete_or_repeated_is_reported) {
  load("kernel 'k'");
  assert_said("kernel \"k\" needs a table of fields after it");
  load("kernel { body = '' }");
  assert_said("the name after 'kernel' must be a string, not a table");
  load(KERNEL("k", "''") KERNEL("k", "''"));
  assert_said(":2:9: error: kernel \"k\" is declared twice");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(code_is_found_however_its_string_was_written),
      cmocka_unit_test(numbers_become_the_same_c_under_any_lua),
      cmocka_unit_test(a_table_is_read_as_it_was_when_it_was_declared),
      cmocka_unit_test(a_set_may_be_declared_before_inside_or_not_at_all),
      cmocka_unit_test(a_field_of_the_wrong_shape_is_named),
      cmocka_unit_test(no_field_and_no_value_makes_a_kernel_vanish_unreported),
      cmocka_unit_test(a_declaration_that_is_incomplete_or_repeated_is_reported),
  };
  arena = arena_new();
  folder = folder_make_temporary(arena);
  const int failures = cmocka_run_group_tests(tests, NULL, NULL);
  folder_remove(arena, folder);
  arena_free(arena);
  return failures;
}
