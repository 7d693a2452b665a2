#!/usr/bin/env bash
# An installed copy that has been moved: find_package, PREGENERATED, TESTS, and what a wrong call is told.
source "$(dirname "$0")/support.sh"
excerpts_are_current docs/building.md

install_and_move
for file in share/man/man1/warpwright.1 share/warpwright/editor/warpwright.lua share/doc/warpwright/{LICENSE,building.md}; do
  [[ -s $installed/$file ]] || fail "$file is not installed"
done
holds "$installed/share/doc/warpwright/LICENSE-Lua" "Permission is hereby granted"
if grep -rIlF -e "$root" -e "$prefix" -e "first home" "$installed"; then fail "these files hold a path"; fi
tool_works
app_works Ninja

sed -i 's/{ 2, 4 }/{ 2, 5 }/' "$app/scale.lua"
exits 8 ctest --test-dir "$app/build"
cp "$root/tests/packaging/app/scale.lua" "$app"

# call ARGUMENTS: gives the app's warpwright_add_kernels these.
call() {
  sed "s|SPECS scale.lua TESTS|$1|" "$root/tests/packaging/app/CMakeLists.txt" >"$app/CMakeLists.txt"
}

# refuses ARGUMENTS TEXT
refuses() {
  call "$1"
  exits 1 cmake "$app/build"
  tr -s ' \n' ' ' <stderr >message
  holds message "$2"
}
refuses "SPEC scale.lua" "unknown arguments: SPEC"
refuses "SPECS scale.lua BACKEND hip" "BACKEND is cuda or cpu"
refuses "SPECS scale.lua BACKEND cuda" "needs CUDA among the languages"
refuses "SPECS scale.lua other/scale.lua" "would both write scale.cu"
refuses "SPECS scale.lua PREGENERATED generated" "run \`warpwright generate\`"

# The flags reach the tool, in the build and in the tests.
mkdir "$app/more code"
echo 'return "x(i) *= TIMES;"' >"$app/more code/body.lua"
sed -i 's/"x(i) \*= factor;"/(require "body")/' "$app/scale.lua"
call 'SPECS scale.lua scale.tuning.lua INCLUDE_DIRS "more code" DEFINES "TIMES=(factor + 0)" FLAGS --line-directives TESTS'
app_works Ninja
holds "$app/build/kernels.kernels/scale.cu" "#line"

# Committed output is compiled as it is, and a test says when it is stale.
cp "$root/tests/packaging/app/scale.lua" "$app"
exits 0 "$tool" generate "$app/scale.lua" -o "$app/generated"
call "SPECS scale.lua PREGENERATED generated TESTS"
app_works Ninja
sed -i 's/x(i) \*= factor/x(i) = factor * x(i)/' "$app/scale.lua"
exits 8 ctest --test-dir "$app/build" --output-on-failure
prints "scale.cu is out of date"
