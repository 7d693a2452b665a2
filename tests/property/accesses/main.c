/* property-accesses SCRATCH_FILE FIRST_SEED COUNT: holds the table of accesses of random kernels, and its queries,
 * against the accesses that the kernels make when they are run. It stops at the first claim that is false, and prints
 * the spec.
 *
 * Most claims say that one thing is fixed by others. They are tested by remembering the first under a key that is made
 * of the others. */
#include "accesses/queries.h"
#include "base/buffer.h"
#include "interpreter.h"
#include "random_nests.h"

#include <inttypes.h>
#include <stdlib.h>

/* How many real events each kind of claim has been held against. */
typedef struct {
  long accesses, forms, bounds, injections, certainties, tests;
} Tally;

typedef struct {
  Arena *arena;
  const AccessTable *table;
  const char *spec;
  unsigned seed;
  Tally *tally;
  int64_t given; /* the scalar's value at the launch */
  Map remembered;
  Map made;            /* has a key for each view, and each run of a scope in which it was accessed */
  StringList promised; /* the keys that some_access_is_certain has promised for the current index */
} Observer;

static void expect(const Observer *observer, bool holds, const Node *at, const char *claim) {
  if (holds) return;
  printf("%s\nseed %u, at %d:%d: an unsound claim, that %s\n", observer->spec, observer->seed, location_line(at->at),
         location_column(at->at), claim);
  fflush(stdout);
  _Exit(EXIT_FAILURE);
}

static bool is_as_before(Observer *observer, const char *key, int64_t value) {
  const int64_t *known = map_get(&observer->remembered, key);
  if (!known) map_put(observer->arena, &observer->remembered, key, arena_copy(observer->arena, &value, sizeof value));
  return !known || *known == value;
}

/* Iterators and forms */

static int64_t iterator_value(Machine *machine, int iterator) {
  const Observer *observer = machine->observer;
  if (iterator < ITERATOR_THREAD) return machine_get(machine, observer->table->indices[iterator]->symbol);
  return machine->loops.items[iterator - ITERATOR_OUTER_LOOP].trip;
}

static const char *iterator_values(Machine *machine, Iterators iterators) {
  const Observer *observer = machine->observer;
  Buffer key = {.arena = machine->arena};
  for (int i = 0; i < ITERATOR_OUTER_LOOP + (int)machine->loops.count; i++)
    if ((iterators & iterator_bit(i)) && (i < (int)observer->table->instance->ranges.count || i > ITERATOR_THREAD))
      buffer_format(&key, " %d=%" PRId64, i, iterator_value(machine, i));
  return buffer_text(&key);
}

static int64_t atom_value(Machine *machine, const Atom *atom) {
  if (atom->kind != ATOM_ARGUMENT) return iterator_value(machine, __builtin_ctzll(atom->varies_with));
  return atom->symbol->kind == SYMBOL_SCALAR ? ((Observer *)machine->observer)->given
                                             : machine_get(machine, atom->symbol);
}

/* Gives the sum of the terms that have a value here. The others go into `rest`, with the iterators that fix them. */
static int64_t known_part(Machine *machine, const Form *form, Buffer *rest) {
  uint64_t sum = (uint64_t)form->constant;
  FOR_EACH (term, form->terms) {
    uint64_t product = (uint64_t)term->coefficient;
    bool is_known = true;
    for (int i = 0; i < term->degree; i++) {
      const Atom *atom = term->factors[i];
      if (atom->kind == ATOM_COMPUTED || atom->kind == ATOM_UNKNOWN) {
        buffer_format(rest, "atom %u at%s; ", atom->number, iterator_values(machine, atom->varies_with));
        is_known = false;
      } else {
        product *= (uint64_t)atom_value(machine, atom);
      }
    }
    if (is_known)
      sum += product;
    else
      buffer_format(rest, "times %" PRIu64 "; ", product);
  }
  return (int64_t)sum;
}

static bool has_form(Machine *machine, int64_t value, const Form *form) {
  Buffer rest = {.arena = machine->arena};
  const int64_t left = (int64_t)((uint64_t)value - (uint64_t)known_part(machine, form, &rest));
  return rest.length ? is_as_before(machine->observer, buffer_text(&rest), left) : left == 0;
}

/* Claims on one access */

static int64_t element_of(const Arg *view, int64_t word) {
  const int64_t words = words_of(view->type);
  return (word - (word % words + words) % words) / words;
}

