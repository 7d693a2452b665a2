-- The gather from Kokkos's tutorial on memory traits.
kernel "localsum" {
  doc = "Sums a function of src over each row of idx.",
  args = {
    "streaming layout_left const int idx(n, m)",
    "random_access const double src(k)",
    "double dest(n)",
  },
  range = "i < n",
  body = [[
    double sum = 0;
    for (int j = 0; j < m; j++) {
      const double v = src(idx(i, j));
      sum += v * v + 0.5 * (n * v - m * v);
    }
    dest(i) = sum;
  ]],
}

test "three rows" {
  kernel = "localsum",
  given = { idx = { { 0, 1 }, { 1, 2 }, { 3, 3 } }, src = { 2, 4, 6, -1 } },
  expect = { dest = { 23, 57, 1 } },
}

test "dest must have a value for each row" {
  kernel = "localsum",
  given = { idx = { { 0 }, { 0 } }, src = { 1 }, dest = { 0 } },
  fails = "dest",
}
