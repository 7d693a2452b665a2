/* Reads and writes tuning files, and applies one to a module. Entries that no longer fit the spec are left out with a
 * warning, together with the others of their subject and GPU, whose ranges of sizes would otherwise grow. */
#include "spec/tuning.h"

#include "base/files.h"
#include "base/lines.h"
#include "spec/sandbox.h"
#include "spec/vocabulary.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *tuning_path(Arena *arena, const ModuleSpec *module) {
  return path_join(arena, path_folder(arena, module->path), arena_format(arena, "%s.tuning.lua", module->stem));
}

static void read_times(const Reader *reader, const Value *times, TuningEntry *entry) {
  if (!times || !read_record(reader, times, "'times'", NULL)) return;
  FOR_EACH (field, times->table->fields)
    if (read_kind(reader, &field->value, "a time", VALUE_NUMBER))
      PUSH(reader->arena, entry->times, (TunedTime){field->name, field->value.number});
}

static TuningEntry read_entry(const Reader *reader, const Value *table) {
  static const char *const known[] = {"capability", "set",   "kernel", "variant", "above",
                                      "size",       "block", "cache",  "times",   NULL};
  TuningEntry entry = {.above = -1, .at = table->at};
  int64_t capability = 0, block = 0;
  const Value *value;
  if (!read_record(reader, table, "an entry of a tuning file", known)) return entry;
  if ((value = value_field(table, "capability"))) read_integer(reader, value, "'capability'", 1, 9999, &capability);
  if ((value = value_field(table, "set"))) read_string(reader, value, "'set'", &entry.set);
  if ((value = value_field(table, "kernel"))) read_string(reader, value, "'kernel'", &entry.kernel);
  if ((value = value_field(table, "variant"))) read_string(reader, value, "'variant'", &entry.variant);
  if ((value = value_field(table, "above"))) read_integer(reader, value, "'above'", 0, INT64_MAX, &entry.above);
  if ((value = value_field(table, "size"))) read_integer(reader, value, "'size'", INT64_MIN, INT64_MAX, &entry.size);
  if ((value = value_field(table, "block"))) read_integer(reader, value, "'block'", 32, 1024, &block);
  if ((value = value_field(table, "cache"))) read_cache(reader, value, &entry.cache);
  read_times(reader, value_field(table, "times"), &entry);
  entry.capability = (int)capability;
  entry.block = (int)block;
  if (!capability || !entry.set == !entry.kernel || (entry.set && !entry.variant) || (block & (block - 1)))
    diag_error(
        reader->diagnostics, entry.at,
        "an entry of a tuning file needs a 'capability', and either a 'set' and its 'variant' or a 'kernel' whose "
        "'block' is a power of two");
  return entry;
}

static int compare_texts(const char *a, const char *b) { return strcmp(a ? a : "", b ? b : ""); }

/* Zero for entries that make one dispatch together. */
static int compare_subjects(const TuningEntry *a, const TuningEntry *b) {
  int order = compare_texts(a->kernel, b->kernel);
  if (!order) order = a->kernel ? compare_texts(a->variant, b->variant) : compare_texts(a->set, b->set);
  return order ? order : a->capability - b->capability;
}

static int compare_entries(const void *left, const void *right) {
  const TuningEntry *a = left, *b = right;
  return compare_subjects(a, b) ? compare_subjects(a, b) : (a->above > b->above) - (a->above < b->above);
}

void tuning_sort(TuningEntries entries) {
  if (entries.count) qsort(entries.items, entries.count, sizeof *entries.items, compare_entries);
}

static void check_ranges(Diagnostics *diagnostics, TuningEntries entries) {
  FOR_EACH (entry, entries) {
    const bool is_first = entry == entries.items || compare_subjects(entry - 1, entry);
    if (is_first ? entry->above != -1 : entry->above == entry[-1].above)
      diag_error(diagnostics, entry->at,
                 "of the tuning entries for '%s' on one GPU, one must lack 'above', and the others must differ in it",
                 entry->set ? entry->set : entry->kernel);
  }
}

TuningEntries tuning_read(Arena *arena, Diagnostics *diagnostics, const char *path) {
  const Reader reader = {arena, diagnostics};
  const size_t errors = diag_error_count(diagnostics);
  TuningEntries entries = {0};
  if (!file_exists(path)) return entries;
  const Evaluation file = sandbox_run(arena, diagnostics, &(Script){.path = path});
  if (!file.finished || !read_kind(&reader, &file.result, "what a tuning file returns", VALUE_TABLE)) return entries;
  const Value *format = value_field(&file.result, "format");
  if (!format || !format->is_integer || format->integer != TUNING_FORMAT) {
    diag_error(
        diagnostics, format ? format->at : file.result.at,
        "this tuning file does not have format = %d, which this release reads; use a later release, or tune again",
        TUNING_FORMAT);
    return entries;
  }
  Value fields = file.result;
  fields.table = &(Table){.fields = file.result.table->fields};
  read_record(&reader, &fields, "a tuning file", (const char *const[]){"format", NULL});
  FOR_EACH (item, file.result.table->items) PUSH(arena, entries, read_entry(&reader, item));
  tuning_sort(entries);
  if (diag_error_count(diagnostics) == errors) check_ranges(diagnostics, entries);
  return diag_error_count(diagnostics) == errors ? entries : (TuningEntries){0};
}

