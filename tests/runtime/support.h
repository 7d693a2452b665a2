/* What the runtime's tests share: assertions that show the runtime's message, and two ways to run a list of tests. */
#ifndef WARPWRIGHT_TESTS_RUNTIME_SUPPORT_H
#define WARPWRIGHT_TESTS_RUNTIME_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <warpwright.h>

enum { EXIT_SKIPPED = 77 };

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_ok(call) check_status(call, WW_OK, NULL, __FILE__, __LINE__)
#define assert_fails(call, status, text) check_status(call, status, text, __FILE__, __LINE__)
#define assert_refused(call, text) assert_fails(call, WW_ERROR_ARGUMENT, text)

void check_status(ww_status status, ww_status wanted, const char *text, const char *file, int line);

/* Ends the program as skipped where there is no GPU. */
void require_device(void);

/* Gives each test a process of its own, in which the runtime starts cold and has yet to read the environment. */
int run_each_cold(const struct CMUnitTest *tests, int count);

/* Those of the current device. */
ww_device_counters counters(void);

/* A packed device view of rank 1 that holds a copy of `values`, or zeros if that is NULL. */
ww_view device_array(ww_type type, int64_t count, const void *values);

/* Copies a view of any layout into a C array. */
void download(ww_stream stream, void *array, const ww_view *view);

/* The bytes of a device view of rank 0, and a new one that is zero. */
#define SCALAR(T, view) (*(T *)read_scalar(&(T){0}, view))
void *read_scalar(void *value, const ww_view *view);
ww_view device_scalar(ww_type type);

/* A GPU needs far more work than the CPU back end before its threads get in each other's way. */
#ifdef TEST_BACKEND_CUDA
#define ON_GPU_OR_ELSE(gpu, cpu) (gpu)
#else
#define ON_GPU_OR_ELSE(gpu, cpu) (cpu)
#endif

#endif
