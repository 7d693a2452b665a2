#!/usr/bin/env bash
# The md program as a user runs it: its answers for water, its output, and what it says of bad input.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"

md=$tool
water=$root/examples/md/water.txt

# near NAME WANTED: the latest run printed that value, to 5e-5.
near() {
  awk -v name="$1" -v wanted="$2" '$1 == name { ok = ($2 / wanted - 1) ^ 2 < 5e-5 ^ 2 } END { exit !ok }' stdout ||
    fail "$1 is not $2"
}

# Eight tiles of water have eight times the file's energies, and in each the file's forces.
expect_water() {
  exits 0 "$md" "$1" --tile 2,2,2 --forces forces.txt
  near e_rec 378.85116
  near e_total -80061.3394
  awk 'NR == FNR { if (NF == 15) for (c = 1; c <= 6; c++) reference[$1, c] = $(9 + c); next }
       { for (c = 1; c <= 6; c++) { f = reference[(FNR - 1) % 648, c]; wrong[c > 3] += ($c - f) ^ 2; all[c > 3] += f ^ 2 } }
       END { exit !(FNR == 5184 && wrong[0] < 5e-5 ^ 2 * all[0] && wrong[1] < 1e-4 ^ 2 * all[1]) }' "$water" forces.txt ||
    fail "the forces of $1 are wrong"
}

for variant in small large tiled; do WW_VARIANT=pme_path=$variant expect_water "$water"; done

# Without reference values, with molecules split by the faces of the box, and saved with a BOM, tabs and CRLF.
awk -v edge=1.8620599508285522 -v OFS='\t' -v ORS='\r\n' -v CONVFMT=%.17g '
  BEGIN { printf "\357\273\277" }
  /^e_/ { print ""; next }
  NF == 15 && $1 != "#" { for (c = 2; c <= 4; c++) if ($c < 0) $c += edge; NF = 9 }
  { $1 = $1; print }' "$water" >saved.txt
expect_water saved.txt

# charged BETA ATOM...: runs a cube of edge 3 that holds those atoms.
charged() {
  printf '%s\n' "natoms $(($# - 1))" "box 3 0 0 0 3 0 0 0 3" "rc 1.4" "beta $1" "ewald_shift 0" "epsfac 100" "order 4" \
    "grid 72 72 72" atoms "${@:2}" >charged.txt
  exits 0 "$md" charged.txt
}

# One ion in a neutralising background has the energy -2.837297 epsfac q^2 / (2 L), whatever beta is.
for beta in 2.2 2.6; do
  charged $beta "0 0.4 1.3 2.9 -2 0 0 -1 -1"
  near e_total -189.15313
done

cations=("0 0.4 1.3 2.9 1 0 0 -1 -1" "1 0.7 1.1 2.8 2 0 0 -1 -1")
charged 2.2 "${cations[@]}"
total=$(awk '$1 == "e_total" { print $2 }' stdout)
charged 2.6 "${cations[@]}"
near e_total "$total"

# The manual's example of a file.
sed -n '/^natoms 2$/,/^1 /p' "$root/docs/md.md" >pair.txt

WW_VARIANT=pme_path=tiled exits 0 "$md" pair.txt --time
prints "pme_path tiled"
prints "over 100 steps"
for part in pme_clear pme_bin pme_spread_tiles fft_forward pme_solve fft_inverse pme_gather_tiles; do
  awk -v part=$part '$1 == part && $2 > 0 { found = 1 } END { exit !found }' stdout || fail "$part has no time"
done

exits 0 "$md"
prints "natoms 1000"
prints "e_rec "

# refuses SED_SCRIPT MESSAGE
refuses() {
  sed "$1" pair.txt >bad.txt
  exits 1 "$md" bad.txt
  complains "$2"
  lacks stdout e_rec
}

refuses 's/order 4/order 5/' "bad.txt: line 7: order is 5, but only 4 is supported"
refuses 's/^box.*/box 3 0 0 0 3 0 3 3 0/' "line 2: the box is singular"
refuses 's/^box.*/box 0 0 0 0 0 0 0 0 0/' "line 2: the box is singular"
refuses 's/^box.*/box 3 3 3/' "line 2: box has 3 values, but takes 9"
refuses 's/^1 0.3/1 nan/' "line 11: a coordinate is nan, which is not finite"
refuses 's/^1 0.3/1 -1e999/' "line 11: a coordinate is -1e999, which is not finite"
refuses 's/^1 0.3/1 0,3/' 'line 11: a coordinate is "0,3", which is not a number'
refuses 's/^1 0.3/2 0.3/' "line 11: the index is 2, but must be 1"
refuses 's/ 1 1$/ 1/' "line 11: an atom has 9 columns"
refuses 's/ 1 1$/ 1 2/' "line 11: the exclusion 2 names no atom"
refuses 's/-1 0 0 1/-1 -1 0 1/' "line 11: c6 is -1, but must be from 0"
refuses 's/grid 9/grid 7/' "line 8: grid is 7, but must be from 8"
refuses 's/grid 9/grid 9.5/' "line 8: grid is 9.5, which is not a whole number"
refuses 's/^grid.*/grid 9999 9999 9999/' "line 8: the grid has more than"
refuses 's/^beta/betta/' 'line 4: "betta" is no setting'
refuses 's/^beta.*/beta 0.01/' "line 4: beta is 0.01, but must be from 0.05"
refuses '/^beta/d' "line 8: beta must be given before the atoms"
refuses '/^rc/p' "line 4: rc is given twice"
refuses '11d' "line 10: the file ends after 1 of its 2 atoms"
refuses '11p' "line 12: there are more atoms than the 2"
refuses d "bad.txt is empty"
refuses '9,11d' 'line 8: the file ends before the line "atoms"'
refuses 's/^rc 1/rc\x001/' "line 3: it has a zero byte"
refuses 's/^rc 1/rc\r1/' "line 3: it goes on after a carriage return"

exits 1 "$md" absent.txt
complains "cannot read absent.txt"
exits 1 "$md" pair.txt --forces absent/forces.txt
complains "cannot write absent/forces.txt"
exits 1 "$md" pair.txt --forces ./pair.txt
complains "would overwrite"
holds pair.txt "natoms 2"
exits 1 "$md" "$water" --tile 1000,1000,1000
complains "atoms are more than"
WW_VARIANT=pme_path=tiles exits 1 "$md" pair.txt
complains '"tiles"'
for tiles in 2,2 0,1,1 2,2,2,2 a,b,c; do
  exits 2 "$md" --tile $tiles
  complains "--tile takes three counts"
done
exits 2 "$md" pair.txt pair.txt
