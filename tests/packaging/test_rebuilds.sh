#!/usr/bin/env bash
# Each edit rebuilds just what it must, in parallel: under CMake with Make and with Ninja, and with the plain Makefile.
source "$(dirname "$0")/support.sh"
install_and_move

cat >>"$app/scale.lua" <<'END'
include "unit.cuh"
helpers(require "shared_code")
END
sed -i 's/\*= factor/*= factor * unit() * one()/' "$app/scale.lua"
echo 'static __device__ int unit() { return 1; }' >"$app/unit.cuh"
echo 'return "int one() { return 1; }"' >"$app/shared_code.lua"
echo 'kernel "other" { args = { "int y(n)" }, range = "i < n", body = "y(i) = i;" }' >"$app/other.lua"
sed -i 's/SPECS scale.lua/& other.lua/' "$app/CMakeLists.txt"
sed -i 's/^MODULES = scale/& other/' "$app/Makefile"
mv "$app" template
echo 'return { format = 1, { capability = 1, kernel = "scale", cache = 25 } }' >tuning.lua

objects() { (cd "$app" && find . -name '*.o' ! -path '*/CompilerId*' -printf '%f %T@\n' | sort); }

# rebuilds NAMES: builds, and just these objects are made. Another build then runs no command.
rebuilds() {
  objects >before
  "${build[@]}"
  equal "$(objects | comm -13 before - | sed 's/\..*//' | xargs)" "$1"
  "${build[@]}"
  if grep -E 'Generating|Building|Linking| -o ' stdout; then fail "a second build did something"; fi
}

# edit SCRIPT FILE, with a time that is later than the last build's on any file system.
edit() {
  sed -i "$1" "$app/$2"
  until [[ $app/$2 -nt stdout ]]; do touch "$app/$2"; done
}

try_edits() {
  local program=$1
  rebuilds "main other scale"
  equal "$("$program")" "10 20 30"
  edit 's/y(i) = i/y(i) = -i/' other.lua
  rebuilds other
  edit 's/return 1/return 2/' shared_code.lua
  rebuilds scale
  edit 's/return 1/return 3/' unit.cuh
  rebuilds scale
  equal "$("$program")" "60 120 180"

  cp "$2" tuning.lua "$app/scale.tuning.lua"
  rebuilds scale
  edit 's/25/50/' scale.tuning.lua
  rebuilds scale
  WW_TUNE_LOG=$work/tuned.log "$program" >/dev/null
  equal "$(tail -n 1 tuned.log | cut -f 10)" 50
  rm "$app/scale.tuning.lua"
  rebuilds scale

  edit 's/^kernel "scale" {/& doc = "This goes in the header.",/' scale.lua
  rebuilds "main scale"
  edit 's/require "shared_code"/"int one() { return 1; }"/' scale.lua
  rm "$app/shared_code.lua"
  rebuilds scale
  equal "$("$program")" "30 60 90"
}

build=(build_app)
for generator in Ninja "Unix Makefiles"; do
  echo "$generator"
  cp -r template "$app"
  configure_app -G "$generator"
  # CMake must notice even a tuning file that arrives with an old date.
  try_edits "$app/build/app" --preserve=timestamps
  rm -r "$app"
done

echo "The Makefile"
cp -r template "$app"
build=(exits 0 make -C "$app" -j 4 BACKEND=cpu)
try_edits "$app/app" --no-preserve=timestamps
