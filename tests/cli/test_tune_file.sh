#!/usr/bin/env bash
# The tuning file: the dispatch that it gives, what tune keeps of it, and files that are stale or damaged.
source "$(dirname "$0")/../support/cli.sh"
cp "$root"/tests/cli/tuning/* .
cp path.lua original.lua

cp format1.tuning.lua path.tuning.lua
exits 0 "$tool" generate path.lua -o clean -Werror
equal "$(grep -o '{90, .*}' clean/path.cu | paste -s)" $'{90, -1, 0}\t{90, 11000, 1}\t{90, 40000, 2}'
{ printf '\xef\xbb\xbf' && sed 's/  /\t/g; s/$/\r/' format1.tuning.lua; } >path.tuning.lua
exits 0 "$tool" generate path.lua -o clean --check

# Tuning on another GPU only adds lines, and tuning again changes none.
sed 's/\t90\t/\t80\t/' format1.log >sm_80.log
exits 0 "$tool" tune path.lua --search variants --from sm_80.log
equal "$(diff format1.tuning.lua path.tuning.lua | grep -c '^<')" 0
equal "$(grep -c 'capability = 80' path.tuning.lua)" 3
cp path.tuning.lua both.lua
exits 0 "$tool" tune path.lua --search variants --from format1.log sm_80.log
same path.tuning.lua both.lua

# A new measurement replaces its own GPU's entries; --dry-run only shows that.
grep -Ev $'\t(5000|40000)\t' format1.log >largest.log
exits 0 "$tool" tune path.lua --search variants --dry-run --from largest.log
prints 'capability = 90, set = "path", variant = "tiled"'
same path.tuning.lua both.lua
exits 0 "$tool" tune path.lua --search variants --from largest.log
equal "$(grep -c 'capability = 90' path.tuning.lua) $(grep -c 'capability = 80' path.tuning.lua)" "1 3"

# stale EDIT REASON: after that edit of the spec, the tuning draws a warning and leaves no rule.
stale() {
  sed "$1" original.lua >path.lua
  cp format1.tuning.lua path.tuning.lua
  exits 0 "$tool" generate path.lua -o out
  complains "warning: the tuning of 'path' for sm_90 is stale and is ignored, since $2"
  lacks out/path.cu "{90,"
  exits 1 "$tool" generate path.lua -o out -Werror
}
stale 's/"large"/"big"/' "it has no variant 'large'"
stale 's/STEP = 4 },/& { name = "extra", STEP = 8 },/' "its variant 'extra' is new"
stale 's/variants "path"/variants "route"/' "the spec no longer has it"
sed 's/\tpath\t/\troute\t/' format1.log >route.log
exits 0 "$tool" tune path.lua --from route.log
exits 0 "$tool" generate path.lua -o out -Werror
cp original.lua path.lua

# damaged EDIT TEXT: generate refuses the edited file, and tune leaves it alone without running anything.
damaged() {
  sed "$1" format1.tuning.lua | tee damaged.lua >path.tuning.lua
  exits 1 "$tool" generate path.lua -o never
  complains "$2"
  complains path.tuning.lua
  exits 1 "$tool" tune path.lua -- touch never
  [[ ! -e never ]] || fail "a damaged file did not stop the work"
  same path.tuning.lua damaged.lua
}
damaged '9q' "error"
damaged 'd' "what a tuning file returns"
damaged '5i<<<<<<< HEAD' "path.tuning.lua:5:"
damaged 's/format = 1/format = 2/' "later release"
damaged 's/above = 40000/above = 11000/' "must differ"
damaged 's/above = 40000/abov = 40000/' "did you mean 'above'"
damaged 's/capability = 90, //' "needs a 'capability'"
damaged 's/= 135/= 1 \/ 0/' "finite"
