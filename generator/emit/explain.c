/* Prints a plan's decisions for a person, or as JSON. */
#include "emit/emit.h"
#include "emit/emitter.h"

#include <string.h>

const char *instance_title(Arena *arena, const Instance *instance) {
  Buffer title = {.arena = arena};
  buffer_add(&title, instance->spec->name);
  if (instance->variant) buffer_format(&title, ", variant %s", instance->variant->name);
  FOR_EACH (option, instance->options) buffer_format(&title, ", %s = %s", option->name, option->value.chars);
  return buffer_text(&title);
}

static const KernelResources *resources_of(ResourceList resources, const InstancePlan *plan) {
  FOR_EACH (each, resources)
    if (strcmp(each->function, plan->function_name) == 0) return each;
  return NULL;
}

/* Text */

static void add_entry(Buffer *out, const char *topic, const char *text) {
  add_prose(out, arena_format(out->arena, "  %s: ", topic), "      ", text);
}

static const char *line_of(Arena *arena, const ModulePlan *plan, Location at) {
  const bool is_elsewhere = at.source && strcmp(at.source->path, plan->module->spec->path) != 0;
  return arena_format(arena, "line %d%s%s", location_line(at), is_elsewhere ? " of " : "",
                      is_elsewhere ? at.source->path : "");
}

static void explain_instance(Buffer *out, const ModulePlan *module, const InstancePlan *plan,
                             const KernelResources *used) {
  Arena *arena = out->arena;
  buffer_format(out, "%s\n", instance_title(arena, plan->instance));
  FOR_EACH (decision, plan->decisions) {
    add_entry(out, decision->topic, decision->text);
    if (decision->hint) add_prose(out, "    hint: ", "      ", decision->hint);
  }
  FOR_EACH (collective, plan->collectives)
    add_entry(out, line_of(arena, module, collective->at),
              arena_format(arena, "%s has a %s mask", collective->call, mask_kind_name(collective->mask)));
  FOR_EACH (promise, plan->trusted)
    add_entry(out, line_of(arena, module, promise->at), arena_format(arena, "%s is trusted", promise->text));
  if (!used) return;
  add_entry(out, "resources",
            arena_format(
                arena, "%d registers, %d bytes of spills, %d of stack, %d of static shared memory; occupancy %d%%",
                used->registers, used->spilled_bytes, used->stack_bytes, used->shared_bytes, used->occupancy_percent));
}

static void explain_set(Buffer *out, const VariantSetSpec *set) {
  Arena *arena = out->arena;
  buffer_format(out, "%s%s\n", out->length ? "\nvariants " : "variants ", set->name);
  add_entry(out, "chosen",
            set->user_count > 1 ? "once by the caller, since several kernels share it" : "by the launcher");
  FOR_EACH (variant, set->variants) {
    const char *size = variant->above < 0 ? ""
                                          : arena_format(arena, "; on an untuned GPU, for sizes above %lld",
                                                         (long long)variant->above);
    add_entry(out, variant->name,
              arena_format(arena, "legal %s%s%s", variant->when.chars ? "when " : "always",
                           variant->when.chars ? variant->when.chars : "", size));
  }
  FOR_EACH (rule, set->tuning)
    add_entry(
        out, arena_format(arena, "tuned for sm_%d", rule->capability),
        arena_format(arena, "%s from size %lld", set->variants.items[rule->variant].name, (long long)rule->above + 1));
}

void explain_text(Buffer *out, const ModulePlan *plan, ResourceList resources) {
  FOR_EACH (kernel, plan->kernels) {
    FOR_EACH (instance, (*kernel)->instances) {
      if (out->length) buffer_add(out, "\n");
      explain_instance(out, plan, *instance, resources_of(resources, *instance));
    }
  }
  FOR_EACH (set, plan->module->spec->variant_sets)
    if ((*set)->user_count) explain_set(out, *set);
}

/* JSON. A kernel's fields sum up its instances, which are listed too. */

static const char *json(Arena *arena, const char *text) {
  Buffer out = {.arena = arena};
  buffer_add_json_string(&out, text);
  return buffer_text(&out);
}

/* A list without repeats, in order of first appearance. */
typedef struct {
  StringList items;
  Map seen;
} Items;

static void add_once(Arena *arena, Items *list, const char *key, const char *item) {
  if (map_get(&list->seen, key)) return;
  map_put(arena, &list->seen, key, key);
  PUSH(arena, list->items, item);
}

static const char *json_list(Arena *arena, StringList items, int indent) {
  if (!items.count) return "[]";
  return arena_format(arena, "[\n%*s%s\n%*s]", indent + 2, "",
                      joined(arena, items, arena_format(arena, ",\n%*s", indent + 2, "")), indent, "");
}

