kernel "row_sums" {
  args = { "layout_left const float table(n, m)", "float sums(n)" },
  range = "i < n",
  body = [[
    float sum = 0;
    for (int j = 0; j < m; j++) sum += table(i, j);
    sums(i) = sum;
  ]],
}
