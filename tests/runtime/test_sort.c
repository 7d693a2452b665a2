/* Sorts of every type of key, with values of several sizes. */
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = ON_GPU_OR_ELSE(300001, 3001), WIDEST = 12 };

/* Each value holds its key's first place, over and over, so that it shows whether the sort is stable. */
static void make_value(unsigned char *value, int bytes, int place) {
  for (int b = 0; b < bytes; b++) value[b] = (unsigned char)(place >> 8 * (b % 4));
}

#define DEFINE_CHECK(name, T, type, scale)                                                                             \
  static void name(int count, int value_bytes) {                                                                       \
    static T keys[MOST], sorted[MOST];                                                                                 \
    static unsigned char values[MOST * WIDEST], wanted[WIDEST];                                                        \
    unsigned seed = (unsigned)count;                                                                                   \
    for (int i = 0; i < count; i++) keys[i] = (T)(rand_r(&seed) % 2001 - 1000) * (scale);                              \
    for (int i = 0; i < count; i++) make_value(values + i * value_bytes, value_bytes, i);                              \
    ww_view key_view = device_array(type, count, keys);                                                                \
    ww_view value_view = device_array(WW_STRUCT_OF_SIZE(value_bytes ? value_bytes : 1), count, values);                \
    assert_ok(ww_view_sort(NULL, &key_view, value_bytes ? &value_view : NULL));                                        \
    download(NULL, sorted, &key_view);                                                                                 \
    download(NULL, values, &value_view);                                                                               \
    for (int i = 0, place = -1; i < count; i++) {                                                                      \
      assert_true(i == 0 || sorted[i - 1] <= sorted[i]);                                                               \
      if (i > 0 && sorted[i - 1] < sorted[i]) place = -1;                                                              \
      for (place++; place < count && keys[place] != sorted[i];) place++;                                               \
      assert_true(place < count);                                                                                      \
      make_value(wanted, value_bytes, place);                                                                          \
      assert_memory_equal(values + i * value_bytes, wanted, (size_t)value_bytes);                                      \
    }                                                                                                                  \
    assert_ok(ww_view_free(&key_view) || ww_view_free(&value_view));                                                   \
  }

DEFINE_CHECK(check_i32, int32_t, WW_I32, 1000003)
DEFINE_CHECK(check_u32, uint32_t, WW_U32, 1000003u)
DEFINE_CHECK(check_i64, int64_t, WW_I64, INT64_C(1000000000000003))
DEFINE_CHECK(check_u64, uint64_t, WW_U64, UINT64_C(1000000000000003))
DEFINE_CHECK(check_f32, float, WW_F32, 0.37f)
DEFINE_CHECK(check_f64, double, WW_F64, 0.37)

TEST(values_follow_their_keys_and_ties_keep_their_order) {
  static void (*const checks[])(int, int) = {check_i32, check_u32, check_i64, check_u64, check_f32, check_f64};
  static const int counts[] = {0, 1, 2, 257}, widths[] = {0, 3, 4, WIDEST};
  for (int type = 0; type < COUNT(checks); type++) {
    for (int c = 0; c < COUNT(counts); c++)
      for (int w = 0; w < COUNT(widths); w++) checks[type](counts[c], widths[w]);
    checks[type](MOST, widths[type % COUNT(widths)]);
  }
}

TEST(every_float_has_its_place) {
  const float wanted[] = {-NAN, -INFINITY, -1, -0.0f, 0, 1e-45f, INFINITY, NAN};
  float keys[] = {NAN, 0, -1, INFINITY, -0.0f, -NAN, 1e-45f, -INFINITY};
  const ww_view view = device_array(WW_F32, COUNT(keys), keys);
  assert_ok(ww_view_sort(NULL, &view, NULL));
  download(NULL, keys, &view);
  assert_memory_equal(keys, wanted, sizeof keys);
}

