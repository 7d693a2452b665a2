/* Scans in short pieces, as CUDA before 12.8 needs them past 2^30 elements. */
#include "core/scan.h"
#include "support.h"

#include <stdlib.h>

enum { LONGEST = 3001 };

/* The sums of small whole numbers are exact in every type. The element after the last must stay as it is. */
#define DEFINE_CHECK(name, T, type)                                                                                    \
  static void name(int count, int piece, ww_scan kind, bool in_place) {                                                \
    static T values[LONGEST + 1], found[LONGEST + 1], source_after[LONGEST + 1];                                       \
    unsigned seed = (unsigned)count;                                                                                   \
    for (int i = 0; i <= count; i++) values[i] = (T)(rand_r(&seed) % 19 - 9);                                          \
    ww_view from = device_array(type, count + 1, values), other = device_array(type, count + 1, values);               \
    const ww_view *to = in_place ? &from : &other;                                                                     \
    assert_ok(ww_scan_in_pieces(NULL, &(ww_scan_job){to->data, from.data, count, type, kind}, piece));                 \
    download(NULL, found, to);                                                                                         \
    download(NULL, source_after, &from);                                                                               \
    T sum = 0;                                                                                                         \
    for (int i = 0; i < count; i++) {                                                                                  \
      assert_true(found[i] == (kind == WW_SCAN_INCLUSIVE ? sum + values[i] : sum));                                    \
      sum += values[i];                                                                                                \
    }                                                                                                                  \
    assert_true(found[count] == values[count]);                                                                        \
    if (!in_place) assert_memory_equal(source_after, values, (size_t)count * sizeof(T));                               \
    assert_ok(ww_view_free(&from) || ww_view_free(&other));                                                            \
  }

DEFINE_CHECK(check_u32, uint32_t, WW_U32)
DEFINE_CHECK(check_u64, uint64_t, WW_U64)
DEFINE_CHECK(check_f32, float, WW_F32)
DEFINE_CHECK(check_f64, double, WW_F64)

TEST(every_kind_and_type_carries_its_sums_on) {
  static void (*const checks[])(int, int, ww_scan, bool) = {check_u32, check_u64, check_f32, check_f64};
  static const struct { int count, piece; } sizes[] = {{5, 1}, {7, 7}, {8, 7}, {21, 7}, {22, 7}, {LONGEST, 1000}};
  for (int type = 0; type < COUNT(checks); type++)
    for (int size = 0; size < COUNT(sizes); size++)
      for (int in_place = 0; in_place < 2; in_place++) {
        checks[type](sizes[size].count, sizes[size].piece, WW_SCAN_EXCLUSIVE, in_place);
        checks[type](sizes[size].count, sizes[size].piece, WW_SCAN_INCLUSIVE, in_place);
      }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_kind_and_type_carries_its_sums_on)};
  require_device();
  return cmocka_run_group_tests(tests, NULL, NULL);
}