static const char *cache_name(Arena *arena, const InstancePlan *plan) {
  return plan->cache == SPLIT_PERCENT ? arena_format(arena, "%d%%", plan->cache_percent)
                                      : cache_split_name(plan->cache);
}

static const char *json_instance(Arena *arena, const InstancePlan *plan, const KernelResources *used) {
  StringList decisions = {0};
  FOR_EACH (decision, plan->decisions)
    PUSH(arena, decisions,
         arena_format(arena, "{\"topic\": %s, \"text\": %s, \"hint\": %s}", json(arena, decision->topic),
                      json(arena, decision->text), decision->hint ? json(arena, decision->hint) : "null"));
  const char *resources = !used ? ""
                                : arena_format(arena,
                                               " \"registers\": %d, \"spill_bytes\": %d, \"stack_bytes\": %d, "
                                               "\"shared_bytes\": %d, \"occupancy\": %d,",
                                               used->registers, used->spilled_bytes, used->stack_bytes,
                                               used->shared_bytes, used->occupancy_percent);
  return arena_format(arena, "{\"function\": %s, \"cache\": \"%s\", \"block\": %d,%s \"decisions\": %s}",
                      json(arena, plan->function_name), cache_name(arena, plan), plan_threads(plan), resources,
                      json_list(arena, decisions, 6));
}

typedef struct {
  Items views, collectives, trusted, variants;
  StringList instances;
  const InstancePlan *most_shared;
  LockStorage locks;
} Summary;

static const char *json_place(Arena *arena, Location at) {
  return arena_format(arena, "\"line\": %d, \"column\": %d, \"file\": %s", location_line(at), location_column(at),
                      json(arena, at.source ? at.source->path : ""));
}

static void summarise(Arena *arena, Summary *summary, const InstancePlan *plan) {
  FOR_EACH (view, plan->views)
    add_once(arena, &summary->views, view->arg->name,
             arena_format(arena, "{\"name\": %s, \"atomic\": \"%s\"}", json(arena, view->arg->name),
                          protocol_name(view->protocol)));
  FOR_EACH (each, plan->collectives) {
    const char *key = arena_format(arena, "%s, \"call\": \"%s\", \"mask\": \"%s\"", json_place(arena, each->at),
                                   each->call, mask_kind_name(each->mask));
    add_once(arena, &summary->collectives, key,
             arena_format(arena, "{%s, \"reason\": %s}", key, json(arena, each->reason)));
  }
  FOR_EACH (promise, plan->trusted) {
    const char *place = json_place(arena, promise->at);
    add_once(arena, &summary->trusted, place,
             arena_format(arena, "{%s, \"text\": %s}", place, json(arena, promise->text)));
  }
  const VariantSpec *variant = plan->instance->variant;
  if (variant) add_once(arena, &summary->variants, variant->name, json(arena, variant->name));
  if (!summary->most_shared || (plan->has_shared && !summary->most_shared->has_shared)) summary->most_shared = plan;
  if (plan->locks) summary->locks = plan->locks;
}

static const char *json_kernel(Arena *arena, const KernelPlan *kernel, ResourceList resources) {
  Summary summary = {0};
  FOR_EACH (instance, kernel->instances) {
    summarise(arena, &summary, *instance);
    PUSH(arena, summary.instances, json_instance(arena, *instance, resources_of(resources, *instance)));
  }
  Buffer out = {.arena = arena};
  buffer_format(&out, "{\n    \"name\": %s,\n", json(arena, kernel->kernel->spec->name));
  buffer_format(&out, "    \"cache\": \"%s\",\n", summary.most_shared ? cache_name(arena, summary.most_shared) : "l1");
  buffer_format(&out, "    \"locks\": \"%s\",\n", lock_storage_name(summary.locks));
  buffer_format(&out, "    \"views\": %s,\n", json_list(arena, summary.views.items, 4));
  buffer_format(&out, "    \"collectives\": %s,\n", json_list(arena, summary.collectives.items, 4));
  buffer_format(&out, "    \"trusted\": %s,\n", json_list(arena, summary.trusted.items, 4));
  buffer_format(&out, "    \"variants\": [%s],\n", joined(arena, summary.variants.items, ", "));
  buffer_format(&out, "    \"instances\": %s\n  }", json_list(arena, summary.instances, 4));
  return buffer_text(&out);
}

void explain_json(Buffer *out, const ModulePlan *plan, ResourceList resources) {
  StringList kernels = {0};
  FOR_EACH (kernel, plan->kernels) PUSH(out->arena, kernels, json_kernel(out->arena, *kernel, resources));
  buffer_format(out, "{\"kernels\": %s}\n", json_list(out->arena, kernels, 0));
}
