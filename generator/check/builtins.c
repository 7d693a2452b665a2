/* The table of builtins. Whatever stands here must also exist on the CPU back end, in runtime/include. */
#include "check/builtins.h"

#include <string.h>

/* clang-format off */
#define CONSTANT(name, signature) {#name, BUILTIN_CONSTANT, signature, 0, 0, OVERLOADS_ALL}
#define COORDINATE(name, kind, signature) {#name, kind, signature, BUILTIN_SEES_BLOCK, 0, OVERLOADS_ALL}
#define FUNCTION(name, kind, signature, traits, operands) \
  {#name, kind, signature, BUILTIN_IS_FUNCTION | (traits), operands, OVERLOADS_ALL}
#define OVERLOADED(name, kind, signature, traits, set) \
  {#name, kind, signature, BUILTIN_IS_FUNCTION | (traits), 0, OVERLOADS_##set}
#define PURE(name, signature) FUNCTION(name, BUILTIN_PURE, signature, 0, 0)
#define PURE_AS(name, signature, trait) FUNCTION(name, BUILTIN_PURE, signature, trait, 0)
#define EXTREMES(least, greatest, signature) \
  PURE_AS(least, signature, BUILTIN_TAKES_LEAST), PURE_AS(greatest, signature, BUILTIN_TAKES_GREATEST)
#define LOAD(name) \
  OVERLOADED(name, BUILTIN_LOAD, "T(const T *)", BUILTIN_READS_MEMORY | BUILTIN_MAY_WAIT, CACHED_ACCESS)

/* It changes nothing but what its caller hands it, as sincosf does. */
#define OUTPUTS_AS(name, signature, set) \
  OVERLOADED(name, BUILTIN_EFFECT, signature, BUILTIN_HAS_EFFECTS | BUILTIN_READS_MEMORY | BUILTIN_WRITES_POINTERS, set)
#define OUTPUTS(name, signature) OUTPUTS_AS(name, signature, ALL)

enum {
  ADDED = BUILTIN_IS_OWN | BUILTIN_IS_ADDED,
  IMPURE = BUILTIN_HAS_EFFECTS | BUILTIN_IS_IMPURE,
  COMMUNICATES = IMPURE | BUILTIN_ORDERS_MEMORY | BUILTIN_MAY_WAIT,
  IN_WARP = IMPURE | BUILTIN_MAY_WAIT | BUILTIN_SEES_WARP,
  IN_BLOCK = COMMUNICATES | BUILTIN_SEES_BLOCK | BUILTIN_NEEDS_BLOCK,
};
#define EFFECT(name, signature, traits) FUNCTION(name, BUILTIN_EFFECT, signature, IMPURE | (traits), 0)
#define STORE(name) \
  OVERLOADED(name, BUILTIN_EFFECT, "void(T *, T)", COMMUNICATES | BUILTIN_WRITES_POINTERS, CACHED_ACCESS)
#define WARP(name, kind, signature, traits, operands) \
  FUNCTION(name, kind, signature, BUILTIN_IS_OWN | IN_WARP | BUILTIN_GETS_MASK | (traits), operands)
#define WARP_REDUCE(name, trait) WARP(name, BUILTIN_WARP_REDUCE, "addend(addend, width?)", BUILTIN_PROMOTES | (trait), 1)
#define SHUFFLE(name, kind) WARP(name, kind, "T(T, int, width?)", BUILTIN_IS_SHUFFLE, 2)
#define BLOCK(name, kind, trait) \
  FUNCTION(name, kind, "addend(addend)", BUILTIN_IS_OWN | IN_BLOCK | BUILTIN_USES_SCRATCH | BUILTIN_PROMOTES | (trait), 1)
#define ATOMIC(name, kind, signature, trait) \
  FUNCTION(name, kind, signature, BUILTIN_IS_OWN | IMPURE | BUILTIN_MAY_WAIT | BUILTIN_IS_ATOMIC | (trait), 0)
#define BARRIER(name, signature) FUNCTION(name, BUILTIN_RAW_BARRIER, signature, IN_BLOCK, 0)
#define RAW_AS(name, kind, signature, traits, set) \
  OVERLOADED(name, kind, signature, IN_WARP | BUILTIN_TAKES_MASK | (traits), set)
#define RAW(name, kind, signature, traits) RAW_AS(name, kind, signature, traits, ALL)

/* sin, which C++ overloads, and sinf. */
#define MATH1(name) PURE(name, "real(real)"), PURE(name##f, "float(float)")
#define MATH2(name) PURE(name, "real(real, real)"), PURE(name##f, "float(float, float)")
#define MATH_TO(name, result) PURE(name, result "(real)"), PURE(name##f, result "(float)")
#define OWN(name, signature) PURE_AS(name, signature, ADDED)
#define COMPLEX1(name) OWN(ww_##name, "complex(complex)"), OWN(ww_##name##f, "ww_complex_float(ww_complex_float)")
#define COMPLEX_TO_REAL(name) OWN(ww_##name, "real(complex)"), OWN(ww_##name##f, "float(ww_complex_float)")
#define COMPLEX_FAMILY(name) COMPLEX1(c##name), COMPLEX1(c##name##h), COMPLEX1(ca##name), COMPLEX1(ca##name##h)
#define ROUNDED(name, signature) \
  PURE(name##_rn, signature), PURE(name##_rz, signature), PURE(name##_ru, signature), PURE(name##_rd, signature)
#define HALF1(name) PURE(h##name, "small(small)"), PURE(h2##name, "pair(pair)")
#define HALF2(name) PURE(__h##name, "small(small, small)"), PURE(__h##name##2, "pair(pair, pair)")
#define HALF_TEST(name) PURE(__h##name, "bool(small, small)"), PURE(__h##name##2, "pair(pair, pair)")
#define CONVERSIONS(T) \
  PURE(__float2##T, #T "(float)"), ROUNDED(__float2##T, #T "(float)"), PURE(__double2##T, #T "(double)"), \
  PURE(__##T##2float, "float(" #T ")"), PURE(__int2##T##_rn, #T "(int)"), PURE(__uint2##T##_rn, #T "(unsigned)"), \
  ROUNDED(__##T##2int, "int(" #T ")"), ROUNDED(__##T##2uint, "unsigned(" #T ")"), \
  PURE(__##T##_as_short, "short(" #T ")"), PURE(__short_as_##T, #T "(short)"), \
  PURE(__##T##_as_ushort, "unsigned short(" #T ")"), PURE(__ushort_as_##T, #T "(unsigned short)"), \
  PURE(__float2##T##2_rn, #T "2(float)"), PURE(__floats2##T##2_rn, #T "2(float, float)"), \
  PURE(__float22##T##2_rn, #T "2(float2)"), PURE(__##T##22float2, "float2(" #T "2)"), \
  PURE(__##T##2##T##2, #T "2(" #T ")"), PURE(__halves2##T##2, #T "2(" #T ", " #T ")"), \
  PURE(__low2##T, #T "(" #T "2)"), PURE(__high2##T, #T "(" #T "2)"), \
  PURE(__low2##T##2, #T "2(" #T "2)"), PURE(__high2##T##2, #T "2(" #T "2)"), \
  PURE(__lows2##T##2, #T "2(" #T "2, " #T "2)"), PURE(__highs2##T##2, #T "2(" #T "2, " #T "2)"), \
  FUNCTION(make_##T##2, BUILTIN_MAKE_VECTOR, #T "2(" #T ", " #T ")", 0, 0)
#define PACKED1(name) PURE(name##2, "unsigned(unsigned)"), PURE(name##4, "unsigned(unsigned)")
#define PACKED2(name) PURE(name##2, "unsigned(unsigned, unsigned)"), PURE(name##4, "unsigned(unsigned, unsigned)")
#define PACKED_SIGNS(name) PACKED2(name##s), PACKED2(name##u)
#define MAKE(stem, scalar) \
  FUNCTION(make_##stem##1, BUILTIN_MAKE_VECTOR, #stem "1(" scalar ")", 0, 0), \
  FUNCTION(make_##stem##2, BUILTIN_MAKE_VECTOR, #stem "2(" scalar ", " scalar ")", 0, 0), \
  FUNCTION(make_##stem##3, BUILTIN_MAKE_VECTOR, #stem "3(" scalar ", " scalar ", " scalar ")", 0, 0), \
  FUNCTION(make_##stem##4, BUILTIN_MAKE_VECTOR, #stem "4(" scalar ", " scalar ", " scalar ", " scalar ")", 0, 0)
#define SCOPED_ATOMIC(name, signature, set) \
  OVERLOADED(name, BUILTIN_EFFECT, signature, \
             COMMUNICATES | BUILTIN_READS_MEMORY | BUILTIN_WRITES_POINTERS | BUILTIN_IS_RAW_ATOMIC, set)
#define RAW_ATOMIC(name, signature, set, scoped_set) \
  SCOPED_ATOMIC(name, signature, set), SCOPED_ATOMIC(name##_block, signature, scoped_set), \
  SCOPED_ATOMIC(name##_system, signature, scoped_set)
#define INTEGER_ATOMIC(name) RAW_ATOMIC(name, "T(T *, T)", ATOMIC_INTEGER, ATOMIC_INTEGER)

static const Builtin builtins[] = {
  COORDINATE(threadIdx, BUILTIN_THREAD_INDEX, "uint3"),
  COORDINATE(blockIdx, BUILTIN_BLOCK_INDEX, "uint3"),
  COORDINATE(blockDim, BUILTIN_BLOCK_SIZE, "dim3"),
  COORDINATE(gridDim, BUILTIN_GRID_SIZE, "dim3"),
  CONSTANT(warpSize, "int = 32"),

  /* Collectives and atomics */
  WARP_REDUCE(warp_sum, BUILTIN_SUMS),
  WARP_REDUCE(warp_min, BUILTIN_TAKES_LEAST),
  WARP_REDUCE(warp_max, BUILTIN_TAKES_GREATEST),
  WARP(warp_any, BUILTIN_WARP_REDUCE, "bool(bool, width?)", 0, 1),
  WARP(warp_all, BUILTIN_WARP_REDUCE, "bool(bool, width?)", 0, 1),
  WARP(warp_ballot, BUILTIN_WARP_REDUCE, "unsigned(bool, width?)", BUILTIN_NAMES_LANES, 1),
  WARP(warp_scan, BUILTIN_WARP_SCAN, "addend(addend, width?)", BUILTIN_PROMOTES | BUILTIN_SUMS, 1),
  WARP(warp_match, BUILTIN_WARP_MATCH, "unsigned(addend, width?)", BUILTIN_PROMOTES | BUILTIN_NAMES_LANES, 1),
  SHUFFLE(warp_shuffle, BUILTIN_WARP_SHUFFLE),
  SHUFFLE(warp_shuffle_up, BUILTIN_WARP_SHUFFLE_UP),
  SHUFFLE(warp_shuffle_down, BUILTIN_WARP_SHUFFLE_DOWN),
  SHUFFLE(warp_shuffle_xor, BUILTIN_WARP_SHUFFLE_XOR),
  WARP(warp_sync, BUILTIN_WARP_SYNC, "void(width?)", BUILTIN_ORDERS_MEMORY, 0),
  FUNCTION(warp_uniform, BUILTIN_WARP_UNIFORM, "T(T, width?)", BUILTIN_IS_OWN | IN_WARP | BUILTIN_IS_PROMISE, 1),
  FUNCTION(warp_lane, BUILTIN_WARP_LANE, "int()", BUILTIN_IS_OWN | BUILTIN_SEES_WARP, 0),
  BLOCK(block_sum, BUILTIN_BLOCK_REDUCE, BUILTIN_SUMS),
  BLOCK(block_min, BUILTIN_BLOCK_REDUCE, BUILTIN_TAKES_LEAST),
  BLOCK(block_max, BUILTIN_BLOCK_REDUCE, BUILTIN_TAKES_GREATEST),
  BLOCK(block_scan, BUILTIN_BLOCK_SCAN, BUILTIN_SUMS),
  FUNCTION(block_sync, BUILTIN_BLOCK_SYNC, "void()", BUILTIN_IS_OWN | IN_BLOCK, 0),
  FUNCTION(block_uniform, BUILTIN_BLOCK_UNIFORM, "T(T)",
           BUILTIN_IS_OWN | IN_WARP | BUILTIN_SEES_BLOCK | BUILTIN_USES_SCRATCH | BUILTIN_IS_PROMISE, 1),
  ATOMIC(atomic_add, BUILTIN_ATOMIC, "T(T, T)", BUILTIN_SUMS),
  ATOMIC(atomic_min, BUILTIN_ATOMIC, "T(T, T)", BUILTIN_TAKES_LEAST),
  ATOMIC(atomic_max, BUILTIN_ATOMIC, "T(T, T)", BUILTIN_TAKES_GREATEST),
  ATOMIC(atomic_exchange, BUILTIN_ATOMIC, "T(T, T)", 0),
  ATOMIC(atomic_compare_exchange, BUILTIN_ATOMIC_COMPARE, "T(T, T, T)", 0),
  ATOMIC(atomic_update, BUILTIN_ATOMIC_UPDATE, "T(T, ...)", 0),

  /* Random numbers; see added_names.c */
  PURE_AS(ww_random_start, "ww_random_state(uint64_t, uint64_t)", ADDED),
  PURE_AS(ww_random_bits, "unsigned(unsigned)", ADDED | BUILTIN_DRAWS),
  PURE_AS(ww_random_uniform, "float(unsigned)", ADDED | BUILTIN_DRAWS),
  PURE_AS(ww_random_normal, "float(unsigned)", ADDED | BUILTIN_DRAWS),

  /* Complex numbers; likewise */
  {"ww_I", BUILTIN_CONSTANT, "ww_complex_float", ADDED, 0, OVERLOADS_ALL},
  FUNCTION(ww_CMPLX, BUILTIN_MAKE_VECTOR, "ww_complex_double(double, double)", ADDED, 0),
  FUNCTION(ww_CMPLXF, BUILTIN_MAKE_VECTOR, "ww_complex_float(float, float)", ADDED, 0),
  COMPLEX_TO_REAL(creal), COMPLEX_TO_REAL(cimag), COMPLEX_TO_REAL(cabs), COMPLEX_TO_REAL(carg),
  COMPLEX1(conj), COMPLEX1(cproj), COMPLEX1(cexp), COMPLEX1(clog), COMPLEX1(csqrt),
  COMPLEX_FAMILY(sin), COMPLEX_FAMILY(cos), COMPLEX_FAMILY(tan),
  OWN(ww_cpow, "complex(complex, complex)"), OWN(ww_cpowf, "ww_complex_float(ww_complex_float, ww_complex_float)"),

  /* CUDA's synchronisation */
  BARRIER(__syncthreads, "void()"),
  BARRIER(__syncthreads_count, "int(int)"),
  BARRIER(__syncthreads_and, "int(int)"),
  BARRIER(__syncthreads_or, "int(int)"),
  RAW(__ballot_sync, BUILTIN_RAW_VOTE, "unsigned(unsigned, int)", 0),
  RAW(__any_sync, BUILTIN_RAW_VOTE, "int(unsigned, int)", 0),
  RAW(__all_sync, BUILTIN_RAW_VOTE, "int(unsigned, int)", 0),
  RAW(__uni_sync, BUILTIN_RAW_VOTE, "int(unsigned, int)", 0),
  RAW_AS(__reduce_add_sync, BUILTIN_RAW_VOTE, "word(unsigned, word)", 0, REDUCE),
  RAW_AS(__reduce_min_sync, BUILTIN_RAW_VOTE, "word(unsigned, word)", 0, REDUCE),
  RAW_AS(__reduce_max_sync, BUILTIN_RAW_VOTE, "word(unsigned, word)", 0, REDUCE),
  RAW(__reduce_and_sync, BUILTIN_RAW_VOTE, "unsigned(unsigned, unsigned)", 0),
  RAW(__reduce_or_sync, BUILTIN_RAW_VOTE, "unsigned(unsigned, unsigned)", 0),
  RAW(__reduce_xor_sync, BUILTIN_RAW_VOTE, "unsigned(unsigned, unsigned)", 0),
  RAW(__shfl_sync, BUILTIN_RAW_SHUFFLE, "word(unsigned, word, int, int?)", 0),
  RAW(__shfl_up_sync, BUILTIN_RAW_WARP, "word(unsigned, word, unsigned, int?)", 0),
  RAW(__shfl_down_sync, BUILTIN_RAW_WARP, "word(unsigned, word, unsigned, int?)", 0),
  RAW(__shfl_xor_sync, BUILTIN_RAW_WARP, "word(unsigned, word, int, int?)", 0),
  RAW_AS(__match_any_sync, BUILTIN_RAW_WARP, "unsigned(unsigned, word)", 0, MATCH),
  RAW_AS(__match_all_sync, BUILTIN_RAW_WARP, "unsigned(unsigned, word, int *)", BUILTIN_WRITES_POINTERS, MATCH),
  RAW(__syncwarp, BUILTIN_RAW_WARP, "void(unsigned?)", BUILTIN_ORDERS_MEMORY),
  EFFECT(__activemask, "unsigned()", IN_WARP), EFFECT(__nanosleep, "void(unsigned)", COMMUNICATES),
  EFFECT(__threadfence, "void()", COMMUNICATES), EFFECT(__threadfence_block, "void()", COMMUNICATES),
  EFFECT(__threadfence_system, "void()", COMMUNICATES),

  /* CUDA's atomics, loads and stores */
  RAW_ATOMIC(atomicAdd, "T(T *, T)", ATOMIC_ADD, SCOPED_ADD),
  RAW_ATOMIC(atomicSub, "T(T *, T)", ATOMIC_SUB, ATOMIC_SUB),
  RAW_ATOMIC(atomicExch, "T(T *, T)", ATOMIC_EXCHANGE, ATOMIC_EXCHANGE),
  RAW_ATOMIC(atomicCAS, "T(T *, T, T)", ATOMIC_CAS, SCOPED_CAS),
  INTEGER_ATOMIC(atomicMin), INTEGER_ATOMIC(atomicMax), INTEGER_ATOMIC(atomicAnd), INTEGER_ATOMIC(atomicOr),
  INTEGER_ATOMIC(atomicXor),
  RAW_ATOMIC(atomicInc, "unsigned(unsigned *, unsigned)", ALL, ALL),
  RAW_ATOMIC(atomicDec, "unsigned(unsigned *, unsigned)", ALL, ALL),
  LOAD(__ldg), LOAD(__ldca), LOAD(__ldcg), LOAD(__ldcs), LOAD(__ldlu), LOAD(__ldcv),
  STORE(__stwb), STORE(__stcg), STORE(__stcs), STORE(__stwt),

  /* The C library, and hints */
  EFFECT(printf, "int(const char *, ...)", BUILTIN_READS_MEMORY), EFFECT(assert, "void(bool)", 0),
  EFFECT(__trap, "void()", 0), OUTPUTS(memcpy, "void *(void *, const void *, size_t)"),
  OUTPUTS(memset, "void *(void *, int, size_t)"), EFFECT(clock, "clock_t()", BUILTIN_MAY_WAIT),
  EFFECT(clock64, "long long()", BUILTIN_MAY_WAIT), PURE(__builtin_expect, "long(long, long)"),
  EFFECT(__builtin_assume, "void(bool)", 0), EFFECT(__builtin_unreachable, "void()", 0),

  /* The math library */
  PURE_AS(min, "number(number, number)", BUILTIN_TAKES_LEAST | BUILTIN_IS_ON_HOST),
  PURE_AS(max, "number(number, number)", BUILTIN_TAKES_GREATEST | BUILTIN_IS_ON_HOST),
  EXTREMES(umin, umax, "unsigned(unsigned, unsigned)"),
  EXTREMES(llmin, llmax, "long long(long long, long long)"),
  EXTREMES(ullmin, ullmax, "unsigned long long(unsigned long long, unsigned long long)"),
  EXTREMES(fmin, fmax, "real(real, real)"), EXTREMES(fminf, fmaxf, "float(float, float)"), PURE(abs, "number(number)"),
  PURE(labs, "long(long)"), PURE(llabs, "long long(long long)"),
  MATH1(sqrt), MATH1(rsqrt), MATH1(cbrt), MATH1(rcbrt), MATH1(fabs), MATH1(floor), MATH1(ceil), MATH1(trunc),
  MATH1(round), MATH1(rint), MATH1(nearbyint), MATH1(exp), MATH1(exp2), MATH1(exp10), MATH1(expm1), MATH1(log),
  MATH1(log2), MATH1(log10), MATH1(log1p), MATH1(logb), MATH1(sin), MATH1(cos), MATH1(tan), MATH1(sinpi),
  MATH1(cospi), MATH1(asin), MATH1(acos), MATH1(atan), MATH1(sinh), MATH1(cosh), MATH1(tanh), MATH1(asinh),
  MATH1(acosh), MATH1(atanh), MATH1(erf), MATH1(erfc), MATH1(erfcx), MATH1(erfinv), MATH1(erfcinv), MATH1(normcdf),
  MATH1(normcdfinv), MATH1(lgamma), MATH1(tgamma), MATH1(j0), MATH1(j1), MATH1(y0), MATH1(y1),
  MATH2(fdim), MATH2(fmod), MATH2(remainder), MATH2(pow), MATH2(atan2), MATH2(hypot),
  MATH2(copysign), MATH2(nextafter),
  MATH_TO(ilogb, "int"), MATH_TO(lrint, "long"), MATH_TO(lround, "long"), MATH_TO(llrint, "long long"),
  MATH_TO(llround, "long long"),
  PURE_AS(fma, "real(real, real, real)", BUILTIN_SUMS), PURE_AS(fmaf, "float(float, float, float)", BUILTIN_SUMS),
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
  OUTPUTS_AS(sincos, "void(real, T *, T *)", STORED_REAL), OUTPUTS(sincosf, "void(float, float *, float *)"),
  OUTPUTS_AS(sincospi, "void(real, T *, T *)", STORED_REAL), OUTPUTS(sincospif, "void(float, float *, float *)"),
  OUTPUTS(frexp, "real(real, int *)"), OUTPUTS(frexpf, "float(float, int *)"),
  OUTPUTS_AS(modf, "T(real, T *)", STORED_REAL), OUTPUTS(modff, "float(float, float *)"),
  OUTPUTS(remquo, "real(real, real, int *)"), OUTPUTS(remquof, "float(float, float, int *)"),

  /* Float intrinsics */
  PURE(__expf, "float(float)"), PURE(__exp10f, "float(float)"), PURE(__logf, "float(float)"),
  PURE(__log2f, "float(float)"), PURE(__log10f, "float(float)"), PURE(__sinf, "float(float)"),
  PURE(__cosf, "float(float)"), PURE(__tanf, "float(float)"), PURE(__saturatef, "float(float)"),
  PURE(__powf, "float(float, float)"), PURE(__fdividef, "float(float, float)"), PURE(__frsqrt_rn, "float(float)"),
  OUTPUTS(__sincosf, "void(float, float *, float *)"),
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
  PURE(__urhadd, "unsigned(unsigned, unsigned)"), OVERLOADED(__dp4a, BUILTIN_PURE, "word(T, T, word)", 0, DOT),
  PURE(__funnelshift_l, "unsigned(unsigned, unsigned, unsigned)"),
  PURE(__funnelshift_lc, "unsigned(unsigned, unsigned, unsigned)"),
  PURE(__funnelshift_r, "unsigned(unsigned, unsigned, unsigned)"),
  PURE(__funnelshift_rc, "unsigned(unsigned, unsigned, unsigned)"),

  /* Two halfwords or four bytes in one word */
  PACKED1(__vabs), PACKED1(__vabsss), PACKED1(__vneg), PACKED1(__vnegss), PACKED2(__vadd), PACKED2(__vaddss),
  PACKED2(__vaddus), PACKED2(__vsub), PACKED2(__vsubss), PACKED2(__vsubus), PACKED2(__vavgu), PACKED2(__vhaddu),
  PACKED2(__vcmpeq), PACKED2(__vcmpne), PACKED_SIGNS(__vcmplt), PACKED_SIGNS(__vcmple), PACKED_SIGNS(__vcmpgt),
  PACKED_SIGNS(__vcmpge), PACKED_SIGNS(__vmin), PACKED_SIGNS(__vmax), PACKED_SIGNS(__vabsdiff), PACKED_SIGNS(__vsad),

  /* half, bfloat16 and their pairs */
  CONVERSIONS(half), CONVERSIONS(bfloat16), PURE(__low2float, "float(pair)"), PURE(__high2float, "float(pair)"),
  PURE(__lowhigh2highlow, "pair(pair)"),
  PURE(__hadd, "number(number, number)"), PURE(__hadd2, "pair(pair, pair)"), HALF2(sub), HALF2(mul),
  EXTREMES(__hmin, __hmax, "small(small, small)"), EXTREMES(__hmin2, __hmax2, "pair(pair, pair)"),
  PURE(__hdiv, "small(small, small)"), PURE(__h2div, "pair(pair, pair)"),
  PURE(__hfma, "small(small, small, small)"), PURE(__hfma2, "pair(pair, pair, pair)"),
  PURE(__hneg, "small(small)"), PURE(__hneg2, "pair(pair)"), PURE(__habs, "small(small)"), PURE(__habs2, "pair(pair)"),
  HALF_TEST(eq), HALF_TEST(ne), HALF_TEST(lt), HALF_TEST(le), HALF_TEST(gt), HALF_TEST(ge),
  PURE(__hadd_rn, "small(small, small)"), PURE(__hsub_rn, "small(small, small)"),
  PURE(__hmul_rn, "small(small, small)"), PURE(__hadd2_rn, "pair(pair, pair)"), PURE(__hsub2_rn, "pair(pair, pair)"),
  PURE(__hmul2_rn, "pair(pair, pair)"),
  PURE(__hisnan, "bool(small)"), PURE(__hisinf, "int(small)"),
  HALF1(sqrt), HALF1(rsqrt), HALF1(rcp), HALF1(exp), HALF1(exp2), HALF1(exp10), HALF1(log), HALF1(log2), HALF1(log10),
  HALF1(sin), HALF1(cos), HALF1(floor), HALF1(ceil), HALF1(trunc), HALF1(rint),

  /* Vectors */
  MAKE(float, "float"), MAKE(double, "double"), MAKE(int, "int"), MAKE(uint, "unsigned"), MAKE(char, "signed char"),
  MAKE(uchar, "unsigned char"), MAKE(short, "short"), MAKE(ushort, "unsigned short"), MAKE(long, "long"),
  MAKE(ulong, "unsigned long"), MAKE(longlong, "long long"), MAKE(ulonglong, "unsigned long long"),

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

bool builtin_has(const Builtin *builtin, unsigned traits) { return (builtin->traits & traits) != 0; }

bool builtin_combines(const Builtin *builtin, ReduceOp *operation) {
  *operation = REDUCE_SUM;
  if (builtin_has(builtin, BUILTIN_TAKES_LEAST)) *operation = REDUCE_MIN;
  if (builtin_has(builtin, BUILTIN_TAKES_GREATEST)) *operation = REDUCE_MAX;
  return builtin_has(builtin, BUILTIN_SUMS | BUILTIN_TAKES_LEAST | BUILTIN_TAKES_GREATEST);
}
