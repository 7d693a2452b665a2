#!/usr/bin/env bash
# Two modules' headers go into one file only if they agree on the types that both declare.
source "$(dirname "$0")/../support/cli.sh"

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
