/* Some of the language's names are ones that authors may well have used for things of their own. Their rows in the
 * tables, and their spelling in the output, start with ww_. The short name leads there only if nothing else has it. */
#include "check/builtins.h"
#include "check/checker.h"

#include <string.h>

enum { PREFIX_LENGTH = sizeof "ww_" - 1 };

static const char *const ADDED_TYPES[] = {"ww_random_state", "ww_complex_float", "ww_complex_double"};

/* The name in the tables that is `name` with the prefix; or NULL. */
static const char *find_added(const char *name) {
  for (size_t i = 0; i < COUNT_OF(ADDED_TYPES); i++)
    if (strcmp(name, ADDED_TYPES[i] + PREFIX_LENGTH) == 0) return ADDED_TYPES[i];
  size_t count;
  const Builtin *builtins = builtin_table(&count);
  for (const Builtin *row = builtins; row < builtins + count; row++)
    if (builtin_has(row, BUILTIN_IS_ADDED) && strcmp(name, row->name + PREFIX_LENGTH) == 0) return row->name;
  return NULL;
}

/* A file that could not be read may declare anything. */
static bool may_be_included(const Checker *checker, const char *name) {
  const Headers *headers = checker->module->headers;
  return headers &&
         (headers_know_name(headers, name, NAME_GLOBAL | NAME_MACRO) || headers_are_incomplete(checker->macros));
}

const char *full_name(const Checker *checker, const char *name) {
  const char *full = find_added(name);
  return full && !may_be_included(checker, name) ? full : name;
}

bool is_added_type(const Checker *checker, const char *name) {
  return (full_name(checker, name) != name || type_name_in_cuda(name)) && visible_builtin_type(checker, name);
}

void offer_added_names(Speller *speller) {
  if (strlen(speller->wrong) < 4) return; /* Any such name is near one of these. */
  size_t count;
  const Builtin *builtins = builtin_table(&count);
  for (const Builtin *row = builtins; row < builtins + count; row++)
    if (builtin_has(row, BUILTIN_IS_ADDED)) speller_offer(speller, row->name + PREFIX_LENGTH);
  for (size_t i = 0; i < COUNT_OF(ADDED_TYPES); i++) speller_offer(speller, ADDED_TYPES[i] + PREFIX_LENGTH);
}
