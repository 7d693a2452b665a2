/* The end of warpwright.h. A call of ww_view_fill goes through a macro, which tells the runtime what the compiler knows
 * of the value: its type if that is a number, and how many bytes may be read. The rules are these:
 *
 * - Characters, structs, void and the element's own type are stored as bytes.
 * - A number of another type is converted. An integer element that cannot hold it is refused; -1 gives all ones.
 * - An unsigned integer is the bits of a floating element of its size. It is refused if those make a subnormal float or
 *   double, as a count would.
 * - A signed integer for a floating element of its size may be a number or bits, so all but zero is refused. The same
 *   holds for a floating value and an integer element of its size.
 * - Numbers for a vector are its components, and are not converted. Floating numbers of another type, and signed
 *   integers for floating components, are refused unless all are zero.
 *
 * A value that is shorter than an element is refused where the compiler sees its size, which needs optimisation. A call
 * through a pointer to the function stores bytes. */
#ifndef WARPWRIGHT_FILL_H
#define WARPWRIGHT_FILL_H

#include <warpwright.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `type` is that of the number at `value`, or WW_BYTES. `readable` is SIZE_MAX if it is not known. */
ww_status ww_view_fill_from(ww_stream stream, const ww_view *view, const void *value, ww_type type, size_t readable);

#ifdef __cplusplus
}
#endif

static inline __attribute__((always_inline)) ww_status ww_view_fill_as(ww_type type, ww_stream stream,
                                                                       const ww_view *view, const void *value) {
  return ww_view_fill_from(stream, view, value, type, __builtin_object_size(value, 0));
}

// clang-format off
#define WW_NUMBER_TYPES(X) \
  X(bool, WW_BOOL) X(short, WW_I16) X(unsigned short, WW_U16) X(int, WW_I32) X(unsigned, WW_U32) X(long, WW_I64) \
  X(unsigned long, WW_U64) X(long long, WW_I64) X(unsigned long long, WW_U64) X(float, WW_F32) X(double, WW_F64)
// clang-format on

#ifdef __cplusplus

extern "C++" {
template <class T> struct ww_number_type { static const ww_type value = WW_BYTES; };
#define WW_NUMBER_TYPE(T, type)                                                                                        \
  template <> struct ww_number_type<T> { static const ww_type value = type; };
WW_NUMBER_TYPES(WW_NUMBER_TYPE)

static inline ww_status ww_view_fill_typed(ww_stream stream, const ww_view *view, const void *value) {
  return ww_view_fill_as(WW_BYTES, stream, view, value);
}

template <class T>
static inline __attribute__((always_inline)) ww_status ww_view_fill_typed(ww_stream stream, const ww_view *view,
                                                                          const T *value) {
  return ww_view_fill_as(ww_number_type<T>::value, stream, view, value);
}
}

#define ww_view_fill(...) ww_view_fill_typed(__VA_ARGS__)

#else

/* Compound literals hold commas, so the preprocessor cannot tell the view from the value, but the comma operator can.
 * Nothing here is evaluated; the assignment only keeps compilers from warning that the view has no effect. */
#define WW_LAST_OF(...) ((const void *){0} = __VA_ARGS__)
#define WW_NUMBER_TYPE(T, type) T * : type, const T * : type,
#define WW_TYPE_AT(...)                                                                                                \
  __extension__ _Generic((__typeof__(WW_LAST_OF(__VA_ARGS__)))0, WW_NUMBER_TYPES(WW_NUMBER_TYPE) default : WW_BYTES)
#define ww_view_fill(stream, ...) ww_view_fill_as(WW_TYPE_AT(__VA_ARGS__), stream, __VA_ARGS__)

#endif

#endif
