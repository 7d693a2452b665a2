#!/usr/bin/env bash
# The tree keeps to its layers, in its source and in what it links; and layers.sh would notice if it did not.
source "$(dirname "$0")/../support/cli.sh"
check=(bash "$root/tests/structure/layers.sh")
exits 0 "${check[@]}" "$root"

exits 0 readelf --dynamic --dyn-syms --wide "$tool"
prints libc.so
lacks stdout cuda
lacks stdout libwarpwright
for library in "$prefix"/lib/libwarpwright-*.so; do
  exits 0 readelf --dynamic --syms --wide "$library"
  prints ww_view_alloc
  lacks stdout liblua
  lacks stdout " lua_"
done

# notices FILE HEADER TEXT
notices() {
  mkdir -p "$(dirname "$1")"
  echo "#include $2" >"$1"
  exits 1 "${check[@]}" .
  prints "$3"
  rm "$1"
}
cp -r "$root"/{generator,runtime} .
notices generator/check/wrong.c '"plan/plan.h"' "check may include only"
notices generator/base/wrong.c '"../cli/commands.h"' "named from generator/"
notices generator/cli/wrong.c '<cuda_runtime.h>' "does not use CUDA"
notices runtime/core/wrong.c '<lua5.4/lua.h>' "does not use Lua"
notices runtime/core/wrong.c '"base/arena.h"' "does not use the tool"
notices generator/extra/wrong.c '<stdio.h>' "has no place"
