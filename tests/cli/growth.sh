#!/usr/bin/env bash
# growth.sh TOOL: the processor time and peak memory of `generate` for each shape of growth.lua, at two sizes a factor
# of ten apart. It is a measurement, not a test, and needs GNU time.
source "$(dirname "$0")/../support/cli.sh"

# Prints milliseconds and megabytes, over $3 runs.
measure() {
  local TIMEFORMAT='%3U %3S' command=("$tool" generate "$root/tests/cli/growth.lua" -D "SHAPE=$1" -D "N=$2" -o out)
  exits 0 env time -f %M -o peak "${command[@]}"
  { time for ((run = 0; run < $3; run++)); do "${command[@]}" 2>/dev/null; done; } 2>&1 |
    awk -v runs="$3" -v peak="$(<peak)" '{ printf "%f %f ", ($1 + $2) * 1000 / runs, peak / 1024 }'
}

printf '%-22s %6s %8s %7s %10s %8s %6s %7s\n' shape size ms MB 'ms at 10x' MB time memory
while read -r shape; do
  size=1000
  if [[ $shape == kernels* ]]; then size=100; fi
  echo "$shape $size $(measure "$shape" $size 10) $(measure "$shape" $((10 * size)) 2)" |
    awk '{ printf "%-22s %6d %8.1f %7.1f %10.1f %8.1f %5.1fx %6.1fx\n", $1, $2, $3, $4, $5, $6, $5 / $3, $6 / $4 }'
done < <(sed -n 's/^function shapes\.\([a-z_]*\).*/\1/p' "$root/tests/cli/growth.lua")
