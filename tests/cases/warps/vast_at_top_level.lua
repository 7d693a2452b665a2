-- Only a variable inside a function can be moved to dynamic shared memory.
helpers [[
  __shared__ float vast[20000]; // expect: error "48 KB"
]]
kernel "k" { args = { "float y()" }, grid = { 1 }, block = { 1 }, body = "vast[0] = y();" }
