#!/usr/bin/env bash
# The depfile names what was read, in a form that Make reads back whatever the paths hold.
source "$(dirname "$0")/../support/cli.sh"

folder="é #1 12:30 \$x"
mkdir -p "$folder/lib" "more"
echo 'kernel "k" { args = { "int x(n)" }, range = "i < n", body = require "lib.body" .. require "tail" }' >"$folder/k.lua"
echo 'return "x(i) = 1;"' >"$folder/lib/body.lua"
echo 'return ""' | tee more/tail.lua >more/unused.lua
echo 'return { format = 1 }' >"$folder/k.tuning.lua"
printf 'include deps/k.d\nout/k.cu:\n\t@:\n' >Makefile

exits 0 "$tool" generate "$folder/k.lua" -I more -o out --depfile deps/k.d
lacks deps/k.d unused
inputs=("$folder"/{k.lua,lib/body.lua,k.tuning.lua} more/tail.lua)
touch -d yesterday "${inputs[@]}"
exits 0 make --question out/k.cu
for input in "${inputs[@]}"; do
  touch -d tomorrow "$input"
  exits 1 make --question out/k.cu
  touch -d yesterday "$input"
done

# A file that is gone makes the output stale, and does not stop Make.
rm more/tail.lua
exits 1 make --question out/k.cu

# A run that fails leaves the depfile as it was, and --check writes none.
cp deps/k.d before
exits 1 "$tool" generate "$folder/k.lua" -I more -o out --depfile deps/k.d
same deps/k.d before
cp more/unused.lua more/tail.lua
exits 0 "$tool" generate "$folder/k.lua" -I more -o out --depfile never.d --check
[[ ! -e never.d ]] || fail "--check wrote a depfile"

# The spec's folder is one that Make could take for an assignment.
cp -r "$folder" label=linux
exits 0 "$tool" generate label=linux/k.lua -I more -o out --depfile deps/k.d
touch out/k.cu
exits 0 make --question out/k.cu
touch -d tomorrow label=linux/k.lua
exits 1 make --question out/k.cu

for odd in $'odd\nname' "odd;name" "odd|name"; do
  cp -r more "$odd"
  exits 1 "$tool" generate "$folder/k.lua" -I "$odd" -o out --depfile deps/k.d
  complains "a depfile cannot name"
done
