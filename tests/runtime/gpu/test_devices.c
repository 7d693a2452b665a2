/* The runtime beside a program's own use of CUDA. */
#include "plain.h"
#include "wide.h"

#include <cuda_runtime_api.h>
#include <unistd.h>

static void lock_and_reduce(ww_stream stream) {
  const ww_view v = device_array(triples.type, 10, NULL), torn = device_scalar(WW_I32), blocks = device_scalar(WW_I32);
  for (int storage = 0; storage < STORAGES; storage++) assert_ok(triples.launch[storage](stream, 100, &v, &torn));
  assert_ok(count_blocks_launch(stream, 100, 3, &blocks));
  assert_ok(ww_synchronize(stream));
  assert_updated(&v, &torn, 10 * STORAGES);
  assert_int_equal(SCALAR(int, &blocks), 300);
}

TEST(all_works_again_after_release_and_reset) {
  lock_and_reduce(NULL);
  assert_ok(ww_device_release());
  assert_int_equal(cudaDeviceReset(), cudaSuccess);
  lock_and_reduce(NULL);
}

TEST(cudas_special_streams_work) {
  lock_and_reduce(cudaStreamLegacy);
  lock_and_reduce(cudaStreamPerThread);
}

TEST(a_failure_is_not_left_for_the_program_to_find) {
  ww_view vast = ww_view_1d(NULL, WW_U8, 1LL << 50);
  assert_fails(ww_view_alloc(&vast), WW_ERROR_MEMORY, "1125899906842624 bytes");
  assert_int_equal(cudaGetLastError(), cudaSuccess);
}

TEST(managed_memory_can_be_wrapped) {
  int *count;
  assert_int_equal(cudaMallocManaged((void **)&count, sizeof *count, cudaMemAttachGlobal), cudaSuccess);
  *count = 41;
  const ww_view view = ww_view_0d(count, WW_I32);
  assert_ok(tick_launch(NULL, &view));
  assert_ok(ww_synchronize(NULL));
  assert_int_equal(*count, 42);
}

static void write_late(void *cells) {
  usleep(100000);
  ((int *)cells)[0] = ((int *)cells)[2] = 5;
}

TEST(a_copy_from_the_host_with_gaps_keeps_the_order_of_its_stream) {
  int cells[4] = {0}, copied[2];
  const ww_view from = {.data = cells, .type = WW_I32, .rank = 1, .extent = {2}, .stride = {2}, .space = WW_SPACE_HOST};
  const ww_view to = device_array(WW_I32, 2, NULL);
  assert_int_equal(cudaLaunchHostFunc(NULL, write_late, cells), cudaSuccess);
  assert_ok(ww_view_copy(NULL, &to, &from));
  download(NULL, copied, &to);
  assert_memory_equal(copied, ((int[]){5, 5}), sizeof copied);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(all_works_again_after_release_and_reset),
      cmocka_unit_test(cudas_special_streams_work),
      cmocka_unit_test(a_failure_is_not_left_for_the_program_to_find),
      cmocka_unit_test(managed_memory_can_be_wrapped),
      cmocka_unit_test(a_copy_from_the_host_with_gaps_keeps_the_order_of_its_stream),
  };
  require_device();
  return cmocka_run_group_tests(tests, NULL, NULL);
}
