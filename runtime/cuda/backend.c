/* The CUDA back end: each function is a few calls of the CUDA runtime. Set-up runs on a private stream and in relaxed
 * capture mode, so that it neither waits for the program's streams nor breaks a capture on any thread. */
#include "../core/backend.h"

#include "../core/error.h"
#include "../core/scratch.h"
#include "kernels.h"
#include "status.h"

#include <stdio.h>

/* Of borrowed memory, a device keeps this much for the next borrower. */
enum { POOL_RESERVE = 64 << 20 };

static struct {
  cudaStream_t setup_stream;
  cudaMemPool_t pool; /* NULL where the device has none, as some virtual GPUs do not */
} devices[WW_MAX_DEVICES];

/* The driver's cuLaunchKernel, which is sought at run time so that a program starts where there is no driver. */
static int (*driver_launch)(cudaFunction_t function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                            unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared, cudaStream_t stream,
                            void **params, void **extra);

typedef enum cudaStreamCaptureMode capture_mode;

/* For a call that undoes something, and whose failure nobody could act on. */
static void clean_up(cudaError_t error) {
  if (error) cudaGetLastError();
}

static ww_status relax(capture_mode *saved) {
  *saved = cudaStreamCaptureModeRelaxed;
  return ww_cuda_status(cudaThreadExchangeStreamCaptureMode(saved), "use the GPU");
}

/* Undoes `relax`, and reports on the work in between. */
static ww_status restore(capture_mode saved, cudaError_t error, const char *action) {
  clean_up(cudaThreadExchangeStreamCaptureMode(&saved));
  return ww_cuda_status(error, action);
}

/* CUDA does not say what a call that fails leaves in its result. */
static cudaError_t create_stream(cudaStream_t *stream) {
  cudaStream_t created;
  const cudaError_t error = cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking);
  if (!error) *stream = created;
  return error;
}

/* Devices */

ww_status ww_backend_device_count(int *count) { return ww_cuda_status(cudaGetDeviceCount(count), "count the GPUs"); }

ww_status ww_backend_current_device(int *device) { return ww_cuda_status(cudaGetDevice(device), "find a GPU"); }

ww_status ww_backend_select_device(int device) { return ww_cuda_status(cudaSetDevice(device), "select the GPU"); }

static ww_hardware describe(const struct cudaDeviceProp *properties) {
  ww_hardware hardware = {
      .info = {.is_gpu = true,
               .capability = properties->major * 10 + properties->minor,
               .multiprocessors = properties->multiProcessorCount,
               .shared_per_block = properties->sharedMemPerBlockOptin},
      .has_cas128 = properties->major >= 9,
      .threads_per_multiprocessor = properties->maxThreadsPerMultiProcessor,
      .blocks_per_multiprocessor = properties->maxBlocksPerMultiProcessor,
      .registers_per_multiprocessor = properties->regsPerMultiprocessor,
      .shared_per_multiprocessor = (int)properties->sharedMemPerMultiprocessor,
      .shared_reserved_per_block = (int)properties->reservedSharedMemPerBlock,
  };
  snprintf(hardware.info.name, sizeof hardware.info.name, "%s", properties->name);
  return hardware;
}

/* The default pool is the program's to configure, and gives all its memory back at every synchronisation. */
static cudaError_t create_pool(int device) {
  const struct cudaMemPoolProps properties = {.allocType = cudaMemAllocationTypePinned,
                                              .location = {.type = cudaMemLocationTypeDevice, .id = device}};
  cudaMemPool_t pool;
  const cudaError_t error = cudaMemPoolCreate(&pool, &properties);
  if (error) return error;
  devices[device].pool = pool;
  uint64_t reserve = POOL_RESERVE;
  return cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &reserve);
}

static cudaError_t find_driver_launch(void) {
  void *address = NULL;
  const cudaError_t error =
      cudaGetDriverEntryPointByVersion("cuLaunchKernel", &address, 12000, cudaEnableLegacyStream, NULL);
  if (error || !address) return error ? error : cudaErrorInsufficientDriver;
  driver_launch = (__typeof__(driver_launch))address;
  return cudaSuccess;
}

