-- A compound assignment follows the binary operator of an included file.
include "included_operator.cuh"
kernel "k" { args = { "double2 z(n)" }, range = "i < n", body = "z(i) *= z(i); z(i) *= 2;" }
test "i squared" { kernel = "k", given = { z = { { 0, 1 } } }, expect = { z = { { -2, 0 } } } }
