/* CUDA's integer intrinsics on the CPU. */
#ifndef WARPWRIGHT_CPU_INTEGERS_H
#define WARPWRIGHT_CPU_INTEGERS_H

WW_BUILTIN unsigned umin(unsigned a, unsigned b) { return a < b ? a : b; }
WW_BUILTIN unsigned umax(unsigned a, unsigned b) { return a > b ? a : b; }
WW_BUILTIN long long llmin(long long a, long long b) { return a < b ? a : b; }
WW_BUILTIN long long llmax(long long a, long long b) { return a > b ? a : b; }
WW_BUILTIN unsigned long long ullmin(unsigned long long a, unsigned long long b) { return a < b ? a : b; }
WW_BUILTIN unsigned long long ullmax(unsigned long long a, unsigned long long b) { return a > b ? a : b; }

WW_BUILTIN int __popc(unsigned x) { return __builtin_popcount(x); }
WW_BUILTIN int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
WW_BUILTIN int __clz(int x) { return x ? __builtin_clz((unsigned)x) : 32; }
WW_BUILTIN int __clzll(long long x) { return x ? __builtin_clzll((unsigned long long)x) : 64; }
WW_BUILTIN int __ffs(int x) { return __builtin_ffs(x); }
WW_BUILTIN int __ffsll(long long x) { return __builtin_ffsll(x); }

WW_BUILTIN unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return base < 32 && (mask >> base & 1) ? base : ~0u;
  const int step = offset > 0 ? 1 : -1;
  for (unsigned bit = base; bit < 32; bit += step)
    if ((mask >> bit & 1) && (offset -= step) == 0) return bit;
  return ~0u;
}

WW_BUILTIN unsigned long long __brevll(unsigned long long x) {
  unsigned long long reversed = 0;
  for (int bit = 0; bit < 64; bit++) reversed = reversed << 1 | (x >> bit & 1);
  return reversed;
}
WW_BUILTIN unsigned __brev(unsigned x) { return (unsigned)(__brevll(x) >> 32); }

inline uint64_t ww_cpu_join(unsigned low, unsigned high) { return (uint64_t)high << 32 | low; }

WW_BUILTIN unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned picked = 0;
  for (int i = 0; i < 4; i++)
    picked |= (unsigned)(ww_cpu_join(low, high) >> 8 * (selector >> 4 * i & 7) & 255) << 8 * i;
  return picked;
}

WW_BUILTIN unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return (unsigned)(ww_cpu_join(low, high) << umin(shift, 32) >> 32);
}
WW_BUILTIN unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return (unsigned)(ww_cpu_join(low, high) >> umin(shift, 32));
}
WW_BUILTIN unsigned __funnelshift_l(unsigned low, unsigned high, unsigned n) {
  return __funnelshift_lc(low, high, n & 31);
}
WW_BUILTIN unsigned __funnelshift_r(unsigned low, unsigned high, unsigned n) {
  return __funnelshift_rc(low, high, n & 31);
}

WW_BUILTIN int __mul24(int a, int b) {
  return (int)((int64_t)((int)((unsigned)a << 8) >> 8) * ((int)((unsigned)b << 8) >> 8));
}
WW_BUILTIN unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
WW_BUILTIN int __mulhi(int a, int b) { return (int)((int64_t)a * b >> 32); }
WW_BUILTIN unsigned __umulhi(unsigned a, unsigned b) { return (unsigned)((uint64_t)a * b >> 32); }
WW_BUILTIN long long __mul64hi(long long a, long long b) { return (long long)((__int128_t)a * b >> 64); }
WW_BUILTIN unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return (unsigned long long)((__uint128_t)a * b >> 64);
}

WW_BUILTIN unsigned __sad(int a, int b, unsigned sum) { return sum + (unsigned)llabs((long long)a - b); }
WW_BUILTIN unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + (a > b ? a - b : b - a); }
WW_BUILTIN int __hadd(int a, int b) { return (int)(((int64_t)a + b) >> 1); }
WW_BUILTIN int __rhadd(int a, int b) { return (int)(((int64_t)a + b + 1) >> 1); }
WW_BUILTIN unsigned __uhadd(unsigned a, unsigned b) { return (unsigned)(((uint64_t)a + b) >> 1); }
WW_BUILTIN unsigned __urhadd(unsigned a, unsigned b) { return (unsigned)(((uint64_t)a + b + 1) >> 1); }

