/* Writes the host code that chooses among a kernel's instances: by the caller's options first, and then by variant. */
#include "emit/emitter.h"

#include <inttypes.h>
#include <string.h>

/* The instances of a kernel under one combination of options. */
typedef struct {
  Instance *const *items;
  size_t count;
} Family;

static const Instance *member_for(Family family, const VariantSpec *variant) {
  for (size_t i = 0; i < family.count; i++)
    if (family.items[i] && family.items[i]->variant == variant) return family.items[i];
  return NULL;
}

/* Choosing a variant */

static const char *size_of_launch(HostFunction *function, const Instance *instance) {
  Arena *arena = function->arena;
  const HostScope *scope = &function->scope;
  if (instance->by) return host_integer(scope, instance->by).text;
  StringList factors = {0};
  FOR_EACH (blocks, instance->grid) PUSH(arena, factors, host_integer(scope, *blocks).text);
  FOR_EACH (range, instance->ranges) {
    const char *begin = host_integer(scope, range->begin).text;
    PUSH(arena, factors, arena_format(arena, "ww_count(%s, %s)", begin, host_integer(scope, range->end).text));
  }
  const char *size = factors.items[0];
  for (size_t i = 1; i < factors.count; i++)
    size = arena_format(arena, "ww_multiply(%s, %s, NULL)", size, factors.items[i]);
  return size;
}

/* `is_shared`: a variant that no kernel has is then still a choice. */
static const char *choice_of(HostFunction *function, const VariantSetSpec *set, Family family, const char *size,
                             bool is_shared) {
  Arena *arena = function->arena;
  StringList tests = {0};
  bool all_are_legal = true;
  FOR_EACH (variant, set->variants) {
    const Instance *member = member_for(family, variant);
    const char *test = member && member->when.test ? host_test(&function->scope, member->when.test, true).text
                       : member || is_shared       ? "true"
                                                   : "false";
    all_are_legal &= strcmp(test, "true") == 0;
    PUSH(arena, tests, test);
  }
  const char *legal = all_are_legal ? "NULL" : names_claim(&function->names, "legal");
  if (!all_are_legal) host_line(function, "const bool %s[] = {%s};", legal, joined(arena, tests, ", "));
  return arena_format(arena, "ww_choose_variant(&%s, %s, %s)",
                      (const char *)map_get_at(&function->emitter->set_names, set), size, legal);
}

static void describe_select(Emitter *emitter, const SetInterface *set, Datum *data) {
  HostFunction function;
  host_begin(&function, emitter, NULL, set->parameters, VARIABLES_WIDE);
  const Family samples = {(Instance *const *)set->samples, set->spec->variants.count};
  const char *size = set->spec->by.chars ? NULL : set->parameters.items[0].name;
  for (size_t i = 0; i < samples.count && !size; i++)
    if (samples.items[i]) size = size_of_launch(&function, samples.items[i]);
  host_line(&function, "return (%s)%s;", set->type, choice_of(&function, set->spec, samples, size, true));
  host_finish(&function, data, arena_format(emitter->arena, "%s %s", set->type, set->select), (StringList){0});
}

static void add_rule(Arena *arena, Datum *rules, const VariantSetSpec *set, VariantTuning rule) {
  Datum *record = datum_add_record(rules);
  datum_set_text(record, "fields",
                 arena_format(arena, "%d, %" PRId64 ", %zu", rule.capability, rule.above, rule.variant));
  datum_set_text(record, "variant", set->variants.items[rule.variant].name);
}

/* The first variant without `above`, and then the others by size. */
static size_t add_default_rules(Arena *arena, Datum *rules, const VariantSetSpec *set) {
  size_t count = 0;
  for (int64_t reached = INT64_MIN;; count++) {
    const VariantSpec *next = NULL;
    FOR_EACH (variant, set->variants)
      if (variant->above > reached && (!next || variant->above < next->above)) next = variant;
    if (!next) return count;
    add_rule(arena, rules, set, (VariantTuning){0, count ? next->above : -1, (size_t)(next - set->variants.items)});
    reached = next->above;
  }
}

