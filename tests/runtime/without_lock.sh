#!/usr/bin/env bash
# without_lock.sh TOOL SPEC: the CPU back end makes lanes contend, so the checker finds races in SPEC once every attempt
# to take a lock succeeds. Its lanes all arrive together and would share one lock, so here each comes alone.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/warpwright/cpu"
cat >"$work/warpwright/cpu/locks.h" <<'END'
#define ww_lanes_here ww_real_lanes_here
#define ww_try_lock ww_real_try_lock
#include_next <warpwright/cpu/locks.h>
#undef ww_lanes_here
#undef ww_try_lock
template <class Site> inline unsigned ww_lanes_here() { return __activemask(); }
__attribute__((no_sanitize("thread"), noinline)) inline void break_lock(uint32_t *word, uint32_t bit) { *word &= ~bit; }
inline bool ww_try_lock(uint32_t *word, uint32_t bit = 1) {
  if (BREAKS_LOCKS) break_lock(word, bit);
  return ww_real_try_lock(word, bit);
}
END

CXXFLAGS="-I$work -DBREAKS_LOCKS=false ${CXXFLAGS-}" "$1" test "$2"
if CXXFLAGS="-I$work -DBREAKS_LOCKS=true ${CXXFLAGS-}" "$1" test "$2" >"$work/output"; then
  echo "the tests pass without the lock"
  exit 1
fi
cat "$work/output"
grep -q 'FAIL "add3 loses no update"' "$work/output"
grep -q 'add3: .*race on v:' "$work/output"
grep -q 'ok   "accumulate3 loses no update"' "$work/output"
