/* Gives each operation its form. Sums and products are taken apart only in types where they cannot wrap unnoticed:
 * signed ones, whose overflow is undefined, and those of 64 bits, which wrap as addresses do. */
#include "accesses/tracer.h"

#include "base/buffer.h"
#include "check/fold.h"

#include <inttypes.h>

enum { MOST_TERMS = 12 };

const Atom *new_atom(Tracer *tracer, Atom atom) {
  atom.number = tracer->atom_count++;
  return arena_copy(tracer->arena, &atom, sizeof atom);
}

const Form *unknown_form(Tracer *tracer, const Node *origin) {
  const Loop *loop = tracer->scope ? tracer->scope->loop : NULL;
  const Iterators innermost = loop ? loop->trip->varies_with : iterator_bit(ITERATOR_THREAD);
  const Atom atom = {ATOM_UNKNOWN, .varies_with = innermost | (innermost - 1), .origin = origin};
  return form_of_atom(tracer->arena, new_atom(tracer, atom));
}

static void add_key(Buffer *key, const Form *form) {
  buffer_format(key, "|%" PRId64, form->constant);
  FOR_EACH (term, form->terms) {
    buffer_format(key, "+%" PRId64, term->coefficient);
    for (int i = 0; i < term->degree; i++) buffer_format(key, "*%u", term->factors[i]->number);
  }
}

static Atom atom_over(const Node *origin, FormList operands) {
  Atom atom = {ATOM_COMPUTED, .origin = origin};
  FOR_EACH (operand, operands) {
    atom.varies_with |= (*operand)->varies_with;
    FOR_EACH (term, (*operand)->terms)
      for (int i = 0; i < term->degree; i++) atom.is_loaded |= term->factors[i]->is_loaded;
  }
  return atom;
}

/* Only values that could be or hold indices are worth recognising when they are computed again. */
static const Form *interned(Tracer *tracer, Atom atom, const char *operation, FormList operands) {
  const Type *type = atom.origin->type;
  if (!type || type->kind == TYPE_FLOAT) return form_of_atom(tracer->arena, new_atom(tracer, atom));

  Buffer key = {.arena = tracer->arena};
  buffer_format(&key, "%s %p", operation, (const void *)type->canonical);
  FOR_EACH (operand, operands) add_key(&key, *operand);
  const Form *form = map_get(&tracer->computed, buffer_text(&key));
  if (!form) {
    form = form_of_atom(tracer->arena, new_atom(tracer, atom));
    map_put(tracer->arena, &tracer->computed, buffer_text(&key), form);
  }
  return form;
}

const Form *computed_form(Tracer *tracer, const Node *origin, const char *operation, FormList operands) {
  return interned(tracer, atom_over(origin, operands), operation, operands);
}

const Form *loaded_form(Tracer *tracer, const Node *origin, const Address *address) {
  const ViewUse *use = map_get_at(&tracer->uses, address->view);
  Atom atom = atom_over(origin, address->indices);
  atom.is_loaded = true;
  atom.is_size = type_is_integer(origin->type) && !origin->type->is_signed;
  if (use->is_read_only && address->is_exact)
    return interned(tracer, atom, arena_format(tracer->arena, "%s()", address->view->name), address->indices);
  atom.kind = ATOM_UNKNOWN;
  atom.varies_with = unknown_form(tracer, origin)->varies_with;
  return form_of_atom(tracer->arena, new_atom(tracer, atom));
}

static bool is_natural(const Form *form) {
  const Term *term = form->terms.items;
  return form->terms.count == 1 && !form->constant && term->coefficient == 1 && term->degree == 1 &&
         term->factors[0]->is_natural;
}

static bool keeps_value(const Form *form, const Type *from, const Type *to) {
  if (to->kind == TYPE_BOOL) return from->kind == TYPE_BOOL;
  if (to->size == sizeof(int64_t) || (to->size >= sizeof(int) && is_natural(form))) return true;
  if (from->is_signed == to->is_signed) return to->size >= from->size;
  return to->is_signed && to->size > from->size;
}

const Form *converted_form(Tracer *tracer, const Node *origin, const Form *form, const Type *from, const Type *to) {
  if (!type_is_scalar(to) || type_equal(from, to)) return form;
  if (type_is_integer(from) && type_is_integer(to)) {
    if (form_is_constant(form)) return form_of_constant(tracer->arena, fold_convert(to, form->constant));
    if (keeps_value(form, from, to)) return form;
  }
  const char *operation =
      arena_format(tracer->arena, "from %p to %p", (const void *)from->canonical, (const void *)to->canonical);
  return computed_form(tracer, origin, operation, (FormList){&form, 1, 1});
}

/* NULL unless the operation is a sum or a product. */
static const Form *polynomial(Arena *arena, Operator op, const Form *left, const Form *right) {
  if (op == OP_ADD || op == OP_SUBTRACT) return form_add(arena, left, op == OP_ADD ? 1 : -1, right);
  if (op == OP_MULTIPLY) return form_multiply(arena, left, right);
  return NULL;
}

const Form *binary_form(Tracer *tracer, const Node *origin, Operator op, const Form *left, const Type *left_type,
                        const Form *right, const Type *right_type) {
  const Type *type = left_type;
  if (type_is_integer(left_type) && type_is_integer(right_type)) {
    type = fold_type(op, left_type, right_type);
    left = converted_form(tracer, origin, left, left_type, type);
    if (op != OP_SHIFT_LEFT && op != OP_SHIFT_RIGHT) right = converted_form(tracer, origin, right, right_type, type);

    int64_t value;
    if (form_is_constant(left) && form_is_constant(right) &&
        fold_binary(op, type, left->constant, right->constant, &value))
      return form_of_constant(tracer->arena, value);
    const bool is_exact = type->is_signed || type->size == sizeof(int64_t);
    const Form *form = is_exact ? polynomial(tracer->arena, op, left, right) : NULL;
    if (form && form->terms.count <= MOST_TERMS) return form;
  }
  const Form *operands[] = {left, right};
  const char *operation = arena_format(tracer->arena, "%s %p %p", operator_spelling(op), (const void *)type->canonical,
                                       (const void *)right_type->canonical);
  return computed_form(tracer, origin, operation, (FormList){operands, 2, 2});
}
