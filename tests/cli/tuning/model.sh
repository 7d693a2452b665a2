#!/usr/bin/env bash
# Stands in for a program built from path.lua, at two sizes, and logs made-up times for what the environment forces.
# spread is 4 times as fast in blocks of 1024 under tiled, which only then wins at the larger size.
# It fails if its settings match the pattern $FAILS, and hangs if they match $HANGS.
set -eu

forced() {
  local list=",$1"
  [[ $list == *",$2="* ]] && list=${list##*",$2="} || list=$3
  echo "${list%%,*}"
}

# launch KERNEL NANOSECONDS
launch() {
  local block cache time=$2
  block=$(forced "${WW_BLOCK:-}" "$1" "${BUILT_WITH_BLOCK:-256}")
  cache=$(forced "${WW_CACHE:-}" "$1" l1)
  [[ $1/$variant/$block != spread/tiled/1024 ]] || time=$((time / 4))
  [[ $cache == l1 ]] || time=$((time * 2))
  for percent in 300 100 101 99 100; do
    printf 'kernel\t90\t%s\tpath\t%s\t%d\t%d\t%d\topen\t%s\t%d\n' "$1" "$variant" "$n" "$n" "$block" "$cache" \
      $((time * percent / 100))
  done
}

settings="${WW_VARIANT:-} ${WW_BLOCK:-} ${WW_CACHE:-}"
echo "$settings" >>runs
{
  echo "warpwright-log 1"
  for n in 1000 100000; do
    usual=small
    ((n <= 23000)) || usual=large
    variant=$(forced "${WW_VARIANT:-}" path $usual)
    case $variant in
      small) launch spread $((10000 + 4 * n)) ;;
      large) launch spread $((30000 + 2 * n)) ;;
      tiled) launch bin 50000 && launch spread $((4 * n)) ;;
    esac
  done
} >>"$WW_TUNE_LOG"

if [[ $settings =~ ${HANGS:-never} ]]; then
  echo $$ >hanging
  exec sleep 600
fi
if [[ $settings =~ ${FAILS:-never} ]]; then
  echo "the answers are wrong"
  exit 3
fi
