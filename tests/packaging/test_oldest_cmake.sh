#!/usr/bin/env bash
# The oldest CMake that the project allows builds it inside the app, finds the installed copy and follows edits.
# OLDEST_CMAKE names the folder of its programs, which ./dev provides. Some builds of 3.22.1 abort in cmake_path.
source "$(dirname "$0")/support.sh"

folders=("$root"/{CMakeLists.txt,cmake,examples,generator,runtime,tests})
if grep -rn --include=CMakeLists.txt --include='*.cmake' 'cmake_path(' "${folders[@]}"; then
  fail "these use cmake_path"
fi

[[ -x ${OLDEST_CMAKE:-}/cmake ]] || skip "OLDEST_CMAKE does not name the folder of CMake 3.22"
PATH=$OLDEST_CMAKE:$PATH
exits 0 cmake --version
prints "cmake version 3.22."
exits 0 bash "$root/tests/packaging/test_subdirectory.sh" "$tool"
exits 0 bash "$root/tests/packaging/test_rebuilds.sh" "$tool"
