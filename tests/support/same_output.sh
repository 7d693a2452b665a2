#!/usr/bin/env bash
# same_output.sh TOOL OTHER_TOOL: two builds of the tool write the same files, byte for byte, for every case.
set -euo pipefail

cases=$(dirname "${BASH_SOURCE[0]}")/../cases
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

generate_all() {
  local case output
  for case in "$cases"/*/*.lua; do
    output=$2/${case#"$cases/"}
    mkdir -p "$output"
    "$1" generate "$case" -I "$cases" -o "$output" 2>/dev/null || echo "exit status $?" >"$output/refused"
  done
}

generate_all "$1" "$work/first"
generate_all "$2" "$work/second"
diff -ru "$work/first" "$work/second"
echo "$(find "$work/first" -name '*.cu' | grep -c .) modules are the same"
