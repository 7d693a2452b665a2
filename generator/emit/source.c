/* Gathers the data of STEM.cu: each kernel with its decisions, and the record from which the runtime launches it. */
#include "emit/emit.h"
#include "emit/emitter.h"
#include "syntax/printer.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
  Emitter *emitter;
  Arena *arena;
  bool line_directives;
  StringList descriptors;
  bool uses_locks[LOCKS_CONSTANT + 1];
} SourceFile;

static const char *accessor_definition(Arena *arena, const Accessor *accessor) {
  const char *head = arena_format(arena, "#define %s(%s)", accessor->name, joined(arena, accessor->parameters, ", "));
  const char *sum = arena_format(arena, "%s[%s]", accessor->name, joined(arena, accessor->terms, " + "));
  if (strlen(head) + 1 + strlen(sum) <= COLUMN_LIMIT) return arena_format(arena, "%s %s\n", head, sum);
  if (2 + strlen(sum) <= COLUMN_LIMIT) return arena_format(arena, "%s \\\n  %s\n", head, sum);
  const char *separator = arena_format(arena, " + \\\n  %*s", (int)strlen(accessor->name) + 1, "");
  return arena_format(arena, "%s \\\n  %s[%s]\n", head, accessor->name, joined(arena, accessor->terms, separator));
}

static void describe_decisions(Arena *arena, const InstancePlan *plan, Datum *data) {
  StringList lines = {0};
  FOR_EACH (decision, plan->decisions) {
    Buffer text = {.arena = arena};
    add_code_line(&text, arena_format(arena, "//   %s: %s", decision->topic, decision->text));
    PUSH(arena, lines, buffer_text(&text));
  }
  const char *title = instance_title(arena, plan->instance), *doc = plan->instance->spec->doc;
  if (doc) doc = dedented(arena, doc);
  datum_set_text(data, "title",
                 doc ? arena_format(arena, "%s:%s%s", title, strchr(doc, '\n') ? "\n" : " ", doc) : title);
  datum_set_texts(data, "decisions", lines);
}

static void describe_code(const SourceFile *source, const LoweredKernel *kernel, Datum *data) {
  Arena *arena = source->arena;
  StringList helpers = {0};
  FOR_EACH (helper, kernel->helpers) {
    Buffer text = {.arena = arena};
    print_statement(&text, *helper, (PrintStyle){0, source->line_directives});
    PUSH(arena, helpers, buffer_text(&text));
  }
  Datum *accessors = datum_add_list(data, "accessors");
  FOR_EACH (accessor, kernel->accessors) {
    Datum *record = datum_add_record(accessors);
    datum_set_text(record, "name", accessor->name);
    datum_set_text(record, "definition", accessor_definition(arena, accessor));
  }
  Buffer body = {.arena = arena};
  print_items(&body, kernel->body, (PrintStyle){1, source->line_directives});
  datum_set_texts(data, "helpers", helpers);
  datum_set_text(data, "attributes", kernel->attributes);
  datum_set_text(data, "name", kernel->plan->function_name);
  datum_set_texts(data, "parameters", kernel->parameters);
  datum_set_text(data, "body", buffer_text(&body));
  if (source->line_directives)
    datum_set_quoted(data, "file", arena_format(arena, "%s.cu", source->emitter->plan->module->spec->stem));
}

/* Descriptors */

static const char *tuned_cache(Arena *arena, CacheSpec cache) {
  static const char *const names[] = {
      [CACHE_AUTO] = "WW_CACHE_DEFAULT", [CACHE_L1] = "WW_CACHE_L1", [CACHE_SHARED] = "WW_CACHE_SHARED"};
  return cache.kind == CACHE_PERCENT ? arena_format(arena, "%d", cache.percent) : names[cache.kind];
}

static StringList shape_rules(Arena *arena, const Instance *instance) {
  StringList rules = {0};
  FOR_EACH (rule, instance->spec->tuning)
    if (!rule->variant || (instance->variant && strcmp(rule->variant, instance->variant->name) == 0))
      PUSH(arena, rules,
           arena_format(arena, "%d, %" PRId64 ", %d, %s", rule->capability, rule->above, rule->block,
                        tuned_cache(arena, rule->cache)));
  return rules;
}

static const char *block_of(Arena *arena, const int block[3]) {
  if (block[2] > 1) return arena_format(arena, "%d, %d, %d", block[0], block[1], block[2]);
  return block[1] > 1 ? arena_format(arena, "%d, %d", block[0], block[1]) : arena_format(arena, "%d", block[0]);
}

static StringList traits_of(Arena *arena, const InstancePlan *plan) {
  StringList traits = {0};
  if (plan->mapping.open_block) PUSH(arena, traits, "WW_KERNEL_OPEN_BLOCK");
  if (plan->instance->spec->wide_index) PUSH(arena, traits, "WW_KERNEL_WIDE_INDEX");
  if (plan->cooperates) PUSH(arena, traits, "WW_KERNEL_COOPERATES");
  if (plan->always_locks) PUSH(arena, traits, "WW_KERNEL_LOCKS");
  if (plan->uses_cas128) PUSH(arena, traits, "WW_KERNEL_CAS128");
  if (plan_param(plan, PARAM_PIECE, NULL)) PUSH(arena, traits, "WW_KERNEL_PIECES");
  return traits;
}

#define FIELD(...) PUSH(arena, fields, arena_format(arena, __VA_ARGS__))

