-- What narrow.lua and wide.lua declare: the same kernels, over two structs that are both called `item`.
return function(stem, fields)
  types(("typedef struct { int field[%d]; } item;"):format(fields))
  helpers [[
    item merged(item a, item b) {
      for (int k = 0; k < sizeof(item) / sizeof(int); k++) a.field[k] += b.field[k];
      return a;
    }
  ]]
  kernel(stem) {
    args = {
      "random_access const item x(n)", "streaming item copy(n)", "atomic item total()", "item extra",
      "reduce(merged) item sum = {}",
    },
    range = "i < n",
    body = [[
      const item own = warp_shuffle(x(i), 0);
      copy(i) = own;
      atomic_update(total(), merged, extra);
      sum = merged(sum, own);
    ]],
  }
end
