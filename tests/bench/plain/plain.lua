-- Seventeen everyday kernels with nothing in them about threads, so that their speed is all the generator's. compare.py
-- times them beside PyTorch. The tests have odd sizes, and the bench blocks have the sizes of workloads.py.

---Nested lists with these extents, of what `value` gives for indices that start at 0.
---@param extents integer[]
---@param value fun(...: integer): number
---@return table
local function tabulate(extents, value)
  local list, inner = {}, { table.unpack(extents, 2) }
  for i = 0, extents[1] - 1 do
    list[i + 1] = #inner == 0 and value(i) or tabulate(inner, function(...) return value(i, ...) end)
  end
  return list
end

---@param count integer
---@param term fun(k: integer): number
---@return number
local function sum(count, term)
  local total = 0
  for k = 0, count - 1 do total = total + term(k) end
  return total
end

---Whole numbers from -6 to 6 in no simple order, so that sums of them are exact however they are grouped.
---@param i integer
---@param j? integer
---@param k? integer
---@return integer
local function datum(i, j, k) return (i * 7 + (j or 0) * 5 + (k or 0) * 3 + i * (j or 0)) % 13 - 6 end

---A bench block for each shape, which gives it to the kernel's view `x`.
---@param name string
---@param shapes integer[][]
local function bench_shapes(name, shapes)
  for _, shape in ipairs(shapes) do
    bench(name .. " " .. table.concat(shape, " x ")) { kernel = name, given = { x = random(shape) } }
  end
end

local N, M, P = 5, 203, 3

-- One element at a time

kernel "saxpy" {
  args = { "float alpha", "const float x(length)", "float y(length)" },
  range = "k < length",
  body = "y(k) = alpha * x(k) + y(k);",
}
test "saxpy" {
  kernel = "saxpy",
  given = { alpha = 3, x = tabulate({ M }, datum), y = tabulate({ M }, function(k) return k end) },
  expect = { y = tabulate({ M }, function(k) return 3 * datum(k) + k end) },
}
bench "saxpy 134217728" { kernel = "saxpy", given = { alpha = 3, x = random(2 ^ 27), y = random(2 ^ 27) } }

kernel "gelu" {
  args = { "const half x(length)", "half y(length)" },
  range = "k < length",
  body = [[
    const float t = x(k), inner = 0.7978845608f * t * (1 + 0.044715f * t * t);
    y(k) = t * (1 + tanhf(inner)) / 2;
  ]],
}
test "gelu" {
  kernel = "gelu",
  given = { x = tabulate({ M }, function(k) return datum(k) / 4 end) },
  expect = {
    y = tabulate({ M }, function(k)
      local t = datum(k) / 4
      return t / (1 + math.exp(-2 * math.sqrt(2 / math.pi) * (t + 0.044715 * t ^ 3)))
    end),
  },
}
bench_shapes("gelu", { { 268435456 } })

kernel "threshold" {
  args = { "const uint8_t x(n, m)", "int cut", "uint8_t y(n, m)" },
  range = { "i < n", "j < m" },
  body = "y(i, j) = x(i, j) <= cut ? 0 : 255;",
}
test "threshold" {
  kernel = "threshold",
  given = { cut = 128, x = tabulate({ N, M }, function(i, j) return 128 + 20 * datum(i, j) end) },
  expect = { y = tabulate({ N, M }, function(i, j) return datum(i, j) > 0 and 255 or 0 end) },
}
bench "threshold 16384 x 32768" { kernel = "threshold", given = { cut = 128, x = random { 16384, 32768, high = 255 } } }

kernel "add_bias" {
  args = { "const half x(n, m)", "const half offset(m)", "half y(n, m)" },
  range = { "i < n", "j < m" },
  body = [[
    const float element = x(i, j), shift = offset(j);
    y(i, j) = element + shift;
  ]],
}
test "add_bias" {
  kernel = "add_bias",
  given = { x = tabulate({ N, M }, datum), offset = tabulate({ M }, function(j) return j end) },
  expect = { y = tabulate({ N, M }, function(i, j) return datum(i, j) + j end) },
}
bench "add_bias 65536 x 4096" { kernel = "add_bias", given = { x = random(65536, 4096), offset = random(4096) } }

kernel "heat" {
  args = { "const float x(n, m)", "float y(n, m)" },
  range = { "1 <= i < n - 1", "1 <= j < m - 1" },
  body = "y(i, j) = (x(i - 1, j) + x(i + 1, j) + x(i, j - 1) + x(i, j + 1)) / 4;",
}
test "heat" {
  kernel = "heat",
  given = { x = tabulate({ N, M }, datum) },
  expect = {
    y = tabulate({ N, M }, function(i, j)
      if i == 0 or j == 0 or i == N - 1 or j == M - 1 then return 0 end
      return (datum(i - 1, j) + datum(i + 1, j) + datum(i, j - 1) + datum(i, j + 1)) / 4
    end),
  },
}
bench_shapes("heat", { { 16384, 8192 } })

