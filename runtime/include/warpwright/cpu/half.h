/* CUDA's functions of half and half2 on the CPU. Each computes in double, which holds a sum or product of halves
 * exactly, and rounds once. */
#ifndef WARPWRIGHT_CPU_HALF_H
#define WARPWRIGHT_CPU_HALF_H

template <class T> using ww_if_half = ww_if<ww_is_same<T, half>, half>;

inline double ww_cpu_wide(half x) { return (float)x; }

#define WW_HALF_OPERATOR(op)                                                                                           \
  template <class T> inline ww_if_half<T> operator op(T a, T b) { return half(ww_cpu_wide(a) op ww_cpu_wide(b)); }     \
  template <class T> inline ww_if_half<T> &operator op##=(T &a, ww_as<T> b) { return a = a op b; }
WW_HALF_OPERATOR(+)
WW_HALF_OPERATOR(-)
WW_HALF_OPERATOR(*)
WW_HALF_OPERATOR(/)
#undef WW_HALF_OPERATOR

template <class T> inline ww_if_half<T> operator-(T a) { return half(-ww_cpu_wide(a)); }
template <class T> inline ww_if_half<T> &operator++(T &a) { return a += half(1.0); }
template <class T> inline ww_if_half<T> &operator--(T &a) { return a -= half(1.0); }
template <class T> inline ww_if_half<T> operator++(T &a, int) {
  const T old = a;
  return ++a, old;
}
template <class T> inline ww_if_half<T> operator--(T &a, int) {
  const T old = a;
  return --a, old;
}

/* Conversions */

/* The nearest half, moved one step if it lies on the wrong side of `x`. */
inline half ww_cpu_round_half(float x, bool upwards) {
  const half nearest = half((double)x);
  if (upwards ? !((float)nearest < x) : !((float)nearest > x)) return nearest;
  return ww_bit_cast<half>((uint16_t)(ww_bit_cast<uint16_t>(nearest) + (upwards == (x > 0) ? 1 : -1)));
}

WW_BUILTIN half __float2half(float x) { return half((double)x); }
WW_BUILTIN half __float2half_rn(float x) { return half((double)x); }
WW_BUILTIN half __float2half_rz(float x) { return ww_cpu_round_half(x, x < 0); }
WW_BUILTIN half __float2half_ru(float x) { return ww_cpu_round_half(x, true); }
WW_BUILTIN half __float2half_rd(float x) { return ww_cpu_round_half(x, false); }
WW_BUILTIN half __double2half(double x) { return half(x); }
WW_BUILTIN half __int2half_rn(int x) { return half((double)x); }
WW_BUILTIN half __uint2half_rn(unsigned x) { return half((double)x); }
WW_BUILTIN float __half2float(half x) { return x; }
WW_BUILTIN int __half2int_rn(half x) { return __float2int_rn(x); }
WW_BUILTIN int __half2int_rz(half x) { return __float2int_rz(x); }
WW_BUILTIN int __half2int_ru(half x) { return __float2int_ru(x); }
WW_BUILTIN int __half2int_rd(half x) { return __float2int_rd(x); }
WW_BUILTIN unsigned __half2uint_rn(half x) { return __float2uint_rn(x); }
WW_BUILTIN unsigned __half2uint_rz(half x) { return __float2uint_rz(x); }
WW_BUILTIN unsigned __half2uint_ru(half x) { return __float2uint_ru(x); }
WW_BUILTIN unsigned __half2uint_rd(half x) { return __float2uint_rd(x); }
WW_BUILTIN short __half_as_short(half x) { return ww_bit_cast<short>(x); }
WW_BUILTIN unsigned short __half_as_ushort(half x) { return ww_bit_cast<unsigned short>(x); }
WW_BUILTIN half __short_as_half(short x) { return ww_bit_cast<half>(x); }
WW_BUILTIN half __ushort_as_half(unsigned short x) { return ww_bit_cast<half>(x); }

