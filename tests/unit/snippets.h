/* For the tests of single stages: a piece of C that stands in a file of its own, called "t", or a small spec. */
#ifndef TESTS_UNIT_SNIPPETS_H
#define TESTS_UNIT_SNIPPETS_H

#include "check/module.h"
#include "syntax/parser.h"
#include "syntax/preprocessor.h"

#include <setjmp.h>

#include <cmocka.h>

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
} Snippets;

/* A test's state is its Snippets. */
int snippets_open(void **state);
int snippets_close(void **state);
#define SNIPPET_TEST(function) cmocka_unit_test_setup_teardown(function, snippets_open, snippets_close)

/* cmocka's fail_msg calls print_error, a name that the tool has too. */
#define FAIL_WITH(...) (fprintf(stderr, __VA_ARGS__), fputs("\n", stderr), fail())

const Text *snippet_text(Snippets *snippets, const char *chars);
TokenList snippet_preprocessed(Snippets *snippets, const char *chars);

/* A spec that must have no fault. */
const Module *snippet_module(Snippets *snippets, const char *lua);

/* The instance of a kernel with these fields, which are Lua, and this body. */
const Instance *snippet_instance(Snippets *snippets, const char *fields, const char *body);

/* With a space between each two. */
const char *snippet_tokens(Snippets *snippets, TokenList tokens);

/* Prints, and so forgets, the diagnostics so far. */
const char *snippet_messages(Snippets *snippets);

#endif
