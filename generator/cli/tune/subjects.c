/* Reads the subjects off the plans. A log does not say which options a launch had, so all instances of a kernel under
 * one variant are one subject. */
#include "cli/tune/subjects.h"

#include "base/spelling.h"
#include "cli/terminal.h"
#include "spec/tuning.h"

#include <ctype.h>
#include <string.h>

static const char *cache_of(Arena *arena, const BodyPlan *plan) {
  return plan->cache == SPLIT_PERCENT ? arena_format(arena, "%d", plan->cache_percent) : cache_split_name(plan->cache);
}

static Candidate *add_candidate(Arena *arena, Candidate candidate) {
  Candidate *kept = arena_copy(arena, &candidate, sizeof candidate);
  PUSH(arena, candidate.subject->candidates, kept);
  return kept;
}

static const char *shape_label(Arena *arena, int block, const char *cache, bool is_default_cache) {
  const char *split = !cache ? "default" : arena_format(arena, "%s%s", cache, isdigit(*cache) ? "%" : "");
  if (!block) return split;
  return is_default_cache ? arena_format(arena, "%d", block) : arena_format(arena, "%d/%s", block, split);
}

Candidate *shape_candidate(Arena *arena, Subject *kernel, int block, const char *cache) {
  const Candidate *usual = kernel->candidates.items[0];
  if (!usual->block || !block) block = usual->block;
  cache = usual->cache ? cache : NULL;
  FOR_EACH (known, kernel->candidates)
    if ((*known)->block == block && (!cache || strcmp((*known)->cache, cache) == 0)) return *known;
  const char *label = shape_label(arena, block, cache, !cache || strcmp(cache, usual->cache) == 0);
  return add_candidate(
      arena, (Candidate){kernel, label, .block = block, .cache = cache ? arena_format(arena, "%s", cache) : NULL});
}

Candidate *schedule_candidate(const Subject *schedules, const char *name) {
  if (!schedules) return NULL;
  FOR_EACH (candidate, schedules->candidates)
    if (strcmp((*candidate)->schedule, name) == 0) return *candidate;
  return NULL;
}

Candidate *default_candidate(const Subject *subject, int64_t size) {
  Candidate *chosen = subject->candidates.items[0];
  if (!subject->set) return chosen;
  /* The variant with the least `above` starts from nothing. */
  FOR_EACH (candidate, subject->candidates)
    if ((*candidate)->variant->above < chosen->variant->above) chosen = *candidate;
  FOR_EACH (candidate, subject->candidates)
    if (size > (*candidate)->variant->above && (*candidate)->variant->above > chosen->variant->above)
      chosen = *candidate;
  return chosen;
}

const char *subject_title(Arena *arena, const Subject *subject) {
  return subject->variant ? arena_format(arena, "%s under %s", subject->name, subject->variant->label) : subject->name;
}

static bool is_new_name(const Subject *other, const ModuleSpec *module) {
  if (other)
    print_error("%s and %s both have a %s called '%s', which a log cannot tell apart; rename one", other->module->path,
                module->path, other->set ? "set" : "kernel", other->name);
  return !other;
}

static bool add_set(Subjects *subjects, const ModuleSpec *module, const VariantSetSpec *set) {
  Arena *arena = subjects->arena;
  if (!is_new_name(map_get(&subjects->sets_by_name, set->name), module)) return false;
  Subject *subject = arena_copy(arena, &(Subject){module, set->name, .set = set}, sizeof *subject);
  FOR_EACH (variant, set->variants) add_candidate(arena, (Candidate){subject, variant->name, .variant = variant});
  PUSH(arena, subjects->sets, subject);
  map_put(arena, &subjects->sets_by_name, set->name, subject);
  return true;
}

/* NULL if the kernel has no part in the variant. Where its options change the cache split, that is left alone. */
static Subject *kernel_subject(Arena *arena, const ModuleSpec *module, const KernelPlan *kernel, Candidate *variant) {
  Subject *subject =
      arena_copy(arena, &(Subject){module, kernel->kernel->spec->name, .variant = variant}, sizeof *subject);
  Candidate usual = {.subject = subject};
  size_t count = 0;
  FOR_EACH (each, kernel->instances) {
    const BodyPlan *plan = (*each)->bodies.items[0];
    if (variant && plan->instance->variant != variant->variant) continue;
    const char *cache = cache_of(arena, plan);
    usual.cache = count++ == 0 || (usual.cache && strcmp(usual.cache, cache) == 0) ? cache : NULL;
    if (plan->body->schedule->is_block_open) usual.block = plan_threads(plan);
    subject->has_shared |= plan->has_shared;
  }
  usual.label = shape_label(arena, usual.block, usual.cache, true);
  add_candidate(arena, usual);
  return count ? subject : NULL;
}

