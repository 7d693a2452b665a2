/* Arithmetic on forms, over the indices i and j and the extent m. */
#include "accesses/form.h"
#include "snippets.h"

static const Atom I = {ATOM_INDEX, 0, .varies_with = 1, .symbol = &(const Symbol){.name = "i"}};
static const Atom J = {ATOM_INDEX, 1, .varies_with = 2, .symbol = &(const Symbol){.name = "j"}};
static const Atom M = {ATOM_ARGUMENT, 2, .symbol = &(const Symbol){.name = "m"}};
static const Atom FROM_I = {ATOM_UNKNOWN, 3, .varies_with = 1};

/* scale * atom + constant */
static const Form *line(Arena *arena, int64_t scale, const Atom *atom, int64_t constant) {
  return form_add(arena, form_of_constant(arena, constant), scale, form_of_atom(arena, atom));
}

static void equal_polynomials_have_equal_forms(void **state) {
  Arena *arena = ((Snippets *)*state)->arena;
  const Form *a = line(arena, 2, &J, 1), *b = line(arena, -1, &I, 3);
  assert_true(form_equal(form_add(arena, a, 1, b), form_add(arena, b, 1, a)));
  assert_true(form_equal(form_multiply(arena, a, b), form_multiply(arena, b, a)));
  assert_string_equal(form_text(arena, form_multiply(arena, a, b)), "-i - 2 * i * j + 6 * j + 3");
  assert_false(form_equal(a, line(arena, 2, &I, 1)));
}

static void terms_cancel(void **state) {
  Arena *arena = ((Snippets *)*state)->arena;
  const Form *difference = form_add(arena, line(arena, 2, &I, 5), -2, line(arena, 1, &I, 1));
  assert_true(form_is_constant(difference));
  assert_int_equal(difference->constant, 3);
  assert_int_equal(difference->varies_with, 0);
  assert_true(form_is_constant(form_add(arena, line(arena, INT64_MIN, &I, 0), 1, line(arena, INT64_MIN, &I, 0))));
}

static void distances_are_constants(void **state) {
  Arena *arena = ((Snippets *)*state)->arena;
  int64_t distance = 0;
  assert_true(form_distance(line(arena, 2, &I, -1), line(arena, 2, &I, 4), &distance));
  assert_int_equal(distance, -5);
  assert_false(form_distance(line(arena, 2, &I, 0), line(arena, 3, &I, 0), &distance));
}

static void only_affine_forms_have_coefficients(void **state) {
  Arena *arena = ((Snippets *)*state)->arena;
  const Form *i = form_of_atom(arena, &I);
  const Form *flat = form_add(arena, form_multiply(arena, i, line(arena, 1, &M, 1)), 1, form_of_atom(arena, &J));
  assert_string_equal(form_text(arena, form_coefficient(arena, flat, &I)), "m + 1");
  assert_string_equal(form_text(arena, form_coefficient(arena, flat, &J)), "1");
  assert_string_equal(form_text(arena, form_coefficient(arena, i, &J)), "0");
  assert_null(form_coefficient(arena, form_multiply(arena, i, i), &I));

  const Form *irregular = form_add(arena, flat, 1, form_of_atom(arena, &FROM_I));
  assert_null(form_coefficient(arena, irregular, &I));
  assert_non_null(form_coefficient(arena, irregular, &J));
}

static void degrees_are_limited(void **state) {
  Arena *arena = ((Snippets *)*state)->arena;
  const Form *i = form_of_atom(arena, &I), *power = i;
  for (int degree = 1; degree < MOST_FACTORS; degree++) power = form_multiply(arena, power, i);
  assert_non_null(power);
  assert_null(form_multiply(arena, power, i));
}

int main(void) {
  const struct CMUnitTest tests[] = {SNIPPET_TEST(equal_polynomials_have_equal_forms), SNIPPET_TEST(terms_cancel),
                                     SNIPPET_TEST(distances_are_constants),
                                     SNIPPET_TEST(only_affine_forms_have_coefficients),
                                     SNIPPET_TEST(degrees_are_limited)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
