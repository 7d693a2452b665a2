/* ww_compiled_architecture on each back end, and a kernel that was compiled for the other one. */
#include "probe.h"
#include "support.h"

#include <stdlib.h>

#ifndef TEST_BACKEND_CPU
#include <cuda_runtime_api.h>
#endif
#ifdef TEST_BACKEND_MOCK
#include "faults.h"
#endif

static int architecture(void) {
  int found = -1;
  assert_ok(ww_compiled_architecture(&probe, &found));
  return found;
}

static ww_status prepare(void) { return ww_prepare((ww_kernel *[]){&probe}, 1); }

#if defined(TEST_BACKEND_CPU)

TEST(it_is_900_by_default) {
  unsetenv("WW_CPU_ARCH");
  assert_int_equal(architecture(), 900);
}

TEST(the_environment_chooses_another_and_its_protocol) {
  setenv("WW_CPU_ARCH", "750", 1);
  assert_int_equal(architecture(), 750);
  probe.traits = WW_KERNEL_CAS128;
  assert_ok(prepare());
  assert_int_equal(counters().lock_arrays, 1);
}

TEST(a_malformed_setting_is_named) {
  static const char *const values[] = {"90", "sm_90", "900a", "905", "700", "-900", "99999999999999999990"};
  for (int i = 0; i < COUNT(values); i++) {
    setenv("WW_CPU_ARCH", values[i], 1);
    assert_fails(ww_compiled_architecture(&probe, &(int){0}), WW_ERROR_SETTING, "WW_CPU_ARCH");
  }
  setenv("WW_CPU_ARCH", "1200", 1);
  assert_int_equal(architecture(), 1200);
}

#elif defined(TEST_BACKEND_MOCK)

TEST(it_is_asked_for_once_in_each_context) {
  mock_cuda.kernel.ptxVersion = 80;
  assert_int_equal(architecture(), 800);
  mock_cuda.kernel.ptxVersion = 90;
  const int before = faults.calls;
  assert_int_equal(architecture(), 800);
  assert_int_equal(faults.calls - before, 1);
  mock_make_current(mock_create_context());
  assert_int_equal(architecture(), 900);
}

TEST(it_is_known_for_a_kernel_that_cannot_be_launched) {
  mock_cuda.kernel.ptxVersion = 80;
  probe.traits = WW_KERNEL_CAS128;
  assert_int_equal(architecture(), 800);
  assert_fails(prepare(), WW_ERROR_UNSUPPORTED, "cas128");
  assert_int_equal(architecture(), 800);
}

TEST(it_spoils_no_capture) {
  ww_stream stream;
  assert_ok(ww_stream_create(&stream));
  mock_begin_capture(stream);
  assert_int_equal(architecture(), 900);
  assert_non_null(mock_end_capture());
}

#else

/* The build gives the kernel only the PTX of sm_75 and sm_80. */
TEST(it_is_that_of_the_code_that_runs) {
  ww_device_info device;
  assert_ok(ww_device_describe(&device));
  const ww_view seen = device_scalar(WW_I32);
  assert_ok(ww_launch_grid(&probe, NULL, (int64_t[]){1, 1, 1}, 0, (const void *[]){&seen.data}));
  assert_int_equal(architecture(), SCALAR(int, &seen));
  assert_int_equal(architecture(), device.capability < 80 ? 750 : 800);
}

TEST(it_spoils_no_capture) {
  ww_stream stream;
  cudaGraph_t graph;
  assert_ok(ww_stream_create(&stream) || prepare());
  assert_int_equal(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  assert_in_range(architecture(), 750, 800);
  assert_int_equal(cudaStreamEndCapture(stream, &graph), cudaSuccess);
}

#endif

TEST(a_kernel_of_the_other_back_end_is_refused) {
  static const ww_cudart cudart;
  probe.entry.cudart = probe.entry.cudart ? NULL : &cudart;
  assert_fails(prepare(), WW_ERROR_UNSUPPORTED, "but the program is linked to the");
}

int main(void) {
  const struct CMUnitTest tests[] = {
#if defined(TEST_BACKEND_CPU)
    cmocka_unit_test(it_is_900_by_default),
    cmocka_unit_test(the_environment_chooses_another_and_its_protocol),
    cmocka_unit_test(a_malformed_setting_is_named),
#elif defined(TEST_BACKEND_MOCK)
    cmocka_unit_test(it_is_asked_for_once_in_each_context),
    cmocka_unit_test(it_is_known_for_a_kernel_that_cannot_be_launched),
    cmocka_unit_test(it_spoils_no_capture),
#else
    cmocka_unit_test(it_is_that_of_the_code_that_runs),
    cmocka_unit_test(it_spoils_no_capture),
#endif
    cmocka_unit_test(a_kernel_of_the_other_back_end_is_refused),
  };
  return run_each_cold(tests, COUNT(tests));
}
