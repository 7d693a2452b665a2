/* Chooses the protocol of each `atomic` and `accumulate` view, and where a kernel finds the lock array. A protocol
 * follows from the element's type alone, so that all kernels that update the same data agree on it. atomics.cuh makes
 * the same choice from the same rule. */
#include "accesses/queries.h"
#include "plan/planner.h"

static bool is_word_size(size_t size) { return size == 1 || size == 2 || size == 4 || size == 8; }

static Protocol protocol_of(const Type *type) {
  if (type_is_scalar(type) && type->size >= sizeof(int)) return ATOMIC_NATIVE;
  if (type->alignment < type->size) return ATOMIC_LOCK;
  return is_word_size(type->size) ? ATOMIC_CAS : type->size == 16 ? ATOMIC_CAS128 : ATOMIC_LOCK;
}

static bool is_only_added_to(const ViewUse *use) {
  ReduceOp operation;
  return accesses_only_combine(use->accesses, &operation) && operation == REDUCE_SUM;
}

static const char *hint_for(Planner *planner, const ViewPlan *view) {
  const Type *type = view->arg->type;
  if (is_only_added_to(view->use) && !type_is_scalar(type))
    return "it is only added to, so `accumulate` would do, with hardware adds and no lock";
  if (view->protocol != ATOMIC_LOCK || type->size > 16) return NULL;
  size_t size = 2;
  while (size < type->size) size *= 2;
  return arena_format(planner->arena, "a struct with __align__(%zu) would take a compare-and-swap in place of the lock",
                      size);
}

static void note_locks(BodyPlan *plan, const ViewPlan *view) {
  if (view->arg->kind == ARG_SHARED) {
    plan->locks_shared |= view->protocol == ATOMIC_LOCK || view->protocol == ATOMIC_CAS128;
  } else {
    plan->always_locks |= view->protocol == ATOMIC_LOCK;
    plan->uses_cas128 |= view->protocol == ATOMIC_CAS128;
  }
}

void plan_protocol(Planner *planner, ViewPlan *view) {
  const Arg *arg = view->arg;
  const Type *type = arg->type;
  view->protocol = arg->traits & TRAIT_ACCUMULATE ? ATOMIC_FIELDS : protocol_of(type);
  const char *name = protocol_name(view->protocol),
             *hint = view->protocol == ATOMIC_FIELDS ? NULL : hint_for(planner, view);
  planner->plan->cooperates = true;
  switch (view->protocol) {
  case ATOMIC_NATIVE:
    decide(planner->decisions, arg->name, hint, "%s atomics, since an element is a scalar of %zu bytes", name,
           type->size);
    break;
  case ATOMIC_CAS:
    decide(planner->decisions, arg->name, hint, "a compare-and-swap loop (%s), since an element fits an aligned word",
           name);
    break;
  case ATOMIC_CAS128:
    decide(planner->decisions, arg->name, hint,
           "a compare-and-swap of 16 aligned bytes (%s) on sm_90 and later, else a lock", name);
    break;
  case ATOMIC_LOCK:
    decide(planner->decisions, arg->name, hint, "a %s for each update, since no atomic covers %zu bytes aligned to %zu",
           name, type->size, type->alignment);
    break;
  default:
    decide(planner->decisions, arg->name, hint, "hardware adds to its %s, with no lock, since it is only added to",
           name);
    break;
  }
  if (view->use->is_named) note_locks(planner->plan, view);
}

void plan_locks(Planner *planner) {
  BodyPlan *plan = planner->plan;
  if (plan->locks_shared)
    decide(planner->decisions, "locks", NULL, "those of shared views are in each block's shared memory");
  if (!plan->always_locks && !plan->uses_cas128) return;
  const LockStorage own = planner->instance->spec->locks;
  plan->locks = own ? own : planner->options.locks ? planner->options.locks : LOCKS_PARAM;
  if (plan->locks == LOCKS_PARAM)
    decide(planner->decisions, "locks", NULL, "the lock array comes as a parameter, so a launch copies nothing");
  else
    decide(planner->decisions, "locks", NULL,
           "the lock array is in a __%s__ symbol, which is written once for each device",
           lock_storage_name(plan->locks));
}
