-- Kernels for views of more than 2^31 elements.

kernel "mark_line" {
  index = "int64",
  args = { "uint8_t v(n)" },
  range = "i < n",
  body = [[ v(i) += i % 251; ]],
}

kernel "mark_table" {
  args = { "uint8_t v(rows, columns)" },
  range = { "r < rows", "c < columns" },
  body = [[ v(r, c) += ((int64_t)r * columns + c) % 251; ]],
}

-- The last block of the longest range has threads whose index an int cannot hold.
kernel "mark_in_odd_blocks" {
  args = { "uint8_t v(n)" },
  range = "i < n",
  block = { 96 },
  body = [[ v(i) += i % 251; ]],
}

kernel "count_wrong" {
  index = "int64",
  args = { "const uint8_t v(n)", "reduce(sum) int64_t wrong", "reduce(sum) int64_t seen" },
  range = "i < n",
  body = [[
    wrong += v(i) != i % 251;
    seen += 1;
  ]],
}
