-- A kernel for each schedule. Each comes with a plain NAME_check, which computes the same and counts what differs.

-- In `body`, `PUT place = value;` gives a result.
local function checked(name, input, output, range, body, index)
  local args = { "const uint8_t " .. input, output }
  kernel(name) { args = args, range = range, index = index, body = (body:gsub("PUT ", "")) }
  kernel(name .. "_check") {
    schedule = "plain",
    args = { args[1], "const " .. output, "reduce(sum) int64_t wrong" },
    range = range,
    index = index,
    body = (body:gsub("PUT (.-) = (.-);", "wrong += %1 != (%2);")),
  }
end

-- The values are never 0, and have no period that is a power of two.
kernel "scramble" {
  schedule = "plain",
  args = { "int seed", "uint8_t a(n, m)" },
  range = { "i < n", "j < m" },
  body = "a(i, j) = 1 + ((int64_t)i * 7919 + (int64_t)j * (1 + i % 3) + j / 1000 + seed) % 241;",
}

local BOTH = { "i < n", "j < m" }

checked("increase", "a(n, m)", "uint8_t b(n, m)", BOTH, "PUT b(i, j) = a(i, j) + 1;")
checked("increase_line", "a(n, m)", "uint8_t b(n, m)", BOTH, "PUT b(i, j) = a(i, j) + j % 3;", "int64")
checked("increase_half", "a(n, m)", "uint8_t b(n, m)", { "n / 2 <= i < n", "j < m" }, "PUT b(i, j) = a(i, j) + 1;")
checked("turn", "a(n, m)", "uint8_t b(m, n)", BOTH, "PUT b(j, i) = a(i, j);")

checked("centre", "a(n, m)", "uint8_t b(n, m)", "i < n", [[
  unsigned sum = 0;
  for (int j = 0; j < m; j++) sum += a(i, j);
  for (int j = 0; j < m; j++) PUT b(i, j) = a(i, j) + sum % 13;
]])

checked("sum_columns", "a(n, m)", "unsigned b(m)", "j < m", [[
  unsigned sum = 0;
  for (int i = 0; i < n; i++) sum += a(i, j);
  PUT b(j) = sum;
]])

checked("sum_some", "a(n, m)", "unsigned b(n)", "i < n", [[
  const int length = a(i, 0) % 4 ? min(m, a(i, 0) * (i % 5)) : m;
  unsigned sum = 1;
  for (int j = 0; j < length; j++) sum += a(i, j);
  PUT b(i) = sum;
]])

checked("hash_rows", "a(n, m)", "unsigned b(n)", "i < n", [[
  unsigned hash = 1;
  for (int j = 0; j < m; j++) hash = 31 * hash + a(i, j);
  PUT b(i) = hash;
]])

checked("smooth", "a(n, p, m)", "uint8_t b(n, p, m)", { "1 <= i < n - 1", "k < p", "j < m" }, [[
  PUT b(i, k, j) = (a(i - 1, k, j) + a(i, k, j) + a(i + 1, k, j)) / 3;
]])