void describe_set(Emitter *emitter, const VariantSetSpec *set, Datum *data) {
  Arena *arena = emitter->arena;
  StringList names = {0};
  FOR_EACH (variant, set->variants) PUSH(arena, names, quoted(arena, variant->name));
  const char *descriptor = claim_top_level(emitter, set->name, "set");
  map_put_at(arena, &emitter->set_names, set, descriptor);
  datum_set_text(data, "descriptor", descriptor);
  datum_set_quoted(data, "name", set->name);
  datum_set_text(data, "names_name", claim_top_level(emitter, set->name, "names"));
  datum_set_texts(data, "names", names);
  datum_set_number(data, "variant_count", (int64_t)names.count);
  datum_set_text(data, "rules_name", claim_top_level(emitter, set->name, "rules"));
  Datum *rules = datum_add_list(data, "rules");
  datum_set_number(data, "rule_count", (int64_t)(add_default_rules(arena, rules, set) + set->tuning.count));
  FOR_EACH (rule, set->tuning) add_rule(arena, rules, set, *rule);
  FOR_EACH (shared, emitter->plan->interface->sets)
    if ((*shared)->spec == set) describe_select(emitter, *shared, datum_add_field(data, "select"));
}

/* Launching the choice */

static const char *call_of(HostFunction *function, const char *callee, const char *variant) {
  StringList arguments = {0};
  PUSH(function->arena, arguments, function->stream);
  if (variant) PUSH(function->arena, arguments, variant);
  FOR_EACH (arg, function->parameters) PUSH(function->arena, arguments, host_argument(function, arg->spec_name));
  return arena_format(function->arena, "%s(%s)", callee, joined(function->arena, arguments, ", "));
}

static const char *launch_of(HostFunction *function, const Instance *instance) {
  return call_of(function, map_get_at(&function->emitter->launcher_names, instance), NULL);
}

/* `given` is the caller's choice from a shared set. */
static void switch_on_variant(HostFunction *function, Family family, const char *given) {
  const KernelSpec *spec = family.items[0]->spec;
  const VariantSetSpec *set = spec->variants;
  const char *chosen = given;
  if (!given) {
    const char *choice = choice_of(function, set, family, size_of_launch(function, family.items[0]), false);
    host_line(function, "const int %s = %s;", chosen = names_claim(&function->names, "variant"), choice);
  }
  host_line(function, "switch (%s) {", chosen);
  for (size_t i = 0; i < set->variants.count; i++) {
    const Instance *member = member_for(family, &set->variants.items[i]);
    const char *label = given ? function->kernel->set->enumerators.items[i] : arena_format(function->arena, "%zu", i);
    if (member)
      host_line(function, "case %s: return %s;", label, launch_of(function, member));
    else if (given)
      host_line(function, "case %s: return WW_OK; // it has no part in that variant", label);
  }
  host_line(function, "default: return ww_refuse_choice(%s, &%s, %s);", quoted(function->arena, spec->name),
            (const char *)map_get_at(&function->emitter->set_names, set), chosen);
  host_line(function, "}");
}

static StringList stream_and(const HostFunction *function, const char *type, const char *name) {
  StringList leading = {0};
  PUSH(function->arena, leading, parameter_declaration(function->arena, "ww_stream", function->stream));
  if (type) PUSH(function->arena, leading, parameter_declaration(function->arena, type, name));
  return leading;
}

/* A function that chooses the variant under one combination of options. Returns its name. */
static const char *describe_chooser(Emitter *emitter, const KernelInterface *kernel, Family family, Datum *data) {
  Buffer stem = {.arena = emitter->arena};
  buffer_add(&stem, kernel->kernel->spec->name);
  FOR_EACH (option, family.items[0]->options) buffer_add(&stem, constant_suffix(emitter->arena, option));
  const char *name = claim_top_level(emitter, buffer_text(&stem), "choose");
  HostFunction function;
  host_begin(&function, emitter, kernel, kernel->args, VARIABLES_UNCHECKED);
  const char *given = kernel->set ? names_claim(&function.names, "variant") : NULL;
  switch_on_variant(&function, family, given);
  host_finish(&function, data, arena_format(emitter->arena, "static ww_status %s", name),
              stream_and(&function, given ? kernel->set->type : NULL, given));
  return name;
}

