/* The runtime beside a program's own contexts and resets. It is built once with each way of linking CUDA's runtime. */
#include "plain.h"
#include "wide.h"

#include <cuda.h>
#include <cudaTypedefs.h>
#include <cuda_runtime_api.h>
#include <pthread.h>

#define assert_cuda(call) assert_string_equal(cudaGetErrorName((cudaError_t)(call)), "cudaSuccess")

/* The driver's function `name`, in the form that it got in `version`. Linking to it would need a driver. */
#define DRIVER(name, version) ((PFN_##name##_v##version)driver_function(#name, version))

static void *driver_function(const char *name, unsigned version) {
  void *address = NULL;
  assert_cuda(cudaGetDriverEntryPointByVersion(name, &address, version, cudaEnableDefault, NULL));
  assert_non_null(address);
  return address;
}

static CUcontext current_context(void) {
  CUcontext context;
  assert_cuda(DRIVER(cuCtxGetCurrent, 4000)(&context));
  return context;
}

static void make_current(CUcontext context) { assert_cuda(DRIVER(cuCtxSetCurrent, 4000)(context)); }

/* It becomes the current one. */
static CUcontext create_context(void) {
  CUcontext context;
  assert_cuda(DRIVER(cuCtxCreate, 12050)(&context, &(CUctxCreateParams){0}, 0, 0));
  return context;
}

static void reverse(int n) {
  ww_view x = device_array(WW_I32, n, NULL), first;
  assert_ok(number_launch(NULL, &x) || reverse_launch(NULL, &x) || ww_view_pick(&first, &x, 0, 0));
  assert_int_equal(SCALAR(int, &first), n - 1);
  assert_ok(ww_view_free(&x));
}

/* Needs the lock array, both symbols, an opt-in, a cache split for one launch, and kept and borrowed scratch. */
static void use_everything(void) {
  ww_view v = device_array(triples.type, 10, NULL), count = device_scalar(WW_I32);
  for (int storage = 0; storage < STORAGES; storage++) assert_ok(triples.launch[storage](NULL, 100, &v, &count));
  assert_updated(&v, &count, 10 * STORAGES);
  reverse(128);
  reverse(15000);
  for (int blocks = 400; blocks <= 40000; blocks *= 100) {
    assert_ok(count_blocks_launch(NULL, blocks, 1, &count));
    assert_int_equal(SCALAR(int, &count), blocks);
  }
  assert_ok(ww_view_free(&v) || ww_view_free(&count));
  assert_int_equal(counters().symbol_copies, 2);
}

TEST(two_contexts_take_turns) {
  use_everything();
  const CUcontext contexts[] = {current_context(), create_context()};
  for (int turn = 1; turn <= 4; turn++) {
    make_current(contexts[turn % 2]);
    use_everything();
    assert_int_equal(counters().lock_arrays, 1);
  }
}

TEST(contexts_come_and_go) {
  for (int i = 0; i < 3; i++) {
    const CUcontext context = create_context();
    use_everything();
    assert_cuda(DRIVER(cuCtxDestroy, 4000)(context));
  }
  use_everything();
}

TEST(a_reset_needs_no_release) {
  for (int i = 0; i < 3; i++) {
    use_everything();
    assert_cuda(cudaDeviceReset());
  }
  assert_ok(ww_device_release());
  use_everything();
}

TEST(a_green_context_shares_the_lock_array) {
  use_everything();
  const CUcontext primary = current_context();
  CUdevResource all, part;
  CUdevResourceDesc description;
  CUgreenCtx green;
  CUcontext converted;
  assert_cuda(DRIVER(cuDeviceGetDevResource, 12040)(0, &all, CU_DEV_RESOURCE_TYPE_SM));
  assert_cuda(DRIVER(cuDevSmResourceSplitByCount, 12040)(&part, &(unsigned){1}, &all, NULL, 0, 8));
  assert_cuda(DRIVER(cuDevResourceGenerateDesc, 12040)(&description, &part, 1));
  assert_cuda(DRIVER(cuGreenCtxCreate, 12040)(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
  assert_cuda(DRIVER(cuCtxFromGreenCtx, 12040)(&converted, green));
  make_current(converted);
  use_everything();
  assert_int_equal(counters().lock_arrays, 0);
  assert_ok(ww_device_release());
  make_current(primary);
  assert_cuda(DRIVER(cuGreenCtxDestroy, 12040)(green));
  use_everything();
}

static void *tick(void *count) { return tick_launch(NULL, count) == WW_OK ? count : NULL; }

TEST(a_new_thread_gets_the_primary_context) {
  ww_view count = device_scalar(WW_I32);
  assert_non_null(tick(&count));
  pthread_t thread;
  void *result;
  assert_int_equal(pthread_create(&thread, NULL, tick, &count), 0);
  assert_int_equal(pthread_join(thread, &result), 0);
  assert_non_null(result);
  assert_int_equal(SCALAR(int, &count), 2);
}

TEST(the_programs_device_stream_and_memory_are_the_runtimes) {
  int devices, device, *count, result;
  cudaStream_t stream;
  assert_cuda(cudaGetDeviceCount(&devices));
  assert_ok(ww_device_select(devices - 1));
  assert_cuda(cudaGetDevice(&device));
  assert_int_equal(device, devices - 1);
  assert_cuda(cudaStreamCreate(&stream));
  assert_cuda(cudaMalloc((void **)&count, sizeof *count));
  const ww_view view = ww_view_0d(count, WW_I32);
  assert_ok(ww_view_fill(stream, &view, &(int){41}) || tick_launch(stream, &view));
  assert_cuda(cudaMemcpy(&result, count, sizeof result, cudaMemcpyDeviceToHost));
  assert_int_equal(result, 42);
}

TEST(the_programs_pending_error_is_neither_reported_nor_cleared) {
  ww_view line = device_array(WW_I32, 100000, NULL), vast = ww_view_1d(NULL, WW_U8, 1LL << 50);
  assert_int_equal(cudaSetDevice(-1), cudaErrorInvalidDevice);
  use_everything();
  assert_fails(ww_view_alloc(&vast), WW_ERROR_MEMORY, "bytes");
  assert_ok(ww_view_scan(NULL, &line, &line, WW_SCAN_INCLUSIVE));
  assert_int_equal(cudaGetLastError(), cudaErrorInvalidDevice);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(two_contexts_take_turns),
      cmocka_unit_test(contexts_come_and_go),
      cmocka_unit_test(a_reset_needs_no_release),
      cmocka_unit_test(a_green_context_shares_the_lock_array),
      cmocka_unit_test(a_new_thread_gets_the_primary_context),
      cmocka_unit_test(the_programs_device_stream_and_memory_are_the_runtimes),
      cmocka_unit_test(the_programs_pending_error_is_neither_reported_nor_cleared),
  };
  return run_each_cold(tests, COUNT(tests));
}
