-- The mask is full only while `i` cannot turn negative, so a larger grid is refused.
kernel "warps" {
  args = { "int blocks", "int out(1)" },
  grid = { "blocks" }, block = { 256 },
  body = [[
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i / 32 == 0) out(0) = warp_sum(1); // expect: full
  ]],
}
test "a small grid" { kernel = "warps", given = { blocks = 2 }, expect = { out = { 32 } } }
test "2^31 threads" { kernel = "warps", given = { blocks = 8388608 }, fails = "a 32-bit global index would wrap" }
