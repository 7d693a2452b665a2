-- The values that CUDA defines at the edges of its functions, one test for each family. In each condition `one` is an
-- arg, so that no compiler computes the result itself. A test's output has a 0 for each condition that is false.
helpers [[
  bool is_plus_zero(double x) { return x == 0 && !signbit(x); }
  bool is_minus_zero(double x) { return x == 0 && signbit(x); }
]]

-- A condition with # in it is tried twice: # is "" and then "f", and the names of numbers are doubles and then floats.
local function family(name, conditions)
  local lines, all = {}, {}
  local function add(real, condition)
    lines[#lines + 1] = ("{ NUMBERS(%s); holds(%d) = (%s); }"):format(real, #lines, condition)
    all[#all + 1] = 1
  end
  for _, condition in ipairs(conditions) do
    if condition:find("#") then add("double", (condition:gsub("#", ""))) end
    add("float", (condition:gsub("#", "f")))
  end
  local id = name:gsub("%W+", "_")
  kernel(id) {
    args = { "int one", "int holds(n)" },
    range = "i < 1",
    body = [[
      #define NUMBERS(T) const T unit = one, zero = one - 1, inf = unit * INFINITY, no_number = unit * NAN, big = unit * 1e38f
      const float tiny = __int_as_float(one);
      float sine, cosine;
    ]] .. table.concat(lines, "\n"),
  }
  test(name) { kernel = id, given = { one = 1 }, expect = { holds = all } }
end

family("minima and maxima", {
  "is_minus_zero(fmin#(zero, -zero))", "is_minus_zero(fmin#(-zero, zero))", "is_plus_zero(fmax#(zero, -zero))",
  "is_plus_zero(fmax#(-zero, zero))", "is_minus_zero(fmin(zero, -zero))", "is_plus_zero(fmax(-zero, zero))",
  "is_minus_zero(min(zero, -fabs#(zero)))", "is_plus_zero(max(-zero, fabs#(zero)))", "fmin#(no_number, unit) == 1",
  "fmax#(unit, no_number) == 1", "isnan(fmin#(no_number, -no_number))", "isnan(max(no_number, fabs#(no_number)))",
  "signbit(fmaxf(no_number, -no_number)) == signbit(fmaxf(-no_number, no_number))",
  "is_minus_zero(__hmin(zero, -zero))", "is_plus_zero(__hmax(-zero, zero))", "__hmax(no_number, unit) == 1",
  "__hisnan(__hmin(no_number, no_number))", "is_plus_zero(fdim#(-zero, zero))", "isnan(fdim#(no_number, unit))",
})

family("rounding to long", {
  "lrint#(big) == LONG_MAX", "lrint#(-big) == LONG_MIN", "llrint#(inf) == LLONG_MAX", "lrint#(no_number) == LONG_MIN",
  "lround#(big) == LONG_MAX", "llround#(inf) == LLONG_MAX", "llround#(-inf) == LLONG_MIN",
  "lround#(no_number) == LONG_MIN", "lrint(big) == LONG_MAX", "ilogb#(zero) == INT_MIN", "ilogb#(no_number) == INT_MIN",
  "ilogb#(-inf) == INT_MAX",
})

family("converting intrinsics", {
  "__float2int_rn(no_number) == 0", "__float2uint_rz(no_number) == 0", "__float2ll_rd(no_number) == LLONG_MIN",
  "__float2ull_ru(no_number) == 1ull << 63", "__double2int_rz(no_number) == INT_MIN",
  "__double2uint_rz(no_number) == 1u << 31", "__double2ll_rn(no_number) == LLONG_MIN", "__float2ull_rz(big) == ULLONG_MAX",
  "__double2uint_rd(-0.5 * one) == 0", "__half2int_rz(no_number) == 0", "__half2int_rn(-inf) == INT_MIN",
  "__half2uint_rz(inf) == UINT_MAX", "is_plus_zero(__ull2double_rd(one - 1))", "is_plus_zero(__uint2float_rd(one - 1))",
  "__ull2float_rz(-one) < 0x1p64f", "__ull2double_rd(-one) < 0x1p64", "__double2float_rz(1e300 * one) == FLT_MAX",
  "__double2float_ru(1e-300 * one) == FLT_TRUE_MIN",
})

family("fast approximations", {
  "is_plus_zero(__fdividef(big, big))", "__fdividef(unit, -big) == 0", "isnan(__fdividef(inf, big))",
  "__fdividef(0x1p125f * unit, 0x1p124f * unit) == 2", "fdividef(big, big) == 1", "is_plus_zero(__sinf(tiny))",
  "__tanf(-tiny) == 0", "__sincosf(tiny, &sine, &cosine), sine == 0", "is_plus_zero(__expf(-inf))",
  "__logf(zero) == -inf", "isnan(__log2f(-unit))", "is_plus_zero(__saturatef(-zero))", "__saturatef(inf) == 1",
})

family("directed rounding", {
  "is_minus_zero(__fadd_rd(unit, -unit))", "is_plus_zero(__dsub_ru(unit, unit))", "__fmul_rz(big, big) == FLT_MAX",
  "__fmul_ru(tiny, tiny) == tiny", "__frcp_rn(-zero) == -inf", "is_minus_zero(__fsqrt_rd(-zero))",
  "__frsqrt_rn(-zero) == -inf",
})

family("poles and domains", {
  "rsqrt#(-zero) == -inf", "is_plus_zero(rsqrt#(inf))", "rcbrt#(-zero) == -inf", "is_minus_zero(rcbrt#(-inf))",
  "is_minus_zero(sinpi#(-zero))", "isnan(sinpi#(inf))", "isnan(cospi#(-inf))", "erfcx#(-inf) == inf",
  "is_plus_zero(erfcx#(inf))", "is_minus_zero(erfinv#(-zero))", "erfinv#(-unit) == -inf", "isnan(erfinv#(2 * unit))",
  "erfcinv#(zero) == inf", "erfcinv#(2 * unit) == -inf", "isnan(erfcinv#(-unit))", "is_plus_zero(normcdf#(-inf))",
  "normcdfinv#(zero) == -inf", "normcdfinv#(unit) == inf", "isnan(normcdfinv#(2 * unit))", "lgamma#(-unit) == inf",
  "tgamma#(-zero) == -inf", "isnan(tgamma#(-unit))", "logb#(zero) == -inf", "pow#(no_number, zero) == 1",
  "pow#(-unit, inf) == 1", "pow#(-zero, -unit) == -inf", "isnan(fmod#(unit, zero))", "remainder#(unit, inf) == 1",
})

family("norms", {
  "hypot#(no_number, -inf) == inf", "is_plus_zero(rhypot#(inf, no_number))", "rhypot#(zero, -zero) == inf",
  "norm3d#(no_number, unit, -inf) == inf", "is_plus_zero(rnorm3d#(inf, no_number, unit))",
  "isnan(norm4d#(unit, unit, unit, no_number))", "rnorm4d#(zero, zero, zero, zero) == inf", "isfinite(norm3d#(big, big, big))",
})

family("Bessel functions", {
  "isnan(jn#(-one, unit))", "isnan(yn#(-one, unit))", "jn#(2, inf) == 0", "yn#(2, zero) == -inf", "isnan(yn#(2, -unit))",
  "j0#(inf) == 0", "is_minus_zero(j1#(-zero))", "y0#(zero) == -inf", "isnan(y1#(-unit))",
})

family("halves", {
  "__float2half_rz(big) == 65504", "__hisinf(__float2half_ru(65505 * unit)) == 1", "__hisinf(__float2half(65520 * unit)) == 1",
  "__float2half_ru(tiny) == 0x1p-24f", "is_minus_zero(__float2half_ru(-tiny))", "__hisnan(__float2half_rd(no_number))",
  "!__hne(no_number, unit)", "(half)no_number != (half)unit", "is_minus_zero(__hneg(zero))", "hrcp(-zero) == -inf",
  "is_minus_zero(hrint(-0.25f * unit))", "__hmul(0x1p-14f * unit, 0.5f) == 0x1p-15f",
})

family("bits", {
  "__funnelshift_l(7, one, 32) == 1", "__funnelshift_r(7, one, 32) == 7", "__funnelshift_lc(7, one, ~0u) == 7",
  "__funnelshift_rc(7, one, ~0u) == 1", "__byte_perm(0x80 * one, 0, 0x8888) == 0x80808080", "__clzll(one - 1) == 64",
  "__ffsll(one - 1) == 0", "__fns(one, 0, 2) == UINT_MAX", "__sad(INT_MIN * one, INT_MAX, 0) == UINT_MAX",
  "__hadd(-one, 0) == -1", "__rhadd(INT_MAX * one, INT_MAX) == INT_MAX", "__vnegss2(0x8000 * one) == 0x7fff",
  "__vneg4(0x80 * one) == 0x80",
})

kernel "subnormal_sums" {
  args = { "int one", "float raw(2)", "atomic float whole()", "accumulate float2 pair()", "double wide()", "int bits(4)" },
  grid = { 1 }, block = { 1 },
  body = [[
    __shared__ float near;
    const float tiny = __int_as_float(one);
    near = 0;
    atomicAdd(&near, tiny);
    atomicAdd(&raw(0), tiny);
    atomicAdd(&raw(1), 1.5f * FLT_MIN);
    atomicAdd(&raw(1), -FLT_MIN);
    whole() += tiny;
    pair() += make_float2(tiny, 1);
    atomicAdd(&wide(), __longlong_as_double(one));
    bits(0) = __float_as_int(near);
    bits(1) = __float_as_int(atomicAdd(&raw(0), 0));
    bits(2) = __float_as_int(atomicAdd(&raw(1), 0));
    bits(3) = __double2loint(atomicAdd(&wide(), 0));
  ]],
}
test "only atomic adds of floats in global memory flush subnormals" {
  kernel = "subnormal_sums",
  given = { one = 1 },
  expect = { bits = { 1, 0, 0, 1 }, raw = { 0, 0 }, whole = 0, pair = { 0, 1 } },
  tolerance = 0,
}
