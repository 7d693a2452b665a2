/* A launch is taken to read all of each view that it reads, once, and likewise to write. A view that is both read and
 * written is reset between repetitions: a counter would run past its list, and data would drift to infinity. */
#include "cli/test/traffic.h"

#include <string.h>

typedef struct {
  bool reads, writes;
} Traffic;

static void add_use(Traffic *traffic, const ViewUse *use) {
  if (use->arg->kind != ARG_VIEW) {
    traffic->writes = true; /* the result of a reduction */
    return;
  }
  bool is_unknown = use->escapes;
  FOR_EACH (access, use->accesses) {
    const AccessKind kind = (*access)->use.kind;
    is_unknown |= kind == ACCESS_ADDRESS;
    traffic->reads |= kind != ACCESS_WRITE;
    traffic->writes |= kind == ACCESS_WRITE || kind == ACCESS_UPDATE || kind == ACCESS_ATOMIC;
  }
  traffic->reads |= is_unknown;
  traffic->writes |= is_unknown && !use->is_read_only;
}

static Traffic traffic_of(const Run *run, const KernelSpec *kernel, const TestView *view) {
  Traffic traffic = {0};
  FOR_EACH (plan, run->instances) {
    if ((*plan)->instance->spec != kernel) continue;
    FOR_EACH (arg, (*plan)->instance->args) {
      const ViewUse *use = strcmp((*arg)->name, view->name) == 0 ? view_use((*plan)->accesses, *arg) : NULL;
      if (use) add_use(&traffic, use);
    }
  }
  return traffic;
}

void traffic_count(Run *run) {
  double moved = 0;
  FOR_EACH (view, run->views) {
    Traffic all = {0};
    FOR_EACH (call, run->calls) {
      const Traffic traffic = call->kernel ? traffic_of(run, call->kernel->kernel->spec, *view) : (Traffic){0};
      moved += (traffic.reads + traffic.writes) * shape_bytes(&(*view)->shape);
      all = (Traffic){all.reads || traffic.reads, all.writes || traffic.writes};
    }
    (*view)->is_reset = all.reads && all.writes;
  }
  run->moved = moved < 0x1p63 ? (int64_t)moved : INT64_MAX;
}
