#!/usr/bin/env bash
# tune --from: the verdicts on made-up logs, and logs as they arrive from other machines.
source "$(dirname "$0")/../support/cli.sh"
cp "$root"/tests/cli/tuning/* .

# Files of format 1 must always open. Never change these fixtures; add others for a new format.
exits 0 "$tool" tune path.lua --search variants --from format1.log
same stdout format1.report
same path.tuning.lua format1.tuning.lua
excerpts_are_current docs/tuning.md

# times VARIANT SIZE NANOSECONDS...: one process that launches spread.
times() {
  local variant=$1 size=$2
  shift 2
  echo "warpwright-log 1"
  printf "kernel\t90\tspread\tpath\t$variant\t$size\t$size\t${block:-256}\topen\t${cache:-l1}\t%s\n" "$@"
}

# verdict TEXT: what tune makes of the log on its input.
verdict() {
  cat >made.log
  rm -f path.tuning.lua
  exits 0 "$tool" tune path.lua --from made.log
  prints "$1"
}

# The default stays against a gain of 1%, one within the noise, one that varies by process, and one of few samples.
{ times small 100 1000 1000 1000 1000 && times tiled 100 990 990 990 990; } | verdict "small (the default)"
{ times small 100 1 800 1000 1200 && times tiled 100 1 700 900 1100; } | verdict "small (the default)"
{ times small 100 1000 1000 1000 1000 && times tiled 100 800 800 800 800 800 800 800 800 800 800 800 800 800 &&
  times tiled 100 1100 1100; } | verdict "small (the default)"
{ times small 100 1000 && times tiled 100 600; } | verdict "small (the default)"
# The spec's rule goes on beyond the sizes that bear it out.
prints "small up to 23000, then large"
{ times large 50000 1000 1000 1000 1000 && times tiled 50000 2000; } | verdict "small up to 23000, then large"

# A clear gain wins, whatever the first launch took.
{ times small 100 1000 1000 1000 1000 && times tiled 100 99000 970 970 970; } | verdict "tiled at every size"
{ times small 100 1000 && times tiled 100 400; } | verdict "tiled (2.50 x as fast as small)"
holds path.tuning.lua 'untimed = { "large" }'

# Nothing wins without a rival, or against a default that has no time.
times small 100 1000 | verdict "nothing was written"
{ times large 100 1000 && times tiled 100 10; } | verdict "the default has no time"
[[ ! -e path.tuning.lua ]] || fail "a file was written without a comparison"

# A tie between two wins makes no island, unless the default is ahead in it.
for case in "995:tiled at every size" "1005:then small up to"; do
  for point in 100:500 "1000:${case%:*}" 10000:500; do
    time=${point#*:}
    times small "${point%:*}" 1000 1000 1000 1000 && times tiled "${point%:*}" "$time" "$time" "$time" "$time"
  done | verdict "${case#*:}"
done

# Sizes that drift gather samples.
for size in 1030 1050 1070; do times small $size 1000 && times tiled $size 900; done | verdict "tiled at every size"

# Work in every fourth step counts a quarter, however long the run: 500 + 1200 / 4 beats 1000.
{ times small 100 1000 1000 1000 1000 && for _ in 1 2 3; do
  times tiled 100 500 500 500 500
  printf 'work\t90\tsort\tpath\ttiled\t100\t0\t0\t-\t-\t1200\n'
done; } | verdict "tiled (1.25 x as fast as small)"

# A block and a split each win in their own range, and reach the generated rules.
{ times small 1000 10000 && block=1024 times small 1000 40000 && times small 9000 80000 &&
  block=1024 times small 9000 30000 && times small 20000 90000 && block=1024 cache=25 times small 20000 9000; } |
  verdict "256 up to 4000, then 1024 up to 15000, then 1024/25%"
exits 0 "$tool" generate path.lua -o out -Werror
holds out/path.cu "{90, 4000, 1024, WW_CACHE_DEFAULT}"
holds out/path.cu "{90, 15000, 1024, 25}"

# as_clean FILE...: the logs give the result of format1.log.
as_clean() {
  rm -f path.tuning.lua
  exits 0 "$tool" tune path.lua --search variants --from "$@"
  same path.tuning.lua format1.tuning.lua
}
{ printf '\xef\xbb\xbf' && sed 's/$/\r/; G' format1.log; } >"windows é.log"
as_clean "windows é.log"
{ printf 'warpwright-log 1\nkernel\t90\tspr' && cat format1.log && printf 'kernel\t90\tspread\tpath\tsmall\t5'; } >cut.log
as_clean cut.log
complains "cut short"
mkdir parts
csplit --quiet --elide-empty-files --prefix parts/ --suffix-format %d.log format1.log /warpwright-log/ '{*}'
as_clean parts
{ times gone 5000 1 && times small 5000 1 | sed s/spread/foreign/; } >old.log
as_clean format1.log old.log
complains "old.log has times of 'spread' under variants that the spec lacks"
lacks stderr foreign

# refuses TEXT: the log on its input.
refuses() {
  cat >bad.log
  exits 1 "$tool" tune path.lua --from bad.log
  complains "$1"
  same path.tuning.lua format1.tuning.lua
}
sed 's/log 1/log 2/' format1.log | refuses "bad.log:1: this release reads logs of format 1"
sed 1d format1.log | refuses "bad.log:1: this is no log"
iconv -t UTF-16 format1.log | refuses "UTF-8"
sed '3s/\t/ /g' format1.log | refuses "bad.log:3: a line of a log has 11 fields"
sed '4s/$/.5/' format1.log | refuses "bad.log:4: the eleventh field"
sed '5s/256/100/' format1.log | refuses "bad.log:5: fields 8 to 10"
{ cat format1.log && printf '%05000d\n' 0; } | refuses "too long"
refuses "no times for any kernel" </dev/null
exits 1 "$tool" tune path.lua --from missing.log
complains "cannot read missing.log"
exits 1 "$tool" tune path.lua --from out
complains "no file that ends in .log"

cp path.lua twin.lua
exits 1 "$tool" tune path.lua twin.lua --from format1.log
complains "both have a set called 'path'"
