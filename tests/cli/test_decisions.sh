#!/usr/bin/env bash
# Choices that only change speed, and so that no kernel's results would show; and types that two modules share.
# shellcheck source=../support/cli.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/cli.sh"

# explain RANGE BODY
explain() {
  cat >k.lua <<END
kernel "k" { args = { "layout_left const int w(n, m)", "random_access const int x(q)", "int y(n, m)" },
  range = { $1 }, body = "$2" }
END
  exits 0 "$tool" explain k.lua
}

explain '"i < n"' 'for (int j = 0; j < m; j++) y(i, 0) += x(w(i, j));'
prints "w: streamed"
explain '"i < n"' 'for (int j = 0; j < m; j++) y(i, 0) += w(i, 0) * x(j);'
lacks stdout "w: streamed"

explain '"a < m", "b < n"' 'const int row = b, column = a; y(row, column) = 1;'
prints "a varies fastest"

# both_compile STATUS TYPES TYPES
both_compile() {
  echo "types [[ $2 ]]" >first.lua
  echo "types [[ $3 ]]" >second.lua
  exits 0 "$tool" generate first.lua second.lua -o .
  printf '#include "%s.h"\n' first second >both.c
  exits "$1" cc -std=c99 -pedantic-errors -fsyntax-only -I "$prefix/include" both.c
}

both_compile 0 'typedef float real; struct p { real x[2]; };' 'typedef float real; /* alike */ struct p {real x[2];};'
both_compile 1 'typedef float real;' 'typedef double real;'
both_compile 1 'struct p { int a, b; };' 'struct p { int b, a; };'
both_compile 1 'enum { STEP = 1 };' 'enum { STEP = -1 };'
