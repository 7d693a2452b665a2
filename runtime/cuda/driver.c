/* The driver's functions are sought at run time, so that a program starts where there is no driver. */
#include "driver.h"

#include <pthread.h>

struct ww_driver ww_driver;

/* `version` is the release of CUDA whose form of the function is wanted. */
static cudaError_t find(const char *name, unsigned version, void **function) {
  void *address = NULL;
  const cudaError_t error = cudaGetDriverEntryPointByVersion(name, &address, version, cudaEnableLegacyStream, NULL);
  const bool driver_is_older = error == cudaErrorInvalidValue || (!error && !address);
  if (driver_is_older) return cudaErrorInsufficientDriver;
  if (!error) *function = address;
  return error;
}

static cudaError_t find_all(void) {
  cudaError_t error = find("cuCtxGetId", 12000, (void **)&ww_driver.context_id);
  if (!error) error = find("cuCtxGetCurrent", 12000, (void **)&ww_driver.current_context);
  if (!error) error = find("cuFuncSetAttribute", 12000, (void **)&ww_driver.set_attribute);
  if (!error) error = find("cuLaunchKernel", 12000, (void **)&ww_driver.launch);
  if (!error) error = find("cuLaunchKernelEx", 12000, (void **)&ww_driver.launch_with_attributes);
  if (error) return error;
  /* CUDA 12's runtime works with any driver from 12.0 on, and so must this. */
  error = find("cuStreamGetCtx", 12050, (void **)&ww_driver.contexts_of_stream);
  if (error != cudaErrorInsufficientDriver) return error;
  cudaGetLastError();
  return cudaSuccess;
}

cudaError_t ww_driver_find(void) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  const cudaError_t error = ww_driver.is_found ? cudaSuccess : find_all();
  if (!error) ww_driver.is_found = true;
  pthread_mutex_unlock(&mutex);
  return error;
}
