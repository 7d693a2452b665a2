/* Reads a `test` block. Its values are checked only for being numbers, booleans, strings and lists of these. */
#include "spec/test_spec.h"

#include "spec/sandbox.h"

#include <math.h>
#include <string.h>

const TestEntry *test_entry(TestEntryList entries, const char *name) {
  FOR_EACH (entry, entries)
    if (strcmp(entry->name, name) == 0) return entry;
  return NULL;
}

static bool read_value(const Reader *reader, const Value *value, const char *name, TestValue *result);

static bool read_items(const Reader *reader, const Value *list, const char *name, TestValue *result) {
  const Table *table = list->table;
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

static void read_entries(const Reader *reader, const Value *value, const char *what, TestEntryList *entries) {
  if (!value || !read_record(reader, value, what, NULL)) return;
  FOR_EACH (field, value->table->fields) {
    TestEntry entry = {field->name, .at = field->at};
    if (read_value(reader, &field->value, field->name, &entry.value)) PUSH(reader->arena, *entries, entry);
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
  const Reader reader = {arena, diagnostics};
  const Value *table = &declaration->table;
  const size_t errors = diag_error_count(diagnostics);
  TestSpec *test = NEW(arena, TestSpec);
  *test = (TestSpec){.tolerance = -1, .at = declaration->at};
  read_string(&reader, &declaration->name, "a test's name", &test->name);
  read_record(&reader, table, "a test", known);

  const Value *kernel = value_field(table, "kernel"), *only = value_field(table, "only");
  const Value *fails = value_field(table, "fails"), *expect = value_field(table, "expect");
  if (kernel) read_texts(&reader, kernel, "'kernel'", &test->kernels);
  if (only) read_texts(&reader, only, "'only'", &test->only);
  if (fails) read_string(&reader, fails, "'fails'", &test->fails);
  read_entries(&reader, value_field(table, "given"), "'given'", &test->given);
  read_entries(&reader, expect, "'expect'", &test->expect);
  read_tolerance(&reader, value_field(table, "tolerance"), "'tolerance'", &test->tolerance);
  read_tolerance(&reader, value_field(table, "abs_tolerance"), "'abs_tolerance'", &test->abs_tolerance);
  if (diag_error_count(diagnostics) == errors && !test->kernels.count)
    diag_error(diagnostics, test->at, "this test needs a 'kernel' to run");
  if (diag_error_count(diagnostics) == errors && expect && !test->expect.count && !fails)
    diag_error(diagnostics, expect->at,
               "'expect' is empty, so this test compares nothing; is a value in it nil? To only run the kernel, leave "
               "'expect' out");
  return diag_error_count(diagnostics) == errors ? test : NULL;
}
