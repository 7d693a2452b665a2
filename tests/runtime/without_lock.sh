#!/usr/bin/env bash
# without_lock.sh TOOL SPEC: the CPU back end makes lanes contend, so the tests of SPEC lose updates once every attempt
# to take a lock succeeds.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/warpwright/cpu"
cat >"$work/warpwright/cpu/atomics.h" <<'END'
#define ww_try_lock ww_real_try_lock
#include_next <warpwright/cpu/atomics.h>
#undef ww_try_lock
inline bool ww_try_lock(uint32_t *lock) { return *lock = 0, ww_real_try_lock(lock); }
END

if CXXFLAGS="-I$work ${CXXFLAGS-}" "$1" test "$2" >"$work/output"; then
  echo "the tests pass without the lock"
  exit 1
fi
cat "$work/output"
grep -q 'FAIL "add3 loses no update"' "$work/output"
grep -q 'v(.*, expected' "$work/output"
grep -q 'ok   "accumulate3 loses no update"' "$work/output"
