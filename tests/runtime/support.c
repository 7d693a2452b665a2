#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Tests ask for more memory than there is, and keep their views to the end; mock/test_faults.c looks for leaks. */
const char *__asan_default_options(void) { return "allocator_may_return_null=1:detect_leaks=0"; }
const char *__tsan_default_options(void) { return "allocator_may_return_null=1"; }

void check_status(ww_status status, ww_status wanted, const char *text, const char *file, int line) {
  if (status == wanted && (!text || strstr(ww_error_message(), text))) return;
  print_error("wanted status %d and \"%s\", but got %d and \"%s\"\n", wanted, text ? text : "", status,
              status == WW_OK ? "" : ww_error_message());
  _fail(file, line);
}

void require_device(void) {
  int count;
  if (ww_device_count(&count) != WW_ERROR_NO_DEVICE) return;
  printf("skipped: %s\n", ww_error_message());
  exit(EXIT_SKIPPED);
}

int run_each_cold(const struct CMUnitTest *tests, int count) {
  int result = EXIT_SUCCESS;
  for (int i = 0; i < count; i++) {
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
      require_device();
      exit(_cmocka_run_group_tests(tests[i].name, &tests[i], 1, NULL, NULL));
    }
    int status;
    if (waitpid(child, &status, 0) != child) return EXIT_FAILURE;
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SKIPPED) return EXIT_SKIPPED;
    if (status != 0) result = EXIT_FAILURE;
  }
  return result;
}

ww_device_counters counters(void) {
  ww_device_counters counted;
  assert_ok(ww_device_read_counters(&counted));
  return counted;
}

ww_view device_array(ww_type type, int64_t count, const void *values) {
  ww_view view = ww_view_1d(NULL, type, count);
  assert_ok(ww_view_alloc(&view));
  const ww_view source = ww_view_on_host(ww_view_1d(values, type, count));
  if (values) assert_ok(ww_view_copy(NULL, &view, &source));
  return view;
}

void download(ww_stream stream, void *array, const ww_view *view) {
  ww_view packed = {.data = array, .type = view->type, .rank = view->rank, .space = WW_SPACE_HOST};
  memcpy(packed.extent, view->extent, sizeof packed.extent);
  assert_ok(ww_view_copy(stream, &packed, view));
}

void *read_scalar(void *value, const ww_view *view) {
  download(NULL, value, view);
  return value;
}

ww_view device_scalar(ww_type type) {
  ww_view view = ww_view_0d(NULL, type);
  assert_ok(ww_view_alloc(&view));
  return view;
}
