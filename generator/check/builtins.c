/* The table of builtins. Whatever stands here must also exist on the CPU back end, in runtime/include. */
#include "check/builtins.h"

#include <string.h>

/* clang-format off */
#define CONSTANT(name, signature) {#name, BUILTIN_CONSTANT, signature}
#define PURE(name, signature) {#name, BUILTIN_PURE, signature}
#define EFFECT(name, signature) {#name, BUILTIN_EFFECT, signature}

/* sin, which C++ overloads, and sinf. */
#define MATH1(name) PURE(name, "real(real)"), PURE(name##f, "float(float)")
#define MATH2(name) PURE(name, "real(real, real)"), PURE(name##f, "float(float, float)")
#define MATH_TO(name, result) PURE(name, result "(real)"), PURE(name##f, result "(float)")
#define ROUNDED(name, signature) \
  PURE(name##_rn, signature), PURE(name##_rz, signature), PURE(name##_ru, signature), PURE(name##_rd, signature)
#define HALF1(name) PURE(h##name, "half(half)"), PURE(h2##name, "half2(half2)")
#define HALF2(name) PURE(__h##name, "half(half, half)"), PURE(__h##name##2, "half2(half2, half2)")
#define HALF_TEST(name) PURE(__h##name, "bool(half, half)"), PURE(__h##name##2, "half2(half2, half2)")
#define PACKED1(name) PURE(name##2, "unsigned(unsigned)"), PURE(name##4, "unsigned(unsigned)")
#define PACKED2(name) PURE(name##2, "unsigned(unsigned, unsigned)"), PURE(name##4, "unsigned(unsigned, unsigned)")
#define PACKED_SIGNS(name) PACKED2(name##s), PACKED2(name##u)
#define MAKE(stem, scalar) \
  {"make_" #stem "1", BUILTIN_MAKE_VECTOR, #stem "1(" scalar ")"}, \
  {"make_" #stem "2", BUILTIN_MAKE_VECTOR, #stem "2(" scalar ", " scalar ")"}, \
  {"make_" #stem "3", BUILTIN_MAKE_VECTOR, #stem "3(" scalar ", " scalar ", " scalar ")"}, \
  {"make_" #stem "4", BUILTIN_MAKE_VECTOR, #stem "4(" scalar ", " scalar ", " scalar ", " scalar ")"}
#define RAW_ATOMIC(name, signature) \
  EFFECT(name, signature), EFFECT(name##_block, signature), EFFECT(name##_system, signature)

static const Builtin builtins[] = {
  {"threadIdx", BUILTIN_THREAD_INDEX, "uint3"},
  {"blockIdx", BUILTIN_BLOCK_INDEX, "uint3"},
  {"blockDim", BUILTIN_BLOCK_SIZE, "dim3"},
  {"gridDim", BUILTIN_GRID_SIZE, "dim3"},
  CONSTANT(warpSize, "int = 32"),

  /* Collectives and atomics */
  {"warp_sum", BUILTIN_WARP_REDUCE, "addend(addend, width?)"},
  {"warp_min", BUILTIN_WARP_REDUCE, "addend(addend, width?)"},
  {"warp_max", BUILTIN_WARP_REDUCE, "addend(addend, width?)"},
  {"warp_any", BUILTIN_WARP_REDUCE, "bool(bool, width?)"},
  {"warp_all", BUILTIN_WARP_REDUCE, "bool(bool, width?)"},
  {"warp_ballot", BUILTIN_WARP_REDUCE, "unsigned(bool, width?)"},
  {"warp_scan", BUILTIN_WARP_SCAN, "addend(addend, width?)"},
  {"warp_match", BUILTIN_WARP_MATCH, "unsigned(addend, width?)"},
  {"warp_shuffle", BUILTIN_WARP_SHUFFLE, "T(T, int, width?)"},
  {"warp_shuffle_up", BUILTIN_WARP_SHUFFLE_UP, "T(T, int, width?)"},
  {"warp_shuffle_down", BUILTIN_WARP_SHUFFLE_DOWN, "T(T, int, width?)"},
  {"warp_shuffle_xor", BUILTIN_WARP_SHUFFLE_XOR, "T(T, int, width?)"},
  {"warp_sync", BUILTIN_WARP_SYNC, "void(width?)"},
  {"warp_uniform", BUILTIN_WARP_UNIFORM, "T(T, width?)"},
  {"warp_lane", BUILTIN_WARP_LANE, "int()"},
  {"block_sum", BUILTIN_BLOCK_REDUCE, "addend(addend)"},
  {"block_min", BUILTIN_BLOCK_REDUCE, "addend(addend)"},
  {"block_max", BUILTIN_BLOCK_REDUCE, "addend(addend)"},
  {"block_scan", BUILTIN_BLOCK_SCAN, "addend(addend)"},
  {"block_sync", BUILTIN_BLOCK_SYNC, "void()"},
  {"block_uniform", BUILTIN_BLOCK_UNIFORM, "T(T)"},
  {"atomic_add", BUILTIN_ATOMIC, "T(T, T)"},
  {"atomic_min", BUILTIN_ATOMIC, "T(T, T)"},
  {"atomic_max", BUILTIN_ATOMIC, "T(T, T)"},
  {"atomic_exchange", BUILTIN_ATOMIC, "T(T, T)"},
  {"atomic_compare_exchange", BUILTIN_ATOMIC, "T(T, T, T)"},
  {"atomic_update", BUILTIN_ATOMIC_UPDATE, "T(T, ...)"},

  /* CUDA's synchronisation */
  {"__syncthreads", BUILTIN_RAW_BARRIER, "void()"},
  {"__syncthreads_count", BUILTIN_RAW_BARRIER, "int(int)"},
  {"__syncthreads_and", BUILTIN_RAW_BARRIER, "int(int)"},
  {"__syncthreads_or", BUILTIN_RAW_BARRIER, "int(int)"},
  {"__ballot_sync", BUILTIN_RAW_VOTE, "unsigned(unsigned, int)"},
  {"__any_sync", BUILTIN_RAW_VOTE, "int(unsigned, int)"},
  {"__all_sync", BUILTIN_RAW_VOTE, "int(unsigned, int)"},
  {"__uni_sync", BUILTIN_RAW_VOTE, "int(unsigned, int)"},
  {"__reduce_add_sync", BUILTIN_RAW_VOTE, "word(unsigned, word)"},
  {"__reduce_min_sync", BUILTIN_RAW_VOTE, "word(unsigned, word)"},
  {"__reduce_max_sync", BUILTIN_RAW_VOTE, "word(unsigned, word)"},
  {"__reduce_and_sync", BUILTIN_RAW_VOTE, "unsigned(unsigned, unsigned)"},
  {"__reduce_or_sync", BUILTIN_RAW_VOTE, "unsigned(unsigned, unsigned)"},
  {"__reduce_xor_sync", BUILTIN_RAW_VOTE, "unsigned(unsigned, unsigned)"},
  {"__shfl_sync", BUILTIN_RAW_SHUFFLE, "word(unsigned, word, int, int?)"},
  {"__shfl_up_sync", BUILTIN_RAW_WARP, "word(unsigned, word, unsigned, int?)"},
  {"__shfl_down_sync", BUILTIN_RAW_WARP, "word(unsigned, word, unsigned, int?)"},
  {"__shfl_xor_sync", BUILTIN_RAW_WARP, "word(unsigned, word, int, int?)"},
  {"__match_any_sync", BUILTIN_RAW_WARP, "unsigned(unsigned, word)"},
  {"__match_all_sync", BUILTIN_RAW_WARP, "unsigned(unsigned, word, int *)"},
  {"__syncwarp", BUILTIN_RAW_WARP, "void(unsigned?)"},
  EFFECT(__activemask, "unsigned()"), EFFECT(__threadfence, "void()"), EFFECT(__threadfence_block, "void()"),
  EFFECT(__threadfence_system, "void()"), EFFECT(__nanosleep, "void(unsigned)"),

  /* CUDA's atomics, loads and stores */
  RAW_ATOMIC(atomicAdd, "T(T *, T)"), RAW_ATOMIC(atomicSub, "T(T *, T)"), RAW_ATOMIC(atomicExch, "T(T *, T)"),
  RAW_ATOMIC(atomicMin, "T(T *, T)"), RAW_ATOMIC(atomicMax, "T(T *, T)"), RAW_ATOMIC(atomicAnd, "T(T *, T)"),
  RAW_ATOMIC(atomicOr, "T(T *, T)"), RAW_ATOMIC(atomicXor, "T(T *, T)"), RAW_ATOMIC(atomicCAS, "T(T *, T, T)"),
  RAW_ATOMIC(atomicInc, "unsigned(unsigned *, unsigned)"), RAW_ATOMIC(atomicDec, "unsigned(unsigned *, unsigned)"),
  {"__ldg", BUILTIN_LOAD, "T(const T *)"}, {"__ldca", BUILTIN_LOAD, "T(const T *)"},
  {"__ldcg", BUILTIN_LOAD, "T(const T *)"}, {"__ldcs", BUILTIN_LOAD, "T(const T *)"},
  {"__ldlu", BUILTIN_LOAD, "T(const T *)"}, {"__ldcv", BUILTIN_LOAD, "T(const T *)"},
  EFFECT(__stwb, "void(T *, T)"), EFFECT(__stcg, "void(T *, T)"), EFFECT(__stcs, "void(T *, T)"),
  EFFECT(__stwt, "void(T *, T)"),

  /* The C library, and hints */
  EFFECT(printf, "int(const char *, ...)"), EFFECT(assert, "void(bool)"), EFFECT(__trap, "void()"),
  EFFECT(memcpy, "void *(void *, const void *, size_t)"), EFFECT(memset, "void *(void *, int, size_t)"),
  EFFECT(clock, "clock_t()"), EFFECT(clock64, "long long()"), PURE(__builtin_expect, "long(long, long)"),
  EFFECT(__builtin_assume, "void(bool)"), EFFECT(__builtin_unreachable, "void()"),

  /* The math library */
  PURE(min, "number(number, number)"), PURE(max, "number(number, number)"), PURE(abs, "number(number)"),
  PURE(umin, "unsigned(unsigned, unsigned)"), PURE(umax, "unsigned(unsigned, unsigned)"),
  PURE(llmin, "long long(long long, long long)"), PURE(llmax, "long long(long long, long long)"),
  PURE(ullmin, "unsigned long long(unsigned long long, unsigned long long)"),
  PURE(ullmax, "unsigned long long(unsigned long long, unsigned long long)"),
  PURE(labs, "long(long)"), PURE(llabs, "long long(long long)"),
  MATH1(sqrt), MATH1(rsqrt), MATH1(cbrt), MATH1(rcbrt), MATH1(fabs), MATH1(floor), MATH1(ceil), MATH1(trunc),
  MATH1(round), MATH1(rint), MATH1(nearbyint), MATH1(exp), MATH1(exp2), MATH1(exp10), MATH1(expm1), MATH1(log),
  MATH1(log2), MATH1(log10), MATH1(log1p), MATH1(logb), MATH1(sin), MATH1(cos), MATH1(tan), MATH1(sinpi),
  MATH1(cospi), MATH1(asin), MATH1(acos), MATH1(atan), MATH1(sinh), MATH1(cosh), MATH1(tanh), MATH1(asinh),
  MATH1(acosh), MATH1(atanh), MATH1(erf), MATH1(erfc), MATH1(erfcx), MATH1(erfinv), MATH1(erfcinv), MATH1(normcdf),
  MATH1(normcdfinv), MATH1(lgamma), MATH1(tgamma), MATH1(j0), MATH1(j1), MATH1(y0), MATH1(y1),
  MATH2(fmin), MATH2(fmax), MATH2(fdim), MATH2(fmod), MATH2(remainder), MATH2(pow), MATH2(atan2), MATH2(hypot),
  MATH2(copysign), MATH2(nextafter),
  MATH_TO(ilogb, "int"), MATH_TO(lrint, "long"), MATH_TO(lround, "long"), MATH_TO(llrint, "long long"),
  MATH_TO(llround, "long long"),
  PURE(fma, "real(real, real, real)"), PURE(fmaf, "float(float, float, float)"),
  PURE(ldexp, "real(real, int)"), PURE(ldexpf, "float(float, int)"),
  PURE(scalbn, "real(real, int)"), PURE(scalbnf, "float(float, int)"),
  PURE(rhypot, "double(double, double)"), PURE(rhypotf, "float(float, float)"),
  PURE(norm3d, "double(double, double, double)"), PURE(norm3df, "float(float, float, float)"),
  PURE(rnorm3d, "double(double, double, double)"), PURE(rnorm3df, "float(float, float, float)"),
  PURE(norm4d, "double(double, double, double, double)"), PURE(norm4df, "float(float, float, float, float)"),
  PURE(rnorm4d, "double(double, double, double, double)"), PURE(rnorm4df, "float(float, float, float, float)"),
  PURE(jn, "real(int, real)"), PURE(jnf, "float(int, float)"), PURE(yn, "real(int, real)"),
  PURE(ynf, "float(int, float)"),
  PURE(fdividef, "float(float, float)"), PURE(nan, "double(const char *)"), PURE(nanf, "float(const char *)"),
  PURE(isnan, "bool(real)"), PURE(isinf, "bool(real)"), PURE(isfinite, "bool(real)"), PURE(signbit, "bool(real)"),
  EFFECT(sincos, "void(real, T *, T *)"), EFFECT(sincosf, "void(float, float *, float *)"),
  EFFECT(sincospi, "void(real, T *, T *)"), EFFECT(sincospif, "void(float, float *, float *)"),
  EFFECT(frexp, "real(real, int *)"), EFFECT(frexpf, "float(float, int *)"),
  EFFECT(modf, "T(real, T *)"), EFFECT(modff, "float(float, float *)"),
  EFFECT(remquo, "real(real, real, int *)"), EFFECT(remquof, "float(float, float, int *)"),

  /* Float intrinsics */
  PURE(__expf, "float(float)"), PURE(__exp10f, "float(float)"), PURE(__logf, "float(float)"),
  PURE(__log2f, "float(float)"), PURE(__log10f, "float(float)"), PURE(__sinf, "float(float)"),
  PURE(__cosf, "float(float)"), PURE(__tanf, "float(float)"), PURE(__saturatef, "float(float)"),
  PURE(__powf, "float(float, float)"), PURE(__fdividef, "float(float, float)"), PURE(__frsqrt_rn, "float(float)"),
  EFFECT(__sincosf, "void(float, float *, float *)"),
  ROUNDED(__fadd, "float(float, float)"), ROUNDED(__fsub, "float(float, float)"),
  ROUNDED(__fmul, "float(float, float)"), ROUNDED(__fdiv, "float(float, float)"),
  ROUNDED(__fmaf, "float(float, float, float)"), ROUNDED(__frcp, "float(float)"), ROUNDED(__fsqrt, "float(float)"),
  ROUNDED(__dadd, "double(double, double)"), ROUNDED(__dsub, "double(double, double)"),
  ROUNDED(__dmul, "double(double, double)"), ROUNDED(__ddiv, "double(double, double)"),
  ROUNDED(__fma, "double(double, double, double)"), ROUNDED(__drcp, "double(double)"),
  ROUNDED(__dsqrt, "double(double)"),

  /* Conversions */
  PURE(__float_as_int, "int(float)"), PURE(__float_as_uint, "unsigned(float)"), PURE(__int_as_float, "float(int)"),
  PURE(__uint_as_float, "float(unsigned)"), PURE(__double_as_longlong, "long long(double)"),
  PURE(__longlong_as_double, "double(long long)"), PURE(__double2hiint, "int(double)"),
  PURE(__double2loint, "int(double)"), PURE(__hiloint2double, "double(int, int)"),
  ROUNDED(__float2int, "int(float)"), ROUNDED(__float2uint, "unsigned(float)"),
  ROUNDED(__float2ll, "long long(float)"), ROUNDED(__float2ull, "unsigned long long(float)"),
  ROUNDED(__double2int, "int(double)"), ROUNDED(__double2uint, "unsigned(double)"),
  ROUNDED(__double2ll, "long long(double)"), ROUNDED(__double2ull, "unsigned long long(double)"),
  ROUNDED(__double2float, "float(double)"), ROUNDED(__int2float, "float(int)"),
  ROUNDED(__uint2float, "float(unsigned)"), ROUNDED(__ll2float, "float(long long)"),
  ROUNDED(__ull2float, "float(unsigned long long)"), ROUNDED(__ll2double, "double(long long)"),
  ROUNDED(__ull2double, "double(unsigned long long)"),
  PURE(__int2double_rn, "double(int)"), PURE(__uint2double_rn, "double(unsigned)"),

  /* Integer intrinsics */
  PURE(__popc, "int(unsigned)"), PURE(__popcll, "int(unsigned long long)"), PURE(__clz, "int(int)"),
  PURE(__clzll, "int(long long)"), PURE(__ffs, "int(int)"), PURE(__ffsll, "int(long long)"),
  PURE(__fns, "unsigned(unsigned, unsigned, int)"), PURE(__brev, "unsigned(unsigned)"),
  PURE(__brevll, "unsigned long long(unsigned long long)"), PURE(__byte_perm, "unsigned(unsigned, unsigned, unsigned)"),
  PURE(__mul24, "int(int, int)"), PURE(__umul24, "unsigned(unsigned, unsigned)"), PURE(__mulhi, "int(int, int)"),
  PURE(__umulhi, "unsigned(unsigned, unsigned)"), PURE(__mul64hi, "long long(long long, long long)"),
  PURE(__umul64hi, "unsigned long long(unsigned long long, unsigned long long)"),
  PURE(__sad, "unsigned(int, int, unsigned)"), PURE(__usad, "unsigned(unsigned, unsigned, unsigned)"),
  PURE(__rhadd, "int(int, int)"), PURE(__uhadd, "unsigned(unsigned, unsigned)"),
  PURE(__urhadd, "unsigned(unsigned, unsigned)"), PURE(__dp4a, "word(T, T, word)"),
  PURE(__funnelshift_l, "unsigned(unsigned, unsigned, unsigned)"),
  PURE(__funnelshift_lc, "unsigned(unsigned, unsigned, unsigned)"),
  PURE(__funnelshift_r, "unsigned(unsigned, unsigned, unsigned)"),
  PURE(__funnelshift_rc, "unsigned(unsigned, unsigned, unsigned)"),

  /* Two halfwords or four bytes in one word */
  PACKED1(__vabs), PACKED1(__vabsss), PACKED1(__vneg), PACKED1(__vnegss), PACKED2(__vadd), PACKED2(__vaddss),
  PACKED2(__vaddus), PACKED2(__vsub), PACKED2(__vsubss), PACKED2(__vsubus), PACKED2(__vavgu), PACKED2(__vhaddu),
  PACKED2(__vcmpeq), PACKED2(__vcmpne), PACKED_SIGNS(__vcmplt), PACKED_SIGNS(__vcmple), PACKED_SIGNS(__vcmpgt),
  PACKED_SIGNS(__vcmpge), PACKED_SIGNS(__vmin), PACKED_SIGNS(__vmax), PACKED_SIGNS(__vabsdiff), PACKED_SIGNS(__vsad),

  /* half and half2 */
  PURE(__float2half, "half(float)"), ROUNDED(__float2half, "half(float)"), PURE(__double2half, "half(double)"),
  PURE(__half2float, "float(half)"), PURE(__int2half_rn, "half(int)"), PURE(__uint2half_rn, "half(unsigned)"),
  ROUNDED(__half2int, "int(half)"), PURE(__half_as_short, "short(half)"), PURE(__short_as_half, "half(short)"),
  PURE(__half_as_ushort, "unsigned short(half)"), PURE(__ushort_as_half, "half(unsigned short)"),
  PURE(__float2half2_rn, "half2(float)"), PURE(__floats2half2_rn, "half2(float, float)"),
  PURE(__float22half2_rn, "half2(float2)"), PURE(__half22float2, "float2(half2)"), PURE(__half2half2, "half2(half)"),
  PURE(__halves2half2, "half2(half, half)"), PURE(__low2half, "half(half2)"), PURE(__high2half, "half(half2)"),
  PURE(__low2float, "float(half2)"), PURE(__high2float, "float(half2)"), PURE(__low2half2, "half2(half2)"),
  PURE(__high2half2, "half2(half2)"), PURE(__lowhigh2highlow, "half2(half2)"),
  PURE(__lows2half2, "half2(half2, half2)"), PURE(__highs2half2, "half2(half2, half2)"),
  PURE(__hadd, "number(number, number)"), PURE(__hadd2, "half2(half2, half2)"), HALF2(sub), HALF2(mul), HALF2(min),
  HALF2(max), PURE(__hdiv, "half(half, half)"), PURE(__h2div, "half2(half2, half2)"),
  PURE(__hfma, "half(half, half, half)"), PURE(__hfma2, "half2(half2, half2, half2)"),
  PURE(__hneg, "half(half)"), PURE(__hneg2, "half2(half2)"), PURE(__habs, "half(half)"), PURE(__habs2, "half2(half2)"),
  HALF_TEST(eq), HALF_TEST(ne), HALF_TEST(lt), HALF_TEST(le), HALF_TEST(gt), HALF_TEST(ge),
  PURE(__hadd_rn, "half(half, half)"), PURE(__hsub_rn, "half(half, half)"), PURE(__hmul_rn, "half(half, half)"),
  PURE(__hadd2_rn, "half2(half2, half2)"), PURE(__hsub2_rn, "half2(half2, half2)"),
  PURE(__hmul2_rn, "half2(half2, half2)"), ROUNDED(__half2uint, "unsigned(half)"),
  PURE(__hisnan, "bool(half)"), PURE(__hisinf, "int(half)"),
  HALF1(sqrt), HALF1(rsqrt), HALF1(rcp), HALF1(exp), HALF1(exp2), HALF1(exp10), HALF1(log), HALF1(log2), HALF1(log10),
  HALF1(sin), HALF1(cos), HALF1(floor), HALF1(ceil), HALF1(trunc), HALF1(rint),

  /* Vectors */
  MAKE(float, "float"), MAKE(double, "double"), MAKE(int, "int"), MAKE(uint, "unsigned"), MAKE(char, "signed char"),
  MAKE(uchar, "unsigned char"), MAKE(short, "short"), MAKE(ushort, "unsigned short"), MAKE(long, "long"),
  MAKE(ulong, "unsigned long"), MAKE(longlong, "long long"), MAKE(ulonglong, "unsigned long long"),
  {"make_half2", BUILTIN_MAKE_VECTOR, "half2(half, half)"},

  /* Constants of <stddef.h>, <math.h>, <float.h>, <limits.h> and <stdint.h> */
  CONSTANT(NULL, "nullptr_t"), CONSTANT(nullptr, "nullptr_t"),
  CONSTANT(INFINITY, "float"), CONSTANT(NAN, "float"), CONSTANT(HUGE_VALF, "float"), CONSTANT(HUGE_VAL, "double"),
  CONSTANT(M_PI, "double"), CONSTANT(M_PI_2, "double"), CONSTANT(M_PI_4, "double"), CONSTANT(M_1_PI, "double"),
  CONSTANT(M_2_PI, "double"), CONSTANT(M_2_SQRTPI, "double"), CONSTANT(M_SQRT2, "double"),
  CONSTANT(M_SQRT1_2, "double"), CONSTANT(M_E, "double"), CONSTANT(M_LOG2E, "double"), CONSTANT(M_LOG10E, "double"),
  CONSTANT(M_LN2, "double"), CONSTANT(M_LN10, "double"),
  CONSTANT(FLT_MAX, "float"), CONSTANT(FLT_MIN, "float"), CONSTANT(FLT_EPSILON, "float"),
  CONSTANT(DBL_MAX, "double"), CONSTANT(DBL_MIN, "double"), CONSTANT(DBL_EPSILON, "double"),
  CONSTANT(FLT_TRUE_MIN, "float"), CONSTANT(DBL_TRUE_MIN, "double"), CONSTANT(FLT_RADIX, "int = 2"),
  CONSTANT(FLT_MANT_DIG, "int = 24"), CONSTANT(FLT_DIG, "int = 6"), CONSTANT(FLT_MAX_EXP, "int = 128"),
  CONSTANT(FLT_MIN_EXP, "int = -125"), CONSTANT(DBL_MANT_DIG, "int = 53"), CONSTANT(DBL_DIG, "int = 15"),
  CONSTANT(DBL_MAX_EXP, "int = 1024"), CONSTANT(DBL_MIN_EXP, "int = -1021"), CONSTANT(RAND_MAX, "int = 0x7fffffff"),
  CONSTANT(CHAR_MIN, "int = -128"), CONSTANT(CHAR_MAX, "int = 127"), CONSTANT(UINTPTR_MAX, "uintptr_t = -1"),
  CONSTANT(INTPTR_MAX, "long = 0x7fffffffffffffff"), CONSTANT(PTRDIFF_MAX, "long = 0x7fffffffffffffff"),
  CONSTANT(CHAR_BIT, "int = 8"), CONSTANT(SCHAR_MIN, "int = -128"), CONSTANT(SCHAR_MAX, "int = 127"),
  CONSTANT(UCHAR_MAX, "int = 255"), CONSTANT(SHRT_MIN, "int = -32768"), CONSTANT(SHRT_MAX, "int = 32767"),
  CONSTANT(USHRT_MAX, "int = 65535"), CONSTANT(INT_MIN, "int = -0x80000000"), CONSTANT(INT_MAX, "int = 0x7fffffff"),
  CONSTANT(UINT_MAX, "unsigned = 0xffffffff"), CONSTANT(LONG_MIN, "long = -0x8000000000000000"),
  CONSTANT(LONG_MAX, "long = 0x7fffffffffffffff"), CONSTANT(ULONG_MAX, "unsigned long = -1"),
  CONSTANT(LLONG_MIN, "long long = -0x8000000000000000"), CONSTANT(LLONG_MAX, "long long = 0x7fffffffffffffff"),
  CONSTANT(ULLONG_MAX, "unsigned long long = -1"), CONSTANT(SIZE_MAX, "size_t = -1"),
  CONSTANT(INT8_MIN, "int = -128"), CONSTANT(INT8_MAX, "int = 127"), CONSTANT(UINT8_MAX, "int = 255"),
  CONSTANT(INT16_MIN, "int = -32768"), CONSTANT(INT16_MAX, "int = 32767"), CONSTANT(UINT16_MAX, "int = 65535"),
  CONSTANT(INT32_MIN, "int = -0x80000000"), CONSTANT(INT32_MAX, "int = 0x7fffffff"),
  CONSTANT(UINT32_MAX, "unsigned = 0xffffffff"), CONSTANT(INT64_MIN, "int64_t = -0x8000000000000000"),
  CONSTANT(INT64_MAX, "int64_t = 0x7fffffffffffffff"), CONSTANT(UINT64_MAX, "uint64_t = -1"),
};
/* clang-format on */

const Builtin *builtin_find(const char *name) {
  for (size_t i = 0; i < COUNT_OF(builtins); i++)
    if (builtins[i].name[0] == name[0] && strcmp(builtins[i].name, name) == 0) return &builtins[i];
  return NULL;
}

const Builtin *builtin_table(size_t *count) {
  *count = COUNT_OF(builtins);
  return builtins;
}

void builtin_offer_names(Speller *speller) {
  for (size_t i = 0; i < COUNT_OF(builtins); i++) speller_offer(speller, builtins[i].name);
}

bool builtin_is_function(const Builtin *builtin) { return builtin->kind >= BUILTIN_PURE; }

bool builtin_is_warp_collective(const Builtin *builtin) {
  return builtin->kind >= BUILTIN_WARP_REDUCE && builtin->kind <= BUILTIN_WARP_SYNC;
}

bool builtin_is_block_wide(const Builtin *builtin) {
  return (builtin->kind >= BUILTIN_BLOCK_REDUCE && builtin->kind <= BUILTIN_BLOCK_SYNC) ||
         builtin->kind == BUILTIN_RAW_BARRIER;
}