static void add_schedules(Subjects *subjects, Subject *shapes, const KernelPlan *kernel) {
  Arena *arena = subjects->arena;
  Subject *subject = NEW(arena, Subject);
  *subject = (Subject){shapes->module, shapes->name, .variant = shapes->variant, .kernel = shapes};
  add_candidate(arena, (Candidate){subject, OWN_SCHEDULE, .schedule = OWN_SCHEDULE});
  FOR_EACH (plan, kernel->instances) {
    if ((*plan)->bodies.count < 2 || (shapes->variant && (*plan)->instance->variant != shapes->variant->variant))
      continue;
    FOR_EACH (body, (*plan)->bodies) {
      const char *name = (*body)->body->schedule->name;
      if (!schedule_candidate(subject, name)) add_candidate(arena, (Candidate){subject, name, .schedule = name});
    }
  }
  if (subject->candidates.count == 1) return;
  shapes->schedules = subject;
  PUSH(arena, subjects->schedules, subject);
}

static bool add_kernel(Subjects *subjects, const ModuleSpec *module, const KernelPlan *kernel) {
  Arena *arena = subjects->arena;
  const KernelSpec *spec = kernel->kernel->spec;
  const SubjectList *others = map_get(&subjects->kernels_by_name, spec->name);
  if (!is_new_name(others ? others->items[0] : NULL, module)) return false;
  const Subject *set = spec->variants ? map_get(&subjects->sets_by_name, spec->variants->name) : NULL;
  SubjectList *family = NEW(arena, SubjectList);
  for (size_t i = 0; i < (set ? set->candidates.count : 1); i++) {
    Subject *subject = kernel_subject(arena, module, kernel, set ? set->candidates.items[i] : NULL);
    if (!subject) continue;
    PUSH(arena, *family, subject);
    PUSH(arena, subjects->kernels, subject);
    add_schedules(subjects, subject, kernel);
  }
  if (family->count) map_put(arena, &subjects->kernels_by_name, spec->name, family);
  return true;
}

bool subjects_add(Subjects *subjects, const ModulePlan *plan) {
  const ModuleSpec *module = plan->module->spec;
  FOR_EACH (set, module->variant_sets)
    if (!add_set(subjects, module, *set)) return false;
  FOR_EACH (kernel, plan->kernels)
    if (!add_kernel(subjects, module, *kernel)) return false;
  return true;
}

/* Narrowing */

static StringList comma_list(Arena *arena, const char *text) {
  StringList words = {0};
  while (text && *(text += strspn(text, ", "))) {
    const size_t length = strcspn(text, ", ");
    PUSH(arena, words, arena_string(arena, text, length));
    text += length;
  }
  return words;
}

static bool lists(StringList words, const char *wanted) {
  FOR_EACH (word, words)
    if (strcmp(*word, wanted) == 0) return true;
  return false;
}

static bool are_known(Arena *arena, StringList words, StringList known, const char *complaint) {
  FOR_EACH (word, words) {
    if (lists(known, *word)) continue;
    Speller speller = {.wrong = *word};
    FOR_EACH (name, known) speller_offer(&speller, *name);
    print_error("%s '%s'%s", complaint, *word, speller_hint(arena, &speller));
    return false;
  }
  return true;
}

bool subjects_narrow(Subjects *subjects, const Options *options) {
  Arena *arena = subjects->arena;
  const StringList all = comma_list(arena, "variants,schedules,blocks,caches"), only = comma_list(arena, options->only);
  const StringList search = options->search ? comma_list(arena, options->search) : all;
  StringList names = {0};
  FOR_EACH (set, subjects->sets) PUSH(arena, names, (*set)->name);
  FOR_EACH (kernel, subjects->kernels) PUSH(arena, names, (*kernel)->name);
  if (!are_known(arena, search, all, "--search takes variants, schedules, blocks and caches, not") ||
      !are_known(arena, only, names, "--only names no kernel or set with"))
    return false;

  subjects->searches_blocks = lists(search, "blocks");
  subjects->searches_caches = lists(search, "caches");
  FOR_EACH (set, subjects->sets)
    (*set)->is_searched = lists(search, "variants") && (!only.count || lists(only, (*set)->name));
  FOR_EACH (each, subjects->schedules)
    (*each)->is_searched = lists(search, "schedules") && (!only.count || lists(only, (*each)->name));
  FOR_EACH (kernel, subjects->kernels) {
    const Candidate *usual = (*kernel)->candidates.items[0];
    const bool is_open = (subjects->searches_blocks && usual->block) || (subjects->searches_caches && usual->cache);
    (*kernel)->is_searched = is_open && (!only.count || lists(only, (*kernel)->name));
  }
  return true;
}
