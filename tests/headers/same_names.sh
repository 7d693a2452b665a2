#!/usr/bin/env bash
# Two modules with different structs of one name work in one program, even where nothing is inlined.
source "$(dirname "$0")/../support/cli.sh"

here=$root/tests/headers
exits 0 "$tool" generate "$here"/{narrow,wide}.lua -o .

# share_nothing COMPILER...: makes narrow.o and wide.o, in which the linker can merge no symbol that names the struct.
share_nothing() {
  for module in narrow wide; do
    exits 0 "$@" -std=c++17 -O0 -c "$module.cu" -I "$prefix/include"
    nm --extern-only --defined-only --just-symbols "$module.o" | sort >"$module.symbols"
    holds "$module.symbols" "${module}_launch"
  done
  comm -12 narrow.symbols wide.symbols >common
  lacks common item
}

share_nothing c++ -x c++
exits 0 cc -DIS_FIRST -c "$here/same_names.c" -I . -I "$prefix/include" -o first.o
exits 0 cc -c "$here/same_names.c" -I . -I "$prefix/include" -o second.o
exits 0 c++ first.o second.o narrow.o wide.o -L "$prefix/lib" -lwarpwright-cpu -Wl,-rpath,"$prefix/lib" -o both
exits 0 ./both

if command -v nvcc >/dev/null; then share_nothing nvcc -Werror=all-warnings; fi
