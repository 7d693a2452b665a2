#!/usr/bin/env bash
# The three ways to build a program for the CPU: with the checker, with only the basic checks, and with none.
source "$(dirname "$0")/support.sh"
install_and_move
cd "$app"

# body TEXT: replaces that of the app's kernel.
body() { sed "s|x(i) \*= factor;|$1|" "$root/tests/packaging/app/scale.lua" >scale.lua; }

# reports PROGRAM PLACE
reports() {
  exits 1 "$1"
  complains "race on x"
  complains "$2"
  complains "(i = 1) reads x(0)"
}

body "if (x(i) > 0) x(0) += x(i);"
configure_app -DCMAKE_BUILD_TYPE=Release
build_app
reports build/app "my app/scale.lua:4: "

body "x(i) *= factor; if (i == 0) factor = x(n);"
build_app
exits 1 build/app
complains "out of bounds"
sed -i 's/TESTS/UNCHECKED/' CMakeLists.txt
build_app
equal "$(build/app)" "10 20 30"

# Make splits words at blanks.
mv "$installed" "$work/home"
use_prefix "$work/home"
family=gcc
if c++ --version | grep -q clang; then family=clang; fi
body "if (x(i) > 0) x(0) += x(i);"
rm -rf out
exits 0 make BACKEND=cpu COMPILE_cpu="c++ -std=c++17 -O2 $(pkg-config --variable=${family}_flags warpwright-cpu) -x c++"
reports ./app "scale.cu:"

# Without those flags, the writer still gets its turn while a thread spins.
body "volatile float *flag = \&x(0); if (i == 2) *flag = 0; while (*flag) continue;"
rm -rf out
exits 0 make BACKEND=cpu
equal "$(timeout 60 ./app)" "0 2 3"

# But not if the spin is out of the generator's sight.
echo "__device__ inline void spin(volatile float *flag) { while (*flag) continue; }" >spin.cuh
body "if (i == 2) x(0) = 0; spin(\&x(0));"
echo 'include "spin.cuh"' >>scale.lua
rm -rf out
CPATH=$PWD exits 0 make BACKEND=cpu
timeout 60 ./app 2>"$work/hang" &
program=$!
soon grep -q "If it spins on a volatile" "$work/hang"
kill "$program"
