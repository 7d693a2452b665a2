-- Halves, vectors and other numbers mix, also where CUDA would find the call or operator ambiguous.
helpers [[
  half twice(half x) { return x + x; }
  constexpr float halved(float x) { static const float BY = 2; return x / BY; }
]]

kernel "halves" {
  args = { "half h", "float out(8)" },
  range = "i < 1",
  body = [[
    const int half = 2;
    float f = 1;
    int k = 3;
    __half g = twice(1);
    f += h;
    k *= h;
    g += half;
    out(0) = f;
    out(1) = k;
    out(2) = max(h, g) + min(h, 1);
    out(3) = abs(-h) + sqrt(g);
    out(4) = true && h;
    out(5) = i ? 0 : h;
    out(6) = __high2float(half2{h, g} * half2{2.0f, 3.0f});
    out(7) = h > 1 && g-- == 4;
    g = size_t(k);
    out(7) *= g;
    if (k < 0) printf("%f\n", h);
  ]],
}
test "halves" { kernel = "halves", given = { h = 1.5 }, expect = { out = { 2.5, 4, 5, 3.5, 1, 1.5, 12, 4 } } }

kernel "vectors" {
  args = { "double scale", "size_t count", "float out(4)" },
  grid = { 1 }, block = { 1 },
  body = [[
    float3 v = {scale, count, 1};
    v = v * scale / count;
    const uint3 next = blockDim + threadIdx;
    const float2 &corner = {1, 2};
    auto first{v.x};
    out(0) = first;
    out(1) = v[count - 1];
    out(2) = next.x;
    out(3) = (int2{1, 2} * count).y + corner.y;
  ]],
}
test "vectors" { kernel = "vectors", given = { scale = 3, count = 2 }, expect = { out = { 4.5, 3, 1, 6 } } }

kernel "overloads" {
  args = { "half h", "int one", "double out(7)" },
  range = "i < 1",
  body = [[
    volatile half changing;
    float sine, cosine;
    int exponent;
    changing = 2.5f;
    out(0) = changing;
    out(1) = (int)changing + min(changing, h);
    out(2) = frexp(8 * one, &exponent) + frexp(h, &exponent);
    out(3) = remquo(h, one, &exponent);
    out(4) = jn(0, one - 1);
    out(5) = sizeof(yn(1, 1.0f));
    sincos(one - 1, &sine, &cosine);
    out(6) = halved(2 * cosine);
  ]],
}
test "overloads" { kernel = "overloads", given = { h = 1.5, one = 1 }, expect = { out = { 2.5, 3.5, 1.25, -0.5, 1, 4, 1 } } }

types [[ typedef struct { int words[500]; } page; ]]
kernel "large_promise" {
  args = { "const page p()", "int out()" },
  grid = { 1 }, block = { 2 },
  body = "const int last = block_uniform(p()).words[499]; if (threadIdx.x == 0) out() = last;",
}
local words = {}
for i = 1, 500 do words[i] = i end
test "block_uniform takes a type of any size" { kernel = "large_promise", given = { p = { words } }, expect = { out = 500 } }
