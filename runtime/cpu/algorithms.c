/* The CPU back end's scans and sorts, as plain loops. */
#include "../core/backend.h"
#include "../core/host.h"

#include <stdlib.h>
#include <string.h>

/* Scans */

const int64_t ww_backend_longest_scan = INT64_MAX;

/* Floats add up in double: a GPU adds them as a tree, which loses far less than one long chain of floats would. */
#define SCAN(Element, Sum)                                                                                             \
  do {                                                                                                                 \
    Sum sum = 0;                                                                                                       \
    for (int64_t i = 0; i < job->count; i++) {                                                                         \
      const Sum before = sum;                                                                                          \
      sum += ((const Element *)job->from)[i];                                                                          \
      ((Element *)job->to)[i] = (Element)(job->kind == WW_SCAN_INCLUSIVE ? sum : before);                              \
    }                                                                                                                  \
  } while (0)

ww_status ww_backend_scan(struct ww_context *context, ww_stream stream, const ww_scan_job *job) {
  (void)context;
  (void)stream;
  switch (job->type) {
  case WW_U32: SCAN(uint32_t, uint32_t); break;
  case WW_U64: SCAN(uint64_t, uint64_t); break;
  case WW_F32: SCAN(float, double); break;
  default: SCAN(double, double); break;
  }
  return WW_OK;
}

ww_status ww_backend_add(ww_stream stream, void *to, int64_t count, const void *addend, ww_type type) {
  (void)stream;
  for (int64_t i = 0; i < count; i++) {
    switch (type) {
    case WW_U32: ((uint32_t *)to)[i] += *(const uint32_t *)addend; break;
    case WW_U64: ((uint64_t *)to)[i] += *(const uint64_t *)addend; break;
    case WW_F32: ((float *)to)[i] += *(const float *)addend; break;
    default: ((double *)to)[i] += *(const double *)addend; break;
    }
  }
  return WW_OK;
}

ww_status ww_backend_widen(ww_stream stream, const ww_widening *job) {
  (void)stream;
  for (int64_t i = 0; i < job->count; i++) ww_widen_element(job, i);
  return WW_OK;
}

/* Sorts */

typedef struct {
  uint64_t rank;
  int64_t place;
} entry;

static int compare_entries(const void *left, const void *right) {
  const entry *a = left, *b = right;
  if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
  return a->place < b->place ? -1 : a->place > b->place;
}

static void permute(char *elements, size_t bytes, const entry *order, int64_t count, char *spare) {
  for (int64_t i = 0; i < count; i++) memcpy(spare + i * bytes, elements + order[i].place * bytes, bytes);
  memcpy(elements, spare, count * bytes);
}

ww_status ww_backend_sort(struct ww_context *context, ww_stream stream, const ww_sort_job *job) {
  (void)context;
  (void)stream;
  const size_t widest = job->key_bytes > job->value_bytes ? job->key_bytes : job->value_bytes;
  entry *order = ww_host_allocate(job->count * (sizeof *order + widest));
  if (!order) return WW_ERROR_MEMORY;
  const uint64_t counted_bits = UINT64_MAX >> (64 - job->bits);
  for (int64_t i = 0; i < job->count; i++) {
    const uint64_t key = job->key_bytes == 4 ? ((const uint32_t *)job->keys)[i] : ((const uint64_t *)job->keys)[i];
    order[i] = (entry){(key ^ job->flips[key >> (8 * job->key_bytes - 1)]) & counted_bits, i};
  }
  qsort(order, job->count, sizeof *order, compare_entries);
  char *spare = (char *)(order + job->count);
  permute(job->keys, job->key_bytes, order, job->count, spare);
  if (job->values) permute(job->values, job->value_bytes, order, job->count, spare);
  ww_host_free(order);
  return WW_OK;
}
