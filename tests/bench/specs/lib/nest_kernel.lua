-- The control flow of a molecular pair kernel, with little arithmetic: each warp walks its own words of 4 x 8 bits,
-- and votes and sums under branches on them.

---@param name string
return function(name)
  kernel(name) {
    args = { "const unsigned words(warps, groups)", "const float x(32 * warps)", "float y(32 * warps)" },
    requires = { "warps % 4 == 0" },
    grid = { "warps / 4" },
    block = { 128 },
    body = [[
      const int thread = blockIdx.x * 128 + threadIdx.x;
      const int warp = thread / 32;
      const float mine = x(thread);
      float total = 0;
      for (int group = 0; group < groups; group++) {
        const unsigned word = words(warp, group);
        if (word == 0) continue;
        #pragma unroll
        for (int j = 0; j < 4; j++) {
          if ((word >> 8 * j & 0xff) == 0) continue;
          float sum = 0;
          #pragma unroll
          for (int i = 0; i < 8; i++) {
            if ((word >> (8 * j + i) & 1) == 0) continue;
            const float distance = mine + 0.125f * i + 0.25f * j;
            if (warp_any(distance < 1.75f)) sum += distance * distance;
          }
          total += warp_sum(sum, 8);
        }
      }
      y(thread) = total;
    ]],
  }
end