ww_status ww_backend_open(int device, ww_hardware *hardware) {
  capture_mode mode;
  WW_TRY(relax(&mode));
  struct cudaDeviceProp properties;
  cudaError_t error = cudaGetDeviceProperties(&properties, device);
  if (!error && !driver_launch) error = find_driver_launch();
  if (!error) error = create_stream(&devices[device].setup_stream);
  if (!error && properties.memoryPoolsSupported) error = create_pool(device);
  if (!error) *hardware = describe(&properties);
  if (error) ww_backend_close(device);
  return restore(mode, error, "open the GPU");
}

ww_status ww_backend_wait_for_device(void) { return ww_cuda_status(cudaDeviceSynchronize(), "wait for the GPU"); }

void ww_backend_close(int device) {
  if (devices[device].setup_stream) clean_up(cudaStreamDestroy(devices[device].setup_stream));
  if (devices[device].pool) clean_up(cudaMemPoolDestroy(devices[device].pool));
  devices[device].setup_stream = NULL;
  devices[device].pool = NULL;
}

/* Streams */

ww_status ww_backend_create_stream(ww_stream *stream) {
  return ww_cuda_status(create_stream(stream), "create a stream");
}

ww_status ww_backend_destroy_stream(ww_stream stream) {
  return ww_cuda_status(cudaStreamDestroy(stream), "destroy the stream");
}

ww_status ww_backend_wait(ww_stream stream) {
  return ww_cuda_status(cudaStreamSynchronize(stream), "wait for the stream");
}

/* A handle will not do as an id: a destroyed stream may still be running when a new one gets its handle, and
 * cudaStreamPerThread is a different stream on each thread. */
ww_status ww_backend_queue_of(ww_stream stream, ww_queue *queue) {
  *queue = (ww_queue){.id = UINT64_MAX};
  if (!stream || stream == cudaStreamLegacy) return WW_OK;
  enum cudaStreamCaptureStatus capture;
  WW_TRY(ww_cuda_status(cudaStreamIsCapturing(stream, &capture), "use the stream"));
  if (capture == cudaStreamCaptureStatusInvalidated)
    return ww_cuda_fail(cudaErrorStreamCaptureInvalidated, "use the stream");
  queue->capturing = capture == cudaStreamCaptureStatusActive;
  if (queue->capturing) return WW_OK;
  unsigned long long id;
  WW_TRY(ww_cuda_status(cudaStreamGetId(stream, &id), "use the stream"));
  queue->id = id;
  return WW_OK;
}

static cudaError_t graph_of(cudaStream_t stream, cudaGraph_t *graph) {
  enum cudaStreamCaptureStatus capture;
#if CUDART_VERSION >= 13000
  return cudaStreamGetCaptureInfo(stream, &capture, NULL, graph, NULL, NULL, NULL);
#else
  return cudaStreamGetCaptureInfo(stream, &capture, NULL, graph, NULL, NULL);
#endif
}

/* CUDA passes a graph's reference to a user object on to its clones and its executable graphs. */
ww_status ww_backend_after_graph(ww_stream stream, void (*done)(void *), void *argument) {
  cudaGraph_t graph;
  cudaUserObject_t object;
  cudaError_t error = graph_of(stream, &graph);
  if (!error) error = cudaUserObjectCreate(&object, argument, done, 1, cudaUserObjectNoDestructorSync);
  if (error) {
    done(argument);
  } else {
    error = cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove);
    if (error) clean_up(cudaUserObjectRelease(object, 1));
  }
  return ww_cuda_status(error, "give the graph its scratch");
}

/* Memory */

static ww_status mention_size(ww_status status, size_t bytes) {
  return status == WW_OK ? WW_OK : ww_fail(status, "%s; %zu bytes were asked for", ww_error_message(), bytes);
}

ww_status ww_backend_allocate(int device, size_t bytes, void **memory) {
  capture_mode mode;
  WW_TRY(relax(&mode));
  void *allocated = NULL;
  cudaError_t error = cudaMalloc(&allocated, bytes);
  if (!error) {
    error = cudaMemsetAsync(allocated, 0, bytes, devices[device].setup_stream);
    if (!error) error = cudaStreamSynchronize(devices[device].setup_stream);
    if (error) clean_up(cudaFree(allocated));
  }
  if (!error) *memory = allocated;
  return mention_size(restore(mode, error, "get device memory"), bytes);
}

