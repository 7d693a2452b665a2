-- Choices that only change speed, and so are tested in the code. The pattern for an axis is that of its position.

kernel "gather" {
  args = { "random_access const float x(m)", "streaming const int idx(n)", "float y(n)" },
  range = "i < n",
  body = [[ y[i] = x[idx[i] ]; ]],
}
-- code: gather has ww_load_cached\(x\[ww_load_streaming\(idx\[i\]\)\]\)
test "gather" { kernel = "gather", given = { x = { 5, 6, 7 }, idx = { 2, 0 } }, expect = { y = { 7, 5 } } }

helpers [[ float second(const float *pair) { return pair[1]; } ]]
kernel "by_pointer" {
  args = { "random_access const float x(m)", "const int idx(n)", "streaming float y(n)" },
  range = "i < n",
  body = [[
    const float *from = x + idx(i);
    float &to = y(i);
    to = *from + second(from);
  ]],
}
-- code: by_pointer has ww_load_cached\(\*from\)
-- code: by_pointer has ww_load_streaming\(idx\(i\)\)
-- code: by_pointer has ww_store_streaming\(to,
test "by pointer" { kernel = "by_pointer", given = { x = { 5, 6, 7 }, idx = { 1, 0 } }, expect = { y = { 13, 11 } } }

local function weights(name, read)
  kernel(name) {
    args = { "layout_left const int w(n, m)", "random_access const int x(q)", "int y(n)" },
    range = "i < n",
    body = "for (int j = 0; j < m; j++) y(i) += " .. read .. ";",
  }
end
weights("read_once", "x(w(i, j))")
-- code: read_once has ww_load_streaming\(w\(i, j\)\)
weights("read_again", "w(i, 0) * x(j)")
-- code: read_again lacks ww_load_streaming

local function fill(name, body) kernel(name) { args = { "int y(n, m)" }, range = { "a < m", "b < n" }, body = body } end
fill("assigned", "int row, column; row = b; column = a; y(row, column) = 1;")
-- code: assigned has a_position = .*threadIdx\.x
-- code: assigned has b_position = .*threadIdx\.y
fill("initialised", "const int row = b, column = a; y(row, column) = 1;")
-- code: initialised has a_position = .*threadIdx\.x
fill("through_row", "int *row = &y(b, 0); row[a] = 1;")
-- code: through_row has a_position = .*threadIdx\.x
fill("flat", "y[b * m + a] = 1;")
-- code: flat has a_position = .*threadIdx\.x

kernel "angles" {
  args = { "const float x(n)", "float y(n)" },
  range = "i < n",
  body = [[ float s, c; sincosf(x(i), &s, &c); y(i) = s + c; ]],
}
-- code: angles has WW_RESTRICT\(x, y\)

kernel "angles_in_place" {
  args = { "const float x(n)", "float s(n)", "float c(n)" },
  range = "i < n",
  body = [[ sincosf(x(i), &s(i), &c(i)); ]],
}
-- code: angles_in_place has WW_RESTRICT\(x, s, c\)

kernel "exchange" {
  args = { "const float x(64)", "float y(128)" },
  grid = { "1" }, block = { 64 },
  body = [[ const int t = threadIdx.x; y(t) = x(t); block_sync(); y(64 + t) = y(63 - t); ]],
}
-- code: exchange has WW_RESTRICT\(x\)