/* In the order of ww_kernel, as C++ wants. */
static StringList descriptor_fields(const Emitter *emitter, const InstancePlan *plan) {
  static const char *const splits[] = {
      [SPLIT_L1] = "WW_CACHE_L1", [SPLIT_FIT] = "WW_CACHE_FIT", [SPLIT_SHARED] = "WW_CACHE_SHARED"};
  Arena *arena = emitter->arena;
  const Instance *instance = plan->instance;
  const StringList traits = traits_of(arena, plan);
  StringList fields = {0};
  FIELD(".name = %s", quoted(arena, instance->spec->name));
  FIELD(".entry = WW_ENTRY(%s)", plan->function_name);
  FIELD(".block = {%s}", block_of(arena, plan->mapping.block));
  FIELD(".cache = %s",
        plan->cache == SPLIT_PERCENT ? arena_format(arena, "%d", plan->cache_percent) : splits[plan->cache]);
  if (traits.count) FIELD(".traits = %s", joined(arena, traits, " | "));
  if (instance->lanes > 1) FIELD(".lanes = %d", instance->lanes);
  if (plan->mapping.planes > 1) FIELD(".planes = %d", plan->mapping.planes);
  if (plan->static_shared) FIELD(".static_shared = %zu", plan->static_shared);
  if (plan->reduce_bytes) FIELD(".reduce_bytes = %zu", plan->reduce_bytes);
  if (plan->locks > LOCKS_PARAM) FIELD(".lock_symbol = &%s_symbol", lock_symbol(plan->locks));
  if (instance->variant) FIELD(".set = &%s", (const char *)map_get_at(&emitter->set_names, instance->spec->variants));
  if (instance->variant) FIELD(".variant = %td", instance->variant - instance->spec->variants->variants.items);
  return fields;
}

static void describe_instance(SourceFile *source, const KernelInterface *interface, const LoweredKernel *kernel,
                              Datum *data) {
  Arena *arena = source->arena;
  const InstancePlan *plan = kernel->plan;
  const char *descriptor = claim_top_level(source->emitter, plan->instance->name, "info");
  const StringList rules = shape_rules(arena, plan->instance);
  StringList fields = descriptor_fields(source->emitter, plan);
  if (rules.count) {
    const char *name = claim_top_level(source->emitter, plan->instance->name, "shapes");
    datum_set_text(data, "rules_name", name);
    FIELD(".rules = %s", name);
    FIELD(".rule_count = %zu", rules.count);
  }
  describe_decisions(arena, plan, data);
  describe_code(source, kernel, data);
  datum_set_text(data, "descriptor", descriptor);
  datum_set_texts(data, "rules", rules);
  datum_set_texts(data, "fields", fields);
  describe_launcher(source->emitter, interface, plan, descriptor, datum_add_field(data, "launcher"));
  PUSH(arena, source->descriptors, arena_format(arena, "&%s", descriptor));
  source->uses_locks[plan->locks] = true;
}

static void describe_kernels(SourceFile *source, const LoweredModule *lowered, Datum *list) {
  LoweredKernel *const *next = lowered->kernels.items;
  FOR_EACH (interface, source->emitter->plan->interface->kernels) {
    Datum *data = datum_add_record(list), *instances = datum_add_list(data, "instances");
    for (size_t i = 0; i < interface->kernel->instances.count; i++)
      describe_instance(source, interface, *next++, datum_add_record(instances));
    describe_dispatchers(source->emitter, interface, datum_add_list(data, "dispatchers"));
  }
}

static void describe_lock_symbols(const SourceFile *source, Datum *list) {
  for (LockStorage storage = LOCKS_DEVICE; storage <= LOCKS_CONSTANT; storage++) {
    if (!source->uses_locks[storage]) continue;
    Datum *record = datum_add_record(list);
    datum_set_text(record, "space", lock_storage_name(storage));
    datum_set_text(record, "name", lock_symbol(storage));
  }
}

static void describe_header_defines(const Module *module, Datum *list) {
  FOR_EACH (define, module->header_defines) {
    Datum *record = datum_add_record(list);
    datum_set_text(record, "name", define->name);
    if (define->text) datum_set_text(record, "text", define->text);
  }
}

ModuleText emit_module(Arena *arena, ModulePlan *plan, bool line_directives) {
  const ModuleSpec *spec = plan->module->spec;
  const LoweredModule *lowered = lower_module(arena, plan);
  SourceFile source = {&(Emitter){arena, .plan = plan}, arena, .line_directives = line_directives};
  Datum *data = datum_record(arena), *sets = datum_add_list(data, "sets");
  StringList includes = {0};
  FOR_EACH (file, spec->includes) PUSH(arena, includes, file->chars);
  FOR_EACH (set, spec->variant_sets)
    if ((*set)->user_count) describe_set(source.emitter, *set, datum_add_record(sets));
  describe_kernels(&source, lowered, datum_add_list(data, "kernels"));
  describe_lock_symbols(&source, datum_add_list(data, "lock_symbols"));
  datum_set_text(data, "stem", spec->stem);
  datum_set_texts(data, "headers", lowered->headers);
  datum_set_texts(data, "includes", includes);
  describe_header_defines(plan->module, datum_add_list(data, "header_defines"));
  datum_set_text(data, "prepare", plan->interface->prepare);
  datum_set_texts(data, "descriptors", source.descriptors);
  datum_set_number(data, "descriptor_count", (int64_t)source.descriptors.count);
  return (ModuleText){template_fill(arena, "module.cu", data), header_text(arena, plan->interface)};
}
