/* Captures two launches in a CUDA graph, on a stream and in memory that the program made with CUDA itself, and replays
 * the graph on changing input. The second kernel is a reduction, whose scratch memory the runtime supplies. */
#include "dot.h"
#include "triad.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 100000, REPLAYS = 5, SCALE = 3 };

typedef struct {
  double *a, *b, *c, *total;
} Arrays;

static void fail(const char *message) {
  fprintf(stderr, "graph: %s\n", message);
  exit(EXIT_FAILURE);
}

static void check(ww_status status) {
  if (status != WW_OK) fail(ww_error_message());
}

static void check_cuda(cudaError_t error) {
  if (error != cudaSuccess) fail(cudaGetErrorString(error));
}

static double *allocate(size_t count) {
  void *data = NULL;
  check_cuda(cudaMalloc(&data, count * sizeof(double)));
  return data;
}

/* The graph holds the addresses, so the views need not outlive the capture. */
static cudaGraphExec_t capture(cudaStream_t stream, Arrays arrays) {
  const ww_view a = ww_view_1d(arrays.a, WW_F64, N), b = ww_view_1d(arrays.b, WW_F64, N);
  const ww_view c = ww_view_1d(arrays.c, WW_F64, N), total = ww_view_0d(arrays.total, WW_F64);
  check(triad_prepare());
  check(dot_prepare());

  cudaGraph_t graph;
  check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  check(triad_launch(stream, &a, &b, &c, SCALE));
  check(dot_launch(stream, &a, &c, &total));
  check_cuda(cudaStreamEndCapture(stream, &graph));

  cudaGraphExec_t executable;
  check_cuda(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  check_cuda(cudaGraphDestroy(graph));
  return executable;
}

/* The values are small integers, so the sum is exact in any order. */
static bool replay_is_right(cudaGraphExec_t graph, cudaStream_t stream, Arrays arrays, int round) {
  static double b[N], c[N];
  double wanted = 0, total = 0;
  for (int i = 0; i < N; i++) {
    b[i] = (i + round) % 7;
    c[i] = i % (3 + round);
    wanted += (b[i] + SCALE * c[i]) * c[i];
  }
  check_cuda(cudaMemcpyAsync(arrays.b, b, sizeof b, cudaMemcpyHostToDevice, stream));
  check_cuda(cudaMemcpyAsync(arrays.c, c, sizeof c, cudaMemcpyHostToDevice, stream));
  check_cuda(cudaGraphLaunch(graph, stream));
  check_cuda(cudaMemcpyAsync(&total, arrays.total, sizeof total, cudaMemcpyDeviceToHost, stream));
  check_cuda(cudaStreamSynchronize(stream));
  printf("replay %d: %.0f, and the host finds %.0f\n", round, total, wanted);
  return total == wanted;
}

int main(void) {
  cudaStream_t stream;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const Arrays arrays = {allocate(N), allocate(N), allocate(N), allocate(1)};
  cudaGraphExec_t graph = capture(stream, arrays);

  bool all_are_right = true;
  for (int round = 0; round < REPLAYS; round++) all_are_right &= replay_is_right(graph, stream, arrays, round);

  check_cuda(cudaGraphExecDestroy(graph));
  check_cuda(cudaFree(arrays.a));
  check_cuda(cudaFree(arrays.b));
  check_cuda(cudaFree(arrays.c));
  check_cuda(cudaFree(arrays.total));
  check_cuda(cudaStreamDestroy(stream));
  return all_are_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
