/* Follows the values of variables. One that is only written by statements of its own block has, at each point, the
 * value that was last stored. Any other is known only as far as two reads with no store between them agree, and a
 * pointer that merely moves stays in its view. */
#include "accesses/tracer.h"

/* What a variable that is not followed held when it was last read. */
typedef struct {
  const Loop *loop; /* the innermost that may change it */
  const Form *form; /* NULL after a store */
  Address address;  /* where a pointer started */
} Version;

static Version *version_of(Tracer *tracer, const Symbol *symbol) {
  Version *version = map_get_at(&tracer->versions, symbol);
  if (!version) map_put_at(tracer->arena, &tracer->versions, symbol, version = NEW(tracer->arena, Version));
  return version;
}

/* A helper's variables start afresh at each call, so every loop of its callers changes them. */
static const Loop *changing_loop(Tracer *tracer, const Local *local) {
  enum { MOST_STEPS = 64 };
  const Loop *loop = tracer->scope ? tracer->scope->loop : NULL;
  const Loop *callers = tracer->call ? tracer->call->outer_loop : NULL;
  for (int step = 0; loop != callers && step < MOST_STEPS; loop = loop->outer, step++)
    if (stores_within(local, map_get_at(&tracer->locals.spans, loop->scope.node))) break;
  return loop;
}

static const Form *form_of_version(Tracer *tracer, const Node *name, const Local *local) {
  if (local->is_exposed) return unknown_form(tracer, name);
  Version *version = version_of(tracer, name->symbol);
  const Loop *loop = changing_loop(tracer, local);
  if (version->form && version->loop == loop) return version->form;

  const Scope *here = tracer->scope;
  tracer->scope = loop ? &loop->scope : NULL;
  version->form = unknown_form(tracer, name);
  version->loop = loop;
  tracer->scope = here;
  return version->form;
}

Traced read_variable(Tracer *tracer, const Node *name) {
  const Traced *known = map_get_at(&tracer->values, name->symbol);
  if (known && known->form) return *known;
  Traced value = {form_of_version(tracer, name, local_of(&tracer->locals, name->symbol)),
                  version_of(tracer, name->symbol)->address};
  if (!value.address.view) return value;

  const FormList start = value.address.indices;
  value.address = (Address){value.address.view, .is_by_pointer = true};
  FOR_EACH (index, start) PUSH(tracer->arena, value.address.indices, form_add(tracer->arena, *index, 1, value.form));
  return value;
}

static void set_value(Tracer *tracer, const Symbol *symbol, Traced value) {
  map_put_at(tracer->arena, &tracer->values, symbol, arena_copy(tracer->arena, &value, sizeof value));
}

void write_variable(Tracer *tracer, const Node *at, const Symbol *symbol, Traced value) {
  const Local *local = local_of(&tracer->locals, symbol);
  if (!local->is_exposed && !local->is_scattered) {
    set_value(tracer, symbol, value);
    return;
  }
  Version *version = version_of(tracer, symbol);
  version->form = NULL;
  if (local->is_exposed || local->is_reassigned)
    escape(tracer, at, &value.address);
  else if (!tree_is_store(at))
    version->address = value.address;
}

void pin_variable(Tracer *tracer, const Symbol *symbol, const Form *form) {
  set_value(tracer, symbol, (Traced){.form = form});
  version_of(tracer, symbol)->form = NULL;
}
