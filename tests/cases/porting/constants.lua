-- What C++ computes while it compiles may size an array, a block or a view.
helpers [[
  constexpr int ceil_div(int a, int b) { return (a + b - 1) / b; }
  constexpr int log2_of(unsigned n) {
    int bits = 0;
    while (n >>= 1) ++bits;
    return bits;
  }
  constexpr size_t power(int bits) { return size_t(1) << bits; }
  constexpr float square(float x) { return x * x; }
  constexpr float root(float x) { return sqrtf(x); }

  constexpr int SIZES[] = {2, 3, 5};
  constexpr float TAU = 2 * 3.25f, AREA = square(TAU);
  constexpr float3 UP = make_float3(0, 0, 1.0);
  __constant__ float3 AXES[] = {make_float3(1, 0, 0), UP};
  static const char NAME[] = "ab";
  const float LOWEST = -FLT_MAX;
]]

kernel "sizes" {
  args = { "int one", "float out(ceil_div(23, 2))" },
  grid = { 1 }, block = { "ceil_div(SIZES[0], 2)" },
  body = [[
    constexpr int LANES = 2 * warpSize, WIDEST = max(SIZES[1], SIZES[2]);
    static_assert(power(40) > UINT_MAX && sizeof(power(1)) == 8, "a result keeps its type");
    int a[log2_of(LANES)], b[WIDEST];
    int sparse[5] = {[1] = 3, [3] = 4, 5};
    char word[] = "wo" "rd", words[2][4] = {"ab", "cd"};
    word[0] = 'c';
    out(0) = sizeof a + sizeof b;
    out(1) = log2_of(8 * one);
    out(2) = AREA;
    out(3) = root(9 * one);
    out(4) = AXES[one].z + UP.z;
    out(5) = SIZES[one];
    out(6) = NAME[one];
    out(7) = LOWEST < -1e38f;
    out(8) = sparse[0] + 10 * sparse[one] + 100 * sparse[4];
    out(9) = sizeof word + word[0];
    out(10) = words[one][0];
    out(11) = (INT64_C(1) << 40 >> 38) + uint_fast32_t(one) + ::uint8_t(257 * one);
  ]],
}
test "sizes" {
  kernel = "sizes",
  given = { one = 1 },
  expect = { out = { 44, 3, 42.25, 3, 2, 3, 98, 1, 530, 104, 99, 6 } },
}

kernel "switched_off" {
  options = { EXTRA = { false, true } },
  args = { "int which", "int out(2)", "int extra(1) if EXTRA" },
  range = "i < 1",
  body = [[
    for (int j = 0; EXTRA && j < 3; j++) extra(0) += 1;
    switch (which) {
      case 0xffffffff: out(0) = 1;
      default: if (EXTRA) extra(0) += 10;
    }
    switch (2) {
      case 1: int kept; break;
      case 2: kept = 5; out(1) = kept;
    }
  ]],
}
test "off" { kernel = "switched_off", given = { which = -1 }, expect = { out = { 1, 5 } } }
test "on" { kernel = "switched_off", given = { which = 0, EXTRA = true }, expect = { out = { 0, 5 }, extra = { 13 } } }

helpers [[
  constexpr float RADIUS = 2.5f;
  auto first(const float a[restrict]) -> const float & { return a[0]; }
]]

kernel "reals" {
  defines = { ALPHA = 0.1 },
  args = { "float out(3)", "float unused(1) if 0" },
  range = "i < 1",
  body = [[
    const float span = 2 * RADIUS;
    const int cells = span + 1.5;
    char a[(int)(RADIUS * 3)], b[cells];
    if (ALPHA > 0.5 || (float)ALPHA == ALPHA) unused(0) = 1;
    out(0) = sizeof a;
    out(1) = sizeof b;
    out(2) = first(out);
  ]],
}
test "reals" { kernel = "reals", expect = { out = { 7, 6, 7 } } }
