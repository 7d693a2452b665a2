#!/usr/bin/env bash
# measure.sh TOOL: prints the times of builds and tests, each the median of five. It is no test.
source "$(dirname "$0")/support.sh"
install_and_move

# measure LABEL COMMAND...
measure() {
  local TIMEFORMAT='%R %U %S'
  for _ in 1 2 3 4 5; do { time "${@:2}"; } 2>&1; done >seconds
  printf '%-40s %6.2f s, and %6.2f s of processor time\n' "$1" "$(awk '{ print $1 }' seconds | sort -n | sed -n 3p)" \
    "$(awk '{ print $2 + $3 }' seconds | sort -n | sed -n 3p)"
}

from_nothing() {
  rm -rf "$app/build"
  configure_app -G Ninja -DWARPWRIGHT_BACKEND="$1" -DCMAKE_BUILD_TYPE=Release -DCMAKE_CUDA_ARCHITECTURES=90
  build_app
}

measure "configure and build, cpu" from_nothing cpu
if [[ -f $prefix/lib/libwarpwright-cuda.so ]]; then measure "configure and build, cuda" from_nothing cuda; fi
for spec in "$app/scale.lua" "$root"/specs/*.lua; do
  [[ $spec == *.tuning.lua ]] || measure "warpwright test ${spec##*/}" exits 0 "$tool" test "$spec"
done
