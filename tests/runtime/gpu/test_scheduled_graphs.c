/* Each schedule captured in a graph, in the strictest mode, and replayed on other data. */
#include "schedules/trials.h"

#include <cuda_runtime_api.h>

#define assert_cuda(call) assert_string_equal(cudaGetErrorName(call), "cudaSuccess")

enum { REPLAYS = 3 };

/* Returns the number of kernels in the graph. */
static int capture_and_replay(const trial *tried, int64_t n, int64_t m) {
  ww_view from = device_array(WW_U8, n * m, NULL), to = device_array(WW_U8, n * m, NULL);
  const operands views = operands_at(tried, from.data, to.data, n, m, 0);
  ww_stream stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  assert_ok(scheduled_prepare());
  assert_ok(ww_stream_create(&stream));
  assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  assert_ok(tried->launch(stream, &views.input, &views.output));
  assert_cuda(cudaStreamEndCapture(stream, &graph));
  assert_cuda(cudaGraphInstantiate(&executable, graph, 0));

  for (int replay = 0; replay < REPLAYS; replay++) {
    assert_ok(scramble_launch(NULL, 17 * replay, &views.table));
    assert_true(count_wrong(tried, &views) > 0);
    assert_cuda(cudaGraphLaunch(executable, stream));
    assert_ok(ww_synchronize(stream));
    assert_int_equal(count_wrong(tried, &views), 0);
  }
  assert_ok(ww_view_free(&from) || ww_view_free(&to));

  cudaGraphNode_t nodes[16];
  size_t count = COUNT(nodes);
  int kernels = 0;
  assert_cuda(cudaGraphGetNodes(graph, nodes, &count));
  for (size_t i = 0; i < count; i++) {
    enum cudaGraphNodeType type;
    assert_cuda(cudaGraphNodeGetType(nodes[i], &type));
    kernels += type == cudaGraphNodeTypeKernel;
  }
  return kernels;
}

TEST(each_schedule_is_captured_after_prepare) {
  for (int t = 0; t < TRIAL_COUNT; t++) assert_true(capture_and_replay(&trials[t], 1031, 1499) >= 1);
}

TEST(a_row_that_is_split_into_phases_is_captured) {
  assert_int_equal(capture_and_replay(&trials[ROWS], 2, 2000003), 2);
}

TEST(a_column_that_is_split_into_phases_is_captured) {
  assert_int_equal(capture_and_replay(&trials[COLUMNS], 500009, 7), 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_schedule_is_captured_after_prepare),
      cmocka_unit_test(a_row_that_is_split_into_phases_is_captured),
      cmocka_unit_test(a_column_that_is_split_into_phases_is_captured),
  };
  force_schedules();
  return run_each_cold(tests, COUNT(tests));
}
