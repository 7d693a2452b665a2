-- A block with more dimensions than the range cannot be merged into fewer if the body could tell.
kernel "rows" {
  args = { "int out(n)" },
  range = "i < n",
  block = { 16, 16 }, -- expect: error "can only be run by a 'block' of one dimension"
  body = [[ out(i) = threadIdx.y; ]],
}
