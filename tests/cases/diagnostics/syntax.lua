-- A syntax error draws one message, at its own line, and hides no fault of the next statement or kernel.
kernel "statements" {
  args = { "float x(n)" },
  range = "i < n",
  body = [[
    float a = 1 // expect: error "';'"
    x(i) = a +; // expect: error "an expression"
    if (a > 0 { // expect: error "')'"
      x(i) = 1;
    } else {
      x(i) = 2;
    }
    float b = (a + 1; // expect: error "')'"
    x(i) = b + 1.2.3; // expect: error "not a number"
    x(i) = b @ 2; // expect: error "'@'"
    x(i) = b × 2; // expect: error "ASCII"
    else x(i) = 3; // expect: error "else"
    x(i, i) = 0; // expect: error "rank 1"
  ]],
}

kernel "open_brace" {
  args = { "float x(n)" },
  range = "i < n",
  body = [[
    if (i) { // expect: error "'}'"
      x(i) = 1;
  ]],
}

kernel "stray_brace" {
  args = { "float x(n)" },
  range = "i < n",
  body = [[
    x(i) = 1;
    } // expect: error "'}'"
    x(i) = y; // expect: error "'y'"
  ]],
}

kernel "directives" {
  args = { "float x(n)" },
  defines = { TILE = 8 },
  range = "i < n",
  body = [[
    #define TILE 16 // expect: error "constant of the kernel"
    #define PLUS(a, b) ((a) + (b))
    x(i) = PLUS(1); // expect: error "2 arguments"
    x(i) = PLUS(1, missing); // expect: error "missing"
    #include "mine.cuh" // expect: error "include"
    #esle // expect: error "esle"
    #if 1 / 0 // expect: error "zero"
    #endif
    #if TILE > 4 // expect: error "#endif"
  ]],
}

kernel "fields" {
  args = {
    "float *x", -- expect: error "declare a view"
    "float y[n]", -- expect: error "parentheses"
    "z(n)", -- expect: error "needs a type"
  },
  range = "i < n",
  body = [[ y(i) = x[i] + z(i); ]],
}

kernel "bad_range" {
  args = { "float x(n)" },
  range = "i in n", -- expect: error "i < n"
  body = [[ x(i) = 0; ]],
}

kernel "bad_arg_and_body" {
  args = { "float x(n" }, -- expect: error "')'"
  range = "i < n",
  body = [[
    x(i) = 1 + ; // expect: error "an expression"
  ]],
}
