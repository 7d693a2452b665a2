/* A kernel has one instance for each class of architectures on which its text differs. */
#include "base/buffer.h"
#include "base/files.h"
#include "check/module.h"
#include "snippets.h"

#include <string.h>

static const char PRELUDE[] = "local function k(name, body, f) f = f or {} f.args = f.args or { 'int y(n)' } "
                              "f.range = f.range or 'i < n' f.body = body kernel(name)(f) end\n";

/* Each instance as NAME:FROM-TO. */
static const char *instances_of(Snippets *snippets, const char *lua, const char *header) {
  Arena *arena = snippets->arena;
  const char *folder = folder_make_temporary(arena), *text = arena_format(arena, "%s%s", PRELUDE, lua);
  const File files[] = {{path_join(arena, folder, "s.lua"), text, strlen(text)},
                        {path_join(arena, folder, "h.cuh"), header, strlen(header)}};
  assert_true(files_write(arena, files, COUNT_OF(files)));
  const ModuleSpec *spec = spec_load(arena, snippets->diagnostics, files[0].path, &(SpecOptions){0});
  const Module *module = check_module(arena, snippets->diagnostics, spec);
  folder_remove(arena, folder);
  Buffer out = {.arena = arena};
  FOR_EACH (kernel, module->kernels)
    FOR_EACH (each, (*kernel)->instances)
      buffer_format(&out, "%s%s:%d-%d", out.length ? " " : "", (*each)->name, (*each)->arch_from, (*each)->arch_to);
  return buffer_text(&out);
}

static void gives(Snippets *snippets, const char *lua, const char *header, const char *wanted) {
  const char *found = instances_of(snippets, lua, header);
  assert_string_equal(snippet_messages(snippets), "");
  assert_string_equal(found, wanted);
}

static void is_refused(Snippets *snippets, const char *lua, const char *what) {
  instances_of(snippets, lua, "");
  const char *messages = snippet_messages(snippets);
  if (!strstr(messages, arena_format(snippets->arena, "%s cannot depend on __CUDA_ARCH__", what)))
    FAIL_WITH("wanted a refusal of %s, but got \"%s\"", what, messages);
}

static const char AT_80[] = "k_sm75:0-800 k_sm80:800-0";

static void follows_the_body(void **state) {
  gives(*state, "k('k', '#if __CUDA_ARCH__ >= 800\\ny(i) = 1;\\n#endif')", "", AT_80);
  gives(*state, "k('k', 'if (__CUDA_ARCH__ / 100 >= 8) y(i) = 1;')", "", AT_80);
  gives(*state, "k('k', 'y(i) = NEW;', { defines = { NEW = '(__CUDA_ARCH__ > 750)' } })", "", AT_80);
  gives(*state, "k('k', '#if __CUDA_ARCH__ == 900\\ny(i) = 1;\\n#elif __CUDA_ARCH__ > 1200\\ny(i) = 2;\\n#endif')", "",
        "k_sm75:0-900 k_sm90:900-1000 k_sm100:1000-1210 k_sm121:1210-0");
  gives(*state, "k('k', '', { block = { '__CUDA_ARCH__ < 800 ? 128 : 256' } })", "", AT_80);
}

static void makes_no_class_without_a_difference(void **state) {
  gives(*state, "k('k', '#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 600\\ny(i) = 1;\\n#endif')", "", "k:0-0");
  gives(*state, "k('k', '#if __CUDA_ARCH__ >= 800\\ny(i) = 1;\\n#else\\ny(i) = 1;\\n#endif')", "", "k:0-0");
  gives(*state, "k('k', 'if (ON && __CUDA_ARCH__ >= 900) y(i) = 1;', { options = { ON = { false, true } } })", "",
        "k:0-0 k_on_sm75:0-900 k_on_sm90:900-0");
}

static void follows_the_helpers_that_are_used(void **state) {
  static const char *const helpers[] = {
      "int g() {\n#if __CUDA_ARCH__ >= 800\nreturn 1;\n#endif\nreturn 0; } int f(int x) { return g(); }",
      "#if __CUDA_ARCH__ >= 800\nconstexpr int N = 2;\n#else\nconstexpr int N = 1;\n#endif\nint f(int x) { return N; }",
      "int f(float x) { return 1; }\nint g();\n#if __CUDA_ARCH__ >= 800\nint f(int x) { return 2; }\n#endif",
      "#if __CUDA_ARCH__ >= 800\n#define NEW\n#endif\nint g();\nint f(int x) {\n#ifdef NEW\nx++;\n#endif\nreturn x; }",
      "#if __CUDA_ARCH__ >= 800\ntypedef long T;\n#else\ntypedef int T;\n#endif\nint f(T x) { return x; }"};
  Arena *arena = ((Snippets *)*state)->arena;
  for (size_t i = 0; i < COUNT_OF(helpers); i++)
    gives(*state, arena_format(arena, "helpers [[%s]] k('k', 'y(i) = f(i);') k('plain', 'y(i) = 1;')", helpers[i]), "",
          arena_format(arena, "%s plain:0-0", AT_80));
}

static void follows_the_macros_of_headers(void **state) {
  static const char header[] = "#if __CUDA_ARCH__ >= 800\n#define NEW\n#define N 2\n#else\n#define N 1\n#endif\n";
  gives(*state, "include 'h.cuh' k('k', 'y(i) = N;')", header, AT_80);
  gives(*state, "include 'h.cuh' k('k', '#ifdef NEW\\ny(i) = 1;\\n#endif')", header, AT_80);
  gives(*state, "include 'h.cuh' k('k', 'y(i) = f();')", header, "k:0-0");
}

static void keeps_the_launch_the_same(void **state) {
  is_refused(*state, "types '#if __CUDA_ARCH__ >= 900\\nstruct s { int a; };\\n#endif'", "`types`");
  is_refused(*state, "k('k', '', { args = { 'int y(n)', 'int z(__CUDA_ARCH__)' } })", "the declaration of 'z'");
  is_refused(*state, "k('k', '', { args = { 'int y(n)', 'int z(n) if __CUDA_ARCH__ > 900' } })",
             "the declaration of 'z'");
  is_refused(*state, "helpers 'constexpr int N = __CUDA_ARCH__ < 900 ? 1 : 2;' k('k', '', { range = 'i < n / N' })",
             "the range");
  is_refused(*state, "k('k', '', { requires = 'n < __CUDA_ARCH__' })", "'requires'");
  is_refused(*state, "kernel 'k' { grid = { '__CUDA_ARCH__' }, block = { 32 }, body = '' }", "'grid'");
}

int main(void) {
  const struct CMUnitTest tests[] = {SNIPPET_TEST(follows_the_body), SNIPPET_TEST(makes_no_class_without_a_difference),
                                     SNIPPET_TEST(follows_the_helpers_that_are_used),
                                     SNIPPET_TEST(follows_the_macros_of_headers),
                                     SNIPPET_TEST(keeps_the_launch_the_same)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
