#!/usr/bin/env bash
# check.sh TOOL CASE [--gpu]: runs generate, explain and test on a spec whose comments say what must come of it.
#
# At the end of a line, after // or --:
#   expect: error "text"           This line gets an error that contains the text. Every diagnostic must be expected.
#   expect: warning "text"         The same for a warning.
#   expect: full                   The collectives here have a full mask; also no-ballot and not-full.
#   expect: trusted                explain lists a promise on this line.
# On a line of its own:
#   -- plan: KERNEL KEY VALUE      KEY is cache, locks, variants, or a view, whose atomic protocol is meant.
#   -- code: KERNEL has PATTERN    A line of the kernel's function in the .cu, without its // comment, matches this
#                                  regular expression (in Perl's syntax, and to the end of the line).
#   -- code: KERNEL lacks PATTERN  No such line does. For both, KERNEL stands for the functions of all its options and
#                                  variants; to mean one of them, write that function's name, which ends in _kernel.
#   -- expect: test fails "text"   One of the spec's tests fails, and the report has the text. All others must pass.
#   -- cpu only                    The tests are not run on a GPU.
set -euo pipefail

tool=$1 case=$2
shift 2
library=$(dirname "${BASH_SOURCE[0]}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
  printf '%s: %s\n' "$case" "$1"
  exit 1
}

# run STATUS COMMAND [FLAG...]: leaves the tool's output in $work/stdout and $work/stderr.
run() {
  local wanted=$1 command=$2 status=0
  shift 2
  "$tool" "$command" "$case" -I "$library" "$@" </dev/null >"$work/stdout" 2>"$work/stderr" || status=$?
  if ((status != wanted)); then
    cat "$work/stdout" "$work/stderr"
    fail "$command exited with $status, not $wanted"
  fi
}

# ask FILTER FILE [FLAG...]: the case goes through a filter of expectations.jq, which sees FILE's text as $output.
ask() {
  jq --raw-input --slurp --raw-output -L "$library" --rawfile output "$2" --arg name "${case##*/}" "${@:3}" \
    "include \"expectations\"; $1" "$case"
}

# verify FILTER FILE [FLAG...]: each line that the filter prints is an expectation that does not hold.
verify() {
  local complaints
  complaints=$(ask "$@")
  [[ -z $complaints ]] || fail "$complaints"$'\n'"$(cat "$work/stderr" 2>/dev/null)"
}

verify "malformed_comments, unreachable_expectations" /dev/null
refused=$(ask 'if any(marks[]; .kind == "error") then 1 else 0 end' /dev/null)

mkdir "$work/output"
run "$refused" generate -o "$work/output"
verify "wrong_diagnostics(\$output; \$name)" "$work/stderr"

module=$(basename "$case" .lua)
wanted_files=$module.cu$'\n'$module.h
((refused == 0)) || wanted_files=
[[ $(ls -A "$work/output") == "$wanted_files" ]] || fail "generate wrote: $(ls -A "$work/output")"

run "$refused" explain --json
verify "wrong_diagnostics(\$output; \$name)" "$work/stderr"
((refused == 0)) || exit 0
verify "wrong_decisions(\$output | fromjson)" "$work/stdout"
verify "wrong_code(\$output | fromjson; \$code)" "$work/stdout" --rawfile code "$work/output/$module.cu"

if grep -q -e '^-- expect: test fails' "$case"; then
  run 1 test "$@"
  cat "$work/stdout" >>"$work/stderr"
  verify "wrong_failures(\$output; \$name)" "$work/stderr"
elif grep -Eq "\\btest ?[\"'(]|require .(checker_lib|twins)" "$case"; then
  run 0 test "$@"
fi
