#!/usr/bin/env bash
# FetchContent from a git URL; and then the same without the tool or Lua, from committed output.
source "$(dirname "$0")/support.sh"

copy_source "the repository"
(
  cd "the repository"
  export GIT_CONFIG_GLOBAL=/dev/null
  git init --quiet --initial-branch main
  git add .
  git -c user.name=test -c user.email= commit --quiet --message "The source"
)
instead_of_find_package "include(FetchContent)
FetchContent_Declare(warpwright GIT_REPOSITORY \"file://$work/the repository\" GIT_TAG main)
FetchContent_MakeAvailable(warpwright)"
app_works "Unix Makefiles"
exits 0 cmake --install "$app/build" --prefix "$work/nothing"
[[ ! -e nothing ]] || fail "the app's install has files of warpwright"

exits 0 "$tool" generate "$app/scale.lua" -o "$app/generated"
sed -i 's/TESTS/PREGENERATED generated/' "$app/CMakeLists.txt"
rm -r "$app/build"
configure_app -DWARPWRIGHT_GENERATOR=OFF
lacks "$app/build/CMakeCache.txt" "LUA54"
build_app
equal "$("$app/build/app")" "10 20 30"
