/* Each query is sound: where the forms do not settle it, it gives the answer that allows less. */
#include "accesses/queries.h"

#include "check/builtins.h"

size_t dimension_at(const Arg *view, size_t distance) {
  return view->layout == LAYOUT_LEFT ? distance : view->extents.count - 1 - distance;
}

static bool is_loaded(const Form *form, const Atom *iterator) {
  FOR_EACH (term, form->terms)
    for (int i = 0; i < term->degree; i++)
      if (term->factors[i]->is_loaded && (term->factors[i]->varies_with & iterator->varies_with)) return true;
  return false;
}

Stride access_stride(Arena *arena, const ViewAccess *access, const Atom *iterator) {
  Stride stride = {.kind = STRIDE_NONE};
  for (size_t distance = 0; distance < access->indices.count; distance++) {
    const Form *index = access->indices.items[dimension_at(access->view, distance)];
    if (!(index->varies_with & iterator->varies_with)) continue;
    const Form *step = form_coefficient(arena, index, iterator);
    stride.distance = distance;
    stride.is_gather |= is_loaded(index, iterator);
    if (!step || stride.kind == STRIDE_IRREGULAR)
      stride.kind = STRIDE_IRREGULAR;
    else if (distance == 0 && form_is_constant(step) && access->view->layout != LAYOUT_STRIDE)
      stride = (Stride){STRIDE_CONSTANT, .elements = step->constant};
    else
      stride.kind = STRIDE_ACROSS;
  }
  /* The forms of an access that is not exact are only a hint. */
  if (!access->is_exact) stride.kind = STRIDE_IRREGULAR;
  return stride;
}

bool stride_is_unit(Stride stride) { return stride.kind == STRIDE_CONSTANT && stride.elements == 1; }

Iterators access_varies_with(const ViewAccess *access) {
  if (!access->is_exact) return ~(Iterators)0;
  Iterators iterators = 0;
  FOR_EACH (index, access->indices) iterators |= (*index)->varies_with;
  return iterators;
}

bool access_reads(const ViewAccess *access) { return access->use.kind != ACCESS_WRITE; }

bool access_writes(const ViewAccess *access) {
  if (access->view->traits & TRAIT_CONST) return false;
  return access->use.kind != ACCESS_READ && access->use.kind != ACCESS_BORROW;
}

bool access_combines(const Access *access, ReduceOp *operation) {
  const Node *user = access->user;
  if (access->kind == ACCESS_ATOMIC) return builtin_combines(user->builtin, operation);
  if (access->kind != ACCESS_UPDATE) return false;

  /* An integer that is given floats is rounded at each step, so the order of the steps would matter. */
  const bool is_step = user->kind == NODE_UNARY;
  if (!is_step && type_is_integer(access->place->type) && !type_is_integer(user->right->type)) return false;
  *operation = user->op == OP_MULTIPLY ? REDUCE_PRODUCT : REDUCE_SUM;
  return is_step || user->op == OP_ADD || user->op == OP_SUBTRACT || user->op == OP_MULTIPLY;
}

bool scope_is_within(const Scope *inner, const Scope *outer) {
  while (inner && inner != outer) inner = inner->outer;
  return inner == outer;
}

/* The scope just inside `outer` on the way to `inner`, or NULL. */
static const Scope *scope_towards(const Scope *inner, const Scope *outer) {
  while (inner && inner->outer != outer) inner = inner->outer;
  return inner;
}

static bool else_is_certain(AccessList accesses, const Scope *then) {
  FOR_EACH (access, accesses) {
    const Scope *side = scope_towards((*access)->scope, then->outer);
    if (side && side->then == then) return some_access_is_certain(accesses, side);
  }
  return false;
}

bool some_access_is_certain(AccessList accesses, const Scope *scope) {
  const Scope *tried = NULL;
  FOR_EACH (access, accesses) {
    /* What is lent out or escapes may never be touched. */
    const AccessKind kind = (*access)->use.kind;
    if ((*access)->scope == scope && kind != ACCESS_ADDRESS && kind != ACCESS_BORROW) return true;
    const Scope *side = scope_towards((*access)->scope, scope);
    if (!side || side == tried || side->kind != SCOPE_BRANCH || side->is_else) continue;
    if (some_access_is_certain(accesses, side) && else_is_certain(accesses, side)) return true;
    tried = side;
  }
  return false;
}

/* The form with the iterator, which runs from `begin` up to `end`, at the extreme that makes it greatest or least. */
static const Form *extreme_over(Arena *arena, const Form *form, const Atom *iterator, const Form *begin,
                                const Form *end, bool is_greatest) {
  if (!form || !(form->varies_with & iterator->varies_with)) return form;
  const Form *step = form_coefficient(arena, form, iterator);
  if (!step || !form_is_constant(step) || !end) return NULL;
  const Form *last = form_add(arena, end, -1, form_of_constant(arena, 1));
  const Form *value = (step->constant > 0) == is_greatest ? last : begin;
  return form_add(arena, form, step->constant, form_add(arena, value, -1, form_of_atom(arena, iterator)));
}

