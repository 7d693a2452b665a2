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

#endif