WW_BUILTIN int __dp4a(char4 a, char4 b, int sum) {
  return (int)((unsigned)sum + (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w));
}
WW_BUILTIN unsigned __dp4a(uchar4 a, uchar4 b, unsigned sum) {
  return sum + (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
}
WW_BUILTIN int __dp4a(int a, int b, int sum) { return __dp4a(ww_bit_cast<char4>(a), ww_bit_cast<char4>(b), sum); }
WW_BUILTIN unsigned __dp4a(unsigned a, unsigned b, unsigned sum) {
  return __dp4a(ww_bit_cast<uchar4>(a), ww_bit_cast<uchar4>(b), sum);
}

/* Two halfwords or four bytes in one word. `result` is an expression of one pair of parts, the ints x and y. */

template <class Part> inline int ww_cpu_clamp(int value) {
  const int span = 1 << 8 * sizeof(Part), lowest = (Part)-1 < 0 ? -span / 2 : 0;
  return value < lowest ? lowest : value >= lowest + span ? lowest + span - 1 : value;
}

#define WW_PACKED(name, Type, parameters, second, combine, result)                                                     \
  WW_BUILTIN unsigned name parameters {                                                                                \
    using Part = Type;                                                                                                 \
    unsigned whole = 0;                                                                                                \
    for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(Part)) {                                                  \
      [[maybe_unused]] const int x = (Part)(a >> shift), y = (Part)((second) >> shift);                                \
      whole += (unsigned)(ww_unsigned<sizeof(Part)>)(result)combine;                                                   \
    }                                                                                                                  \
    return whole;                                                                                                      \
  }
/* clang-format off */
#define WW_PACKED_SIZES(name, sign, ...) \
  WW_PACKED(name##2, sign short, __VA_ARGS__) WW_PACKED(name##4, sign char, __VA_ARGS__)
#define WW_PACKED_1(name, result) WW_PACKED_SIZES(name, signed, (unsigned a), 0, << shift, result)
#define WW_PACKED_2(name, sign, result) WW_PACKED_SIZES(name, sign, (unsigned a, unsigned b), b, << shift, result)
#define WW_PACKED_SIGNS(name, result) WW_PACKED_2(name##s, signed, result) WW_PACKED_2(name##u, unsigned, result)
WW_PACKED_1(__vabs, abs(x))
WW_PACKED_1(__vabsss, ww_cpu_clamp<Part>(abs(x)))
WW_PACKED_1(__vneg, -x)
WW_PACKED_1(__vnegss, ww_cpu_clamp<Part>(-x))
WW_PACKED_2(__vadd, unsigned, x + y)
WW_PACKED_2(__vaddss, signed, ww_cpu_clamp<Part>(x + y))
WW_PACKED_2(__vaddus, unsigned, ww_cpu_clamp<Part>(x + y))
WW_PACKED_2(__vsub, unsigned, x - y)
WW_PACKED_2(__vsubss, signed, ww_cpu_clamp<Part>(x - y))
WW_PACKED_2(__vsubus, unsigned, ww_cpu_clamp<Part>(x - y))
WW_PACKED_2(__vavgu, unsigned, (x + y + 1) / 2)
WW_PACKED_2(__vhaddu, unsigned, (x + y) / 2)
WW_PACKED_2(__vcmpeq, unsigned, -(x == y))
WW_PACKED_2(__vcmpne, unsigned, -(x != y))
WW_PACKED_SIGNS(__vcmplt, -(x < y))
WW_PACKED_SIGNS(__vcmple, -(x <= y))
WW_PACKED_SIGNS(__vcmpgt, -(x > y))
WW_PACKED_SIGNS(__vcmpge, -(x >= y))
WW_PACKED_SIGNS(__vmin, x < y ? x : y)
WW_PACKED_SIGNS(__vmax, x > y ? x : y)
WW_PACKED_SIGNS(__vabsdiff, abs(x - y))
WW_PACKED_SIZES(__vsads, signed, (unsigned a, unsigned b), b, , abs(x - y))
WW_PACKED_SIZES(__vsadu, unsigned, (unsigned a, unsigned b), b, , abs(x - y))
/* clang-format on */
#undef WW_PACKED_SIGNS
#undef WW_PACKED_2
#undef WW_PACKED_1
#undef WW_PACKED_SIZES
#undef WW_PACKED

#endif
