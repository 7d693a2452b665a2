#!/usr/bin/env bash
# nvcc hands its paths to a shell, so the tool must give it none that a shell would read as more than a name.
source "$(dirname "$0")/../support/specs.sh"
[[ -f $prefix/lib/libwarpwright-cuda.so ]] || skip "this build has no cuda back end"

# shellcheck disable=SC2016
folder='a$(touch ran)`touch ran`,"b'\''c d'
mkdir "$folder"
echo '__device__ inline int seven() { return 7; }' >"$folder/seven.cuh"
spec 'include "seven.cuh" k "y(i) = seven();" test "t" { kernel = "k", expect = { y = { 7 } } }'
mv s.lua "$folder"

exits 0 "$tool" explain "$folder/s.lua" --arch sm_90
prints "registers"
exits 1 env CUDA_VISIBLE_DEVICES= CUDAFLAGS=-arch=sm_90 "$tool" test "$folder/s.lua" --gpu
complains "cannot run the tests:"
exits 1 "$tool" test "$folder/s.lua" --gpu --keep "$folder"
complains "nvcc would pass"
exits 1 env TMPDIR="$work/$folder" "$tool" explain "$folder/s.lua" --arch sm_90
complains "nvcc would pass"
[[ ! -e ran ]] || fail "a path was run as a command"