const Form *trip_count(Arena *arena, const Loop *loop) {
  const bool steps_by_one = loop->end && form_is_constant(loop->step) && loop->step->constant == 1;
  return steps_by_one ? form_add(arena, loop->end, -1, loop->begin) : NULL;
}

static const Form *extreme_of(Arena *arena, const AccessTable *table, const Scope *scope, const Form *form,
                              bool is_greatest) {
  for (const Loop *loop = scope ? scope->loop : NULL; loop; loop = loop->outer)
    form = extreme_over(arena, form, loop->trip, form_of_constant(arena, 0), trip_count(arena, loop), is_greatest);
  for (size_t axis = 0; axis < table->instance->ranges.count; axis++)
    form = extreme_over(arena, form, table->indices[axis], table->begins[axis], table->ends[axis], is_greatest);
  return form;
}

bool access_is_in_bounds(Arena *arena, const AccessTable *table, const ViewAccess *access) {
  if (!access->is_exact) return false;
  const FormList extents = view_use(table, access->view)->extents;
  for (size_t d = 0; d < extents.count; d++) {
    const Form *least = extreme_of(arena, table, access->scope, access->indices.items[d], false);
    const Form *greatest = extreme_of(arena, table, access->scope, access->indices.items[d], true);
    int64_t room;
    if (!least || !form_is_constant(least) || least->constant < 0) return false;
    if (!greatest || !form_distance(extents.items[d], greatest, &room) || room < 1) return false;
  }
  return true;
}

bool access_distance(const ViewAccess *a, const ViewAccess *b, size_t dimension, int64_t *distance) {
  if (a->view != b->view || !a->is_exact || !b->is_exact) return false;
  *distance = 0;
  for (size_t d = 0; d < a->indices.count; d++) {
    int64_t apart;
    if (!form_distance(a->indices.items[d], b->indices.items[d], &apart) || (apart && d != dimension)) return false;
    if (d == dimension) *distance = apart;
  }
  return true;
}

bool accesses_coincide(const ViewAccess *a, const ViewAccess *b) {
  int64_t distance;
  return access_distance(a, b, 0, &distance) && distance == 0;
}

/* The iterator's own bit, and those of all loops inside it. */
static Iterators from_here_inwards(const Atom *iterator) {
  const Iterators own = iterator->varies_with;
  return iterator->kind == ATOM_TRIP ? ~(own - 1) : own | ~(iterator_bit(ITERATOR_OUTER_LOOP) - 1);
}

bool access_is_injective(Arena *arena, const ViewAccess *access, const Atom *iterator) {
  if (!access->is_exact) return false;
  const Iterators inner = from_here_inwards(iterator);
  size_t moving = 0;
  bool is_found = false;
  FOR_EACH (index, access->indices) {
    moving += ((*index)->varies_with & inner) != 0;
    if (((*index)->varies_with & inner) != iterator->varies_with) continue;
    const Form *step = form_coefficient(arena, *index, iterator);
    is_found |= step && form_is_constant(step) && step->constant != 0;
  }
  /* An index that runs on into later rows could make up for a change in another. */
  return is_found && (!access->is_by_pointer || moving == 1);
}

/* Whether one index of each moves by the same step with the iterator alone, and they never land on each other. */
static bool interleave(Arena *arena, const Form *a, const Form *b, const Atom *iterator) {
  int64_t distance;
  if ((a->varies_with & from_here_inwards(iterator)) != iterator->varies_with || !form_distance(a, b, &distance))
    return false;
  const Form *step = form_coefficient(arena, a, iterator);
  if (!step || !form_is_constant(step) || !step->constant) return false;
  return distance == 0 || (step->constant != -1 && distance % step->constant != 0);
}

bool accesses_keep_apart(Arena *arena, const ViewAccess *a, const ViewAccess *b, const Atom *iterator) {
  if (!a->is_exact || !b->is_exact) return false;
  if (accesses_coincide(a, b))
    return access_is_injective(arena, a, iterator) && access_is_injective(arena, b, iterator);
  if ((a->is_by_pointer || b->is_by_pointer) && a->indices.count > 1) return false;
  for (size_t d = 0; d < a->indices.count; d++)
    if (interleave(arena, a->indices.items[d], b->indices.items[d], iterator)) return true;
  return false;
}

const Node *access_site(const ViewAccess *access) {
  const CallSite *call = access->call;
  while (call && call->caller) call = call->caller;
  return call ? call->node : access->use.place;
}

bool accesses_only_combine(AccessList accesses, ReduceOp *operation) {
  FOR_EACH (access, accesses) {
    ReduceOp own;
    if (!(*access)->use.is_discarded || !access_combines(&(*access)->use, &own)) return false;
    if (access != accesses.items && own != *operation) return false;
    *operation = own;
  }
  return accesses.count > 0;
}