WW_BUILTIN half2 make_half2(half x, half y) { return half2(x, y); }
WW_BUILTIN half2 __halves2half2(half x, half y) { return half2(x, y); }
WW_BUILTIN half2 __half2half2(half x) { return half2(x, x); }
WW_BUILTIN half2 __floats2half2_rn(float x, float y) { return half2(half((double)x), half((double)y)); }
WW_BUILTIN half2 __float2half2_rn(float x) { return __floats2half2_rn(x, x); }
WW_BUILTIN half2 __float22half2_rn(float2 v) { return __floats2half2_rn(v.x, v.y); }
WW_BUILTIN float2 __half22float2(half2 v) { return {v.x, v.y}; }
WW_BUILTIN half __low2half(half2 v) { return v.x; }
WW_BUILTIN half __high2half(half2 v) { return v.y; }
WW_BUILTIN float __low2float(half2 v) { return v.x; }
WW_BUILTIN float __high2float(half2 v) { return v.y; }
WW_BUILTIN half2 __low2half2(half2 v) { return half2(v.x, v.x); }
WW_BUILTIN half2 __high2half2(half2 v) { return half2(v.y, v.y); }
WW_BUILTIN half2 __lowhigh2highlow(half2 v) { return half2(v.y, v.x); }
WW_BUILTIN half2 __lows2half2(half2 a, half2 b) { return half2(a.x, b.x); }
WW_BUILTIN half2 __highs2half2(half2 a, half2 b) { return half2(a.y, b.y); }

/* Arithmetic. `result` is an expression of the doubles x and y. */

#define WW_HALF_1(name, paired, result)                                                                                \
  WW_BUILTIN half name(half a) {                                                                                       \
    const double x = ww_cpu_wide(a);                                                                                   \
    return half(result);                                                                                               \
  }                                                                                                                    \
  WW_BUILTIN half2 paired(half2 a) { return half2(name(a.x), name(a.y)); }
#define WW_HALF_2(name, paired, Result, result)                                                                        \
  WW_BUILTIN Result name(half a, half b) {                                                                             \
    const double x = ww_cpu_wide(a), y = ww_cpu_wide(b);                                                               \
    return Result(result);                                                                                             \
  }                                                                                                                    \
  WW_BUILTIN half2 paired(half2 a, half2 b) {                                                                          \
    return half2(half((double)(float)name(a.x, b.x)), half((double)(float)name(a.y, b.y)));                            \
  }
#define WW_HALF_MATH(name) WW_HALF_1(h##name, h2##name, name(x))

WW_HALF_1(__hneg, __hneg2, -x)
WW_HALF_1(__habs, __habs2, fabs(x))
WW_HALF_1(hrsqrt, h2rsqrt, 1 / sqrt(x))
WW_HALF_1(hrcp, h2rcp, 1 / x)
WW_HALF_MATH(sqrt)
WW_HALF_MATH(exp)
WW_HALF_MATH(exp2)
WW_HALF_MATH(exp10)
WW_HALF_MATH(log)
WW_HALF_MATH(log2)
WW_HALF_MATH(log10)
WW_HALF_MATH(sin)
WW_HALF_MATH(cos)
WW_HALF_MATH(floor)
WW_HALF_MATH(ceil)
WW_HALF_MATH(trunc)
WW_HALF_MATH(rint)
WW_HALF_2(__hadd, __hadd2, half, x + y)
WW_HALF_2(__hsub, __hsub2, half, x - y)
WW_HALF_2(__hmul, __hmul2, half, (x * y))
WW_HALF_2(__hadd_rn, __hadd2_rn, half, x + y)
WW_HALF_2(__hsub_rn, __hsub2_rn, half, x - y)
WW_HALF_2(__hmul_rn, __hmul2_rn, half, (x * y))
WW_HALF_2(__hdiv, __h2div, half, x / y)
WW_HALF_2(__hmin, __hmin2, half, min(x, y))
WW_HALF_2(__hmax, __hmax2, half, max(x, y))
WW_HALF_2(__heq, __heq2, bool, x == y)
WW_HALF_2(__hne, __hne2, bool, __builtin_islessgreater(x, y))
WW_HALF_2(__hlt, __hlt2, bool, x < y)
WW_HALF_2(__hle, __hle2, bool, x <= y)
WW_HALF_2(__hgt, __hgt2, bool, x > y)
WW_HALF_2(__hge, __hge2, bool, x >= y)
#undef WW_HALF_MATH
#undef WW_HALF_2
#undef WW_HALF_1

WW_BUILTIN half __hfma(half a, half b, half c) { return half(ww_cpu_wide(a) * ww_cpu_wide(b) + ww_cpu_wide(c)); }
WW_BUILTIN half2 __hfma2(half2 a, half2 b, half2 c) { return half2(__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)); }
WW_BUILTIN bool __hisnan(half x) { return __builtin_isnan((float)x); }
WW_BUILTIN int __hisinf(half x) { return __builtin_isinf_sign((float)x); }

#endif
