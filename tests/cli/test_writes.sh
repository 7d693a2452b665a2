#!/usr/bin/env bash
# A full disk, a read-only folder, a kill and a second run into the same folder never leave a half-written file.
source "$(dirname "$0")/../support/specs.sh"

spec 'k("y(i) = V;", { doc = "Version " .. defines.V })'
for version in 1 2; do exits 0 "$tool" generate s.lua -D V=$version -o v$version; done
reset() { rm -rf out && cp -r v1 out; }
is() { diff -r "$1" out || fail "the output is not that of $1"; }
update=("$tool" generate s.lua -D V=2 -o out)

# Only what has changed is written, and a faulty spec changes nothing.
reset
touch -d 2001-01-01 out/*
exits 0 "$tool" generate s.lua -D V=1 -o out
exits 1 "$tool" generate s.lua -D V=oops -o out
equal "$(find out -type f -newer s.lua)" ""
is v1

# The calls are two writes, and then two renames.
cc -shared -fPIC -o faulty_disk.so "$root/tests/cli/faulty_disk.c"
faulty=(env "LD_PRELOAD=$work/faulty_disk.so" ASAN_OPTIONS=verify_asan_link_order=0)
for call in 1 2 3 4; do
  reset
  exits 1 "${faulty[@]}" FAULT_AT=$call "${update[@]}"
  complains "cannot write out/s.cu: No space left on device"
  is v1

  exits 137 "${faulty[@]}" FAULT_AT=$call FAULT_KILLS=1 "${update[@]}" 2>/dev/null
  same out/s.cu v1/s.cu # which is what makes a build tool run the command again
  cmp -s out/s.h v1/s.h || same out/s.h v2/s.h
  exits 0 "${update[@]}"
  is v2
done

reset
mkdir -p fresh
exits 1 "${faulty[@]}" FAULT_AT=4 "$tool" generate s.lua -D V=2 -o fresh
equal "$(ls -A fresh)" ""
rm out/s.h
mkdir out/s.h
exits 1 "${update[@]}"
complains "Is a directory"
same out/s.cu v1/s.cu
exits 1 "$tool" generate s.lua -D V=2 -o s.lua
complains "Not a directory"
if "$tool" explain s.lua -D V=1 >/dev/full 2>stderr; then fail "explain did not notice a full disk"; fi

# Permissions do not bind root unless it gives up the right to ignore them.
reset
chmod a-w out
ordinary=()
if ((EUID == 0)); then ordinary=(setpriv --bounding-set=-dac_override --inh-caps=-dac_override); fi
if "${ordinary[@]}" test ! -w out; then
  exits 0 "${ordinary[@]}" "$tool" generate s.lua -D V=1 -o out
  exits 1 "${ordinary[@]}" "${update[@]}"
  complains "Permission denied"
  is v1
else
  echo "not tested: a read-only folder, since this user may write anywhere"
fi
chmod u+w out

for _ in {1..20}; do
  rm -rf out
  runs=()
  for version in 1 2 1 2; do
    "$tool" generate s.lua -D V=$version -o out &
    runs+=($!)
  done
  for run in "${runs[@]}"; do wait "$run"; done
  diff -rq v1 out >/dev/null || is v2
done
