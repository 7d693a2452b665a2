/* Reads a `test` or `bench` block. Its values are checked only for being numbers, booleans, strings, lists of these, or
 * `random`. */
#include "spec/test_spec.h"

#include "base/limits.h"
#include "spec/sandbox.h"

#include <math.h>
#include <string.h>

/* The key under which lua/prelude.lua keeps the arguments of `random`. */
#define RANDOM_KEY "random()"

const TestEntry *test_entry(TestEntryList entries, const char *name) {
  FOR_EACH (entry, entries)
    if (strcmp(entry->name, name) == 0) return entry;
  return NULL;
}

static bool read_value(const Reader *reader, const Value *value, const char *name, TestValue *result);

static bool read_items(const Reader *reader, const Value *list, const char *name, TestValue *result) {
  const Table *table = list->table;
  if (value_field(list, RANDOM_KEY)) {
    diag_error(reader->diagnostics, list->at,
               "'random' stands for the whole of a view in 'given', so it cannot be used here in '%s'; math.random "
               "gives one number",
               name);
    return false;
  }
  if (table->fields.count) {
    diag_error(reader->diagnostics, table->fields.items[0].at,
               "'%s' has the key %s, but must be a list that starts at 1; a struct's fields are listed in order", name,
               table->fields.items[0].name);
    return false;
  }
  TestValue *items = NEW_ARRAY(reader->arena, TestValue, table->items.count);
  *result = (TestValue){TEST_LIST, (uint32_t)table->items.count, .items = items};
  for (size_t i = 0; i < table->items.count; i++)
    if (!read_value(reader, &table->items.items[i], name, &items[i])) return false;
  return true;
}

static bool read_value(const Reader *reader, const Value *value, const char *name, TestValue *result) {
  switch (value->kind) {
  case VALUE_BOOLEAN: *result = (TestValue){TEST_BOOLEAN, .integer = value->boolean}; return true;
  case VALUE_NUMBER:
    if (value->is_integer && (value->integer != 0 || !signbit(value->number)))
      *result = (TestValue){TEST_INTEGER, .integer = value->integer};
    else
      *result = (TestValue){TEST_FLOAT, .real = value->number};
    return true;
  case VALUE_STRING:
    result->kind = TEST_STRING;
    return read_string(reader, value, arena_format(reader->arena, "a string in '%s'", name), &result->string);
  case VALUE_TABLE: return read_items(reader, value, name, result);
  default:
    diag_error(reader->diagnostics, value->at, "'%s' holds %s, where a number, boolean, string or list must be", name,
               value_kind_name(value->kind));
    return false;
  }
}

static const TestValue *read_bound(const Reader *reader, const Value *arguments, const char *name) {
  const Value *value = value_field(arguments, name);
  const char *what = arena_format(reader->arena, "'%s' of 'random'", name);
  if (!value || !read_kind(reader, value, what, VALUE_NUMBER)) return NULL;
  if (!isfinite(value->number)) diag_error(reader->diagnostics, value->at, "%s must be finite", what);
  TestValue *bound = NEW(reader->arena, TestValue);
  read_value(reader, value, name, bound);
  return bound;
}

/* FNV-1a, so that views without a seed differ from each other. */
static uint64_t seed_from_name(const char *name) {
  uint64_t seed = UINT64_C(0xcbf29ce484222325);
  for (; *name; name++) seed = (seed ^ (unsigned char)*name) * UINT64_C(0x100000001b3);
  return seed;
}

