#!/usr/bin/env bash
# replay.sh TOOL: each spec in findings/ once strained the tool. It must be accepted, or refused with an error.
set -euo pipefail

tool=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99

for spec in "$(dirname "${BASH_SOURCE[0]}")"/findings/*.spec; do
  cp "$spec" "$work/input.lua"
  for masks in "" ballot; do
    status=0
    "$tool" generate "$work/input.lua" -o "$work" ${masks:+--masks "$masks"} 2>"$work/stderr" || status=$?
    if ((status == 0)) || { ((status == 1)) && grep -aq ': error: ' "$work/stderr"; }; then continue; fi
    cat "$work/stderr"
    echo "$spec: generate exited with $status"
    exit 1
  done
done
