/* Devices and streams. A device opens at its first use, and closes in ww_device_release. */
#include "device.h"

#include "error.h"

pthread_mutex_t ww_setup_mutex = PTHREAD_MUTEX_INITIALIZER;

static ww_device devices[WW_MAX_DEVICES];

static ww_status open_device(int ordinal) {
  static unsigned last_epoch;
  ww_device *device = &devices[ordinal];
  if (device->epoch != 0) return WW_OK;
  WW_TRY(ww_backend_open(ordinal, &device->hardware));
  device->ordinal = ordinal;
  device->epoch = ++last_epoch;
  return WW_OK;
}

static ww_status current_ordinal(int *ordinal) {
  WW_TRY(ww_backend_current_device(ordinal));
  if (*ordinal < WW_MAX_DEVICES) return WW_OK;
  return ww_fail(WW_ERROR_UNSUPPORTED, "device %d is past the %d that the runtime can use", *ordinal, WW_MAX_DEVICES);
}

ww_status ww_device_current(ww_device **device) {
  int ordinal;
  WW_TRY(current_ordinal(&ordinal));
  *device = &devices[ordinal];
  if (atomic_load_explicit(&devices[ordinal].epoch, memory_order_acquire) != 0) return WW_OK;
  pthread_mutex_lock(&ww_setup_mutex);
  const ww_status status = open_device(ordinal);
  pthread_mutex_unlock(&ww_setup_mutex);
  return status;
}

ww_device *ww_device_at(int ordinal) { return &devices[ordinal]; }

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
  ww_device *device;
  WW_TRY(ww_device_current(&device));
  *info = device->hardware.info;
  return WW_OK;
}

ww_status ww_device_read_counters(ww_device_counters *counters) {
  if (!counters) return ww_refuse(__func__, "the result is NULL");
  int ordinal;
  WW_TRY(current_ordinal(&ordinal));
  pthread_mutex_lock(&ww_setup_mutex);
  *counters = devices[ordinal].counters;
  pthread_mutex_unlock(&ww_setup_mutex);
  return WW_OK;
}

/* Goes on past failures: after a kernel's fault every call fails, and the reset that follows frees the memory. */
static ww_status close_device(ww_device *device) {
  if (device->epoch == 0) return WW_OK;
  ww_status status = ww_backend_wait_for_device();
  status = ww_first_failure(status, ww_scratch_free_all(&device->scratch));
  if (device->lock_memory) status = ww_first_failure(status, ww_backend_free_locks(device->lock_memory));
  device->lock_memory = NULL;
  ww_backend_close(device->ordinal);
  device->epoch = 0;
  return status;
}

ww_status ww_device_release(void) {
  int ordinal;
  WW_TRY(current_ordinal(&ordinal));
  pthread_mutex_lock(&ww_setup_mutex);
  const ww_status status = close_device(&devices[ordinal]);
  pthread_mutex_unlock(&ww_setup_mutex);
  return status;
}

ww_status ww_stream_create(ww_stream *stream) {
  return stream ? ww_backend_create_stream(stream) : ww_refuse(__func__, "the result is NULL");
}

ww_status ww_stream_destroy(ww_stream stream) { return stream ? ww_backend_destroy_stream(stream) : WW_OK; }

ww_status ww_synchronize(ww_stream stream) { return ww_backend_wait(stream); }
