/* What WW_CHECKED adds to a kernel on the GPU. A check fails as assert does, whatever NDEBUG says: the driver prints
 * the message, the block and the thread. */
#ifndef WARPWRIGHT_GPU_CHECKED_CUH
#define WARPWRIGHT_GPU_CHECKED_CUH

extern "C" __host__ __device__ void __assert_fail(const char *, const char *, unsigned, const char *) noexcept;

#define WW_CHECKING true
#define WW_EXPECT(condition, message) ((condition) ? (void)0 : __assert_fail(message, __FILE__, __LINE__, __func__))

/* A name travels by value, since the device cannot read the host's strings. A long one is cut short. */
struct ww_label {
  char text[40];

  __host__ __device__ void operator=(const char *name) {
    size_t length = 0;
    for (; name[length] && length + 1 < sizeof text; length++) text[length] = name[length];
    text[length] = 0;
  }
};

/* The default arguments are evaluated where the index is converted, which is at the author's access. */
struct ww_index {
  int64_t value;
  const char *file, *function;
  int line;

  template <class T>
  WW_INLINE ww_index(T given, const char *in_file = __builtin_FILE(), const char *in_function = __builtin_FUNCTION(),
                     int at_line = __builtin_LINE())
      : value((int64_t)given), file(in_file), function(in_function), line(at_line) {}
  WW_INLINE operator int64_t() const { return value; }
};

WW_INLINE char *ww_append(char *end, const char *text) {
  while (*text) *end++ = *text++;
  *end = 0;
  return end;
}

/* The driver reads the message after the thread has stopped, so it cannot be on the stack. */
inline __device__ __noinline__ void ww_fail_index(ww_label label, int dimension, ww_index site) {
  char *message = (char *)malloc(sizeof label + 64);
  const char digit[] = {(char)('0' + dimension), 0};
  if (message)
    ww_append(ww_append(ww_append(ww_append(ww_append(message, "index "), digit), " of "), label.text),
              " is out of bounds");
  __assert_fail(message ? message : "an index is out of bounds", site.file, site.line, site.function);
}

#define WW_INDEX(label, dimension, index, extent, site)                                                                \
  ((index) < 0 || (index) >= (extent) ? ww_fail_index(label, dimension, site) : (void)0, index)

#endif
