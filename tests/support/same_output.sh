#!/usr/bin/env bash
# same_output.sh TOOL OTHER_TOOL: two builds of the tool give the same bytes for every case and every spec that ships:
# the files with and without line directives, the explanation, and the exit status. Lua's own messages may differ.
set -euo pipefail

root=$(dirname "${BASH_SOURCE[0]}")/../..
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

run_all() {
  local spec output
  for spec in "$root"/tests/cases/*/*.lua "$root"/specs/*.lua; do
    output=$2/${spec#"$root/"}
    mkdir -p "$output"
    {
      "$1" generate "$spec" -I "$root/tests/cases" -o "$output" || echo "exit status $?"
      "$1" generate "$spec" -I "$root/tests/cases" -o "$output/lines" --line-directives || echo "exit status $?"
      "$1" explain "$spec" -I "$root/tests/cases" --json || echo "exit status $?"
    } >"$output/said" 2>/dev/null
  done
}

run_all "$1" "$work/first"
run_all "$2" "$work/second"
diff -ru "$work/first" "$work/second"
count=$(find "$work/first" -name lines | grep -c .)
echo "$count modules are the same"
