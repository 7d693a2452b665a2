-- Kernels that lean on names and helpers which the generator makes up, so that an edit has much to disturb.
helpers [[
  float square(float v) { return v * v; }
  float row_sum(float v) { return warp_sum(v); }
]]

kernel "norm" {
  args = { "const float x(n)", "reduce(sum) float total" },
  range = "i < n",
  body = [[
    // Only the positive ones count.
    if (x(i) > 0) total += square(x(i));
  ]],
}

-- NEW KERNEL

kernel "share" {
  args = { "float x(n)", "atomic double2 sums(4)" },
  range = "i < n",
  variants = { { name = "one", STEP = 1 }, { name = "two", STEP = 2, above = 1000 } },
  body = [[
    if (i % 3 == STEP) x(i) = row_sum(x(i));
    sums(i % 4) += make_double2(x(i), 1);
  ]],
}