static void check_indices(Machine *machine, const ViewAccess *access, Value address) {
  Observer *observer = machine->observer;
  const bool is_in_bounds = access_is_in_bounds(machine->arena, observer->table, access);
  for (size_t d = 0; d < access->indices.count; d++) {
    const int64_t index = d == dimension_at(access->view, 0) ? element_of(access->view, address.number) : address.row;
    const bool exists = index >= 0 && index < machine_compute(machine, access->view->extents.items[d]);
    expect(observer, !is_in_bounds || exists, access->use.place, "it is in bounds");
    if (!access->is_exact) continue;
    expect(observer, has_form(machine, index, access->indices.items[d]), access->use.place, "an index has its form");
    observer->tally->forms++;
  }
  observer->tally->bounds += is_in_bounds;
}

static void check_iterator(Machine *machine, const ViewAccess *access, const Atom *iterator, int64_t element) {
  Observer *observer = machine->observer;
  Arena *arena = machine->arena;
  const Iterators own = iterator->varies_with;
  const Iterators outer = iterator->kind == ATOM_TRIP ? own - 1 : (iterator_bit(ITERATOR_OUTER_LOOP) - 1) & ~own;
  const int64_t step = atom_value(machine, iterator);
  if (access_is_injective(arena, access, iterator)) {
    const char *key = arena_format(arena, "step %p %u %" PRId64 "%s", (const void *)access, iterator->number, element,
                                   iterator_values(machine, outer));
    expect(observer, is_as_before(observer, key, step), access->use.place, "it is injective");
    observer->tally->injections++;
  }

  const Stride stride = access_stride(arena, access, iterator);
  if (stride.kind != STRIDE_NONE && stride.kind != STRIDE_CONSTANT) return;
  const char *key =
      arena_format(arena, "start %p %u%s", (const void *)access, iterator->number, iterator_values(machine, ~own));
  const int64_t start = (int64_t)((uint64_t)element - (uint64_t)stride.elements * (uint64_t)step);
  expect(observer, is_as_before(observer, key, start), access->use.place, "it has its stride");
}

static void check_movement(Machine *machine, const ViewAccess *access, Value address) {
  Observer *observer = machine->observer;
  const int64_t element = element_of(access->view, flat_offset(machine, address));
  const char *key = arena_format(machine->arena, "element %p%s", (const void *)access,
                                 iterator_values(machine, access_varies_with(access)));
  expect(observer, is_as_before(observer, key, element), access->use.place, "it varies with no other iterator");

  /* Past the end of a row there is no element, so an access by name need not be injective there. */
  const bool is_past_row =
      access->indices.count == 2 && !access->is_by_pointer &&
      (address.number < 0 ||
       address.number >= machine_compute(machine, access->view->extents.items[dimension_at(access->view, 0)]));
  if (is_past_row) return;
  for (size_t axis = 0; axis < observer->table->instance->ranges.count; axis++)
    check_iterator(machine, access, observer->table->indices[axis], element);
  for (const Loop *loop = access->scope ? access->scope->loop : NULL; loop; loop = loop->outer)
    check_iterator(machine, access, loop->trip, element);
}

/* Claims on scopes */

static const char *run_key(Machine *machine, const Arg *view, const Scope *scope) {
  const Iterators innermost = scope && scope->loop ? scope->loop->trip->varies_with : iterator_bit(ITERATOR_THREAD);
  return arena_format(machine->arena, "%s %p%s", view->name, (const void *)scope,
                      iterator_values(machine, innermost | (innermost - 1)));
}

static void note_run(Machine *machine, const Scope *scope) {
  Observer *observer = machine->observer;
  FOR_EACH (use, observer->table->views)
    if (some_access_is_certain(use->accesses, scope))
      PUSH(machine->arena, observer->promised, run_key(machine, use->arg, scope));
}

/* The access shows that each scope round it runs, except that a loop's last test is no trip. */
static void note_scopes(Machine *machine, const ViewAccess *access) {
  Observer *observer = machine->observer;
  for (const Scope *scope = access->scope;; scope = scope->outer) {
    map_put(machine->arena, &observer->made, run_key(machine, access->view, scope), access);
    if (!scope) return;
    const bool is_test =
        scope->kind == SCOPE_LOOP &&
        machine->loops.items[__builtin_ctzll(scope->loop->trip->varies_with) - ITERATOR_OUTER_LOOP].is_testing;
    if (!is_test) note_run(machine, scope);
  }
}

static bool is_in_call(const Machine *machine, const CallSite *site) {
  size_t depth = machine->calls.count;
  for (; site && depth && site->node == machine->calls.items[depth - 1]; depth--) site = site->caller;
  return !site && !depth;
}

