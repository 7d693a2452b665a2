/* The runtime that generated kernels link against: views of data, streams, devices and errors. It is C99, and valid
 * C++. Any thread may call any function. None exits, and none prints but for one hint of the CPU back end. */
#ifndef WARPWRIGHT_H
#define WARPWRIGHT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Raised by any change to the runtime that code generated earlier would notice. */
#define WW_ABI 3

#if defined(__cplusplus)
#define WW_REQUIRE_ABI(abi) static_assert((abi) == WW_ABI, "this file is for another runtime: generate it again")
#define WW_REQUIRE_SIZE(type, bytes) static_assert(sizeof(type) == (bytes), #type " does not have the size of its spec")
#else
#define WW_REQUIRE_ABI(abi) extern char ww_this_file_is_for_another_runtime[(abi) == WW_ABI ? 1 : -1]
#define WW_REQUIRE_SIZE(type, bytes)                                                                                   \
  extern char ww_a_type_does_not_have_the_size_of_its_spec[sizeof(type) == (bytes) ? 1 : -1]
#endif

/* Errors */

typedef enum ww_status {
  WW_OK = 0,
  WW_ERROR_ARGUMENT,    /* the call was refused, and nothing ran */
  WW_ERROR_VARIANT,     /* the variant or schedule asked for is unknown or not legal */
  WW_ERROR_NO_DEVICE,   /* no driver, or no GPU */
  WW_ERROR_MEMORY,      /* the host or the device is out of memory */
  WW_ERROR_KERNEL,      /* a kernel faulted, or the checker found a fault in it */
  WW_ERROR_UNSUPPORTED, /* the module is not for this device, or the device has no memory pool */
  WW_ERROR_CAPTURE,     /* not possible while a stream is being captured */
  WW_ERROR_SETTING,     /* a WW_ variable of the environment is malformed, or the tuning log cannot be written */
  WW_ERROR_DEVICE,      /* any other failure of CUDA */
} ww_status;

/* The text of the calling thread's latest failure, without a final newline. Calls that succeed leave it alone. */
const char *ww_error_message(void);

/* Devices and streams */

/* The same type as cudaStream_t. NULL is the default stream. */
typedef struct CUstream_st *ww_stream;

/* No GPU has this compute capability, so tuning on the CPU back end changes nothing for GPUs. */
#define WW_CAPABILITY_CPU 1

typedef struct ww_device_info {
  char name[256];
  bool is_gpu;    /* false on the CPU back end */
  int capability; /* 90 for sm_90; WW_CAPABILITY_CPU on the CPU back end */
  int multiprocessors;
  size_t shared_per_block; /* the most shared memory that a kernel may ask for */
} ww_device_info;

/* How often the runtime has done each piece of set-up in a context. None grows with the number of launches. */
typedef struct ww_device_counters {
  int64_t cache_splits_set;
  int64_t shared_opt_ins;
  int64_t lock_arrays;
  int64_t symbol_copies;
  int64_t scratch_buffers;
} ww_device_counters;

ww_status ww_device_count(int *count);

/* Makes `device` the calling thread's current one, as cudaSetDevice does. */
ww_status ww_device_select(int device);

/* Describes the current device. */
ww_status ww_device_describe(ww_device_info *info);
ww_status ww_device_read_counters(ww_device_counters *counters);

/* Waits for the current context, then frees and forgets all that the runtime keeps in it. No other thread may use the
 * context meanwhile. Graphs captured earlier must not be launched again. */
ww_status ww_device_release(void);

/* A stream of the current device that does not wait for the default stream. */
ww_status ww_stream_create(ww_stream *stream);
ww_status ww_stream_destroy(ww_stream stream);

/* Waits for the work in `stream`, and reports a kernel that faulted. */
ww_status ww_synchronize(ww_stream stream);

/* The same type as cudaEvent_t. It marks the place in a stream at which it was last recorded. */
typedef struct CUevent_st *ww_event;

ww_status ww_event_create(ww_event *event);
ww_status ww_event_destroy(ww_event event);
ww_status ww_event_record(ww_stream stream, ww_event event);

/* Makes the work that `stream` is given from now on wait for the event. The host does not wait. */
ww_status ww_stream_wait(ww_stream stream, ww_event event);

/* The first waits for the work before the event, and the second only says whether that is done. */
ww_status ww_event_synchronize(ww_event event);
ww_status ww_event_query(ww_event event, bool *has_passed);

/* Waits for two events that have been recorded, and gives the time from the one to the other. */
ww_status ww_event_seconds(ww_event start, ww_event stop, double *seconds);

/* Element types */

typedef uint32_t ww_type;

enum {
  WW_BOOL = 1,
  WW_I8,
  WW_U8,
  WW_I16,
  WW_U16,
  WW_I32,
  WW_U32,
  WW_I64,
  WW_U64,
  WW_F16,
  WW_F32,
  WW_F64,
  WW_BYTES,
  WW_BF16
};

/* WW_VECTOR(WW_F32, 3) is float3. A struct is known by its size alone. */
#define WW_VECTOR(scalar, count) ((ww_type)(scalar) | (ww_type)((count)-1) << 8)
#define WW_STRUCT_OF_SIZE(size) WW_VECTOR(WW_BYTES, size)
#define WW_STRUCT(type) WW_STRUCT_OF_SIZE(sizeof(type))

/* One view serves both as complex_float and as float2, as it does in cuFFT; likewise for double. */
#define WW_COMPLEX_F32 WW_VECTOR(WW_F32, 2)
#define WW_COMPLEX_F64 WW_VECTOR(WW_F64, 2)

/* The bytes of one element, or 0 if `type` is none. */
size_t ww_type_size(ww_type type);

/* Views */

#define WW_MAX_RANK 8

