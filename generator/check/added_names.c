/* Some of the language's names are ones that authors may well have used for things of their own. Their rows in the
 * tables, and their spelling in the output, start with ww_. The short name leads there only if nothing else has it. */
#include "check/builtins.h"
#include "check/checker.h"

#include <string.h>

enum { PREFIX_LENGTH = sizeof "ww_" - 1 };

static const char *const ADDED_TYPES[] = {"ww_random_state", "ww_complex_float", "ww_complex_double"};

/* Goes through the full names: `place` starts at 0, and NULL follows the last. */
static const char *next_added_name(size_t *place) {
  size_t count;
  const Builtin *builtins = builtin_table(&count);
  while (*place < count)
    if (builtin_has(&builtins[(*place)++], BUILTIN_IS_ADDED)) return builtins[*place - 1].name;
  return *place - count < COUNT_OF(ADDED_TYPES) ? ADDED_TYPES[(*place)++ - count] : NULL;
}

/* A file that could not be read may declare anything. */
static bool may_be_included(const Checker *checker, const char *name) {
  const Headers *headers = checker->module->headers;
  return headers &&
         (headers_know_name(headers, name, NAME_GLOBAL | NAME_MACRO) || headers_are_incomplete(checker->macros));
}

const char *full_name(const Checker *checker, const char *name) {
  size_t place = 0;
  for (const char *full; (full = next_added_name(&place));)
    if (strcmp(name, full + PREFIX_LENGTH) == 0) return may_be_included(checker, name) ? name : full;
  return name;
}

bool is_added_type(const Checker *checker, const char *name) {
  return (full_name(checker, name) != name || type_name_in_cuda(name)) && visible_builtin_type(checker, name);
}

void offer_added_names(Speller *speller) {
  if (strlen(speller->wrong) < 4) return; /* Any such name is near one of these. */
  size_t place = 0;
  for (const char *full; (full = next_added_name(&place));) speller_offer(speller, full + PREFIX_LENGTH);
}
