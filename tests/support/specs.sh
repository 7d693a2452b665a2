# shellcheck shell=bash
# Sourced by the shell tests that feed the tool specs of their own. It brings in cli.sh.
# shellcheck source=tests/support/cli.sh
source "$(dirname "${BASH_SOURCE[0]}")/cli.sh"

# spec LUA: writes s.lua. Its first line defines k(body, fields), which declares the kernel "k" over a view y(n).
spec() {
  printf '%s ' 'local function k(body, f) f = f or {} f.args = f.args or { "int y(n)" }' \
    'f.range = f.range or "i < n" f.body = body kernel "k" (f) end' >s.lua
  printf '\n%s\n' "$1" >>s.lua
}

# Within 10 s of processor time and 1 GB, beside the tool's reserved stack. Sanitizers need far more of both.
bounded() (
  if ! grep -qaE '__(asan|tsan)_init' "$tool"; then ulimit -t 10 -v $((1536 * 1024)); fi
  exec "$@"
)

# accepts LUA, refuses LUA TEXT
accepts() {
  spec "$1"
  exits 0 bounded "$tool" generate s.lua -o out
}
refuses() {
  spec "$1"
  exits 1 bounded "$tool" generate s.lua -o refused
  complains "$2"
  [[ ! -e refused ]] || fail "a refused spec left output"
}
