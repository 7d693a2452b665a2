/* Conversions from a float, double or half to an integer, with the GPU's results on both back ends and in constant
 * expressions. Generated code mostly calls __float2int_rz and its like; this serves where it cannot. */
#ifndef WARPWRIGHT_CLAMPING_CUH
#define WARPWRIGHT_CLAMPING_CUH

#include <warpwright/traits.cuh>

/* PTX's cvt.rzi. It clamps to the integer's range. NaN gives only the top bit if either type has 8 bytes, else 0. */
template <class Integer, class Real> __host__ __device__ constexpr Integer ww_saturate(Real x) {
  constexpr Integer top_bit = (Integer)(1ull << (8 * sizeof(Integer) - 1));
  constexpr Integer lowest = top_bit < 1 ? top_bit : 0, highest = (Integer)~lowest;
  if (x != x) return sizeof(Real) == 8 || sizeof(Integer) == 8 ? top_bit : 0;
  return x <= (Real)lowest ? lowest : x >= (Real)highest ? highest : (Integer)x;
}

/* (To)x, for any two numbers. A float or double is clamped to a word and then cut down to a narrower integer, whereas
 * a half is clamped to the narrow range. */
template <class To, class From> __host__ __device__ constexpr To ww_convert(From x) {
  if constexpr (!ww_is_integer<To> || ww_is_same<To, bool> || !(ww_is_real<From> || ww_is_class<From>)) {
    return (To)x;
  } else {
#ifdef __CUDA_ARCH__
    if (!__builtin_is_constant_evaluated()) return (To)x;
#endif
    if constexpr (ww_is_class<From>)
      return ww_saturate<To>((float)x);
    else if constexpr (sizeof(To) < sizeof(int))
      return (To)ww_saturate<ww_either<((To)-1 < 1), int, unsigned>>(x);
    else
      return ww_saturate<To>(x);
  }
}

/* The operand of a cast or a compound assignment: (int)ww_clamping(x), or count[k++] += ww_clamping(x). */
template <class Real> struct ww_clamping {
  Real value;
  __host__ __device__ constexpr explicit ww_clamping(Real x) : value(x) {}
  template <class To> __host__ __device__ constexpr explicit operator To() const {
    return (To)ww_convert<ww_either<__is_enum(To), int, To>>(value);
  }
};

#define WW_CLAMPING_UPDATE(op)                                                                                         \
  template <class To, class Real> __host__ __device__ constexpr auto operator op##=(To &place, ww_clamping<Real> x) {  \
    auto value = place;                                                                                                \
    place = value = ww_convert<decltype(value)>(value op x.value);                                                     \
    return value;                                                                                                      \
  }
WW_CLAMPING_UPDATE(+)
WW_CLAMPING_UPDATE(-)
WW_CLAMPING_UPDATE(*)
WW_CLAMPING_UPDATE(/)
#undef WW_CLAMPING_UPDATE

#endif
