-- A range kernel whose body can see its block runs in just the block that its spec gives, whatever the range's shape.
local lib = require "lib"

kernel "shape" {
  args = { "int out(n, m)" },
  range = { "i < n", "j < m" },
  block = { 32, 4 },
  body = [[ out(i, j) = 1000 * blockDim.x + 100 * blockDim.y + 10 * threadIdx.y + threadIdx.x; ]],
}
test "a narrow range does not fold the block" {
  kernel = "shape",
  given = { n = 6, m = 2 },
  expect = { out = lib.list(6, function(i) return { 32400 + 10 * (i % 4), 32401 + 10 * (i % 4) } end) },
}

kernel "place" {
  args = { "int out(n)" },
  range = "i < n",
  body = [[ out(i) = 1000 * blockIdx.x + threadIdx.x; ]],
}
test "the default block" {
  kernel = "place",
  given = { n = 300 },
  expect = { out = lib.list(300, function(i) return 1000 * math.floor(i / 256) + i % 256 end) },
}

kernel "merged" { args = { "int out(n)" }, range = "i < n", block = { 16, 16 }, body = [[ out(i) += i + 1; ]] }
test "a 2-D block beside a 1-D range takes each index once" {
  kernel = "merged",
  given = { n = 300 },
  expect = { out = lib.list(300, function(i) return i + 1 end) },
}