/* Options */

static const char *option_test(Arena *arena, const char *options, const OptionInterface *option,
                               const Constant *value) {
  const char *field = arena_format(arena, "%s.%s", options, option->spec->name);
  size_t index = 0;
  while (strcmp(option->spec->values.items[index].value.chars, value->value.chars) != 0) index++;
  const char *wanted = option->values.items[index];
  if (value->kind == CONSTANT_BOOLEAN)
    return arena_format(arena, "%s%s", strcmp(wanted, "true") == 0 ? "" : "!", field);
  if (value->kind == CONSTANT_NUMBER && index == 0 && strcmp(wanted, "0") != 0)
    return arena_format(arena, "(%s == %s || !%s)", field, wanted, field);
  return arena_format(arena, "%s == %s", field, wanted);
}

static bool have_same_options(const Instance *a, const Instance *b) {
  for (size_t i = 0; i < a->options.count; i++)
    if (strcmp(a->options.items[i].value.chars, b->options.items[i].value.chars) != 0) return false;
  return true;
}

static const char *allowed_options(Arena *arena, const KernelInterface *kernel) {
  Buffer text = {.arena = arena};
  buffer_add(&text, kernel->kernel->spec->excludes.count
                        ? "this combination of options is excluded, or has a value that the spec lacks"
                        : "an option has a value that the spec lacks");
  FOR_EACH (option, kernel->options)
    if (option->spec->values.items[0].kind != CONSTANT_BOOLEAN)
      buffer_format(&text, "; %s is %s", option->spec->name, enumerated(arena, option->values, " or "));
  return quoted(arena, buffer_text(&text));
}

static bool covers_all_options(const KernelInterface *kernel) {
  FOR_EACH (option, kernel->options)
    if (option->spec->values.items[0].kind != CONSTANT_BOOLEAN || option->values.count != 2) return false;
  return !kernel->kernel->spec->excludes.count;
}

static void branch_on_options(HostFunction *function, const char *options, const char *variant, Datum *list) {
  Arena *arena = function->arena;
  const KernelInterface *kernel = function->kernel;
  Instance *const *instances = kernel->kernel->instances.items, *const *end =
                                                                    instances + kernel->kernel->instances.count;
  for (Family family = {instances, 0}; family.items != end; family.items += family.count) {
    for (family.count = 1;
         family.items + family.count != end && have_same_options(family.items[0], family.items[family.count]);)
      family.count++;
    StringList tests = {0};
    for (size_t i = 0; i < kernel->options.count; i++)
      PUSH(arena, tests, option_test(arena, options, &kernel->options.items[i], &family.items[0]->options.items[i]));
    const char *call =
        family.items[0]->variant
            ? call_of(function, describe_chooser(function->emitter, kernel, family, datum_add_record(list)), variant)
            : launch_of(function, family.items[0]);
    if (family.items + family.count == end && covers_all_options(kernel))
      host_line(function, "return %s;", call);
    else
      host_line(function, "if (%s) return %s;", joined(arena, tests, " && "), call);
  }
  if (!covers_all_options(kernel))
    host_line(function, "return ww_refuse(%s, %s);", quoted(arena, kernel->kernel->spec->name),
              allowed_options(arena, kernel));
}

void describe_dispatchers(Emitter *emitter, const KernelInterface *kernel, Datum *list) {
  Arena *arena = emitter->arena;
  if (!needs_dispatch(kernel)) return;
  HostFunction function;
  host_begin(&function, emitter, kernel, kernel->args, VARIABLES_UNCHECKED);
  const char *options = names_claim(&function.names, "options");
  const char *variant = kernel->set ? arena_format(arena, "%s.%s", options, kernel->variant_field) : NULL;
  if (kernel->options.count)
    branch_on_options(&function, options, variant, list);
  else
    switch_on_variant(&function, (Family){kernel->kernel->instances.items, kernel->kernel->instances.count}, variant);
  host_finish(&function, datum_add_record(list), arena_format(arena, "ww_status %s", kernel->launcher),
              stream_and(&function, kernel->options_type, options));
}
