/* What every part of the example uses: ways to stop with a message, and arrays on the host and the device. */
#ifndef MD_SUPPORT_H
#define MD_SUPPORT_H

#include <warpwright.h>
#include <warpwright/types.h>

#define FLOAT3 WW_VECTOR(WW_F32, 3)
#define FLOAT4 WW_VECTOR(WW_F32, 4)

/* Prints "md: " and the message, and exits with status 1. */
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Dies with the runtime's message unless `status` is WW_OK. */
void check(ww_status status);

/* Zeroed memory for `count` elements. Neither function returns NULL. */
void *allocate(size_t count, size_t size);
void *reallocate(void *memory, size_t count, size_t size);

/* Gives `shape`, such as ww_view_1d(NULL, WW_I32, n), device memory that holds `contents`, or zeros for NULL. */
ww_view device_array(const char *label, ww_view shape, const void *contents);

/* Waits for the device, and copies all of `from`. */
void download(void *to, const ww_view *from);

/* Sets an array to zeros, as a timed part of the step. */
void clear(const char *label, const ww_view *array);

#endif
