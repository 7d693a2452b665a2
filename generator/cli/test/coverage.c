/* All kernels of a run are asked for the same schedule, and one for which that is not legal makes its own choice. So
 * the number of runs is that of the names, and not a product over the kernels. */
#include "cli/test/coverage.h"

#include <stdlib.h>

/* Of __CUDA_ARCH__ on the CPU back end. */
enum { OLDEST_ARCHITECTURE = 750, USUAL_ARCHITECTURE = 900 };

static Run *add_copy(Arena *arena, const Run *run, RunList *runs) {
  Run *copy = arena_copy(arena, run, sizeof *run);
  PUSH(arena, *runs, copy);
  return copy;
}

static void add_each_schedule(Arena *arena, const Run *run, RunList *runs) {
  Map added = {0};
  FOR_EACH (plan, run->instances) {
    FOR_EACH (body, (*plan)->bodies) {
      const char *name = (*body)->body->schedule->name;
      if ((*plan)->bodies.count < 2 || map_get(&added, name)) continue;
      map_put(arena, &added, name, name);
      add_copy(arena, run, runs)->schedule = name;
    }
  }
  if (!added.count) add_copy(arena, run, runs);
}

static bool serves(const Instance *instance, int architecture) {
  return architecture >= instance->arch_from && (!instance->arch_to || architecture < instance->arch_to);
}

static bool takes_same_code(const Run *run, int a, int b) {
  FOR_EACH (plan, run->instances)
    if (serves((*plan)->instance, a) != serves((*plan)->instance, b)) return false;
  return true;
}

/* Where the next class starts, or 0. */
static int next_architecture(const Run *run, int architecture) {
  int next = 0;
  FOR_EACH (plan, run->instances) {
    const int from = (*plan)->instance->arch_from;
    if (from > architecture && (!next || from < next)) next = from;
  }
  return next;
}

static void add_other_architectures(Arena *arena, const Run *run, RunList *runs) {
  const char *setting = getenv("WW_CPU_ARCH");
  const int usual = setting && *setting ? (int)strtol(setting, NULL, 10) : USUAL_ARCHITECTURE;
  Run other = *run;
  for (other.architecture = OLDEST_ARCHITECTURE; other.architecture;
       other.architecture = next_architecture(run, other.architecture))
    if (!takes_same_code(run, other.architecture, usual)) add_each_schedule(arena, &other, runs);
}

void coverage_add(Arena *arena, Run *run, bool is_on_cpu, RunList *runs) {
  const bool leaves_variants_open = run->choices.count && !run_is_forced(run);
  if (leaves_variants_open || (!run->choices.count && run_has_schedules(run))) PUSH(arena, *runs, run);
  if (leaves_variants_open) return;
  add_each_schedule(arena, run, runs);
  if (is_on_cpu && !run->test->fails) add_other_architectures(arena, run, runs);
}
