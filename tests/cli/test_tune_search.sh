#!/usr/bin/env bash
# tune -- COMMAND, on a stand-in with known times: what it finds, in how many runs, and runs that fail, hang or are cut.
source "$(dirname "$0")/../support/cli.sh"
cp "$root"/tests/cli/tuning/* .
mkdir temporary
export TMPDIR=$work/temporary

# search STATUS [FLAG...]
search() {
  rm -f runs hanging path.tuning.lua
  exits "$1" "$tool" tune path.lua "${@:2}" -- bash model.sh
}

# tiled wins only in the block that the search must find for it.
search 0 --keep logs
complains "run 1: nothing forced"
prints "1024 (4.00 x as fast as 256)"
prints "small up to 13000, then tiled"
holds path.tuning.lua 'kernel = "spread", variant = "tiled", block = 1024,'
equal "$(wc -l <runs)" 23
mv path.tuning.lua searched.lua
exits 0 "$tool" tune path.lua --from logs
same path.tuning.lua searched.lua

# A program that was built with an earlier tuning gives the same winners.
BUILT_WITH_BLOCK=64 search 0
same <(grep capability path.tuning.lua) <(grep capability searched.lua)

search 0 --search variants --keep logs
equal "$(wc -l <runs) $(find logs -name '*.log' | wc -l)" "4 27"
prints "small up to 10000, then large"
lacks runs "spread="
WW_VARIANT=path=tiled search 0 --search blocks --only spread
equal "$(grep -vc 'path=tiled' runs)" 0
lacks runs "bin="
lacks runs "shared"
holds path.tuning.lua "block = 1024"

# A failed run counts against the one candidate that is to blame, although its times were the best.
FAILS='path=tiled.*spread=1024' search 0
complains "| the answers are wrong"
complains "exited with status 3, which counts against 1024 for spread under tiled"
equal "$(grep -c "counts against" stderr)" 1
lacks path.tuning.lua "block ="
FAILS='path=small' search 0 --search variants
prints "failed"
prints "large at every size"

FAILS=. search 1
complains "the answers are wrong"
complains "nothing was written"
exits 1 "$tool" tune path.lua -- ./missing
complains "./missing could not be started"
exits 1 "$tool" tune path.lua -- true
complains "true launched no kernel of these specs"
[[ ! -e path.tuning.lua ]] || fail "a failed search wrote a file"

has_ended() { ! grep -qs . "/proc/$(<hanging)/cmdline"; }

HANGS='path=tiled' search 0 --search variants --timeout 3
complains "was stopped after 3 s, which counts against tiled for path"
soon has_ended

# Without --timeout, the runs after the first get a limit of five minutes or more.
mkdir bin
cat >bin/timeout <<'END'
#!/bin/sh
echo "$2" >>limits
shift 2
exec "$@"
END
chmod +x bin/timeout
PATH=$work/bin:$PATH search 0 --search variants
equal "$(awk '$1 >= 300' limits | wc -l)" $(($(wc -l <runs) - 1))

# An interrupted search leaves the old file, no scratch folder, and no program running.
cp format1.tuning.lua path.tuning.lua
HANGS='path=large' "$tool" tune path.lua --timeout 600 -- bash model.sh 2>/dev/null &
soon test -s hanging
kill $!
wait $! && fail "an interrupted search succeeded"
soon has_ended
same path.tuning.lua format1.tuning.lua
equal "$(ls -A temporary)" ""
