#!/usr/bin/env bash
# Generated code in review: --check, and how far an edit of a spec reaches into the output.
source "$(dirname "$0")/../support/cli.sh"
original=$root/tests/cli/review.lua
cp "$original" .

exits 1 "$tool" generate review.lua -o out --check
complains "out/review.cu is missing"
[[ ! -e out ]] || fail "--check made a folder"
exits 0 "$tool" generate review.lua -o out -Werror
cp -r out first

# What is current is left alone, and passes the check, also from another folder and as Windows saves it.
touch -d yesterday out/* marker
exits 0 "$tool" generate "$original" -o "$work/out"
equal "$(find out -type f -newer marker)" ""
cp -r out windows
sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' windows/*
exits 0 "$tool" generate review.lua -o windows --check
equal "$(cat stdout stderr)" ""

# edit SCRIPT STATUS: leaves the lines that the diff removes and adds in two files.
edit() {
  sed "$1" "$original" >review.lua
  cmp -s review.lua "$original" && fail "the edit changed nothing"
  exits "$2" "$tool" generate review.lua -o out --check
  sed -n '/^--- /d; s/^- *//p' stdout >removed
  sed -n '/^+++ /d; s/^+ *//p' stdout >added
}
changes() { equal "$(wc -l <removed) $(wc -l <added)" "$1"; }

edit '1i-- A comment moves every line.' 0
edit "\$atest 't' { kernel = 'norm' }" 0
# The body stands in the plain schedule, and in the wide one's batch and edges.
edit 's/x(i) > 0/x(i) > 1/' 1
changes "3 3"
edit 's/the positive ones/positive values/' 1
changes "3 3"
equal "$(sort -u added)" "// Only positive values count."
edit 's/return v \* v/return v * v * v/' 1
changes "1 1"
edit 's/above = 1000/above = 2000/' 1
changes "1 1"
edit 's/make_double2(x(i), 1)/make_double2(x(i), 2)/' 1
changes "2 2" # once in each variant

# The diff is one that patch applies, and nothing was written.
prints "--- out/review.cu"
complains "out/review.cu is out of date"
diff -r out first
patch --quiet -p0 <stdout
exits 0 "$tool" generate review.lua -o out --check
cp first/* out

# A kernel that shares the others' helpers and names only adds lines, but for the list in review_prepare. A helper
# stands before the first kernel that uses it, and so may move.
new='kernel "extra" { args = { "float x(n)", "atomic double2 sums(4)", "reduce(max) float top" }, range = "i < n",'
new+=' body = "top = square(row_sum(x(i))); if (i % 5) x(i) = row_sum(top); sums(0) += make_double2(1, 2);" }'
for place in "/^kernel \"norm\"/i" "/NEW KERNEL/a" "\$a"; do
  edit "$place$new" 1
  holds added extra_launch
  equal "$(grep -v '^$\|kernels\[\] =\|return ww_prepare' removed | grep -vxFf <(grep '^static __device__' added))" ""
done
