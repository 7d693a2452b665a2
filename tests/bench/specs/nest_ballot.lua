-- Generated with --masks ballot.
require "lib.nest_kernel" "nest_ballot"
