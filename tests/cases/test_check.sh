#!/usr/bin/env bash
# check.sh must notice each kind of false expectation; otherwise the cases would pass whatever the tool did.
set -euo pipefail

tool=$1
check=$(dirname "${BASH_SOURCE[0]}")/check.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# complains TEXT HEADER STATEMENT: check.sh rejects the case made of these, and says TEXT.
complains() {
  printf '%s\nkernel "k" { args = { "atomic int x(n)" }, range = "i < n", body = [[\n%s\n]] }\n' "$2" "$3" >"$work/case.lua"
  if bash "$check" "$tool" "$work/case.lua" >"$work/said" || ! grep -qF "$1" "$work/said"; then
    echo "check.sh did not say: $1"
    cat "$work/case.lua" "$work/said"
    exit 1
  fi
}

complains "generate exited with 0" "" 'x(i) = 1; // expect: error'
complains "missing error paper" "" 'y(i) = 1; // expect: error "paper"'
complains "missing warning" "" 'x(i) = 1; // expect: warning'
complains "unexpected warning" "" 'x(i) = x(i) + 1;'
complains "not full" "" 'if (i % 3) x(i) = warp_sum(i); // expect: full'
complains "no trusted promise" "" 'x(i) = 1; // expect: trusted'
complains "cannot be read" "" 'x(i) = 1; // expect: ful'
complains "not lock" "-- plan: k x lock" 'x(i) = 1;'
complains "test exited with 1" 'test "t" { kernel = "k", expect = { x = { 2 } } }' 'x(i) = 1;'
