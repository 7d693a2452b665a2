-- An addition whose value is thrown away is no read, and a cast may drop const in order to read.
kernel "adds" {
  args = { "streaming accumulate float f(3)", "const float x(4)", "float y(4)" },
  range = "i < 4",
  body = [[
    i % 2 ? f(0) += 1 : i ? f(1) += 1 : 0;
    (void)(f(2) += ((float *)x)[i]);
    float *p = (float *)x;
    p = y;
    p[i] = 5;
  ]],
}
test "adds" { kernel = "adds", given = { x = { 1, 2, 3, 4 } }, expect = { f = { 2, 1, 10 }, y = { 5, 5, 5, 5 } } }
