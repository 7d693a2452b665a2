require "lib.wide" "constant"
