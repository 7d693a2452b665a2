#!/usr/bin/env bash
# The md program's two pair lists as a user meets them: their answers for water, their size, and the input they refuse.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"

md=$tool
water=$root/examples/md/water.txt

# between NAME LOW HIGH: the latest run printed such a value.
between() {
  awk -v name="$1" -v low="$2" -v high="$3" '$1 == name { ok = $2 > low && $2 < high } END { exit !ok }' stdout ||
    fail "$1 is not between $2 and $3"
}

# system ATOM...: writes a box of 3 nm with those atoms, each as x y z q c6 c12 and two exclusions.
system() {
  printf '%s\n' "natoms $#" "box 3 0 0 0 3 0 0 0 3" "rc 1" "beta 3.12" "ewald_shift 1e-5" "epsfac 138.9" "order 4" \
    "grid 8 8 8" atoms
  printf '%s\n' "$@" | awk '{ print NR - 1, $0 }'
} >system.txt

# refuses MESSAGE ARG...
refuses() {
  exits 1 "$md" --list "$list" "${@:2}"
  complains "$1"
  lacks stdout e_total
}

for list in gathered clusters; do
  # Twelve tiles have twelve times the file's energies, to 2e-5.
  exits 0 "$md" "$water" --tile 2,3,2 --list $list --rlist 1.1
  between e_lj 24226.09 24227.05
  between e_coul_sr -144889.75 -144883.96
  between e_total -120094.4 -120089.6

  refuses "the box is too small for a list radius of 1: it repeats after 1.86206" "$water"
  refuses "the box is too small for a list radius of 1.9" "$water" --tile 2,2,2 --rlist 1.9
  refuses "the list radius, 0.9, is below the cut-off, 1" "$water" --tile 2,2,2 --rlist 0.9

  system "0 0 0 1 0 0 1 -1" "0 1.2 0 -1 0 0 -1 -1"
  refuses "atoms 0 and 1 exclude each other, but are not within the cut-off of 1" system.txt --rlist 1.4

  # Each vector is long, but their difference is not.
  sed -i 's/^box.*/box 3 0 0 3 1.5 0 0 0 3/' system.txt
  refuses "it repeats after 1.5" system.txt

  for second in "0.5 1.5 0.25" "3.5 -1.5 0.25" "0.5 1.499999 0.25"; do
    system "0.5 1.5 0.25 1 0 0 -1 -1" "1 1 1 1 0 0 -1 -1" "$second -1 0 0 -1 -1"
    refuses "atoms 0 and 2 are at the same position, and do not exclude each other" system.txt
  done

  system "0 0 0 1 1e-3 1e-6 -1 -1" "0 0 1e-4 -1 1e-3 1e-6 -1 -1"
  refuses "overflows: another atom is too near it" system.txt

  # Two opposite charges that exclude each other at one position are no charge at all.
  system "1 1 1 1 1e-3 1e-6 1 -1" "1 1 1 -1 1e-3 1e-6 -1 -1"
  exits 0 "$md" system.txt --list $list --time
  between e_total -1e-3 1e-3
  between "nonbonded_$list" 0 1e9
  between list_bytes_per_atom 0 200
done

exits 2 "$md" --list verlet
complains "--list is gathered or clusters"
exits 2 "$md" --rlist nan
complains "--rlist takes a positive number"
