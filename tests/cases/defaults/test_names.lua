-- generate refuses a test that names what its kernels lack.
kernel "scale" {
  variants = { { name = "small" }, { name = "large" } },
  args = { "float values(n)", "float factor" }, range = "i < n", body = "values(i) *= factor;",
}
test "a kernel" { kernel = "scael" } -- expect: error "there is no kernel 'scael'; did you mean 'scale'?"
test "given" { kernel = "scale", given = { facter = 2 } } -- expect: error "did you mean 'factor'?"
test "expected" { kernel = "scale", expect = { valeus = { 1 } } } -- expect: error "did you mean 'values'?"
test "a scalar" { kernel = "scale", expect = { factor = 1 } } -- expect: error "'factor' is no view"
test "a variant" { kernel = "scale", only = "smal" } -- expect: error "did you mean 'small'?"
