-- An author's name may also be one of the C library's, a builtin's, a tag's or a generated one.
types [[
  typedef struct { float y0, gamma, time; } sample;
  struct limits { int most; };
]]

helpers [[
  const float gamma = 2;
  enum { y1, div };
  float index(float x) { return x + 1; }
  int random(int seed) { return 3 * seed; }
  float exp10(float x) { return -x; }
  int min(int a, int b) { return a + b; }
  int clash_launch(int x) { return x; }
  const int clash_kernel = 4, clash_info = 5;
]]

kernel "clash" {
  args = { "struct limits limits", "const sample exp(1)", "float max(6)", "reduce(max) float top", "int params" },
  range = "time < 1",
  body = [[
    const float gamma_2 = 10, sin = 20;
    struct limits own = limits;
    max(0) = gamma + gamma_2 + sin + div;
    max(1) = index(1) + random(params);
    max(2) = exp10(1.0f) + min(1, 2);
    max(3) = clash_launch(clash_kernel) + clash_info;
    max(4) = exp(time).y0 + exp(0).gamma;
    max(5) = own.most;
    top = 7;
  ]],
}
test "clash" {
  kernel = "clash",
  given = { limits = { 6 }, exp = { { 1, 2, 3 } }, params = 2 },
  expect = { max = { 33, 8, 2, 9, 3, 6 }, top = 7 },
}