-- Moving data

kernel "transpose" {
  args = { "const float x(n, m)", "float y(m, n)" },
  range = { "i < n", "j < m" },
  body = "y(j, i) = x(i, j);",
}
test "transpose" {
  kernel = "transpose",
  given = { x = tabulate({ 37, 67 }, function(i, j) return 100 * i + j end) },
  expect = { y = tabulate({ 67, 37 }, function(j, i) return 100 * i + j end) },
}
bench_shapes("transpose", { { 8192, 8192 } })

kernel "channels_last" {
  args = { "const half x(batch, depth, area)", "half y(batch, area, depth)" },
  range = { "b < batch", "d < depth", "a < area" },
  body = "y(b, a, d) = x(b, d, a);",
}
test "channels_last" {
  kernel = "channels_last",
  given = { x = tabulate({ P, N, 67 }, function(b, d, a) return 500 * b + 100 * d + a end) },
  expect = { y = tabulate({ P, 67, N }, function(b, a, d) return 500 * b + 100 * d + a end) },
}
bench_shapes("channels_last", { { 256, 64, 12544 } })

kernel "take_rows" {
  args = { "const int picks(n)", "const float x(stock, m)", "float y(n, m)" },
  range = "i < n",
  body = "for (int j = 0; j < m; j++) y(i, j) = x(picks(i), j);",
}
test "take_rows" {
  kernel = "take_rows",
  given = { picks = { 4, 0, 4 }, x = tabulate({ N, M }, datum) },
  expect = { y = tabulate({ 3, M }, function(i, j) return datum(i == 1 and 0 or 4, j) end) },
}
bench "take_rows 1048576 x 128" {
  kernel = "take_rows",
  given = { picks = random { 2 ^ 20, high = 2 ^ 20 - 1 }, x = random(2 ^ 20, 128) },
}

-- A loop for each row or column

kernel "row_sums" {
  args = { "const float x(n, m)", "float y(n)" },
  range = "i < n",
  body = [[
    float total = 0;
    #pragma parallel
    for (int j = 0; j < m; j++) total += x(i, j);
    y(i) = total;
  ]],
}
test "row_sums" {
  kernel = "row_sums",
  given = { x = tabulate({ N, M }, datum) },
  expect = { y = tabulate({ N }, function(i) return sum(M, function(j) return datum(i, j) end) end) },
}
bench_shapes("row_sums", { { 32768, 4096 }, { 4194304, 32 }, { 64, 2097152 }, { 131071, 1021 } })

kernel "column_sums" {
  args = { "const float x(n, m)", "float y(m)" },
  range = "j < m",
  body = [[
    float total = 0;
    #pragma parallel
    for (int i = 0; i < n; i++) total += x(i, j);
    y(j) = total;
  ]],
}
test "column_sums" {
  kernel = "column_sums",
  given = { x = tabulate({ M, N }, datum) },
  expect = { y = tabulate({ N }, function(j) return sum(M, function(i) return datum(i, j) end) end) },
}
bench_shapes("column_sums", { { 32768, 4096 }, { 2097152, 64 } })

kernel "gemv" {
  args = { "const double matrix(n, m)", "const double x(m)", "double y(n)" },
  range = "i < n",
  body = [[
    double product = 0;
    #pragma parallel
    for (int j = 0; j < m; j++) product += matrix(i, j) * x(j);
    y(i) = product;
  ]],
}
test "gemv" {
  kernel = "gemv",
  given = { matrix = tabulate({ N, M }, datum), x = tabulate({ M }, datum) },
  expect = { y = tabulate({ N }, function(i) return sum(M, function(j) return datum(i, j) * datum(j) end) end) },
}
bench "gemv 8192 x 8192" { kernel = "gemv", given = { matrix = random(8192, 8192), x = random(8192) } }

kernel "softmax" {
  args = { "const float x(n, m)", "float y(n, m)" },
  range = "i < n",
  body = [[
    float peak = -INFINITY;
    for (int j = 0; j < m; j++) peak = fmaxf(peak, x(i, j));
    float weight = 0;
    #pragma parallel
    for (int j = 0; j < m; j++) weight += expf(x(i, j) - peak);
    for (int j = 0; j < m; j++) y(i, j) = expf(x(i, j) - peak) / weight;
  ]],
}
test "softmax" {
  kernel = "softmax",
  given = { x = tabulate({ N, M }, function(i, j) return 100 + datum(i, j) end) },
  expect = {
    y = tabulate({ N, M }, function(i, j)
      return 1 / sum(M, function(k) return math.exp(datum(i, k) - datum(i, j)) end)
    end),
  },
}
bench_shapes("softmax", { { 32768, 4096 }, { 1048576, 128 }, { 2048, 50257 } })

