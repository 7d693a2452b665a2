/* The few tools for types that the device headers need. The standard library has them all, but its headers would take
 * longer to compile than most modules do. */
#ifndef WARPWRIGHT_TRAITS_CUH
#define WARPWRIGHT_TRAITS_CUH

#include <stddef.h>
#include <stdint.h>

namespace {

template <class A, class B> constexpr bool ww_is_same = false;
template <class A> constexpr bool ww_is_same<A, A> = true;

template <class T> constexpr bool ww_is_class = __is_class(T);
template <class T> constexpr bool ww_is_real = ww_is_same<T, float> || ww_is_same<T, double>;

/* bool and the character types count; enums do not. */
template <class T, class = void> constexpr bool ww_is_integer = false;
template <class T> constexpr bool ww_is_integer<T, decltype(void(~T()))> = !__is_enum(T) && !ww_is_class<T>;

template <bool condition, class Then, class Else> struct ww_choice { using type = Then; };
template <class Then, class Else> struct ww_choice<false, Then, Else> { using type = Else; };
template <bool condition, class Then, class Else> using ww_either = typename ww_choice<condition, Then, Else>::type;

/* T, for a parameter that is converted to T and has no say in what T is. */
template <class T> using ww_as = ww_either<true, T, void>;

/* T, for a template that exists only where `condition` holds. */
template <bool condition, class T> struct ww_condition {};
template <class T> struct ww_condition<true, T> { using type = T; };
template <bool condition, class T> using ww_if = typename ww_condition<condition, T>::type;

/* The unsigned integer of `bytes` bytes, or the widest one. */
template <size_t bytes>
using ww_unsigned =
    ww_either<bytes == 1, unsigned char,
              ww_either<bytes == 2, unsigned short, ww_either<bytes == 4, unsigned, unsigned long long>>>;

/* The type in which sums of T wrap round, as they do in the hardware. */
template <class T> using ww_wrapping = ww_either<ww_is_integer<T>, ww_unsigned<sizeof(T)>, T>;

/* Room for a T, as words that the hardware can move. */
template <class T, class Word> struct ww_words {
  static constexpr int count = (sizeof(T) + sizeof(Word) - 1) / sizeof(Word);
  Word word[count];
};

/* The widest words that a T's alignment allows. */
template <class T> using ww_chunks = ww_words<T, ww_either<(alignof(T) >= 16), uint4, ww_unsigned<alignof(T)>>>;

/* The checker's flags make a call of every memcpy, which is too slow for a cast. */
#ifdef WW_CPU_HOOKS
#define WW_COPY_BYTES __builtin_memcpy
#else
#define WW_COPY_BYTES memcpy
#endif

/* The same bytes as another type, cut short or padded with zeros. */
template <class To, class From> WW_INLINE To ww_bit_cast(const From &from) {
  To to{};
  WW_COPY_BYTES((void *)&to, (const void *)&from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

template <class T> WW_INLINE bool ww_same_bits(const T &a, const T &b) {
  using Words = ww_words<T, ww_unsigned<sizeof(T) % 8 == 0 ? 8 : 4>>;
  const Words left = ww_bit_cast<Words>(a), right = ww_bit_cast<Words>(b);
  bool same = true;
  WW_UNROLL
  for (int i = 0; i < Words::count; i++) same &= left.word[i] == right.word[i];
  return same;
}

} // namespace

#endif
