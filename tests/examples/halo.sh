#!/usr/bin/env bash
# halo.sh PROGRAM MPIEXEC: one rank agrees with a plain loop, and every split gives the bits of one rank.
if (($# == 0)); then
  echo "skipped: the build found no MPI"
  exit 77
fi
source "$(dirname "$0")/../support/cli.sh"
program=$tool mpiexec=$2
[[ $("$mpiexec" --version) =~ Open\ ?(MPI|RTE) ]] || skip "this test has settings for Open MPI only"

# The ranks talk through shared memory alone, and no other machine or display is looked for.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
export OMPI_MCA_plm=isolated OMPI_MCA_oob_tcp_if_include=lo HWLOC_COMPONENTS=-gl,-opencl
export OMPI_MCA_mpi_yield_when_idle=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 TMPDIR=$work

# on STATUS RANKS ARG...
on() { exits "$1" "$mpiexec" --oversubscribe --bind-to none -n "$2" "$program" "${@:3}"; }

on 0 1 7 5 9 6
cp stdout alone
prints "$(awk 'BEGIN {
  for (z = 0; z < 7; z++) for (y = 0; y < 5; y++) for (x = 0; x < 9; x++) u[0, z, y, x] = cell++ * 37 % 101
  for (t = 0; t < 6; t++) for (z = 0; z < 7; z++) for (y = 0; y < 5; y++) for (x = 0; x < 9; x++) {
    sides = u[t, z - 1, y, x] + u[t, z + 1, y, x] + u[t, z, y - 1, x] + u[t, z, y + 1, x]
    u[t + 1, z, y, x] = 0.4 * u[t, z, y, x] + 0.1 * (sides + u[t, z, y, x - 1] + u[t, z, y, x + 1])
    if (t == 5) total += u[6, z, y, x]
  }
  printf "heat %.4f", total
}')"

# These split one, two and three dimensions; 7 leaves each rank a single plane.
for ranks in 2 7 6 8; do
  on 0 $ranks 7 5 9 6
  same stdout alone
done

on 2 3 2 5 9
complains "too small"
