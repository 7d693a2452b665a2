-- The same kernels under each storage of the lock array.

types [[ typedef struct __align__(16) { double a, b, c, d; } four_sums; ]]

for _, storage in ipairs { "param", "device", "constant" } do
  kernel("screen_by_" .. storage) {
    doc = "Replaces negative samples by zero, and keeps their count, sum and sum of squares.",
    locks = storage,
    args = { "const double x(n)", "double y(n)", "atomic double3 rejected()" },
    range = "i < n",
    body = [[
      const double sample = x(i);
      if (sample < 0) rejected() += make_double3(1, sample, sample * sample);
      y(i) = fmax(sample, 0.0);
    ]],
  }
end

for _, storage in ipairs { "device", "constant" } do
  kernel("add4_by_" .. storage) {
    doc = "The kernel add4 of big_atomics, which has the lock array as a parameter.",
    locks = storage,
    args = { "streaming layout_left const int idx(n, m)", "const four_sums x(n)", "atomic four_sums v(k)" },
    range = "i < n",
    body = [[
      const four_sums mine = x(i);
      for (int j = 0; j < m; j++) v(idx(i, j)) += mine;
    ]],
  }
end
