#!/usr/bin/env bash
# add_subdirectory; and then an installed copy whose source and build folders are gone.
source "$(dirname "$0")/support.sh"

copy_source "$app/third party/warpwright"
instead_of_find_package 'add_subdirectory("third party/warpwright")'
app_works Ninja -DWARPWRIGHT_INSTALL=ON
prints "out of 1"
holds "$app/build/CMakeCache.txt" "CMAKE_BUILD_TYPE:STRING="
lacks "$app/build/CMakeCache.txt" "CMAKE_BUILD_TYPE:STRING=Release"

exits 0 cmake --install "$app/build" --prefix "$work/its home"
rm -r "$app/third party" "$app/build"
cp "$root/tests/packaging/app/CMakeLists.txt" "$app"
use_prefix "$work/its home"
tool_works
app_works Ninja