/* A destructor of a static object may run after CUDA has shut down, which has freed the memory. */
ww_status ww_backend_free(void *memory) {
  const cudaError_t error = cudaFree(memory);
  return error == cudaErrorCudartUnloading ? WW_OK : ww_cuda_status(error, "free device memory");
}

/* Even in stream order, allocating and freeing count as unsafe while another thread captures. */
ww_status ww_backend_borrow(int device, ww_stream stream, size_t bytes, void **memory) {
  if (!devices[device].pool)
    return ww_fail(WW_ERROR_UNSUPPORTED, "this needs temporary device memory, and the device has no memory pools");
  capture_mode mode;
  WW_TRY(relax(&mode));
  const cudaError_t error = cudaMallocFromPoolAsync(memory, bytes, devices[device].pool, stream);
  return mention_size(restore(mode, error, "get temporary device memory"), bytes);
}

ww_status ww_backend_give_back(ww_stream stream, void *memory) {
  capture_mode mode;
  const ww_status relaxed = relax(&mode);
  const cudaError_t error = cudaFreeAsync(memory, stream);
  return relaxed == WW_OK ? restore(mode, error, "free temporary device memory") : relaxed;
}

ww_status ww_backend_allocate_locks(int device, ww_locks *locks) {
  void *memory = NULL;
  WW_TRY(ww_backend_allocate(device, (WW_LOCK_COUNT + 1) * sizeof **locks, &memory));
  *locks = memory;
  return WW_OK;
}

ww_status ww_backend_free_locks(ww_locks locks) { return ww_backend_free(locks); }

ww_status ww_backend_write_symbol(int device, const void *symbol, ww_locks value) {
  cudaStream_t stream = devices[device].setup_stream;
  capture_mode mode;
  WW_TRY(relax(&mode));
  cudaError_t error = cudaMemcpyToSymbolAsync(symbol, &value, sizeof value, 0, cudaMemcpyHostToDevice, stream);
  if (!error) error = cudaStreamSynchronize(stream);
  return restore(mode, error, "tell the module where the lock array is");
}

ww_status ww_backend_zero(ww_stream stream, void *memory, size_t bytes) {
  return ww_cuda_status(cudaMemsetAsync(memory, 0, bytes, stream), "clear device memory");
}

ww_status ww_backend_copy_bytes(ww_stream stream, void *to, const void *from, size_t bytes) {
  return ww_cuda_status(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy the view");
}

ww_status ww_backend_copy(ww_stream stream, const ww_transfer *transfer) {
  return ww_cuda_status(ww_cuda_copy(stream, transfer), "copy the view");
}

ww_status ww_backend_fill(ww_stream stream, const ww_transfer *transfer) {
  return ww_cuda_status(ww_cuda_fill(stream, transfer), "fill the view");
}

ww_status ww_backend_scan(int device, ww_stream stream, void *to, const void *from, int64_t count, ww_type type,
                          ww_scan kind) {
  size_t bytes = 0;
  ww_workspace workspace;
  WW_TRY(ww_cuda_status(ww_cuda_scan(stream, NULL, &bytes, to, from, count, type, kind), "scan the view"));
  WW_TRY(ww_workspace_take(device, stream, bytes, &workspace));
  const ww_status status =
      ww_cuda_status(ww_cuda_scan(stream, workspace.memory, &bytes, to, from, count, type, kind), "scan the view");
  return ww_first_failure(status, ww_workspace_return(&workspace, stream));
}

/* Kernels */

/* Asking for the attributes makes CUDA load the kernel, which it otherwise leaves to the first launch. */
ww_status ww_backend_load(const ww_kernel *kernel, ww_binary *binary) {
  struct cudaFuncAttributes attributes = {0};
  capture_mode mode;
  WW_TRY(relax(&mode));
  cudaFunction_t function = NULL;
  cudaError_t error = cudaFuncGetAttributes(&attributes, kernel->entry);
  if (!error) error = cudaGetFuncBySymbol(&function, kernel->entry);
  WW_TRY(restore(mode, error, "load the kernel"));
  /* The PTX version is the architecture that the source was compiled for, whatever the driver has made of it since. */
  *binary = (ww_binary){.static_shared = attributes.sharedSizeBytes,
                        .registers = attributes.numRegs,
                        .max_threads = attributes.maxThreadsPerBlock,
                        .has_cas128 = attributes.ptxVersion >= 90,
                        .handle = function};
  return WW_OK;
}

static ww_status set_attribute(const ww_kernel *kernel, enum cudaFuncAttribute which, int value, const char *action) {
  capture_mode mode;
  WW_TRY(relax(&mode));
  return restore(mode, cudaFuncSetAttribute(kernel->entry, which, value), action);
}

ww_status ww_backend_set_carveout(const ww_kernel *kernel, int percentage) {
  return set_attribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, percentage, "set the cache split");
}

