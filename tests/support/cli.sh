# shellcheck shell=bash
# Sourced by the shell tests, whose first argument is the tool. It moves to a scratch folder that is removed on exit.
set -euo pipefail

tool=$(realpath "$1")
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
prefix=${tool%/bin/*}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export tool root prefix
unset WW_VARIANT WW_SCHEDULE WW_BLOCK WW_CACHE WW_TUNE_LOG MAKEFLAGS

fail() {
  printf '%s:%s: %s\n' "${BASH_SOURCE[-1]##*/}" "${BASH_LINENO[-2]}" "$*"
  if [[ -f $work/stdout ]]; then tail -n 60 "$work/stdout" "$work/stderr"; fi
  exit 1
} >&2

skip() {
  echo "skipped: $*"
  exit 77
}

# exits STATUS COMMAND...: leaves the command's output in the files stdout and stderr.
exits() {
  local wanted=$1 status=0
  shift
  "$@" </dev/null >"$work/stdout" 2>"$work/stderr" || status=$?
  ((status == wanted)) || fail "$* exited with $status, not $wanted"
}

# holds FILE TEXT, lacks FILE TEXT
holds() { grep -qF -- "$2" "$1" || fail "$1 lacks: $2"$'\n'"$(head -n 100 "$1")"; }
lacks() { if [[ ! -f $1 ]] || grep -F -- "$2" "$1"; then fail "$1 is missing, or holds: $2"; fi; }

# prints TEXT, complains TEXT: of the latest `exits`.
prints() { holds "$work/stdout" "$1"; }
complains() { holds "$work/stderr" "$1"; }

# same FILE FILE, equal VALUE WANTED
same() { diff -u "$1" "$2" || fail "$1 and $2 differ"; }
equal() { [[ $1 == "$2" ]] || fail "got '$1', not '$2'"; }

# soon COMMAND...: waits until it succeeds.
soon() {
  for _ in {1..600}; do
    if "$@"; then return; fi
    sleep 0.1
  done
  fail "waited in vain for: $*"
}

# build_on_cpu PROGRAM MODULE.cu MAIN.c
build_on_cpu() {
  cc -c "$3" -I "$prefix/include" -I "$(dirname "$2")" -o "$1.o"
  c++ -std=c++17 -x c++ "$2" -x none "$1.o" -I "$prefix/include" -L "$prefix/lib" -lwarpwright-cpu \
    -Wl,-rpath,"$prefix/lib" -o "$1"
}

# excerpts_are_current PAGE: each code block of the page that follows a comment <!-- PATH --> is the text of that file.
excerpts_are_current() {
  local path count=0
  while read -r path; do
    awk -v mark="<!-- $path -->" '$0 == mark { state = 1; next } state && /^```/ { if (++state == 3) exit; next } state == 2' \
      "$root/$1" >"$work/excerpt"
    same "$work/excerpt" "$root/$path"
    count=$((count + 1))
  done < <(sed -n 's/^<!-- \([^ ]*\) -->$/\1/p' "$root/$1")
  ((count)) || fail "$1 quotes no file"
}
