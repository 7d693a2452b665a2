/* Arithmetic on forms. Coefficients are computed without a sign, so that they wrap round. */
#include "accesses/form.h"

#include "base/buffer.h"
#include "syntax/printer.h"

#include <inttypes.h>

static int64_t wrapped_sum(int64_t a, int64_t b) { return (int64_t)((uint64_t)a + (uint64_t)b); }

static int64_t wrapped_product(int64_t a, int64_t b) { return (int64_t)((uint64_t)a * (uint64_t)b); }

static int compare_factors(const Term *a, const Term *b) {
  for (int i = 0; i < a->degree && i < b->degree; i++)
    if (a->factors[i] != b->factors[i]) return a->factors[i]->number < b->factors[i]->number ? -1 : 1;
  return a->degree - b->degree;
}

/* The term must come after all that the form has. */
static void push_term(Arena *arena, Form *form, Term term) {
  if (!term.coefficient) return;
  for (int i = 0; i < term.degree; i++) form->varies_with |= term.factors[i]->varies_with;
  PUSH(arena, form->terms, term);
}

const Form *form_of_constant(Arena *arena, int64_t constant) {
  return arena_copy(arena, &(Form){.constant = constant}, sizeof(Form));
}

static const Form *form_of_term(Arena *arena, Term term) {
  if (!term.degree) return form_of_constant(arena, term.coefficient);
  Form *form = NEW(arena, Form);
  form->terms.items = NEW(arena, Term);
  form->terms.capacity = 1;
  push_term(arena, form, term);
  return form;
}

const Form *form_of_atom(Arena *arena, const Atom *atom) { return form_of_term(arena, (Term){1, 1, {atom}}); }

const Form *form_add(Arena *arena, const Form *a, int64_t scale, const Form *b) {
  Form *sum = NEW(arena, Form);
  sum->constant = wrapped_sum(a->constant, wrapped_product(scale, b->constant));
  sum->terms.capacity = a->terms.count + b->terms.count;
  if (sum->terms.capacity) sum->terms.items = NEW_ARRAY(arena, Term, sum->terms.capacity);

  for (size_t i = 0, j = 0; i < a->terms.count || j < b->terms.count;) {
    int order = i == a->terms.count ? 1 : -1;
    if (i < a->terms.count && j < b->terms.count) order = compare_factors(&a->terms.items[i], &b->terms.items[j]);
    Term term = order <= 0 ? a->terms.items[i] : b->terms.items[j];
    term.coefficient = order <= 0 ? a->terms.items[i++].coefficient : 0;
    if (order >= 0)
      term.coefficient = wrapped_sum(term.coefficient, wrapped_product(scale, b->terms.items[j++].coefficient));
    push_term(arena, sum, term);
  }
  return sum;
}

static Term multiply_terms(const Term *a, const Term *b) {
  Term product = {.coefficient = wrapped_product(a->coefficient, b->coefficient)};
  for (int i = 0, j = 0; i < a->degree || j < b->degree;) {
    const bool takes_first = j == b->degree || (i < a->degree && a->factors[i]->number < b->factors[j]->number);
    product.factors[product.degree++] = takes_first ? a->factors[i++] : b->factors[j++];
  }
  return product;
}

const Form *form_multiply(Arena *arena, const Form *a, const Form *b) {
  const Form *product = form_add(arena, form_of_constant(arena, 0), a->constant, b);
  FOR_EACH (left, a->terms) {
    product = form_add(arena, product, b->constant, form_of_term(arena, *left));
    FOR_EACH (right, b->terms) {
      if (left->degree + right->degree > MOST_FACTORS) return NULL;
      product = form_add(arena, product, 1, form_of_term(arena, multiply_terms(left, right)));
    }
  }
  return product;
}

bool form_is_constant(const Form *form) { return !form->terms.count; }

bool form_distance(const Form *a, const Form *b, int64_t *distance) {
  if (a->terms.count != b->terms.count) return false;
  for (size_t i = 0; i < a->terms.count; i++) {
    const Term *left = &a->terms.items[i], *right = &b->terms.items[i];
    if (left->coefficient != right->coefficient || compare_factors(left, right) != 0) return false;
  }
  *distance = wrapped_sum(a->constant, wrapped_product(-1, b->constant));
  return true;
}

bool form_equal(const Form *a, const Form *b) {
  int64_t distance;
  return form_distance(a, b, &distance) && distance == 0;
}

const Form *form_coefficient(Arena *arena, const Form *form, const Atom *iterator) {
  const Form *coefficient = form_of_constant(arena, 0);
  FOR_EACH (term, form->terms) {
    Term rest = {.coefficient = term->coefficient};
    for (int i = 0; i < term->degree; i++) {
      const Atom *factor = term->factors[i];
      if (factor == iterator) continue;
      if (factor->varies_with & iterator->varies_with) return NULL;
      rest.factors[rest.degree++] = factor;
    }
    if (rest.degree + 1 < term->degree) return NULL;
    if (rest.degree < term->degree) coefficient = form_add(arena, coefficient, 1, form_of_term(arena, rest));
  }
  return coefficient;
}

static const char *atom_text(Arena *arena, const Atom *atom) {
  switch (atom->kind) {
  case ATOM_INDEX:
  case ATOM_ARGUMENT: return atom->symbol->name;
  case ATOM_TRIP: return arena_format(arena, "trip%d", __builtin_ctzll(atom->varies_with) - ITERATOR_OUTER_LOOP);
  case ATOM_COMPUTED: return arena_format(arena, "{%s}", print_expression(arena, atom->origin));
  default: return arena_format(arena, "?%u", atom->number);
  }
}

static void add_term(Buffer *out, const Term *term) {
  const bool is_negative = term->coefficient < 0;
  const uint64_t size = is_negative ? 0 - (uint64_t)term->coefficient : (uint64_t)term->coefficient;
  if (out->length)
    buffer_add(out, is_negative ? " - " : " + ");
  else if (is_negative)
    buffer_add(out, "-");

  const bool shows_size = size != 1 || !term->degree;
  if (shows_size) buffer_format(out, "%" PRIu64, size);
  for (int i = 0; i < term->degree; i++)
    buffer_format(out, "%s%s", i || shows_size ? " * " : "", atom_text(out->arena, term->factors[i]));
}

const char *form_text(Arena *arena, const Form *form) {
  Buffer out = {.arena = arena};
  FOR_EACH (term, form->terms) add_term(&out, term);
  if (form->constant || !form->terms.count) add_term(&out, &(Term){.coefficient = form->constant});
  return buffer_text(&out);
}
