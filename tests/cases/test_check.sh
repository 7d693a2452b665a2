#!/usr/bin/env bash
# check.sh must notice each kind of false expectation; otherwise the cases would pass whatever the tool did.
set -euo pipefail

tool=$1
check=$(dirname "${BASH_SOURCE[0]}")/check.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# write HEADER STATEMENT
write() {
  printf '%s\nkernel "k" { args = { "atomic int x(n)" }, range = "i < n", body = [[\n%s\n]] }\n' "$1" "$2" >"$work/case.lua"
}

# complains TEXT HEADER STATEMENT: check.sh rejects the case made of these, and says TEXT.
complains() {
  write "$2" "$3"
  if bash "$check" "$tool" "$work/case.lua" >"$work/said" || ! grep -qF "$1" "$work/said"; then
    echo "check.sh did not say: $1"
    cat "$work/case.lua" "$work/said"
    exit 1
  fi
}

complains "generate exited with 0" "" 'x(i) = 1; // expect: error "paper"'
complains "missing error paper" "" 'y(i) = 1; // expect: error "paper"'
complains "missing warning" "" 'x(i) = 1; // expect: warning "paper"'
complains "unexpected warning" "" 'x(i) = x(i) + 1;'
complains "not full" "" 'if (i % 3) x(i) = warp_sum(i); // expect: full'
complains "no trusted promise" "" 'x(i) = 1; // expect: trusted'
for comment in "expect: ful" "expect: error" 'expect: error ""' "expect: warning"; do
  complains "cannot be read" "" "y(i) = 1; // $comment"
done
complains "not lock" "-- plan: k x lock" 'x(i) = 1;'
complains "cannot be checked" "-- code: k has 1" 'y(i) = 1; // expect: error "unknown name"'

other='kernel "k_too" { options = { ON = { false, true } }, args = "int y(n)", range = "i < n",
  body = "if (ON) y(i) = 456;" }'
complains "cannot be read" "-- code: k holds 123" 'x(i) = 123;'
complains "no line of k matches" "-- code: k has 456"$'\n'"$other" 'x(i) = 123; // 456'
complains "k has the line" "-- code: k lacks 1[0-9]3" 'x(i) = 123;'
complains "k_too has the line" "-- code: k_too lacks 456"$'\n'"$other" 'x(i) = 123;'
complains "the code has no kernel q" "-- code: q lacks 123" 'x(i) = 123;'
write "$(printf -- '-- code: %s\n' 'k has \b1\d3\b' "k lacks 456" "k_too_on_kernel has 456" "k_too_kernel lacks 456")
$other" 'x(i) = 123;'
bash "$check" "$tool" "$work/case.lua"

wrong='test "t" { kernel = "k", expect = { x = { 2 } } }'
fails='-- expect: test fails "x(0) is 1, expected 2"'$'\n'$wrong
complains "test exited with 1" "$wrong" 'x(i) = 1;'
complains "test exited with 0" "$fails" 'x(i) = 2;'
complains "cannot be read" "-- expect: test fails"$'\n'"$wrong" 'x(i) = 1;'
complains "no failure says" "$fails" 'x(i) = 3;'
complains "no failure says" '-- expect: test fails "case"'$'\n'"$wrong" 'x(i) = 3;'
complains "should fail, but 2 did" "$fails"$'\n'"$wrong" 'x(i) = 1;'
CXX=false complains "should fail, but none did" "$fails" 'x(i) = 1;'
