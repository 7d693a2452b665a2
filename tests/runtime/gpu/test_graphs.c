/* Launches that are captured in a graph, in the strictest mode, and replayed. */
#include "plain.h"
#include "wide.h"

#include <cuda_runtime_api.h>

#define assert_cuda(call) assert_string_equal(cudaGetErrorName(call), "cudaSuccess")

enum { N = 1 << 20, ELEMENTS = 100, REPLAYS = 50 };

static ww_stream begin_capture(void) {
  ww_stream stream;
  assert_ok(ww_stream_create(&stream));
  assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  return stream;
}

static cudaGraphExec_t end_capture(ww_stream stream) {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  assert_cuda(cudaStreamEndCapture(stream, &graph));
  assert_cuda(cudaGraphInstantiate(&executable, graph, 0));
  assert_cuda(cudaGraphDestroy(graph));
  return executable;
}

TEST(first_launches_of_every_kind_are_captured_after_prepare) {
  const ww_view v = device_array(triples.type, ELEMENTS, NULL), torn = device_scalar(WW_I32);
  const ww_view x = device_array(WW_F32, N, NULL), total = device_scalar(WW_F32), greatest = device_scalar(WW_F32);
  const ww_view numbers = device_array(WW_I32, 15000, NULL);
  assert_ok(plain_prepare() || in_param_prepare() || in_device_prepare() || in_constant_prepare());

  const ww_stream stream = begin_capture();
  for (int storage = 0; storage < STORAGES; storage++) assert_ok(triples.launch[storage](stream, ELEMENTS, &v, &torn));
  assert_ok(ww_view_fill(stream, &x, &(float){1}));
  assert_ok(summarise_launch(stream, &x, &total, &greatest));
  assert_ok(number_launch(stream, &numbers));
  assert_ok(reverse_launch(stream, &numbers)); /* opts into more shared memory */
  assert_ok(ww_view_scan(stream, &numbers, &numbers, WW_SCAN_INCLUSIVE));
  const cudaGraphExec_t graph = end_capture(stream);

  assert_updated(&v, &torn, 0);
  for (int i = 0; i < REPLAYS; i++) assert_cuda(cudaGraphLaunch(graph, stream));
  assert_ok(ww_synchronize(stream));
  assert_updated(&v, &torn, STORAGES * REPLAYS);
  assert_true(SCALAR(float, &total) == N);
  ww_view second;
  assert_ok(ww_view_pick(&second, &numbers, 0, 1));
  assert_int_equal(SCALAR(int, &second), 14999 + 14998);
  assert_int_equal(counters().symbol_copies, 2);
}

TEST(a_graph_may_run_beside_the_stream_that_captured_it) {
  const ww_view in_graph = device_scalar(WW_I32), in_stream = device_scalar(WW_I32);
  ww_stream other;
  assert_ok(ww_stream_create(&other));
  assert_ok(plain_prepare());
  const ww_stream stream = begin_capture();
  assert_ok(count_blocks_launch(stream, 500, 1, &in_graph));
  const cudaGraphExec_t graph = end_capture(stream);
  for (int i = 0; i < REPLAYS; i++) {
    for (int j = 0; j < 10; j++) {
      assert_cuda(cudaGraphLaunch(graph, other));
      assert_ok(count_blocks_launch(stream, 700, 1, &in_stream));
    }
    assert_cuda(cudaDeviceSynchronize());
    assert_int_equal(SCALAR(int, &in_graph), 500);
    assert_int_equal(SCALAR(int, &in_stream), 700);
  }
}

TEST(a_copy_to_the_host_is_refused_and_spoils_no_capture) {
  const ww_view count = device_scalar(WW_I32), on_host = ww_view_on_host(ww_view_0d(&(int){0}, WW_I32));
  assert_ok(plain_prepare());
  const ww_stream stream = begin_capture();
  assert_fails(ww_view_copy(stream, &on_host, &count), WW_ERROR_CAPTURE, "cannot be captured");
  assert_ok(tick_launch(stream, &count));
  assert_cuda(cudaGraphLaunch(end_capture(stream), stream));
  assert_ok(ww_synchronize(stream));
  assert_int_equal(SCALAR(int, &count), 1);
}

TEST(a_graph_forks_at_an_event_sorts_and_copies_to_pinned_memory) {
  const ww_view numbers = device_array(WW_I32, N, NULL);
  ww_view pinned;
  ww_stream other;
  ww_event event;
  assert_ok(ww_view_mirror_pinned(&pinned, &numbers) || ww_stream_create(&other) || ww_event_create(&event));
  const ww_stream stream = begin_capture();
  assert_fails(ww_view_fill(stream, &pinned, &(int){1}), WW_ERROR_CAPTURE, "cannot be captured");
  assert_ok(ww_view_copy(stream, &numbers, &pinned));
  assert_ok(ww_event_record(stream, event) || ww_stream_wait(other, event));
  assert_ok(ww_view_sort(other, &numbers, NULL));
  assert_ok(ww_event_record(other, event) || ww_stream_wait(stream, event));
  assert_ok(ww_view_copy(stream, &pinned, &numbers));
  const cudaGraphExec_t graph = end_capture(stream);

  int *on_host = pinned.data;
  for (int replay = 0; replay < 2; replay++) {
    for (int i = 0; i < N; i++) on_host[i] = replay - i;
    assert_cuda(cudaGraphLaunch(graph, stream));
    assert_ok(ww_synchronize(stream));
    for (int i = 0; i < N; i++) assert_int_equal(on_host[i], replay - (N - 1) + i);
  }
}

TEST(each_replay_reads_a_count_on_the_device_anew) {
  const ww_view count = device_scalar(WW_I32), numbers = device_array(WW_I32, N, NULL), total = device_scalar(WW_I64);
  assert_ok(plain_prepare());
  const ww_stream stream = begin_capture();
  assert_ok(number_launch(stream, &numbers));
  assert_ok(sum_first_launch(stream, &count, &numbers, &total));
  const cudaGraphExec_t graph = end_capture(stream);

  const int counts[] = {1000, 0, N, 3, N - 1};
  for (size_t i = 0; i < COUNT(counts); i++) {
    assert_ok(ww_view_fill(stream, &count, &counts[i]));
    assert_cuda(cudaGraphLaunch(graph, stream));
    assert_ok(ww_synchronize(stream));
    assert_int_equal(SCALAR(int64_t, &total), (int64_t)counts[i] * (counts[i] - 1) / 2);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(first_launches_of_every_kind_are_captured_after_prepare),
      cmocka_unit_test(a_graph_may_run_beside_the_stream_that_captured_it),
      cmocka_unit_test(a_graph_forks_at_an_event_sorts_and_copies_to_pinned_memory),
      cmocka_unit_test(each_replay_reads_a_count_on_the_device_anew),
      cmocka_unit_test(a_copy_to_the_host_is_refused_and_spoils_no_capture),
  };
  return run_each_cold(tests, COUNT(tests));
}