TEST(only_the_lowest_bits_count_and_keys_stay_whole) {
  static int32_t keys[MOST], sorted[MOST], places[MOST];
  static const int counts[] = {257, MOST}, widths[] = {0, 1, 8, 9, 17, 31, 32};
  for (int trial = 0; trial < COUNT(counts) * COUNT(widths); trial++) {
    const int count = counts[trial % COUNT(counts)], bits = widths[trial / COUNT(counts)];
    const uint32_t mask = (uint32_t)((UINT64_C(1) << bits) - 1);
    for (int i = 0; i < count; i++) keys[i] = (int32_t)((uint32_t)(places[i] = i) * 2654435761u);
    ww_view key_view = device_array(WW_I32, count, keys), place_view = device_array(WW_I32, count, places);
    assert_ok(ww_view_sort_bits(NULL, &key_view, &place_view, bits));
    download(NULL, sorted, &key_view);
    download(NULL, places, &place_view);
    for (int i = 0; i < count; i++) assert_int_equal(sorted[i], keys[places[i]]);
    for (int i = 1; i < count; i++) {
      const uint32_t before = (uint32_t)sorted[i - 1] & mask, after = (uint32_t)sorted[i] & mask;
      assert_true(before < after || (before == after && places[i - 1] < places[i]));
    }
    assert_ok(ww_view_free(&key_view) || ww_view_free(&place_view));
  }
}

TEST(the_lowest_bits_may_reach_past_32) {
  const uint64_t one = 1, wanted[] = {one << 40, (one << 63) + 1, one << 39};
  uint64_t keys[] = {wanted[2], wanted[1], wanted[0]};
  ww_view view = device_array(WW_U64, COUNT(keys), keys);
  assert_ok(ww_view_sort_bits(NULL, &view, NULL, 40));
  download(NULL, keys, &view);
  assert_memory_equal(keys, wanted, sizeof keys);
  assert_ok(ww_view_free(&view));
}

TEST(what_cannot_be_sorted_is_refused) {
  static int memory[8];
  const ww_view keys = ww_view_1d(memory, WW_I32, 4), host = ww_view_on_host(keys);
  const ww_view shorts = ww_view_1d(memory, WW_I16, 4), fewer = ww_view_1d(memory + 4, WW_I32, 3);
  const ww_view gaps = {.data = memory, .type = WW_I32, .rank = 1, .extent = {4}, .stride = {2}};
  const ww_view vast = ww_view_1d(memory, WW_I32, INT64_C(1) << 31);
  assert_refused(ww_view_sort(NULL, NULL, NULL), "the view of keys");
  assert_refused(ww_view_sort(NULL, &host, NULL), "memory space");
  assert_refused(ww_view_sort(NULL, &shorts, NULL), "must be a 32- or 64-bit");
  assert_refused(ww_view_sort(NULL, &keys, &gaps), "contiguous");
  assert_refused(ww_view_sort(NULL, &keys, &fewer), "the extent of the view of values is 3");
  assert_refused(ww_view_sort(NULL, &keys, &keys), "overlap");
  assert_refused(ww_view_sort(NULL, &vast, NULL), "the limit");
  const ww_view floats = ww_view_1d(memory, WW_F32, 4);
  assert_refused(ww_view_sort_bits(NULL, &floats, NULL, 8), "must be an integer");
  assert_refused(ww_view_sort_bits(NULL, &keys, NULL, -1), "from 0 to 32");
  assert_refused(ww_view_sort_bits(NULL, &keys, NULL, 33), "from 0 to 32");
  assert_refused(ww_view_sort_bits(NULL, &keys, &fewer, 8), "ww_view_sort_bits: the extent");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(values_follow_their_keys_and_ties_keep_their_order), cmocka_unit_test(every_float_has_its_place),
      cmocka_unit_test(only_the_lowest_bits_count_and_keys_stay_whole),
      cmocka_unit_test(the_lowest_bits_may_reach_past_32), cmocka_unit_test(what_cannot_be_sorted_is_refused)};
  require_device();
  return cmocka_run_group_tests(tests, NULL, NULL);
}
