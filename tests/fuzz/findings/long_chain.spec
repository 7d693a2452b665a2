-- Each level past the limit of nesting recovered by itself.
kernel "k" { args = { "float x(n)" }, range = "i < n", body = ("if (i) x(0) = 1; else "):rep(50000) }
