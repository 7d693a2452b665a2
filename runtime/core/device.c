/* The calls for devices and streams that keep no state. Those that do are in context.c. */
#include "context.h"
#include "error.h"

ww_status ww_device_count(int *count) {
  if (!count) return ww_refuse(__func__, "the result is NULL");
  *count = 0;
  return ww_backend_device_count(count);
}

ww_status ww_device_select(int device) {
  int count;
  WW_TRY(ww_device_count(&count));
  if (device < 0 || device >= count)
    return ww_fail(WW_ERROR_ARGUMENT, "%s: there is no device %d among the %d present", __func__, device, count);
  return ww_backend_select_device(device);
}

ww_status ww_device_describe(ww_device_info *info) {
  if (!info) return ww_refuse(__func__, "the result is NULL");
  ww_context *context;
  WW_TRY(ww_context_current(&context));
  *info = context->hardware.info;
  return WW_OK;
}

ww_status ww_stream_create(ww_stream *stream) {
  return stream ? ww_backend_create_stream(stream) : ww_refuse(__func__, "the result is NULL");
}

ww_status ww_stream_destroy(ww_stream stream) { return stream ? ww_backend_destroy_stream(stream) : WW_OK; }

ww_status ww_synchronize(ww_stream stream) { return ww_backend_wait(stream); }
