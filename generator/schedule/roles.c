/* Decides how a team runs the code round its shared loops. All its threads compute the same variables, and so take the
 * same branches. A statement that changes memory is left to the leader. Where one thread may touch an element that
 * another has written, the team synchronises:
 *
 *     out(i) = 0;                         if (team.leads()) out(i) = 0;
 *     for (...) if (...) out(i) = 1;  ->  ww_team_sync(team); SHARED LOOP; ww_team_sync(team); */
#include "schedule/chooser.h"

/* A shared loop or a statement of the leader's. */
typedef struct {
  const Node *statement;
  Role *role;
  int stretch;      /* the number of loops before it that end in a meeting */
  bool is_nested;   /* in a branch or a loop */
  const Node *loop; /* the innermost of those, or NULL */
} Task;

typedef struct {
  const Chooser *chooser;
  Schedule *schedule;
  LIST(Task) tasks;
  int stretch;
  bool can_split; /* the code allows a row to have several parts */
} Caster;

static Role *add_task(Caster *caster, Task task, Role role) {
  Arena *arena = caster->chooser->arena;
  task.role = arena_copy(arena, &role, sizeof role);
  task.stretch = caster->stretch;
  PUSH(arena, caster->tasks, task);
  map_put_at(arena, &caster->schedule->roles, task.statement, task.role);
  return task.role;
}

static const SharedLoop *shared_loop_in(const Schedule *schedule, const Node *statement) {
  FOR_EACH (shared, schedule->loops)
    if (tree_holds(statement, (*shared)->loop->scope.node)) return *shared;
  return NULL;
}

static bool cast(Caster *caster, Task task);

static bool cast_parts(Caster *caster, Task task) {
  const Node *node = task.statement;
  if (node->kind == NODE_BLOCK) {
    FOR_EACH (item, node->items) {
      task.statement = *item;
      if (!cast(caster, task)) return false;
    }
    return true;
  }
  if (node->kind != NODE_IF && !tree_is_loop(node)) return false;
  const Chooser *chooser = caster->chooser;
  if (touches_memory(chooser, node->condition) || touches_memory(chooser, node->init)) return false;
  task.is_nested = true;
  task.statement = node->then;
  if (node->kind != NODE_IF) {
    task.loop = node;
    return !touches_memory(chooser, node->step) && cast(caster, task);
  }
  if (!cast(caster, task)) return false;
  task.statement = node->otherwise;
  return !task.statement || cast(caster, task);
}

static bool cast(Caster *caster, Task task) {
  const Node *node = task.statement;
  const SharedLoop *shared = shared_loop_in(caster->schedule, node);
  if (shared && shared->loop->scope.node == node) {
    add_task(caster, task, (Role){.shared = shared});
    caster->stretch += loop_combines(shared);
    caster->can_split &= !loop_combines(shared) || !task.is_nested;
    return !touches_memory(caster->chooser, node->init);
  }
  if (!shared && !touches_memory(caster->chooser, node)) return true;
  if (shared || !is_self_contained(caster->chooser, node)) return cast_parts(caster, task);
  add_task(caster, task, (Role){.flags = ROLE_LED});
  return true;
}

/* Hazards */

/* NULL for an access that every thread makes, as in the head of a shared loop. */
static const Task *task_of(const Caster *caster, const ViewAccess *access) {
  FOR_EACH (task, caster->tasks)
    if (tree_holds(task->role->shared ? task->statement->body : task->statement, access_site(access))) return task;
  return NULL;
}

/* Whether a loop round the shared one may bring another thread to an element that the two accesses touch. */
static bool is_revisited(Arena *arena, const Task *task, const ViewAccess *a, const ViewAccess *b) {
  for (const Loop *outer = task->role->shared->loop->outer; outer; outer = outer->outer)
    if (!accesses_keep_apart(arena, a, b, outer->trip)) return true;
  return false;
}

static void order(Caster *caster, const ViewAccess *write, const ViewAccess *other) {
  const Task *writer = task_of(caster, write), *toucher = task_of(caster, other);
  if (toucher && !writer->role->shared && !toucher->role->shared) return;
  if (writer == toucher && !is_revisited(caster->chooser->arena, writer, write, other)) return;

  if (toucher) {
    const Task *earlier = writer < toucher ? writer : toucher, *later = writer < toucher ? toucher : writer;
    earlier->role->flags |= ROLE_SYNC_AFTER;
    if (later->loop) later->role->flags |= ROLE_SYNC_AFTER;
  } else {
    writer->role->flags |= ROLE_SYNC_BEFORE | ROLE_SYNC_AFTER;
  }
  caster->can_split &= toucher && toucher->stretch != writer->stretch;
}

static void order_view(Caster *caster, const ViewUse *use) {
  ReduceOp operation;
  const bool is_atomic = use->arg->traits & (TRAIT_ATOMIC | TRAIT_ACCUMULATE);
  if (is_atomic && type_is_integer(use->arg->type) && accesses_only_combine(use->accesses, &operation)) return;
  FOR_EACH (write, use->accesses) {
    if (!access_writes(*write)) continue;
    FOR_EACH (other, use->accesses) order(caster, *write, *other);
  }
}

/* All of a block's teams meet at once, so they must all come the same way. */
static bool suits_columns(const Caster *caster) {
  FOR_EACH (task, caster->tasks) {
    const Role *role = task->role;
    if (!(role->flags & ROLE_SYNC_AFTER) && !(role->shared && loop_combines(role->shared))) continue;
    if (!role->shared && (task->is_nested || jumps_out_of(caster->chooser->body))) return false;
    for (const Scope *scope = role->shared ? role->shared->loop->scope.outer : NULL; scope; scope = scope->outer)
      if (scope->kind == SCOPE_AFTER_JUMP || (scope->varies_with & (iterator_bit(ITERATOR_OUTER_LOOP) - 1)) ||
          (scope->loop && scope->loop->jumps))
        return false;
  }
  return true;
}

static void count_phases(const Caster *caster) {
  Schedule *schedule = caster->schedule;
  if (!caster->can_split || schedule_is_persistent(schedule) || schedule->kind == SCHEDULE_RAGGED) return;
  schedule->phases = caster->stretch + 1;
  schedule->ends_alone = true;
  FOR_EACH (task, caster->tasks) schedule->ends_alone &= !task->role->shared || task->stretch < caster->stretch;
}

bool assign_roles(const Chooser *chooser, Schedule *schedule) {
  Caster caster = {chooser, schedule, .can_split = true};
  FOR_EACH (use, chooser->table->views)
    if (use->escapes && !(use->arg->traits & TRAIT_CONST)) return false;
  if (!cast(&caster, (Task){.statement = chooser->body})) return false;
  FOR_EACH (use, chooser->table->views) order_view(&caster, use);
  count_phases(&caster);
  schedule->may_idle = true;
  FOR_EACH (task, caster.tasks) schedule->may_idle &= !(task->role->flags & ROLE_SYNC_BEFORE);
  return schedule->kind != SCHEDULE_COLUMNS || (schedule->may_idle && suits_columns(&caster));
}
