/* Writing whole views: copy and fill. Only packed bytes cross between the host and the device; a side that is
 * laid out otherwise is rearranged in its own space, through a temporary. */
#include "context.h"
#include "error.h"
#include "host.h"
#include "view.h"

static ww_status inspect_destination(const char *function, const ww_view *view, ww_shape *shape) {
  WW_TRY(ww_view_inspect(function, WW_DESTINATION, view, shape));
  if (!ww_shape_may_repeat(shape)) return WW_OK;
  return ww_fail(WW_ERROR_ARGUMENT, "%s: the strides of %.200s make it overlap itself, so it cannot be written",
                 function, ww_view_name(view, WW_DESTINATION));
}

static bool are_same_elements(const ww_shape *a, const ww_shape *b) {
  return a->data == b->data && ww_shapes_match(a, b);
}

/* Admits views of one type and size that are either the same elements or have none in common. */
static ww_status inspect_pair(const char *function, const ww_view *to, const ww_view *from, ww_shape *to_shape,
                              ww_shape *from_shape) {
  WW_TRY(inspect_destination(function, to, to_shape));
  WW_TRY(ww_view_inspect(function, WW_SOURCE, from, from_shape));
  if (to->type != from->type) return ww_view_refuse_types(function, to, from);
  WW_TRY(ww_view_match(function, to, from));
  const bool overlap = !are_same_elements(to_shape, from_shape) && ww_shapes_may_overlap(to_shape, from_shape);
  return overlap ? ww_view_refuse_overlap(function, to, from) : WW_OK;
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

static ww_status refuse_capture(const char *function, ww_stream stream, const char *reason) {
  ww_queue queue;
  WW_TRY(ww_backend_queue_of(stream, &queue));
  return queue.capturing ? ww_fail(WW_ERROR_CAPTURE, "%s: %s", function, reason) : WW_OK;
}

/* The host is about to touch pinned memory, which copies that are still in the stream may use. */
static ww_status wait_for_pinned(const char *function, ww_stream stream) {
  WW_TRY(
      refuse_capture(function, stream, "no view is on the device, so this is the host's work and cannot be captured"));
  return ww_backend_wait(stream);
}

static ww_status copy_across(ww_stream stream, side *to, side *from) {
  WW_TRY(refuse_capture("ww_view_copy", stream,
                        "a copy to or from the host waits, so it cannot be captured; use pinned memory"));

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
  if (to->space != WW_SPACE_DEVICE && from->space != WW_SPACE_DEVICE) {
    if (to->space == WW_SPACE_PINNED || from->space == WW_SPACE_PINNED) WW_TRY(wait_for_pinned(__func__, stream));
    return copy_within(WW_SPACE_HOST, stream, &to_shape, &from_shape);
  }
  /* The device reaches pinned memory as it does its own. */
  if (to->space != WW_SPACE_HOST && from->space != WW_SPACE_HOST)
    return copy_within(WW_SPACE_DEVICE, stream, &to_shape, &from_shape);
  return copy_across(stream, &(side){.space = to->space, .shape = &to_shape},
                     &(side){.space = from->space, .shape = &from_shape});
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
  if (view->space != WW_SPACE_DEVICE) {
    if (view->space == WW_SPACE_PINNED) WW_TRY(wait_for_pinned(__func__, stream));
    ww_transfer_on_host(&transfer);
    return WW_OK;
  }
  if (ww_shape_is_packed(&shape) && ww_is_all_zero(value, shape.element_size))
    return ww_backend_zero(stream, shape.data, (size_t)shape.span);
  return ww_backend_fill(stream, &transfer);
}
