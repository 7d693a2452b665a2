/* The prebuilt half of the program that `warpwright test` or `bench` compiles, so that the compiler sees only the
 * module and one short function for each launcher. Programs have no need of this header. */
#ifndef WARPWRIGHT_TEST_H
#define WARPWRIGHT_TEST_H

#include <warpwright.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each argument points at a ww_view or at the bytes of a value, which need not be aligned; or it is NULL. */
typedef ww_status (*ww_test_function)(const void *const *arguments);

/* A job names functions and element types by their places in these tables. */
typedef struct ww_test_module {
  const ww_test_function *functions;
  const ww_type *types;
} ww_test_module;

/* Does the runs in the file `job`, and writes what became of each to the file `results`. SIGALRM ends the process if
 * a run takes longer than the job allows. The result is an exit status: 0 unless one of the files is unusable, or
 * a run for tuning fails. */
int ww_test_main(const ww_test_module *module, const char *job, const char *results);

#ifdef __cplusplus
}
#endif

#endif
