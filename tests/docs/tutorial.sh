#!/usr/bin/env bash
# tutorial.sh TOOL BUILD_FOLDER: follows docs/tutorial.md in an empty folder, with an installed copy on the PATH. Each
# command must print the lines that the page shows after it, and one with none shown must succeed.
# shellcheck source=../support/cli.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/cli.sh"

exits 0 cmake --install "$2" --prefix "$work/prefix"
PATH=$work/prefix/bin:$PATH
mkdir project
cd project

awk -v steps="$work/steps" '
  /^<!-- save as / { file = $4; next }
  /^<!-- run -->/ { file = steps; next }
  file && /^```/ { if (++fences % 2 == 0) file = ""; next }
  file { print > file }' "$root/docs/tutorial.md"

status=0
while IFS= read -r line; do
  if [[ $line == '$ '* ]]; then
    ((status == 0)) || fail "a command failed:"$'\n'"$(cat "$work/output")"
    bash -c "${line#$ }" </dev/null >"$work/output" 2>&1 || status=$?
  else
    holds "$work/output" "$line"
    status=0
  fi
done <"$work/steps"
holds "$work/output" "means:"
