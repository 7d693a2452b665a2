-- A GPU traps at an atomic on a local, however the address gets there.
-- cpu only
kernel "count" {
  args = { "int where", "int cell()", "int out()" }, grid = { 1 }, block = { 1 },
  body = [[
    __shared__ int common;
    int own[2] = {0, 0};
    common = 0;
    int *counter = where == 0 ? &cell() : where == 1 ? &common : &own[1];
    atomicAdd(counter, 2);
    out() = *counter;
  ]],
}
test "global" { kernel = "count", given = { where = 0, cell = 0 }, expect = { out = 2 } }
test "shared" { kernel = "count", given = { where = 1, cell = 0 }, expect = { out = 2 } }
test "local" { kernel = "count", given = { where = 2, cell = 0 }, fails = "an atomic on a local variable" }

kernel "swap" {
  args = { "int out(n)" }, range = "i < n",
  body = "int own = 0; out(i) = atomicCAS(&own, 0, 1);",
}
test "a swap" { kernel = "swap", given = { out = { 0 } }, fails = "an atomic on a local variable" }
