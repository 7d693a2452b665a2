-- This recursion of the parser had no limit.
kernel "k" { args = { "float x(n)" }, range = "i < n", body = ("alignas("):rep(1500000) }
