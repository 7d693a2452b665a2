/* Admits views to a sort, and says how the bits of their keys are ordered. */
#include "sort.h"

#include "context.h"
#include "error.h"
#include "view.h"

#include <inttypes.h>

static const char KEYS[] = "the view of keys";
static const char VALUES[] = "the view of values";

/* False for a type that cannot be a key. A negative float is greater in size the greater its bits are. */
static bool find_flips(ww_type type, uint64_t flips[2]) {
  const bool is_float = type == WW_F32 || type == WW_F64, is_signed = is_float || type == WW_I32 || type == WW_I64;
  if (!is_signed && type != WW_U32 && type != WW_U64) return false;
  const uint64_t top = UINT64_C(1) << (8 * ww_type_size(type) - 1);
  flips[0] = is_signed ? top : 0;
  flips[1] = is_float ? top | (top - 1) : flips[0];
  return true;
}

static ww_status admit_values(const char *function, const ww_view *keys, const ww_shape *key_shape,
                              const ww_view *values) {
  ww_shape shape;
  WW_TRY(ww_view_inspect_line(function, VALUES, values, &shape));
  const char *key_name = ww_view_name(keys, KEYS), *name = ww_view_name(values, VALUES);
  if (shape.count != key_shape->count)
    return ww_fail(WW_ERROR_ARGUMENT, "%s: the extent of %.200s is %" PRId64 ", but that of %.200s is %" PRId64,
                   function, name, shape.count, key_name, key_shape->count);
  if (ww_shapes_may_overlap(key_shape, &shape))
    return ww_fail(WW_ERROR_ARGUMENT, "%s: %.200s and %.200s overlap", function, key_name, name);
  return WW_OK;
}

/* Makes the job that sorts by all the bits of the keys. */
static ww_status admit(const char *function, const ww_view *keys, const ww_view *values, ww_sort_job *job) {
  ww_shape shape;
  WW_TRY(ww_view_inspect_line(function, KEYS, keys, &shape));
  *job = (ww_sort_job){keys->data, values ? values->data : NULL, shape.count, ww_type_size(keys->type),
                       .value_bytes = values ? ww_type_size(values->type) : 0};
  job->bits = (int)(8 * job->key_bytes);
  if (!find_flips(keys->type, job->flips))
    return ww_fail(WW_ERROR_ARGUMENT, "%s: the type of %.200s is %s, but must be a 32- or 64-bit integer or float",
                   function, ww_view_name(keys, KEYS), ww_name_of_type(keys->type).text);
  if (values) WW_TRY(admit_values(function, keys, &shape, values));
  if (shape.count > INT32_MAX)
    return ww_fail(WW_ERROR_ARGUMENT, "%s: there are %" PRId64 " keys, and the limit is %d", function, shape.count,
                   INT32_MAX);
  return WW_OK;
}

static ww_status sort(ww_stream stream, const ww_sort_job *job) {
  if (job->count < 2 || job->bits == 0) return WW_OK;
  ww_context *context;
  WW_TRY(ww_context_current(&context));
  return ww_backend_sort(context, stream, job);
}

ww_status ww_view_sort(ww_stream stream, const ww_view *keys, const ww_view *values) {
  ww_sort_job job;
  WW_TRY(admit(__func__, keys, values, &job));
  return sort(stream, &job);
}

ww_status ww_view_sort_bits(ww_stream stream, const ww_view *keys, const ww_view *values, int bits) {
  ww_sort_job job;
  WW_TRY(admit(__func__, keys, values, &job));
  if (keys->type == WW_F32 || keys->type == WW_F64)
    return ww_fail(WW_ERROR_ARGUMENT, "%s: the type of %.200s is %s, but must be an integer", __func__,
                   ww_view_name(keys, KEYS), ww_name_of_type(keys->type).text);
  if (bits < 0 || bits > job.bits)
    return ww_fail(WW_ERROR_ARGUMENT, "%s: bits is %d, but must be from 0 to %d", __func__, bits, job.bits);
  job.bits = bits;
  job.flips[0] = job.flips[1] = 0;
  return sort(stream, &job);
}