static void add_entry(Buffer *out, const TuningEntry *entry) {
  static const char *const caches[] = {"auto", "l1", "shared"};
  Arena *arena = out->arena;
  buffer_format(out, "  {\n    capability = %d, %s = %s,", entry->capability, entry->set ? "set" : "kernel",
                quoted(arena, entry->set ? entry->set : entry->kernel));
  if (entry->above >= 0) buffer_format(out, " above = %" PRId64 ",", entry->above);
  if (entry->variant) buffer_format(out, " variant = %s,", quoted(arena, entry->variant));
  if (entry->block) buffer_format(out, " block = %d,", entry->block);
  if (entry->cache.kind == CACHE_PERCENT) buffer_format(out, " cache = %d,", entry->cache.percent);
  if (entry->cache.kind == CACHE_L1 || entry->cache.kind == CACHE_SHARED)
    buffer_format(out, " cache = \"%s\",", caches[entry->cache.kind]);
  StringList times = {0};
  FOR_EACH (time, entry->times)
    PUSH(arena, times, arena_format(arena, "[%s] = %.6g", quoted(arena, time->candidate), time->microseconds));
  buffer_add(out, "\n");
  add_code_line(
      out, arena_format(arena, "    size = %" PRId64 ", times = { %s },", entry->size, joined(arena, times, ", ")));
  buffer_add(out, "  },\n");
}

const char *tuning_text(Arena *arena, TuningEntries entries) {
  Buffer out = {.arena = arena};
  buffer_format(
      &out,
      "-- Written by `warpwright tune`. An entry holds for sizes greater than its `above`, up to the next entry's.\n"
      "-- Its times are medians in microseconds, measured at `size`.\nreturn {\n  format = %d,\n",
      TUNING_FORMAT);
  FOR_EACH (entry, entries) add_entry(&out, entry);
  buffer_add(&out, "}\n");
  return buffer_text(&out);
}

static VariantSetSpec *set_named(const ModuleSpec *module, const char *name) {
  FOR_EACH (set, module->variant_sets)
    if (name && strcmp((*set)->name, name) == 0) return *set;
  return NULL;
}

static KernelSpec *kernel_named(const ModuleSpec *module, const char *name) {
  FOR_EACH (kernel, module->kernels)
    if (name && strcmp((*kernel)->name, name) == 0) return *kernel;
  return NULL;
}

/* Why the entry no longer fits, or NULL. */
static const char *staleness(Arena *arena, const ModuleSpec *module, const TuningEntry *entry) {
  const KernelSpec *kernel = kernel_named(module, entry->kernel);
  const VariantSetSpec *set = kernel ? kernel->variants : set_named(module, entry->set);
  if (!kernel && !set) return "the spec no longer has it";
  if (entry->variant && !(set && variant_named(set, entry->variant)))
    return arena_format(arena, "it has no variant '%s'", entry->variant);
  if (set && !entry->variant) return "it has variants now";
  if (kernel && entry->block && kernel->block.count) return "its block is fixed now";
  FOR_EACH (time, entry->times)
    if (!kernel && !variant_named(set, time->candidate))
      return arena_format(arena, "it has no variant '%s'", time->candidate);
  return NULL;
}

static void apply(Arena *arena, const ModuleSpec *module, const TuningEntry *entry) {
  VariantSetSpec *set = set_named(module, entry->set);
  KernelSpec *kernel = kernel_named(module, entry->kernel);
  if (set)
    PUSH(arena, set->tuning,
         (VariantTuning){entry->capability, entry->above,
                         (size_t)(variant_named(set, entry->variant) - set->variants.items)});
  else
    PUSH(arena, kernel->tuning,
         (ShapeTuning){entry->variant, entry->capability, entry->above, entry->block, entry->cache});
}

void tuning_load(Arena *arena, Diagnostics *diagnostics, ModuleSpec *module) {
  const char *path = tuning_path(arena, module);
  if (file_exists(path)) PUSH(arena, module->dependencies, path);
  const TuningEntries entries = tuning_read(arena, diagnostics, path);
  for (size_t first = 0, end = 0; first < entries.count; first = end) {
    const char *reason = NULL;
    for (; end < entries.count && !compare_subjects(&entries.items[first], &entries.items[end]); end++) {
      const TuningEntry *entry = &entries.items[end];
      if (reason || !(reason = staleness(arena, module, entry))) continue;
      diag_warning(diagnostics, entry->at,
                   "the tuning of '%s' for sm_%d is stale and is ignored, since %s; run `warpwright tune` again",
                   entry->set ? entry->set : entry->kernel, entry->capability, reason);
    }
    for (size_t i = first; !reason && i < end; i++) apply(arena, module, &entries.items[i]);
  }
}
