/* Writing whole views: copy, fill and scan. Only packed bytes cross between the host and the device; a side that is
 * laid out otherwise is rearranged in its own space, through a temporary. */
#include "context.h"
#include "error.h"
#include "host.h"
#include "scan.h"
#include "view.h"

#include <inttypes.h>

static const char DESTINATION[] = "the destination";
static const char SOURCE[] = "the source";

static ww_status inspect_destination(const char *function, const ww_view *view, ww_shape *shape) {
  WW_TRY(ww_view_inspect(function, DESTINATION, view, shape));
  if (!ww_shape_may_repeat(shape)) return WW_OK;
  return ww_fail(WW_ERROR_ARGUMENT, "%s: the strides of %.200s make it overlap itself, so it cannot be written",
                 function, ww_view_name(view, DESTINATION));
}

static bool are_same_elements(const ww_shape *a, const ww_shape *b) {
  return a->data == b->data && ww_shapes_match(a, b);
}

/* Admits views of one type and size that are either the same elements or have none in common. */
static ww_status inspect_pair(const char *function, const ww_view *to, const ww_view *from, ww_shape *to_shape,
                              ww_shape *from_shape) {
  WW_TRY(inspect_destination(function, to, to_shape));
  WW_TRY(ww_view_inspect(function, SOURCE, from, from_shape));
  const char *to_name = ww_view_name(to, DESTINATION);
  const char *from_name = ww_view_name(from, SOURCE);
  if (to->type != from->type)
    return ww_fail(WW_ERROR_ARGUMENT, "%s: the element type of %.200s is %s, but that of %.200s is %s", function,
                   to_name, ww_name_of_type(to->type).text, from_name, ww_name_of_type(from->type).text);
  if (to->rank != from->rank)
    return ww_fail(WW_ERROR_ARGUMENT, "%s: %.200s has rank %d, but %.200s has rank %d", function, to_name, to->rank,
                   from_name, from->rank);
  for (int d = 0; d < to->rank; d++)
    if (to->extent[d] != from->extent[d])
      return ww_fail(WW_ERROR_ARGUMENT, "%s: extent %d of %.200s is %" PRId64 ", but that of %.200s is %" PRId64,
                     function, d, to_name, to->extent[d], from_name, from->extent[d]);
  if (!are_same_elements(to_shape, from_shape) && ww_shapes_may_overlap(to_shape, from_shape))
    return ww_fail(WW_ERROR_ARGUMENT, "%s: %.200s overlaps %.200s", function, to_name, from_name);
  return WW_OK;
}

static ww_status copy_within(ww_space space, ww_stream stream, const ww_shape *to, const ww_shape *from) {
  if (to->data == from->data) return WW_OK;
  const ww_transfer transfer = ww_transfer_between(to, from);
  if (space == WW_SPACE_HOST) {
    ww_transfer_on_host(&transfer);
    return WW_OK;
  }
  if (transfer.depth == 0) return ww_backend_copy_bytes(stream, transfer.to, transfer.from, (size_t)transfer.run);
  return ww_backend_copy(stream, &transfer);
}

/* One end of a copy between spaces. */
typedef struct side {
  ww_space space;
  const ww_shape *shape;
  ww_shape packed; /* at the view's own data, if that is laid out so */
} side;

static ww_status cross(ww_stream stream, const side *to, const side *from) {
  WW_TRY(copy_within(from->space, stream, &from->packed, from->shape));
  WW_TRY(ww_backend_copy_bytes(stream, to->packed.data, from->packed.data, (size_t)to->packed.span));
  WW_TRY(ww_backend_wait(stream));
  WW_TRY(copy_within(to->space, stream, to->shape, &to->packed));
  return to->space == WW_SPACE_DEVICE && to->packed.data != to->shape->data ? ww_backend_wait(stream) : WW_OK;
}

static ww_status cross_with_device_staged(ww_stream stream, side *to, side *from) {
  side *on_device = to->space == WW_SPACE_DEVICE ? to : from;
  if (ww_shapes_match(on_device->shape, &on_device->packed)) return cross(stream, to, from);
  ww_context *context;
  void *staging;
  WW_TRY(ww_context_current(&context));
  WW_TRY(ww_backend_borrow(&context->resources, stream, (size_t)on_device->packed.span, &staging));
  on_device->packed.data = staging;
  const ww_status status = cross(stream, to, from);
  return ww_first_failure(status, ww_backend_give_back(stream, staging));
}

