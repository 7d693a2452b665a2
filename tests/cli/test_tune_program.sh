#!/usr/bin/env bash
# The whole loop on the CPU back end: a real program is tuned, and then makes the tuned choice.
source "$(dirname "$0")/../support/cli.sh"
cp "$root"/tests/cli/tuning/* .

rebuild() {
  exits 0 "$tool" generate path.lua -o . -Werror
  build_on_cpu program path.cu main.c
}

# Another GPU's tuning changes nothing here.
cp format1.tuning.lua path.tuning.lua
rebuild
equal "$(./program 20000 50000)" "small large "

exits 0 "$tool" tune path.lua --search variants -- ./program 100
prints "set path on the CPU back end"
exits 0 "$tool" tune path.lua --only bin --repeats 1 -- env WW_VARIANT=path=tiled ./program 100
equal "$(grep -A2 'kernel = "bin"' path.tuning.lua | grep -o '\["[0-9]*"\]' | wc -l)" 6
holds path.tuning.lua "capability = 90"
rebuild
equal "$(./program 100 50000)" "tiled tiled "

# A variant that is forced where it is not legal is refused, and cannot win.
rm path.tuning.lua
sed -i 's/STEP = 4/&, when = "n % 8 == 0"/' path.lua
rebuild
exits 0 "$tool" tune path.lua --search variants --repeats 1 -- ./program 100
complains "legal only when n % 8 == 0"
lacks path.tuning.lua 'variant = "tiled"'
