-- Where the author gives a vector its own arithmetic, compound assignments follow it, and what it has no bearing on
-- stays built in. Operators that work field by field change nothing.
types [[ typedef struct { float mass; float3 momentum; } load; ]]
helpers [[
  double2 operator*(double2 a, double2 b) { return make_double2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
  double2 conjugate(double2 a) { return make_double2(a.x, -a.y); }
  double2 times(double2 a, double2 b) { return a * b; }

  // A position and a mass, which scaling leaves alone.
  float4 operator*(float4 a, double s) { return make_float4(a.x * s, a.y * s, a.z * s, a.w); }

  float3 operator+(const float3 &a, const float3 &b) { return make_float3(a.x + b.x, b.y + a.y, a.z + b.z); }
  void operator+=(float3 &a, float3 b) { a.x += b.x, a.y += b.y; a.z += b.z; }
  float3 operator-(float3 a, float3 b) {
    const float x = a.x - b.x, y = a.y - b.y;
    float3 r = {x, y, 0};
    r.z = a.z - b.z;
    return r;
  }
  float operator*(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  load operator+(load a, load b) { a.mass += b.mass; a.momentum += b.momentum; return a; }
]]

kernel "complex" {
  args = { "double2 z(4)", "atomic double2 all()", "accumulate double2 sum()", "reduce(times) double2 product = {1, 0}" },
  range = "i < 2",
  body = [[
    const double2 unit = {0, 1};
    if (i == 0) {
      double2 v = unit;
      v *= v;
      z(0) = v;
      z(1) *= conjugate(z(1));
      z(2) = -(2 * unit + unit / 2);
      z(3) *= 2;
    }
    atomic_update(all(), times, unit);
    sum() += unit;
    product *= unit;
  ]],
}
test "a complex product" {
  kernel = "complex",
  given = { z = { { 0, 0 }, { 3, 4 }, { 0, 0 }, { 1, 2 } }, all = { 2, 0 } },
  expect = { z = { { -1, 0 }, { 25, 0 }, { 0, -2.5 }, { 2, 4 } }, all = { -2, 0 }, sum = { 0, 2 }, product = { -1, 0 } },
}

kernel "scales" { args = { "float4 p(2)" }, range = "i < 1", body = "p(0) = p(0) * 2.0f; p(1) *= 3;" }
test "a number that must be converted for the author's operator" {
  kernel = "scales",
  given = { p = { { 1, 1, 1, 1 }, { 1, 1, 1, 1 } } },
  expect = { p = { { 2, 2, 2, 1 }, { 3, 3, 3, 1 } } },
}

kernel "sums" {
  args = { "accumulate float3 force()", "atomic load cell()", "reduce(sum) load total", "float3 out()" },
  range = "i < 2",
  body = [[
    const float3 f = {1, 2, 3};
    force() += f;
    cell() += load{f * f, -f};
    total = total + load{1, f};
    const float3 both = warp_sum(f + 1.0f) - f;
    if (i == 0) out() = both;
  ]],
}
test "sums that work field by field, beside a dot product" {
  kernel = "sums",
  expect = { force = { 2, 4, 6 }, cell = { 28, { -2, -4, -6 } }, total = { 2, { 2, 4, 6 } }, out = { 3, 4, 5 } },
}