static ww_status copy_across(ww_stream stream, side *to, side *from) {
  ww_queue queue;
  WW_TRY(ww_backend_queue_of(stream, &queue));
  if (queue.capturing)
    return ww_fail(WW_ERROR_CAPTURE, "ww_view_copy: a copy to or from the host waits, so it cannot be captured");

  side *on_host = to->space == WW_SPACE_HOST ? to : from;
  side *on_device = on_host == to ? from : to;
  on_device->packed = ww_shape_packed(on_device->shape, on_device->shape->data);
  on_host->packed = ww_shape_packed(on_device->shape, on_host->shape->data);
  if (ww_shapes_match(on_host->shape, &on_host->packed)) return cross_with_device_staged(stream, to, from);

  /* The host rearranges its source at once, and earlier work in the stream may still be writing that. */
  if (on_host == from) WW_TRY(ww_backend_wait(stream));
  on_host->packed.data = ww_host_allocate((size_t)on_host->packed.span);
  if (!on_host->packed.data) return WW_ERROR_MEMORY;
  const ww_status status = cross_with_device_staged(stream, to, from);
  ww_host_free(on_host->packed.data);
  return status;
}

ww_status ww_view_copy(ww_stream stream, const ww_view *to, const ww_view *from) {
  ww_shape to_shape;
  ww_shape from_shape;
  WW_TRY(inspect_pair(__func__, to, from, &to_shape, &from_shape));
  if (to_shape.count == 0 || are_same_elements(&to_shape, &from_shape)) return WW_OK;
  if (to->space == from->space) return copy_within(to->space, stream, &to_shape, &from_shape);
  return copy_across(stream, &(side){.space = to->space, .shape = &to_shape},
                     &(side){.space = from->space, .shape = &from_shape});
}

static bool is_packed(const ww_shape *shape) {
  const ww_shape packed = ww_shape_packed(shape, NULL);
  return ww_shapes_match(shape, &packed);
}

/* This takes the value as bytes. Calls come through fill.c, which has made sure that they are an element's. */
#undef ww_view_fill
ww_status ww_view_fill(ww_stream stream, const ww_view *view, const void *value) {
  ww_shape shape;
  WW_TRY(inspect_destination(__func__, view, &shape));
  if (!value) return ww_refuse(__func__, "the value is NULL");
  if (shape.count == 0) return WW_OK;
  const ww_shape repeated = {.data = (char *)value};
  const ww_transfer transfer = ww_transfer_between(&shape, &repeated);
  if (view->space == WW_SPACE_HOST) {
    ww_transfer_on_host(&transfer);
    return WW_OK;
  }
  if (is_packed(&shape) && ww_is_all_zero(value, shape.element_size))
    return ww_backend_zero(stream, shape.data, (size_t)shape.span);
  return ww_backend_fill(stream, &transfer);
}

/* Sums of signed integers have the same bits as those of unsigned ones. Returns 0 for a type that cannot be scanned. */
static ww_type type_to_add(ww_type type) {
  switch (type) {
  case WW_I32: return WW_U32;
  case WW_I64: return WW_U64;
  case WW_U32:
  case WW_U64:
  case WW_F32:
  case WW_F64: return type;
  default: return 0;
  }
}

static ww_status admit_to_scan(const char *role, const ww_view *view, const ww_shape *shape) {
  const char *problem = NULL;
  if (view->space != WW_SPACE_DEVICE) problem = "is not in the device's memory space";
  if (shape->rank != 1 || !is_packed(shape)) problem = "is not contiguous and of rank 1";
  if ((uintptr_t)shape->data % (uintptr_t)shape->element_size != 0) problem = "is not aligned for its type";
  if (!type_to_add(view->type)) problem = "has a type other than 32- and 64-bit integers and floats";
  return problem ? ww_fail(WW_ERROR_ARGUMENT, "ww_view_scan: %.200s %s", ww_view_name(view, role), problem) : WW_OK;
}

ww_status ww_view_scan(ww_stream stream, const ww_view *to, const ww_view *from, ww_scan kind) {
  ww_shape to_shape;
  ww_shape from_shape;
  WW_TRY(inspect_pair(__func__, to, from, &to_shape, &from_shape));
  WW_TRY(admit_to_scan(DESTINATION, to, &to_shape));
  WW_TRY(admit_to_scan(SOURCE, from, &from_shape));
  if ((unsigned)kind > WW_SCAN_INCLUSIVE) return ww_refuse(__func__, "the kind is neither exclusive nor inclusive");
  if (to_shape.count == 0) return WW_OK;
  const ww_scan_job job = {to->data, from->data, to_shape.count, type_to_add(to->type), kind};
  return ww_scan_in_pieces(stream, &job, ww_backend_longest_scan);
}