ww_status ww_backend_allow_dynamic_shared(const ww_kernel *kernel, size_t bytes) {
  return set_attribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)bytes, "opt into more shared memory");
}

static cudaError_t enqueue_through_runtime(const ww_launch *launch) {
  const dim3 grid = {launch->grid[0], launch->grid[1], launch->grid[2]};
  const dim3 block = {launch->block[0], launch->block[1], launch->block[2]};
  cudaLaunchAttribute carveout = {.id = cudaLaunchAttributePreferredSharedMemoryCarveout,
                                  .val.sharedMemCarveout = (unsigned)launch->carveout};
  const unsigned attributes = launch->carveout != WW_OWN_CARVEOUT;
  const cudaLaunchConfig_t config = {grid, block, launch->dynamic_shared, launch->stream, &carveout, attributes};
  return cudaLaunchKernelExC(&config, launch->kernel->entry, (void **)launch->params);
}

/* Going straight to the driver saves CUDA's runtime from looking the kernel up each time. The two number their errors
 * alike. Only the runtime can give a new thread its context, or find the kernel in a context of the program's own. */
static cudaError_t enqueue(const ww_launch *launch) {
  if (launch->carveout != WW_OWN_CARVEOUT) return enqueue_through_runtime(launch);
  const unsigned *grid = launch->grid, *block = launch->block;
  const cudaError_t error =
      (cudaError_t)driver_launch(launch->handle, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                 (unsigned)launch->dynamic_shared, launch->stream, (void **)launch->params, NULL);
  const bool lacks_context = error == cudaErrorDeviceUninitialized || error == cudaErrorInvalidResourceHandle;
  return lacks_context ? enqueue_through_runtime(launch) : error;
}

ww_status ww_backend_launch(const ww_launch *launch) { return ww_cuda_status(enqueue(launch), "launch"); }

enum { IDLE, START, STOP, EVENTS };

/* The delay lets the host queue the events and the kernel before the first event passes. Otherwise the time would
 * include the host's own. Two events with nothing between them are still microseconds apart, and that is taken off. */
static cudaError_t time_launch(const ww_launch *launch, const cudaEvent_t events[EVENTS], float *milliseconds) {
  float idle = 0, busy = 0;
  cudaError_t error = ww_cuda_delay(launch->stream);
  if (!error) error = cudaEventRecord(events[IDLE], launch->stream);
  if (!error) error = cudaEventRecord(events[START], launch->stream);
  if (!error) error = enqueue(launch);
  if (!error) error = cudaEventRecord(events[STOP], launch->stream);
  if (!error) error = cudaEventSynchronize(events[STOP]);
  if (!error) error = cudaEventElapsedTime(&idle, events[IDLE], events[START]);
  if (!error) error = cudaEventElapsedTime(&busy, events[START], events[STOP]);
  *milliseconds = busy - idle > busy / 4 ? busy - idle : busy / 4; /* noise must not make a kernel free */
  return error;
}

ww_status ww_backend_launch_timed(const ww_launch *launch, int64_t *nanoseconds) {
  capture_mode mode;
  WW_TRY(relax(&mode));
  cudaEvent_t events[EVENTS];
  int created = 0;
  float milliseconds = 0;
  cudaError_t error = cudaSuccess;
  while (created < EVENTS && !(error = cudaEventCreate(&events[created]))) created++;
  if (!error) error = time_launch(launch, events, &milliseconds);
  while (created > 0) clean_up(cudaEventDestroy(events[--created]));
  *nanoseconds = (int64_t)(milliseconds * 1e6);
  return restore(mode, error, "launch and time the kernel");
}
