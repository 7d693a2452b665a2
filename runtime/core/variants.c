/* Chooses a variant or a schedule: the one that the environment forces, or the one that the rules give for this device
 * and size. */
#include "variants.h"

#include "context.h"
#include "error.h"
#include "host.h"
#include "settings.h"
#include "tuning_log.h"

#include <stdio.h>

void (*ww_observe_choice)(bool is_schedule, const ww_variant_set *set, int choice);

/* -1 if the set has nothing of that name. */
static int place_in_set(const ww_variant_set *set, ww_word name) {
  for (int variant = 0; variant < set->variant_count; variant++)
    if (ww_word_is(name, set->variants[variant])) return variant;
  return -1;
}

static int forced_variant(const ww_variant_set *set, ww_word name) {
  const int variant = place_in_set(set, name);
  if (variant >= 0) return variant;
  ww_fail(WW_ERROR_VARIANT, "WW_VARIANT names the variant \"%.*s\", which the set %s does not have", (int)name.length,
          name.text, set->name);
  return -1;
}

/* The current device's capability if the set has rules for it, or else 0. Without a device, the launch will say so. */
static int capability_with_rules(const ww_variant_set *set) {
  ww_context *context;
  if (set->rule_count == 0 || set->rules[set->rule_count - 1].capability == 0) return 0;
  if (ww_context_current(&context) != WW_OK) return 0;
  for (int i = 0; i < set->rule_count; i++)
    if (set->rules[i].capability == context->hardware.info.capability) return set->rules[i].capability;
  return 0;
}

static int choice_by_rules(const ww_variant_set *set, int64_t size, int without_rule) {
  const int capability = capability_with_rules(set);
  int variant = without_rule;
  for (int i = 0; i < set->rule_count; i++)
    if (set->rules[i].capability == capability && size > set->rules[i].above) variant = set->rules[i].variant;
  return variant;
}

/* In the spec's order, earlier before later. If none is legal, the launcher refuses `wanted` and quotes its `when`. */
static int nearest_legal(const ww_variant_set *set, int wanted, const bool *legal) {
  for (int distance = 0; legal && distance < set->variant_count; distance++) {
    if (wanted - distance >= 0 && legal[wanted - distance]) return wanted - distance;
    if (wanted + distance < set->variant_count && legal[wanted + distance]) return wanted + distance;
  }
  return wanted;
}

int ww_choose_variant(const ww_variant_set *set, int64_t size, const bool *legal) {
  const ww_word forced = ww_forced_variant(set->name);
  const int variant =
      forced.text ? forced_variant(set, forced) : nearest_legal(set, choice_by_rules(set, size, 0), legal);
  if (variant >= 0 && ww_log_path()) ww_log_choice(set, variant, size);
  if (variant >= 0 && ww_observe_choice) ww_observe_choice(false, set, variant);
  return variant;
}

static ww_status refuse_schedule(const ww_variant_set *set, ww_word forced, const bool *legal) {
  char names[512] = "";
  size_t length = 0;
  for (int i = 0; i < set->variant_count && length < sizeof names; i++)
    length += (size_t)snprintf(names + length, sizeof names - length, "%s%s%s", i ? ", " : "", set->variants[i],
                               !legal || legal[i] ? "" : " (not legal)");
  const char *problem = place_in_set(set, forced) < 0 ? "the kernel does not have" : "is not legal for these args";
  return ww_fail(WW_ERROR_VARIANT, "%s: WW_SCHEDULE names the schedule \"%.*s\", which %s; its schedules are %s",
                 set->name, (int)ww_smaller((int64_t)forced.length, 128), forced.text, problem, names);
}

static bool is_usable(int schedule, const bool *legal) { return schedule >= 0 && (!legal || legal[schedule]); }

/* Gives WW_OWN_SCHEDULE for "auto", and for a name that ends in a question mark and cannot be used. */
static ww_status forced_schedule(const ww_variant_set *set, ww_word name, const bool *legal, int *schedule) {
  const bool is_optional = name.text[name.length - 1] == '?';
  name.length -= is_optional;
  *schedule = place_in_set(set, name);
  if (is_usable(*schedule, legal)) return WW_OK;
  *schedule = WW_OWN_SCHEDULE;
  return is_optional || ww_word_is(name, "auto") ? WW_OK : refuse_schedule(set, name, legal);
}

ww_status ww_choose_schedule(const ww_variant_set *set, int64_t size, int preferred, const bool *legal, int *schedule) {
  const ww_word forced = ww_forced_schedule(set->name);
  int wanted;
  *schedule = preferred;
  if (forced.text)
    WW_TRY(forced_schedule(set, forced, legal, &wanted));
  else
    wanted = choice_by_rules(set, size, WW_OWN_SCHEDULE);
  if (is_usable(wanted, legal)) *schedule = wanted;
  if (ww_log_path()) ww_log_schedule(set, size, preferred, legal);
  if (ww_observe_choice) ww_observe_choice(true, set, *schedule);
  return WW_OK;
}

ww_status ww_refuse_choice(const char *kernel, const ww_variant_set *set, int variant) {
  if (variant >= 0 && variant < set->variant_count)
    return ww_fail(WW_ERROR_VARIANT, "%s: it does not belong to the variant %s of %s", kernel, set->variants[variant],
                   set->name);
  const ww_word forced = ww_forced_variant(set->name);
  if (forced.text && forced_variant(set, forced) < 0)
    return ww_fail(WW_ERROR_VARIANT, "%s: %s", kernel, ww_error_message());
  return ww_fail(WW_ERROR_VARIANT, "%s: %d is no variant of %s", kernel, variant, set->name);
}

ww_status ww_refuse_variant(const ww_kernel *kernel, const char *condition) {
  return ww_fail(WW_ERROR_VARIANT, "%s: the variant %s of %s is legal only when %s", kernel->name,
                 kernel->set->variants[kernel->variant], kernel->set->name, condition);
}