kernel "rms_norm" {
  args = { "const half x(n, m)", "const half gain(m)", "half y(n, m)" },
  range = "i < n",
  body = [[
    float power = 0;
    #pragma parallel
    for (int j = 0; j < m; j++) {
      const float element = x(i, j);
      power += element * element;
    }
    const float factor = rsqrtf(power / m + 1e-6f);
    for (int j = 0; j < m; j++) y(i, j) = factor * float(x(i, j)) * float(gain(j));
  ]],
}
test "rms_norm" {
  kernel = "rms_norm",
  given = { x = tabulate({ N, M }, datum), gain = tabulate({ M }, datum) },
  expect = {
    y = tabulate({ N, M }, function(i, j)
      return datum(i, j) * datum(j) / math.sqrt(sum(M, function(k) return datum(i, k) ^ 2 end) / M + 1e-6)
    end),
  },
}
bench "rms_norm 65536 x 4096" { kernel = "rms_norm", given = { x = random(65536, 4096), gain = random(4096) } }

kernel "spmv" {
  args = { "const int first(n + 1)", "const int place(stored)", "const double weight(stored)", "const double x(m)",
           "double y(n)" },
  range = "i < n",
  body = [[
    double product = 0;
    #pragma parallel
    for (int e = first(i); e < first(i + 1); e++) product += weight(e) * x(place(e));
    y(i) = product;
  ]],
}
local first = { 0, 3, 3, 214, 215, 242 }
test "spmv" {
  kernel = "spmv",
  given = {
    first = first,
    place = tabulate({ 242 }, function(e) return e * 11 % M end),
    weight = tabulate({ 242 }, datum),
    x = tabulate({ M }, function(j) return j end),
  },
  expect = {
    y = tabulate({ N }, function(i)
      local from = first[i + 1]
      return sum(first[i + 2] - from, function(k) return datum(from + k) * ((from + k) * 11 % M) end)
    end),
  },
}

---The rows' starts must rise, so they are a Lua table, and the matrix is smaller than that of workloads.py.
---@param name string
---@param length fun(): integer
local function bench_spmv(name, length)
  local rows, starts = 65536, { 0 }
  for i = 1, rows do starts[i + 1] = starts[i] + length() end
  local stored = starts[rows + 1]
  bench(name) {
    kernel = "spmv",
    given = { first = starts, place = random { stored, high = rows - 1 }, weight = random(stored), x = random(rows) },
  }
end
bench_spmv("spmv 65536 even rows", function() return 27 end)
bench_spmv("spmv 65536 power-law rows", function() return math.floor(3 / math.max(math.random(), 1e-6) ^ 0.8) end)

-- Many indices with one result

kernel "histogram" {
  args = { "const float x(length)", "accumulate int tally(buckets)" },
  range = "k < length",
  body = [[
    const int bucket = int(buckets * x(k));
    tally(min(bucket, buckets - 1)) += 1;
  ]],
}
test "histogram" {
  kernel = "histogram",
  given = { x = tabulate({ M }, function(k) return k % 5 / 4 end) },
  expect = { tally = { 82, 41, 80 } },
}
bench "histogram 134217728" { kernel = "histogram", given = { x = random(2 ^ 27), buckets = 256 } }

kernel "keep_positive" {
  args = { "const float x(length)", "atomic int used()", "float y(length)" },
  range = "k < length",
  body = [[
    const float element = x(k);
    if (element > 0) y(atomic_add(used(), 1)) = element;
  ]],
}
test "keep_positive" {
  kernel = "keep_positive",
  given = { x = tabulate({ M }, function(k) return k % 7 == 2 and 5 or -(k % 2) end) },
  expect = { used = 29, y = tabulate({ M }, function(k) return k < 29 and 5 or 0 end) },
}
bench "keep_positive 134217728" { kernel = "keep_positive", given = { x = random { 2 ^ 27, low = -1 } } }

kernel "energy" {
  args = { "const float x(p, n, m)", "reduce(sum) double squares" },
  range = { "h < p", "i < n", "j < m" },
  body = [[
    const float element = x(h, i, j);
    squares += element * element;
  ]],
}
test "energy" {
  kernel = "energy",
  given = { x = tabulate({ P, N, 37 }, datum) },
  expect = {
    squares = sum(P * N * 37, function(k) return datum(k % P, math.floor(k / P) % N, math.floor(k / P / N)) ^ 2 end),
  },
}
bench_shapes("energy", { { 512, 512, 512 } })