static const RandomSpec *read_random(const Reader *reader, const Value *arguments, const char *name) {
  RandomSpec *random = NEW(reader->arena, RandomSpec);
  if (!read_kind(reader, arguments, "the argument of 'random'", VALUE_TABLE)) return random;
  Value fields = *arguments;
  fields.table = &(Table){.fields = arguments->table->fields};
  read_record(reader, &fields, "'random'", (const char *const[]){"low", "high", "seed", NULL});
  int64_t number;
  if (arguments->table->items.count > LIMIT_RANK)
    diag_error(reader->diagnostics, arguments->at,
               "'random' takes the extents of a view, and has more than the limit of %d", LIMIT_RANK);
  else
    FOR_EACH (extent, arguments->table->items)
      if (read_integer(reader, extent, "an extent of 'random'", 0, INT64_MAX, &number))
        PUSH(reader->arena, random->extents, number);
  random->low = read_bound(reader, arguments, "low");
  random->high = read_bound(reader, arguments, "high");
  const Value *seed = value_field(arguments, "seed");
  const bool has_seed = seed && read_integer(reader, seed, "'seed' of 'random'", 0, INT64_MAX, &number);
  random->seed = has_seed ? (uint64_t)number : seed_from_name(name);
  return random;
}

static void read_entries(const Reader *reader, const Value *value, bool is_given, TestEntryList *entries) {
  if (!value || !read_record(reader, value, is_given ? "'given'" : "'expect'", NULL)) return;
  FOR_EACH (field, value->table->fields) {
    TestEntry entry = {field->name, .at = field->at};
    const Value *arguments = is_given ? value_field(&field->value, RANDOM_KEY) : NULL;
    if (arguments) entry.random = read_random(reader, arguments, field->name);
    if (arguments || read_value(reader, &field->value, field->name, &entry.value)) PUSH(reader->arena, *entries, entry);
  }
}

static void read_tolerance(const Reader *reader, const Value *value, const char *what, double *tolerance) {
  if (!value || !read_kind(reader, value, what, VALUE_NUMBER)) return;
  if (isfinite(value->number) && value->number >= 0)
    *tolerance = value->number;
  else
    diag_error(reader->diagnostics, value->at, "%s must be finite and not negative", what);
}

TestSpec *test_read(Arena *arena, Diagnostics *diagnostics, const Declaration *declaration) {
  static const char *const known[] = {"kernel", "given", "expect", "tolerance", "abs_tolerance", "fails", "only", NULL};
  static const char *const known_in_bench[] = {"kernel", "given", NULL};
  const char *word = declaration->word->word;
  const bool is_bench = strcmp(word, "bench") == 0;
  const Reader reader = {arena, diagnostics};
  const Value *table = &declaration->table;
  const size_t errors = diag_error_count(diagnostics);
  TestSpec *test = NEW(arena, TestSpec);
  *test = (TestSpec){.word = word, .tolerance = -1, .at = declaration->at};
  read_string(&reader, &declaration->name, is_bench ? "a bench's name" : "a test's name", &test->name);
  read_record(&reader, table, is_bench ? "a bench" : "a test", is_bench ? known_in_bench : known);

  const Value *kernel = value_field(table, "kernel"), *only = value_field(table, "only");
  const Value *fails = value_field(table, "fails"), *expect = value_field(table, "expect");
  if (kernel) read_texts(&reader, kernel, "'kernel'", &test->kernels);
  if (only) read_texts(&reader, only, "'only'", &test->only);
  if (fails) read_string(&reader, fails, "'fails'", &test->fails);
  read_entries(&reader, value_field(table, "given"), true, &test->given);
  read_entries(&reader, expect, false, &test->expect);
  read_tolerance(&reader, value_field(table, "tolerance"), "'tolerance'", &test->tolerance);
  read_tolerance(&reader, value_field(table, "abs_tolerance"), "'abs_tolerance'", &test->abs_tolerance);
  if (diag_error_count(diagnostics) == errors && !test->kernels.count)
    diag_error(diagnostics, test->at, "this %s needs a 'kernel' to run", word);
  if (diag_error_count(diagnostics) == errors && expect && !test->expect.count && !fails)
    diag_error(diagnostics, expect->at,
               "'expect' is empty, so this test compares nothing; is a value in it nil? To only run the kernel, leave "
               "'expect' out");
  return diag_error_count(diagnostics) == errors ? test : NULL;
}
