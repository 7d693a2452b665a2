#!/usr/bin/env bash
# Two specs that define the same name fail the build, and both are named, wherever one program would get them.
source "$(dirname "$0")/support.sh"
install_and_move

# spec FILE KERNEL [FIELD]: the kernel stores VALUE, which is 1 unless it is defined.
spec() {
  mkdir -p "$(dirname "$app/$1")"
  cat >>"$app/$1" <<END
kernel "$2" { args = { "int x(n)" }, range = "i < n", ${3:-} body = "x(i) = " .. (defines.VALUE or 1) .. ";" }
END
}
spec first.lua init
spec second.lua init
spec second.lua other
spec elsewhere/first.lua different
spec my-stem.lua one
spec my_stem.lua two
for file in left right; do
  echo 'local sizes = variants "sizes" { by = "n", { name = "a" }, { name = "b", above = 9 } }' >"$app/$file.lua"
  spec "$file.lua" "${file}1" "variants = sizes,"
  spec "$file.lua" "${file}2" "variants = sizes,"
done

cat >"$app/main.c" <<'END'
#include <warpwright.h>
ww_status init_launch(ww_stream stream, const ww_view *x);
int main(void) {
  int value = 0;
  const ww_view x = ww_view_1d(&value, WW_I32, 1);
  return init_launch(NULL, &x) || value != 1;
}
END

# libraries ARGUMENTS...: the app links to one library for each of these calls, the later ones through another library.
libraries() {
  local number=0 arguments
  {
    echo "cmake_minimum_required(VERSION 3.22)"
    echo "project(app $languages)"
    echo "find_package(warpwright REQUIRED)"
    echo "add_executable(app main.c)"
    echo "add_library(middle STATIC empty.c)"
    echo "target_link_libraries(app PRIVATE kernels0 middle)"
    for arguments in "$@"; do
      echo "warpwright_add_kernels(kernels$number SPECS $arguments)"
      ((number == 0)) || echo "target_link_libraries(middle PRIVATE kernels$number)"
      number=$((number + 1))
    done
  } >"$app/CMakeLists.txt"
  configure_app "${flags[@]}"
}
echo "int unused;" >"$app/empty.c"

# refused TARGET TEXT...: building it fails with each text, and so does building it again.
refused() {
  local text
  for _ in 1 2; do
    if cmake --build "$app/build" --target "$1" >output 2>&1; then fail "$1 was built"; fi
    for text in "${@:2}"; do holds output "$text"; done
  done
}

languages="C CXX"
flags=(-G Ninja)
libraries "first.lua second.lua"
refused kernels0 "first.lua and second.lua both define init_launch"
libraries "left.lua right.lua"
refused kernels0 "left.lua and right.lua both define sizes_select"
libraries "my-stem.lua my_stem.lua"
refused kernels0 "my-stem.lua and my_stem.lua both define my_stem_prepare"

libraries first.lua second.lua
refused app init_launch "libkernels0.a(first.lua" "libkernels1.a(second.lua"
libraries first.lua elsewhere/first.lua
refused app first_prepare "libkernels0.a(first.lua" "libkernels1.a(first.lua"
libraries first.lua "first.lua DEFINES VALUE=2"
refused app init_launch libkernels0.a libkernels1.a

# The same spec in two libraries is one module.
libraries "first.lua left.lua" "first.lua my_stem.lua FLAGS --line-directives"
build_app
exits 0 "$app/build/app"

rm -r "$app/build"
flags=(-G "Unix Makefiles")
libraries "first.lua second.lua"
refused kernels0 "first.lua and second.lua both define init_launch"

[[ -f $installed/lib/libwarpwright-cuda.so ]] && command -v nvcc >/dev/null || exit 0
rm -r "$app/build"
languages="C CUDA"
flags=(-G Ninja -DWARPWRIGHT_BACKEND=cuda -DCMAKE_CUDA_ARCHITECTURES=75)
libraries "first.lua second.lua"
refused kernels0 "first.lua and second.lua both define init_launch"
libraries first.lua second.lua
refused app init_launch "libkernels0.a(first.lua" "libkernels1.a(second.lua"