typedef enum ww_layout {
  WW_LAYOUT_RIGHT = 0, /* the last index is contiguous, as in C */
  WW_LAYOUT_LEFT,      /* the first is, as in Fortran */
  WW_LAYOUT_STRIDE,    /* neither need be; a zero stride repeats an element, even if all are zero */
} ww_layout;

typedef enum ww_space {
  WW_SPACE_DEVICE = 0,
  WW_SPACE_HOST,
  WW_SPACE_PINNED, /* the host's, and page-locked, so that copies to and from the device need not wait */
} ww_space;

/* An array of up to 8 dimensions. To wrap memory of your own, fill in the fields and leave the others zero. */
typedef struct ww_view {
  void *data;
  const char *label; /* for messages; may be NULL; not copied */
  ww_type type;
  ww_layout layout;
  int rank;
  int64_t extent[WW_MAX_RANK];
  int64_t stride[WW_MAX_RANK]; /* in elements, not negative; all zero means packed, but for WW_LAYOUT_STRIDE */
  ww_space space;
  bool owns_data; /* set by ww_view_alloc and the mirrors */
} ww_view;

/* Without it, GCC takes a const pointer to be read, and warns of memory that is wrapped in order to be written. */
#if defined(__GNUC__) && __GNUC__ >= 11 && !defined(__CUDACC__)
#define WW_WRAPS __attribute__((__access__(__none__, 1)))
#else
#define WW_WRAPS
#endif

/* Packed views in C order of device memory at `data`, which is NULL for a view that is yet to be allocated. */
WW_WRAPS ww_view ww_view_0d(const void *data, ww_type type);
WW_WRAPS ww_view ww_view_1d(const void *data, ww_type type, int64_t n);
WW_WRAPS ww_view ww_view_2d(const void *data, ww_type type, int64_t n0, int64_t n1);
WW_WRAPS ww_view ww_view_3d(const void *data, ww_type type, int64_t n0, int64_t n1, int64_t n2);

/* The same view, marked as being in the host's memory. */
ww_view ww_view_on_host(ww_view view);

/* The distance in elements between neighbours along `dimension`, also where the strides were left zero. */
int64_t ww_view_stride(const ww_view *view, int dimension);

/* The number of elements. */
int64_t ww_view_count(const ww_view *view);

/* Gives `view` zeroed memory in its space, aligned to 256 bytes, and ready for any stream. Strides may pad it.
 * If all are zero, it is packed, and a view of WW_LAYOUT_STRIDE is given the strides of C order. */
ww_status ww_view_alloc(ww_view *view);

/* Frees the memory if the view owns it, and sets `data` to NULL. Freeing a view again does nothing. */
ww_status ww_view_free(ww_view *view);

/* Makes `part` the indices from `begin` up to `end` along `dimension` of `whole`, whose memory it shares. */
ww_status ww_view_slice(ww_view *part, const ww_view *whole, int dimension, int64_t begin, int64_t end);

/* Likewise for a single index: `part` has one dimension fewer. */
ww_status ww_view_pick(ww_view *part, const ww_view *whole, int dimension, int64_t index);

/* Allocates a zeroed, packed host view with the type, extents and layout of `view`. It copies nothing. */
ww_status ww_view_mirror(ww_view *mirror, const ww_view *view);

/* Likewise, in WW_SPACE_PINNED. */
ww_status ww_view_mirror_pinned(ww_view *mirror, const ww_view *view);

/* Copies between views of the same type and extents, in any spaces and layouts, in the order of `stream`. Between
 * the device and itself or pinned memory, it is asynchronous. Any other copy is complete when the call returns, and if
 * both views are in WW_SPACE_HOST it does not wait for the stream. */
ww_status ww_view_copy(ww_stream stream, const ww_view *to, const ww_view *from);

/* Sets each element to the one at `value`, which is in the host's memory and is read before the call returns. If
 * `value` points at a number of another type, that is converted or refused; see warpwright/fill.h. The host fills
 * its own views before it returns: a pinned one once it has waited for the stream. */
ww_status ww_view_fill(ww_stream stream, const ww_view *view, const void *value);

typedef enum ww_scan { WW_SCAN_EXCLUSIVE = 0, WW_SCAN_INCLUSIVE } ww_scan;

/* Prefix sums of a contiguous device view of rank 1. `to` has 32- or 64-bit integers or floats, and may be `from`. Or
 * else `from` may have a narrower type, each value of which that of `to` can hold. */
ww_status ww_view_scan(ww_stream stream, const ww_view *to, const ww_view *from, ww_scan kind);

/* Sorts up to 2^31 - 1 keys in place, from the least, and moves each value with its key. Equal keys keep their order.
 * Both are contiguous device views of rank 1. Keys are 32- or 64-bit integers or floats; -0 comes before 0, and a NaN
 * lies beyond the infinity of its sign. `values` has any type, or is NULL. */
ww_status ww_view_sort(ww_stream stream, const ww_view *keys, const ww_view *values);

/* The same for integer keys, but by the unsigned number in their lowest `bits` bits. A GPU makes a pass over the keys
 * for each 8 bits, so this is the faster way to sort by a small number, such as that of a cell. */
ww_status ww_view_sort_bits(ww_stream stream, const ww_view *keys, const ww_view *values, int bits);

/* Tuning */

/* Marks what the calling thread does between the two calls, on the host or in `stream`, as part of the cost of the
 * variant last chosen from the set named `set`. Marks do not nest. They do nothing unless times are being logged. */
ww_status ww_work_begin(ww_stream stream, const char *set, const char *label);
ww_status ww_work_end(ww_stream stream);

#ifdef __cplusplus
}
#endif

#include <warpwright/fill.h>
#include <warpwright/typed_args.h>

#endif
