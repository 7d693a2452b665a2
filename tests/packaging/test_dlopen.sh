#!/usr/bin/env bash
# Kernels and the CPU runtime are loaded as a plugin into a process whose static TLS is used up, and unloaded again.
source "$(dirname "$0")/support.sh"
install_and_move

cat >"$app/scale.lua" <<'END'
kernel "total" {
  args = { "int out()" },
  grid = { "1" },
  block = { 64 },
  body = "const int sum = block_sum((int)threadIdx.x); if (threadIdx.x == 0) out() = sum;",
}
END
cat >"$app/main.c" <<'END'
#include "scale.h"
int run(void) {
  int sum = 0;
  const ww_view out = ww_view_0d(&sum, WW_I32);
  return total_launch(NULL, &out) ? -1 : sum;
}
END
sed -i 's/add_executable(app/add_library(app MODULE/' "$app/CMakeLists.txt"
configure_app
build_app

cat >filler.c <<'END'
static __thread char room[16] __attribute__((tls_model("initial-exec")));
char *get(void) { return room; }
END
exits 0 cc -shared -fPIC filler.c -o filler.so
for number in {1..300}; do cp filler.so "filler$number.so"; done
exits 0 cc "$root/tests/packaging/load_late.c" -pthread -ldl -o load_late
exits 0 ./load_late "$app/build/libapp.so" ./filler?*.so
equal "$(<stdout)" 2016

# It also gets its own back end where the process has the other one first.
[[ -f $installed/lib/libwarpwright-cuda.so ]] || exit 0
ln -s "$installed/lib/libwarpwright-cuda.so" other.so
exits 0 env LD_PRELOAD=./other.so ./load_late "$app/build/libapp.so" ./filler?*.so
equal "$(<stdout)" 2016
