/* How any part of the runtime reports a failure: a status for the program, and a message for its user. */
#ifndef WARPWRIGHT_CORE_ERROR_H
#define WARPWRIGHT_CORE_ERROR_H

#include <warpwright.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The checker's reports are the longest. */
enum { WW_MESSAGE_BYTES = 2048 };

/* Sets the calling thread's message and returns `status`. The old message may be one of the arguments. */
ww_status ww_fail(ww_status status, const char *format, ...) __attribute__((cold, format(printf, 2, 3)));

/* For work that is followed by cleaning up, which happens even if the work has failed. */
static inline ww_status ww_first_failure(ww_status work, ww_status cleaning) { return work != WW_OK ? work : cleaning; }

#ifdef __cplusplus
}
#endif

#endif
