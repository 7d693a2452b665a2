#!/usr/bin/env bash
# The app builds for the cuda back end, with CMake and with the Makefile. It runs if there is a GPU, and says so if not.
source "$(dirname "$0")/support.sh"
[[ -f $prefix/lib/libwarpwright-cuda.so ]] || skip "this build has no cuda back end"
command -v nvcc >/dev/null || skip "nvcc is not on the PATH"
install_and_move

runs() {
  if nvidia-smi -L >/dev/null 2>&1; then
    equal "$("$1")" "10 20 30"
  else
    exits 1 "$1"
    grep -qiE 'gpu|driver|device' stderr || fail "the app did not say that there is no GPU"
  fi
}

configure_app -DWARPWRIGHT_BACKEND=cuda -DCMAKE_CUDA_ARCHITECTURES=75
build_app
runs "$app/build/app"
exits 0 ctest --test-dir "$app/build" --no-tests=error --output-on-failure

sed -i s/sm_90/sm_75/ "$app/Makefile"
exits 0 make -C "$app"
runs "$app/app"

# Neither the runtime nor a program that links as nvcc does by default needs CUDA's shared library.
for binary in "$installed/lib/libwarpwright-cuda.so" "$app/app" "$app/build/app"; do
  exits 0 readelf --dynamic "$binary"
  lacks stdout libcudart
done
rm "$app/app"
exits 0 make -C "$app" LINK_cuda="nvcc -arch=sm_75 -cudart=shared"
runs "$app/app"

# A host with only CMake and nvcc builds the runtime from source, and the kernels from committed output.
exits 0 "$tool" generate "$app/scale.lua" -o "$app/generated"
copy_source "$app/warpwright"
instead_of_find_package "add_subdirectory(warpwright EXCLUDE_FROM_ALL)"
sed -i 's/TESTS/PREGENERATED generated/' "$app/CMakeLists.txt"
rm -r "$app/build" "$installed"
configure_app -DWARPWRIGHT_BACKEND=cuda -DCMAKE_CUDA_ARCHITECTURES=75 -DWARPWRIGHT_GENERATOR=OFF
build_app
runs "$app/build/app"