static void on_access(Machine *machine, const Node *root, Value address) {
  Observer *observer = machine->observer;
  const ViewUse *use = view_use(observer->table, address.view);
  const ViewAccess *record = NULL;
  FOR_EACH (access, use->accesses)
    if ((*access)->use.root == root && is_in_call(machine, (*access)->call)) record = *access;
  expect(observer, record || use->escapes, root, "the table has all of the view's accesses");
  if (!record) return;
  observer->tally->accesses++;
  check_indices(machine, record, address);
  check_movement(machine, record, address);
  note_scopes(machine, record);
}

static void on_test(Machine *machine, bool goes_on) {
  Observer *observer = machine->observer;
  const RunningLoop running = machine->loops.items[machine->loops.count - 1];
  FOR_EACH (each, observer->table->loops) {
    const Loop *loop = *each;
    if (loop->scope.node != running.loop || loop->is_in_helper || !loop->counter) continue;
    const Form *advance = form_multiply(machine->arena, loop->step, form_of_atom(machine->arena, loop->trip));
    const int64_t counter = machine_get(machine, loop->counter);
    expect(observer, has_form(machine, counter, form_add(machine->arena, loop->begin, 1, advance)), running.loop,
           "the counter has its form");
    if (!loop->end) continue;
    Buffer rest = {.arena = machine->arena};
    const int64_t end = known_part(machine, loop->end, &rest);
    expect(observer, rest.length || goes_on == (counter < end), running.loop, "the loop runs up to its end");
    observer->tally->tests += !rest.length;
  }
}

/* Launches */

static void run_index(Machine *machine, int64_t i, int64_t j) {
  Observer *observer = machine->observer;
  const Instance *instance = observer->table->instance;
  machine_set(machine, instance->ranges.items[0].index, i);
  machine_set(machine, instance->ranges.items[1].index, j);
  machine_set(machine, instance->args.items[instance->args.count - 1]->symbol, observer->given);
  machine->thread = (3 * i + j) % 4;
  machine->loops.count = observer->promised.count = 0;
  note_run(machine, NULL);
  if (!machine_run(machine, instance->body)) return;
  FOR_EACH (key, observer->promised)
    expect(observer, map_get(&observer->made, *key), instance->body,
           arena_format(machine->arena, "an access is certain: %s", *key));
  observer->tally->certainties += (long)observer->promised.count;
}

static void launch(Observer observer, int64_t n, int64_t m) {
  const Instance *instance = observer.table->instance;
  Machine machine = {observer.arena, .on_access = on_access, .on_test = on_test, .observer = &observer};
  machine_set(&machine, instance->extents.items[0], n);
  machine_set(&machine, instance->extents.items[1], m);
  const Range *rows = &instance->ranges.items[0], *columns = &instance->ranges.items[1];
  for (int64_t i = machine_compute(&machine, rows->begin); i < machine_compute(&machine, rows->end); i++)
    for (int64_t j = 0; j < machine_compute(&machine, columns->end); j++) run_index(&machine, i, j);
}

static void try_seed(const char *path, unsigned seed, Tally *tally) {
  Arena *arena = arena_new();
  const char *text = random_spec(arena, seed);
  FILE *file = fopen(path, "w");
  if (!file || fputs(text, file) == EOF || fclose(file) == EOF) abort();

  Diagnostics *diagnostics = diag_new(arena, false);
  const Module *module = check_module(arena, diagnostics, spec_load(arena, diagnostics, path, &(SpecOptions){0}));
  if (diag_error_count(diagnostics)) {
    diag_print(diagnostics, stdout, false);
    printf("seed %u gives a spec with a fault\n", seed);
    exit(EXIT_FAILURE);
  }
  const AccessTable *table = accesses_of(arena, module->kernels.items[0]->instances.items[0]);
  launch((Observer){arena, table, text, seed, tally, .given = 2}, 4, 2);
  launch((Observer){arena, table, text, seed, tally, .given = -1}, 2, 3);
  arena_free(arena);
}

int main(int argc, char **argv) {
  if (argc != 4) return EXIT_FAILURE;
  const unsigned first = (unsigned)atoi(argv[2]), count = (unsigned)atoi(argv[3]);
  Tally tally = {0};
  for (unsigned seed = first; seed < first + count; seed++) try_seed(argv[1], seed, &tally);

  printf("%ld accesses: %ld forms, %ld in bounds, %ld injective, %ld certain; %ld tests of loops\n", tally.accesses,
         tally.forms, tally.bounds, tally.injections, tally.certainties, tally.tests);
  const bool has_tested_all = tally.forms && tally.bounds && tally.injections && tally.certainties && tally.tests;
  return has_tested_all ? EXIT_SUCCESS : EXIT_FAILURE;
}
