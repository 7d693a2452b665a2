require "lib.nest_kernel" "nest"
