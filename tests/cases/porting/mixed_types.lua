-- Halves, vectors and other numbers mix, also where CUDA would find the call or operator ambiguous.
helpers [[ half twice(half x) { return x + x; } ]]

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
