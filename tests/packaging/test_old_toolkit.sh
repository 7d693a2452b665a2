#!/usr/bin/env bash
# A toolkit that is too old, or that CMake cannot use, is named and left out. A script poses as its nvcc.
source "$(dirname "$0")/support.sh"
copy_source source
mkdir "old cuda"

# left_out RELEASE TEXT CMAKE_FLAG...
left_out() {
  printf '#!/bin/sh\necho "Cuda compilation tools, release %s, V%s.1"\nexit 1\n' "$1" "$1" >"old cuda/nvcc"
  chmod +x "old cuda/nvcc"
  rm -rf build
  exits 0 env -u CUDACXX PATH="$work/old cuda:$PATH" cmake -S source -B build -DWARPWRIGHT_GENERATOR=OFF "${@:3}"
  tr -s ' \n' ' ' <stderr >message
  holds message "$2"
  exits 0 cmake --build build --target help
  prints warpwright-cpu
  lacks stdout warpwright-cuda
}

left_out 11.8 "it needs CUDA 12.5 or later, and $work/old cuda/nvcc is of CUDA 11.8"
left_out 12.4 "is of CUDA 12.4" -DCMAKE_CUDA_COMPILER="$work/old cuda/nvcc"
left_out 12.10 "CMake cannot compile a program with $work/old cuda/nvcc"
