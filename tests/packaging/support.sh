# shellcheck shell=bash
# Sourced by the packaging tests. Every path that they make has a space in it.
source "$(dirname "${BASH_SOURCE[0]}")/../support/cli.sh"

app="$work/my app"
cp -r "$root/tests/packaging/app" "$app"

# Installs the build that the tool belongs to, moves that copy, and lets CMake and pkg-config find it.
install_and_move() {
  exits 0 cmake --install "$prefix" --prefix "$work/first home"
  mv "$work/first home" "$work/second home"
  use_prefix "$work/second home"
}

use_prefix() {
  installed=$1
  export CMAKE_PREFIX_PATH=$installed PKG_CONFIG_PATH=$installed/lib/pkgconfig
}

configure_app() { exits 0 cmake -S "$app" -B "$app/build" -DWARPWRIGHT_BACKEND=cpu "$@"; }
build_app() { exits 0 cmake --build "$app/build" --parallel 4; }

# app_works GENERATOR [CMAKE_FLAG...]: from nothing, it builds, gives the right answer, and passes its spec's test.
app_works() {
  rm -rf "$app/build"
  configure_app -G "$@"
  build_app
  equal "$("$app/build/app")" "10 20 30"
  exits 0 ctest --test-dir "$app/build" --no-tests=error
  prints "kernels.scale"
}

# The installed tool finds all that it needs beside itself.
tool_works() {
  exits 0 "$installed/bin/warpwright" generate "$app/scale.lua" -o "$work/generated"
  exits 0 "$installed/bin/warpwright" explain "$app/scale.lua"
  prints "one thread for each i"
  exits 0 "$installed/bin/warpwright" test "$app/scale.lua"
  prints "1 passed"
}

# copy_source FOLDER: all that another project needs of this one.
copy_source() {
  mkdir -p "$1"
  cp -r "$root"/{CMakeLists.txt,LICENSE,cmake,docs,editor,generator,runtime,templates} "$1"
}

# instead_of_find_package TEXT
instead_of_find_package() {
  local text
  text=$(<"$root/tests/packaging/app/CMakeLists.txt")
  echo "${text/find_package(warpwright REQUIRED)/$1}" >"$app/CMakeLists.txt"
}
