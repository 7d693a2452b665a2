#!/usr/bin/env bash
# Schedules in `test`, `bench` and `tune`. Which ones a kernel has is the generator's affair, so their names are asked.
source "$(dirname "$0")/../support/cli.sh"

cat >rows.lua <<'END'
for _, name in ipairs { "rows", "again" } do
  kernel(name) {
    args = { "const int a(n, m)", "int sums(n)" }, range = "i < n",
    body = "int sum = 0; for (int j = 0; j < m; j++) sum += a(i, j); sums(i) += sum;",
  }
end
local ones = random { 3, 256, low = 1, high = 1 }
test "right" { kernel = { "rows", "again" }, given = { a = ones }, expect = { sums = { 512, 512, 512 } } }
test "wrong" { kernel = "rows", given = { a = ones }, expect = { sums = { 256, 256, 0 } } }
test "refused" { kernel = "rows", given = { a = ones, sums = { 0 } }, fails = "sums" }
bench "long" { kernel = "rows", given = { a = random(4, 4096) } }
END
mapfile -t names < <("$tool" explain rows.lua --json | jq -r '.kernels[0].schedules[].name')
equal "${names[0]}" plain
own=${names[1]}

# `test` starts one process for each name, and one for the launcher's own choice.
printf '#!/bin/sh\necho >>processes\nexec "$@"\n' >count
chmod +x count
WW_SCHEDULE=rows=unknown exits 1 "$tool" test rows.lua --wrapper ./count
equal "$(wc -l <processes)" $((${#names[@]} + 1))
prints 'ok   "right" (own choice, plain, '
prints 'ok   "refused" (own choice, plain; not legal: '
prints "failed under the launcher's own choice of schedule"
prints "failed under the schedule plain"
legal=$(sed -n 's/^FAIL "wrong" (own choice, \([^;)]*\).*/\1/p' stdout)
equal "$(sed -n 's/.*failed under the schedule //p' stdout | paste -sd ,)" "${legal// /}"

WW_SCHEDULE=rows=unknown exits 1 "$tool" bench rows.lua --cpu
complains 'rows: WW_SCHEDULE names the schedule "unknown"'

# launches SCHEDULE SIZE NANOSECONDS: one process whose launcher would choose $own, as it does on a GPU.
launches() {
  local shape="128\tfixed"
  [[ $1 != plain ]] || shape="${block:-256}\topen"
  echo "warpwright-log 1"
  for _ in 1 2 3 4; do
    printf "kernel\t1\trows\t-\t-\t0\t%s\t$shape\tl1\t%s\t%s\t%s\t%s\n" "$2" "$3" "$1" "${choice:-$own}" \
      "${allowed:-plain,$own}"
  done
}

# verdict TEXT: what tune makes of the log on its input.
verdict() {
  cat >made.log
  rm -f rows.tuning.lua
  exits 0 "$tool" tune rows.lua --from made.log
  prints "$1"
}

# A winner holds near the sizes that it has won, and between them.
{ launches "$own" 100 1000 && launches plain 100 995; } | verdict "auto at every size"
for size in 100 10000; do launches "$own" $size 1000 && launches plain $size 500; done |
  verdict "auto up to 50, then plain up to 20000, then auto"
{ launches "$own" 100 1000 && launches plain 100 500 && launches "$own" 120 500 && launches plain 120 1000; } |
  verdict "auto up to 50, then plain up to 110, then auto"

# One rule serves all rows of a size, so a small gain on some does not excuse a great loss on others.
{ launches "$own" 100 1000 && launches plain 100 500 && allowed=$own,plain launches "$own" 100 2000 &&
  allowed=$own,plain launches plain 100 90000; } | verdict "auto at every size"

# The plain schedule competes in its best block.
{ launches "$own" 4 1000 && launches plain 4 1200 && block=64 launches plain 4 500; } |
  verdict "plain (2.00 x as fast as auto)"
holds rows.tuning.lua 'kernel = "rows", block = 64,'
holds rows.tuning.lua 'kernel = "rows", above = 2, schedule = "plain",'

# A rule reaches the launcher, which on the CPU back end would choose the plain schedule.
taken() {
  exits 0 "$tool" bench rows.lua --cpu --json -Werror
  equal "$(jq -r '.benches[0].kernels[0].schedule' stdout)" "$1"
}
{ choice=plain launches plain 4 1000 && choice=plain launches "$own" 4 500; } |
  verdict "auto up to 2, then $own up to 8, then auto"
taken "$own"
WW_SCHEDULE=rows=auto taken plain
sed -i "s/schedule = \"$own\"/schedule = \"gone\"/" rows.tuning.lua
taken plain
rm rows.tuning.lua

# The search tries each legal schedule, and shapes only with a plain one that may yet win.
export -f launches
export own
cat >model.sh <<'END'
echo "${WW_SCHEDULE:-} ${WW_BLOCK:-}" >>runs
block=${WW_BLOCK#rows=}
if [[ $WW_SCHEDULE == "rows=plain?" ]]; then
  launches plain 100 $((${block:-0} == 64 ? PLAIN / 2 : PLAIN))
else
  launches "$own" 100 1000
fi >>"$WW_TUNE_LOG"
END
PLAIN=2000 exits 0 "$tool" tune rows.lua -- bash model.sh
equal "$(xargs <runs)" "rows=plain? rows=256 rows=$own?"
rm runs
PLAIN=1200 exits 0 "$tool" tune rows.lua -- bash model.sh
prints "plain (1.67 x as fast as auto)"
equal "$(grep -v '^rows=plain?' runs | grep -c ' rows=')" 0

# A few long rows take two launches, and the log has one line for both.
cat >main.c <<'END'
#include "rows.h"
int main(void) {
  ww_view a = ww_view_2d(NULL, WW_I32, 1, 1 << 18), sums = ww_view_1d(NULL, WW_I32, 1);
  return ww_view_alloc(&a) || ww_view_alloc(&sums) || rows_launch(NULL, &a, &sums);
}
END
exits 0 "$tool" generate rows.lua -o .
build_on_cpu program rows.cu main.c
WW_SCHEDULE=rows=$own WW_TUNE_LOG=real.log exits 0 ./program
equal "$(tail -n +2 real.log | cut -f 3,7,12,13 | xargs)" "rows 1 $own plain"

# The runtime's own log has what the verdict needs.
exits 0 "$tool" tune rows.lua --cpu --search schedules --repeats 1
prints "schedules of rows on the CPU back end"
grep -Eq "size +auto +plain .*$own" stdout || fail "a schedule has no time"
