local path = variants "path" {
  by = "n",
  { name = "small", STEP = 1 },
  { name = "large", STEP = 2, above = 23000 },
  { name = "tiled", STEP = 4 },
}

kernel "bin" { variants = path, only = { "tiled" }, args = { "int x(n)" }, range = "i < n", body = "x(i) = 0;" }
kernel "spread" { variants = path, args = { "int x(n)" }, range = "i < n", body = "x(i) += STEP;" }
