/* CUDA's vector types, half and __align__, for the headers of modules. It is C99 and valid C++, and may come before or
 * after cuda_runtime.h. Where CUDA's headers can be found, the types are theirs; elsewhere they are look-alikes with
 * the same sizes and alignments. */
#ifndef WARPWRIGHT_TYPES_H
#define WARPWRIGHT_TYPES_H

#include <stdint.h>
#include <warpwright/vector_structs.h>

#if defined(__cplusplus) && __has_include(<cuda_fp16.h>)

#include <cuda_fp16.h>

#else

/* The bits of the half that is nearest to `value`; a tie goes to the even one. */
static inline uint16_t ww_half_bits(double value) {
  const int sign = __builtin_signbit(value) ? 0x8000 : 0;
  const double size = __builtin_fabs(value);
  if (__builtin_isnan(value)) return 0x7fff;
  if (size >= 65520) return (uint16_t)(sign | 0x7c00);
  int exponent = -13;
  if (size >= 1.0 / 16384) (void)__builtin_frexp(size, &exponent);
  /* The leading bit of the significand, and a carry out of it, add to the exponent. */
  return (uint16_t)(sign | (((exponent + 13) << 10) + (int)__builtin_rint(__builtin_ldexp(size, 11 - exponent))));
}

static inline float ww_half_value(uint16_t bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const float size = exponent == 31  ? (fraction ? __builtin_nanf("") : __builtin_inff())
                     : exponent == 0 ? __builtin_ldexpf((float)fraction, -24)
                                     : __builtin_ldexpf((float)(fraction + 1024), exponent - 25);
  return bits >> 15 ? -size : size;
}

typedef struct __half {
  uint16_t bits;
#ifdef __cplusplus
  __half() = default;
  __half(double value) : bits(ww_half_bits(value)) {}
  /* As templates, these two leave the type trivially copyable. */
  template <class = void> __half(const volatile __half &other) : bits(other.bits) {}
  template <class = void> void operator=(__half other) volatile { bits = other.bits; }
  operator float() const { return ww_half_value(bits); }
#endif
} __half;

typedef struct __align__(4) __half2 {
  __half x, y;
#ifdef __cplusplus
  __half2() = default;
  __half2(__half low, __half high) : x(low), y(high) {}
#endif
}
__half2;

typedef __half half;
typedef __half2 half2;

#endif

#endif
